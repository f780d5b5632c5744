#include "server/model_store.h"

#include <sys/stat.h>

#include <utility>

#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "base/status.h"
#include "base/text/text.h"
#include "detect/pipeline/local_stream.h"
#include "results/categories/catalog_examples.h"

namespace glitchwatch {
namespace {

namespace fs = std::filesystem;

bool IsFolder(const fs::path& path) {
  std::error_code ignored;
  return fs::is_directory(path, ignored);
}

// Empty if there is no such file.
std::string Stamp(const fs::path& path) {
  struct stat about = {};
  if (stat(path.c_str(), &about) != 0) return "";
  return absl::StrCat(about.st_ino, " ", about.st_size, " ", about.st_ctim.tv_sec, ".",
                      about.st_ctim.tv_nsec, ";");
}

// The first batches are slow, and show a model that loads but cannot score.
absl::Status WarmUp(Engine& engine) {
  GW_ASSIGN_OR_RETURN(const std::unique_ptr<FrameStream> stream,
                      OpenLocalStream(engine, kDefaultFalseAlarmsPerHour, [](const Result&) {}));
  const ModelSpec& spec = engine.model().spec;
  const Image picture = Image::Black(engine.model().InputSize(), 3);
  for (int i = 0; i < engine.frames_in_flight() / 2; ++i)
    GW_RETURN_IF_ERROR(stream->Push({i, i / spec.frame_rate, picture.View()}));
  return stream->Finish();
}

}  // namespace

absl::StatusOr<std::unique_ptr<ModelStore>> ModelStore::Create(const ServerOptions& options,
                                                               Metrics& metrics) {
  GW_ASSIGN_OR_RETURN(const Compute compute, ChooseCompute(options.compute));
  GW_ASSIGN_OR_RETURN(Config config, Config::Load(options.config));
  std::unique_ptr<ModelStore> store(new ModelStore(options, compute, std::move(config), metrics));
  GW_ASSIGN_OR_RETURN(const auto found, store->Look());
  if (!store->folder_) {
    GW_RETURN_IF_ERROR(store->Load(found.begin()->first, found.begin()->second));
  } else if (!options.catalog.empty()) {
    return absl::InvalidArgumentError(
        "--catalog is for one model; in a folder, put NAME.gwc beside NAME.gwm");
  }
  store->Refresh();
  if (store->List().empty())
    options.log(absl::StrCat("not ready: waiting for a .gwm file in ", options.models.string()));
  return store;
}

ModelStore::ModelStore(const ServerOptions& options, const Compute& compute, Config config,
                       Metrics& metrics)
    : options_(options),
      compute_(compute),
      config_(std::move(config)),
      folder_(IsFolder(options.models)),
      metrics_(metrics) {}

absl::StatusOr<std::map<std::string, ModelStore::Files>> ModelStore::Look() const {
  std::map<std::string, Files> found;
  const auto add = [&found](const fs::path& model, const fs::path& catalog) {
    found[Printable(model.stem().string())] = {model, catalog, Stamp(model) + Stamp(catalog)};
  };
  if (!folder_) {
    add(options_.models, options_.catalog);
    return found;
  }
  std::error_code error;
  for (fs::directory_iterator file(options_.models, error);
       !error && file != fs::directory_iterator(); file.increment(error)) {
    const fs::path& model = file->path();
    if (model.extension() != ".gwm" || model.filename().string().starts_with('.')) continue;
    const fs::path catalog = fs::path(model).replace_extension(".gwc");
    add(model, Stamp(catalog).empty() ? fs::path() : catalog);
  }
  GW_RETURN_IF_ERROR(absl::ErrnoToStatus(error.value(), options_.models.string()));
  return found;
}

absl::Status ModelStore::Load(const std::string& name, const Files& files) {
  stamps_tried_[name] = files.stamp;
  GW_ASSIGN_OR_RETURN(const std::shared_ptr<Engine> engine,
                      Engine::Load(files.model, options_.compute, config_, options_.choose_scorer));
  if (!engine->warning().empty()) options_.log(engine->warning());

  GW_RETURN_IF_ERROR(About(files.model.string(), WarmUp(*engine)));
  if (!files.catalog.empty()) GW_RETURN_IF_ERROR(UseCatalog(files.catalog, *engine));
  engine->batcher().Observe(metrics_.BatchObserver(name));
  alive_.push_back(engine);
  {
    const std::scoped_lock lock(mutex_);
    Versions& versions = served_[name];
    if (versions.current != nullptr && versions.current->model().hash != engine->model().hash) {
      metrics_.ModelRetired(versions.current->model().Info());
      versions.previous = versions.current;
    }
    versions.current = engine;
    metrics_.ModelLoaded(engine->model().Info());
  }
  options_.log(absl::StrFormat(
      "serving the model '%s' (%.12s) with %s, on %s", name, engine->model().hash,
      Counted(std::ssize(engine->examples()), "catalog example"), engine->compute().Describe()));
  return absl::OkStatus();
}

void ModelStore::Remove(const std::string& name) {
  const std::scoped_lock lock(mutex_);
  const auto removed = served_.extract(name);
  if (removed.empty()) return;
  metrics_.ModelRetired(removed.mapped().current->model().Info());
  options_.log(absl::StrCat("the model '", name, "' is gone; only its open streams go on"));
}

void ModelStore::Refresh() {
  std::erase_if(alive_,
                [](const std::shared_ptr<Engine>& engine) { return engine.use_count() == 1; });
  const absl::StatusOr<std::map<std::string, Files>> found = Look();
  if (std::exchange(folder_status_, found.status()) != found.status() && !found.ok()) {
    options_.log(
        absl::StrCat("warning: ", found.status().message(), "; the models stay as they are"));
  }
  if (!found.ok()) return;
  for (const auto& [name, files] : *found) {
    if (const auto tried = stamps_tried_.find(name);
        tried != stamps_tried_.end() && tried->second == files.stamp)
      continue;
    const absl::Status loaded =
        Catching(absl::StatusCode::kInternal, [&] { return Load(name, files); });
    if (loaded.ok()) continue;
    metrics_.LoadFailed();
    options_.log(absl::StrCat("warning: not loaded: ", loaded.message()));
  }
  std::erase_if(stamps_tried_, [&](const auto& tried) {
    if (!found->contains(tried.first)) Remove(tried.first);
    return !found->contains(tried.first);
  });
}

absl::StatusOr<std::shared_ptr<Engine>> ModelStore::Find(const std::string& name,
                                                         const std::string& hash) const {
  const std::scoped_lock lock(mutex_);
  if (served_.empty()) return absl::UnavailableError("the server has no model yet");
  const auto found = name.empty() && served_.size() == 1
                         ? served_.begin()
                         : served_.find(name.empty() ? "default" : name);
  if (found == served_.end()) {
    const std::string names = absl::StrJoin(
        served_, "', '", [](std::string* out, const auto& model) { *out += model.first; });
    const std::string problem =
        name.empty() ? "name a model"
                     : absl::StrCat("no model is named '", Printable(name.substr(0, 200)), "'");
    return absl::NotFoundError(
        absl::StrCat(problem, "; this server has '", names.substr(0, 2000), "'"));
  }
  for (const std::shared_ptr<Engine>& engine : {found->second.current, found->second.previous}) {
    if (engine != nullptr && (hash.empty() || hash == engine->model().hash)) return engine;
  }
  return absl::FailedPreconditionError(absl::StrCat("this server does not have version ",
                                                    Printable(hash.substr(0, 12)),
                                                    " of the model '", found->first, "'"));
}

std::vector<ModelInfo> ModelStore::List() const {
  const std::scoped_lock lock(mutex_);
  std::vector<ModelInfo> models;
  models.reserve(served_.size());
  for (const auto& [name, versions] : served_) models.push_back(versions.current->Info());
  return models;
}

}  // namespace glitchwatch
