#include "results/categories/marks.h"

#include <algorithm>
#include <cmath>

#include "absl/strings/escaping.h"
#include "base/files/edit_lock.h"
#include "base/text/text.h"
#include "detect/inspectors/config.h"
#include "detect/inspectors/picture_facts.h"
#include "models/file/model_edits.h"
#include "models/file/model_file.h"
#include "results/categories/catalog_examples.h"
#include "results/report/formats/json.h"
#include "results/report/stored_scan.h"
#include "results/report/triage/known_bugs.h"

namespace glitchwatch {
namespace {

constexpr uint64_t kLargestMarksFile = 16 << 20;
constexpr size_t kMostExcuses = 150;

// A page escapes what it cannot show of a file's name.
bool SameInput(std::string_view stored, std::string_view shown) {
  std::string name;
  return Printable(stored) == shown || (absl::CUnescape(shown, &name) && AsStored(name) == stored);
}

bool IsBlankThumbnail(const Thumbnail& thumbnail) {
  Image picture = Image::Black(kThumbnailSize, 1);
  std::ranges::copy(thumbnail, picture.pixels.begin());
  return IsBlank(picture);
}

class Learner {
 public:
  explicit Learner(const LearnOptions& options) : options_(options) {}

  absl::StatusOr<Learned> Run() {
    GW_ASSIGN_OR_RETURN(const std::vector<EventMark> marks, LoadMarks(options_.marks));
    GW_ASSIGN_OR_RETURN(const EditLock lock, EditLock::Take({options_.model, options_.catalog}));
    GW_ASSIGN_OR_RETURN(known_, LoadKnownBugs(options_.known));
    for (const std::filesystem::path& folder : FindScans(options_.results)) {
      GW_ASSIGN_OR_RETURN(scans_.emplace_back(), StoredScan::Load(folder));
    }
    for (const EventMark& mark : marks) GW_RETURN_IF_ERROR(Apply(mark));
    if (catalog_.has_value()) GW_RETURN_IF_ERROR(catalog_->Save(options_.catalog));
    if (model_changed_) GW_RETURN_IF_ERROR(SaveEditedModel(*std::move(model_), options_.model));
    return learned_;
  }

 private:
  absl::Status Apply(const EventMark& mark) {
    const std::string name = absl::StrCat(mark.input, ", frame ", mark.first_frame);
    for (const StoredScan& scan : scans_) {
      for (const StoredEvent& stored : scan.events) {
        if (stored.event.first_frame != mark.first_frame ||
            stored.event.inspector != mark.inspector ||
            std::abs(stored.event.severity - mark.severity) > 1e-9 ||
            !SameInput(stored.input, mark.input))
          continue;
        return mark.category.has_value() ? Name(scan, stored, *mark.category)
                                         : Allow(scan, stored, name);
      }
    }
    return About(options_.marks.string(),
                 absl::NotFoundError(absl::StrCat(
                     "the event of ", name,
                     " is not in those results; give the folder that the report came from")));
  }

  absl::Status Name(const StoredScan& scan, const StoredEvent& stored,
                    const std::string& category) {
    if (options_.catalog.empty())
      return absl::InvalidArgumentError("some marks are names; give --catalog");
    if (!catalog_.has_value()) {
      GW_ASSIGN_OR_RETURN(catalog_, Catalog::LoadOrStart(options_.catalog));
    }
    GW_ASSIGN_OR_RETURN(Catalog::Entry entry, ExampleFromScan(scan, stored, category));
    if (entry.frames.empty()) return Pass(entry.source, "has no frames to keep");
    ++learned_.named;
    return catalog_->Add({std::move(entry)}).status();
  }

  absl::Status Allow(const StoredScan& scan, const StoredEvent& stored, const std::string& name) {
    if (options_.model.empty())
      return absl::InvalidArgumentError("some marks say 'not a bug'; give --model");
    if (!model_.has_value()) {
      GW_ASSIGN_OR_RETURN(model_, LoadModel(options_.model));
    }
    const KeptEvent& event = stored.event;
    const auto known = std::ranges::find_if(known_, [&](const KnownBug& bug) {
      return bug.Matches(scan.summary.inputs[stored.input_number].test_name, event);
    });
    if (known != known_.end())
      return Pass(name, "is the known bug " + known->ticket + ", which is never learned as normal");
    const auto rule = std::ranges::find(defaults_.rules, event.inspector, &Config::Named::name);
    const bool by_model = event.inspector == kRegularityInspector;
    if (!by_model &&
        (rule == defaults_.rules.end() || rule->inspector->on_purpose() == OnPurpose::kNever)) {
      return Pass(name, "is from '" + event.inspector +
                            "', which a model cannot excuse; tune it in the configuration");
    }
    GW_ASSIGN_OR_RETURN(Pictures pictures, scan.LoadPictures(stored));
    if (pictures.thumbnails.empty()) return Pass(name, "has no picture to know it by");
    ++learned_.excused;
    Excuse excuse = {.thumbnails = {pictures.thumbnails.front()},
                     .inspector = event.inspector,
                     .source = MomentName(stored.input, event.start_time),
                     .seconds = event.end_time - event.start_time};
    if (!by_model) return Add(std::move(excuse));

    // Once the model lets a blank picture pass, the rule would report it.
    if (std::ranges::any_of(pictures.thumbnails, IsBlankThumbnail)) {
      Excuse for_the_rule = excuse;
      for_the_rule.inspector = "blank";
      GW_RETURN_IF_ERROR(Add(std::move(for_the_rule)));
    }
    // The first thumbnail is from before the event, and was not what the tester accepted.
    const bool has_before = event.first_frame > 0 && pictures.thumbnails.size() > 1;
    excuse.thumbnails.assign(pictures.thumbnails.begin() + (has_before ? 1 : 0),
                             pictures.thumbnails.end());
    const std::string& hash = scan.summary.model.hash;
    if (hash == model_->hash || std::ranges::count(model_->ancestors, hash) > 0)
      excuse.embedding = event.embedding;
    return Add(std::move(excuse));
  }

  absl::Status Add(Excuse excuse) {
    std::vector<Excuse>& excuses = model_->allowances.excuses;
    if (std::ranges::count(excuses, ExcuseId(excuse), ExcuseId) > 0) return absl::OkStatus();
    if (excuses.size() >= kMostExcuses) {
      return About(options_.model.string(),
                   absl::ResourceExhaustedError("has 150 excuses already; remove some, or train a "
                                                "new model with their recordings in its footage"));
    }
    excuses.push_back(std::move(excuse));
    model_changed_ = true;
    return absl::OkStatus();
  }

  absl::Status Pass(std::string_view name, std::string_view why) {
    learned_.notes.push_back(absl::StrCat(name, ": ", why));
    return absl::OkStatus();
  }

  const LearnOptions& options_;
  const Config defaults_ = Config::Default();
  std::vector<KnownBug> known_;
  std::vector<StoredScan> scans_;
  std::optional<Model> model_;
  bool model_changed_ = false;
  std::optional<Catalog> catalog_;
  Learned learned_;
};

}  // namespace

absl::StatusOr<std::vector<EventMark>> LoadMarks(const std::filesystem::path& path) {
  GW_ASSIGN_OR_RETURN(const std::string text, ReadFile(path, kLargestMarksFile));
  GW_RETURN_IF_ERROR(About(path.string(), CheckUtf8(text)));
  std::vector<EventMark> marks;
  GW_RETURN_IF_ERROR(ReadResultFile(path, [&](const std::ifstream&) -> absl::Status {
    const OrderedJson json = OrderedJson::parse(text);
    if (json.value("kind", "") != "marks")
      return absl::InvalidArgumentError("is not a file of marks; export one from report.html");
    GW_RETURN_IF_ERROR(CheckFormat(json, kMarksFormat));
    for (const OrderedJson& mark : json.at("marks")) {
      marks.push_back(
          {mark.at("input"), mark.at("inspector"), mark.at("first_frame"), mark.at("severity")});
      if (!mark.value("not_a_bug", false))
        marks.back().category = mark.at("category").get<std::string>();
    }
    return absl::OkStatus();
  }));
  return marks;
}

absl::StatusOr<Learned> Learn(const LearnOptions& options) { return Learner(options).Run(); }

}  // namespace glitchwatch
