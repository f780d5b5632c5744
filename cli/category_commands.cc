#include "cli/category_commands.h"

#include <algorithm>
#include <utility>

#include "absl/strings/str_format.h"
#include "base/files/atomic_file.h"
#include "base/files/edit_lock.h"
#include "base/status.h"
#include "base/text/text.h"
#include "results/categories/catalog_examples.h"
#include "results/categories/cluster_json.h"
#include "results/categories/cluster_page.h"

namespace glitchwatch {
namespace {

constexpr size_t kMostGroupsPrinted = 30;

absl::StatusOr<std::vector<Catalog::Entry>> NewExamples(const CatalogCommand& command,
                                                        Console& console) {
  if (command.action == CatalogCommand::Action::kName)
    return ExamplesFromCluster(command.clusters, command.group, command.category);
  GW_ASSIGN_OR_RETURN(Config config, Config::Load(command.config));
  GW_ASSIGN_OR_RETURN(const std::unique_ptr<Engine> engine,
                      Engine::Load(command.model, command.compute, std::move(config)));
  return ExamplesFromClips(*engine, command.clips, command.category, console.progress());
}

// Returns how many examples changed.
absl::StatusOr<int> Edit(const CatalogCommand& command, Catalog& catalog,
                         std::vector<Catalog::Entry> added) {
  if (command.action == CatalogCommand::Action::kRename)
    return catalog.Rename(command.which, command.category);
  if (command.action == CatalogCommand::Action::kRemove) return catalog.Remove(command.which);
  return catalog.Add(std::move(added));
}

}  // namespace

absl::StatusOr<ExitStatus> Run(const LearnOptions& options, Console& console) {
  GW_ASSIGN_OR_RETURN(const Learned learned, Learn(options));
  for (const std::string& note : learned.notes) console.Note("not taken: " + note);
  console.Print(absl::StrCat("Excused ", Counted(learned.excused, "event"), " and named ",
                             learned.named, "."));
  return ExitStatus::kSuccess;
}

absl::StatusOr<ExitStatus> Run(const ClusterCommand& command, Console& console) {
  ClusterOptions options = {command.folders, command.grouping};
  if (!command.catalog.empty()) {
    GW_ASSIGN_OR_RETURN(options.catalog, Catalog::Load(command.catalog));
  }
  if (!command.earlier.empty()) {
    GW_ASSIGN_OR_RETURN(options.earlier, LoadKnownClusters(command.earlier));
  }
  GW_ASSIGN_OR_RETURN(const Clustering clustering, ClusterScans(options));
  GW_ASSIGN_OR_RETURN(const std::string page, ClusterPage(clustering));
  const std::filesystem::path html =
      command.html.empty() ? command.json.parent_path() / "clusters.html" : command.html;
  GW_RETURN_IF_ERROR(PrepareToWrite(html));
  if (!command.json.empty()) {
    GW_RETURN_IF_ERROR(PrepareToWrite(command.json));
    GW_RETURN_IF_ERROR(SaveClusters(clustering, command.json));
  }
  GW_RETURN_IF_ERROR(WriteFileAtomically(html, page));

  for (size_t i = 0; i < std::min(clustering.clusters.size(), kMostGroupsPrinted); ++i) {
    const Clustering::Cluster& cluster = clustering.clusters[i];
    console.Print(absl::StrFormat("Group %-3d %12s  %s%s", i,
                                  Counted(std::ssize(cluster.members), "event"), cluster.Title(),
                                  cluster.is_new == true ? " (new)" : ""));
  }
  console.Print(clustering.Verdict());
  console.Print("Page: " + html.string());
  return ExitStatus::kSuccess;
}

absl::StatusOr<ExitStatus> Run(const CatalogCommand& command, Console& console) {
  const bool adding = command.action == CatalogCommand::Action::kAdd ||
                      command.action == CatalogCommand::Action::kName;
  const auto load = [&] {
    return adding ? Catalog::LoadOrStart(command.catalog) : Catalog::Load(command.catalog);
  };
  GW_ASSIGN_OR_RETURN(Catalog catalog, load());
  if (command.action == CatalogCommand::Action::kList) {
    std::ranges::stable_sort(catalog.entries, {}, &Catalog::Entry::category);
    for (const Catalog::Entry& entry : catalog.entries)
      console.Print(absl::StrFormat("#%-4d %-24s %s", entry.id, entry.category, entry.source));
  } else {
    std::vector<Catalog::Entry> added;
    if (adding) {
      GW_ASSIGN_OR_RETURN(added, NewExamples(command, console));
    }
    // Others may have edited it while the clips were read.
    GW_ASSIGN_OR_RETURN(const EditLock lock, EditLock::Take({command.catalog}));
    GW_ASSIGN_OR_RETURN(catalog, load());
    GW_ASSIGN_OR_RETURN(const int changed, Edit(command, catalog, std::move(added)));
    GW_RETURN_IF_ERROR(catalog.Save(command.catalog));
    const char* verb = command.action == CatalogCommand::Action::kRemove ? "Removed" : "Renamed";
    console.Print(absl::StrFormat("%s %s.", adding ? "Took" : verb, Counted(changed, "example")));
  }
  console.Print(absl::StrFormat("%s holds %s.", command.catalog.string(),
                                Counted(std::ssize(catalog.entries), "example")));
  return ExitStatus::kSuccess;
}

}  // namespace glitchwatch
