#include "project/init/imports.h"

#include "absl/strings/str_join.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/str_split.h"
#include "base/files/lfs_pointer.h"
#include "base/status.h"
#include "base/text/text.h"
#include "detect/inspectors/config.h"
#include "models/file/model_file.h"
#include "models/file/pictures_file.h"
#include "results/approvals/store/approval.h"
#include "results/categories/catalog.h"
#include "results/history/store/store.h"
#include "results/report/triage/known_bugs.h"

namespace glitchwatch {

absl::Status Imports::Check(const Progress& progress) const {
  for (const std::filesystem::path& file : {model, catalog, history})
    GW_RETURN_IF_ERROR(CheckIsFetched(file));
  if (!model.empty()) GW_RETURN_IF_ERROR(LoadModel(model).status());
  if (!catalog.empty()) GW_RETURN_IF_ERROR(Catalog::Load(catalog).status());
  if (!history.empty())
    GW_RETURN_IF_ERROR(OpenStore(history, StoreAccess::kRead, progress).status());
  if (!baselines.empty()) {
    if (std::error_code ignored; !is_directory(baselines, ignored))
      return About(baselines.string(), absl::NotFoundError("is not a folder"));
    GW_RETURN_IF_ERROR(LoadApprovals(baselines).status());
  }
  GW_RETURN_IF_ERROR(LoadKnownBugs(known_bugs).status());
  return Config::Load(config).status();
}

absl::Status Imports::CopyTo(const ProjectFolder& folder, bool resuming,
                             const Progress& progress) const {
  // While it is open nobody writes to it, so the copy is whole.
  std::unique_ptr<Database> store;
  if (!history.empty()) {
    GW_ASSIGN_OR_RETURN(store, OpenStore(history, StoreAccess::kRead, progress));
  }
  const bool has_pictures = !model.empty() && IsThere(PicturesPath(model));
  std::vector<std::pair<std::filesystem::path, std::filesystem::path>> copies = {
      {has_pictures ? PicturesPath(model) : "", PicturesPath(folder.model())},
      {model, folder.model()},
      {baselines, folder.baselines()},
      {known_bugs, folder.known_bugs()},
      {catalog, folder.catalog()},
      {store != nullptr ? store->path() : "", folder.history()}};
  std::erase_if(copies, [](const auto& copy) { return copy.first.empty(); });
  for (const auto& [from, to] : copies) {
    if (IsThere(to) && !resuming) {
      return About(to.string(), absl::AlreadyExistsError(
                                    "is there already; remove it to bring in " + from.string()));
    }
  }
  for (const auto& [from, to] : copies) {
    if (IsThere(to)) {
      progress.note(absl::StrCat("Keeping ", to.string(), ", which is there already."));
    } else {
      GW_RETURN_IF_ERROR(CopyWhole(from, to));
    }
  }
  return absl::OkStatus();
}

absl::StatusOr<std::string> Imports::TakeConfig(const ProjectFolder& folder) const {
  if (config.empty()) return "";
  GW_ASSIGN_OR_RETURN(const std::vector<Section> sections, LoadSettings(config));
  std::vector<std::string> lines =
      absl::StrSplit(PlainText(ReadFile(config, UINT64_MAX).value_or("")), '\n');
  for (const Section& section : sections) {
    for (const Section::Entry& entry : section.entries()) {
      if (entry.key != "screenshot") continue;
      const std::filesystem::path from =
          config.parent_path() / absl::StrReplaceAll(entry.value, {{"\\", "/"}});
      // A screen is called after its file, so two of one name are kept apart by their folders.
      const std::filesystem::path to =
          std::filesystem::path("screens") / absl::StrCat(entry.line) / from.filename();
      GW_RETURN_IF_ERROR(CopyWhole(from, folder.path / to));
      lines.at(entry.line - 1) = "screenshot = " + SettingValue(to.string());
    }
  }
  return absl::StrJoin(lines, "\n");
}

}  // namespace glitchwatch
