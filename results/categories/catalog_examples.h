#ifndef GLITCHWATCH_RESULTS_CATEGORIES_CATALOG_EXAMPLES_H_
#define GLITCHWATCH_RESULTS_CATEGORIES_CATALOG_EXAMPLES_H_

#include <filesystem>
#include <span>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "base/progress.h"
#include "detect/pipeline/engine.h"
#include "results/categories/catalog.h"
#include "results/report/stored_scan.h"

namespace glitchwatch {

// Gives the engine the catalog's examples, after which its events carry categories.
// Call it before any stream is opened.
absl::Status UseCatalog(const std::filesystem::path& path, Engine& engine);

// The worst event of each recording. Its category is `category` or, if that is empty, the name of
// the folder that holds the recording. A recording with no event is passed over, with a note.
absl::StatusOr<std::vector<Catalog::Entry>> ExamplesFromClips(
    Engine& engine, std::span<const std::filesystem::path> inputs, const std::string& category,
    const Progress& progress);

// It has no frames unless the network found the event.
absl::StatusOr<Catalog::Entry> ExampleFromScan(const StoredScan& scan, const StoredEvent& stored,
                                               const std::string& category);

// Up to ten events of one cluster in a file that `cluster --json` wrote.
absl::StatusOr<std::vector<Catalog::Entry>> ExamplesFromCluster(
    const std::filesystem::path& clusters, int cluster, const std::string& category);

}  // namespace glitchwatch

#endif  // GLITCHWATCH_RESULTS_CATEGORIES_CATALOG_EXAMPLES_H_
