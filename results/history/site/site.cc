#include "results/history/site/site.h"

#include <set>

#include "absl/strings/ascii.h"
#include "base/files/atomic_file.h"
#include "base/files/edit_lock.h"
#include "base/files/read_file.h"
#include "base/status.h"
#include "results/history/site/pages.h"
#include "results/history/site/texts.h"
#include "results/history/store/load.h"
#include "results/history/store/store.h"

namespace glitchwatch {
namespace {

namespace fs = std::filesystem;

// After the first failure nothing more is written.
class SiteFolder {
 public:
  explicit SiteFolder(fs::path folder) : folder_(std::move(folder)) {}

  // Returns `name`, or nothing for no bytes. A file that is right already is left alone.
  std::string Write(const std::string& name, std::string_view bytes) {
    if (bytes.empty()) return "";
    const fs::path path = folder_ / name;
    written_.insert(path);
    if (!status_.ok() || ReadFile(path, bytes.size()).value_or("") == bytes) return name;
    status_ = MakeFolder(path.parent_path());
    if (status_.ok()) status_ = WriteFileAtomically(path, bytes);
    return name;
  }

  // Only files that are named as its own are: a number, and then one of these.
  void RemoveOthers(const char* below, std::initializer_list<std::string_view> endings) const {
    std::error_code ignored;
    for (const fs::directory_entry& entry : fs::directory_iterator(folder_ / below, ignored)) {
      const std::string name = entry.path().filename();
      const size_t digits = std::min(name.size(), name.find_first_not_of("0123456789"));
      if (digits > 0 && std::ranges::count(endings, name.substr(digits)) > 0 &&
          !written_.contains(entry))
        fs::remove(entry, ignored);
    }
  }

  const absl::Status& status() const { return status_; }

 private:
  const fs::path folder_;
  std::set<fs::path> written_;
  absl::Status status_;
};

// The style is written first, and so marks a folder as a site's.
absl::Status CheckIsFree(const fs::path& folder) {
  const auto has = [&folder](const char* name) {
    std::error_code ignored;
    return fs::exists(folder / name, ignored);
  };
  if (has("events.json") ||
      (!has(kStylePath) && (has("bugs") || has("tickets") || has("pictures"))))
    return absl::InvalidArgumentError(
        "holds other files that a report would replace; give another folder");
  return absl::OkStatus();
}

void WritePictures(Database& store, const Bug& bug, SiteFolder& folder, Site& site) {
  const std::vector<const Sighting*> shown = ShownSightings(bug);
  for (const Sighting* sighting : shown) {
    const SightingPictures pictures = LoadSightingPictures(store, sighting->id);
    const std::string stem = absl::StrCat("pictures/", sighting->id);
    PicturePaths& paths = site.pictures[sighting->id];
    paths = {.reference_kind = pictures.reference_kind,
             .seen = folder.Write(stem + ".jpg", pictures.seen)};
    if (sighting != shown.front()) continue;
    paths.reference = folder.Write(stem + "-without.jpg", pictures.reference);
    paths.clip = folder.Write(stem + ".mp4", pictures.clip);
  }
}

}  // namespace

absl::StatusOr<History> WriteSite(const fs::path& store_path, const fs::path& path,
                                  const Progress& progress) {
  GW_RETURN_IF_ERROR(About(path.string(), CheckIsFree(path)));
  GW_ASSIGN_OR_RETURN(std::unique_ptr<Database> store,
                      OpenStore(store_path, StoreAccess::kRead, progress));
  GW_ASSIGN_OR_RETURN(History history, LoadHistory(*store));
  GW_RETURN_IF_ERROR(MakeFolder(path));
  GW_ASSIGN_OR_RETURN(const EditLock lock, EditLock::Take({path / "history.json"}));
  SiteFolder folder(path);
  folder.Write(kStylePath, SiteStyle());
  Site site = {history};
  const auto each_bug = [&history](auto use) {
    for (const std::vector<Bug>* bugs : {&history.bugs, &history.false_alarms})
      std::ranges::for_each(*bugs, use);
  };
  each_bug([&](const Bug& bug) { WritePictures(*store, bug, folder, site); });
  GW_RETURN_IF_ERROR(store->status());
  store.reset();  // Others may be waiting to add.

  // What is linked to comes before its links.
  each_bug([&](const Bug& bug) {
    folder.Write(TicketPath(bug), TicketMarkdown(bug, site));
    folder.Write(BugPath(bug), BugPage(bug, site));
  });
  const TestGrid grid(history);
  for (int page = 1; page < CountGridPages(history); ++page)
    folder.Write(GridPagePath(page), EarlierPage(history, grid, page));
  folder.Write(GridPagePath(0), IndexPage(site, grid));
  folder.Write("summary.md", SummaryMarkdown(history));
  folder.Write("history.json", HistoryJson(site));
  GW_RETURN_IF_ERROR(folder.status());
  folder.RemoveOthers("bugs", {".html"});
  folder.RemoveOthers("tickets", {".md"});
  folder.RemoveOthers("pictures", {".jpg", "-without.jpg", ".mp4"});
  return history;
}

}  // namespace glitchwatch
