#include "project/play/local_scoring.h"

#include "base/files/lfs_pointer.h"
#include "base/status.h"
#include "detect/pipeline/local_stream.h"
#include "results/categories/catalog_examples.h"

namespace glitchwatch {

absl::StatusOr<StreamOpener> LocalScoring::Open(ScanOptions& options,
                                                const Progress& progress) const {
  for (const std::filesystem::path& file : {model, catalog})
    GW_RETURN_IF_ERROR(CheckIsFetched(file));
  GW_ASSIGN_OR_RETURN(const std::shared_ptr<Engine> engine,
                      Engine::Load(model, compute, options.config));
  if (!engine->warning().empty()) progress.note(engine->warning());
  if (!catalog.empty()) GW_RETURN_IF_ERROR(UseCatalog(catalog, *engine));
  options.examples.assign(engine->examples().begin(), engine->examples().end());
  return [engine, rate = false_alarms_per_hour](const StreamRequest& request,
                                                ResultCallback on_result) {
    return OpenLocalStream(*engine, rate, std::move(on_result), request.tags);
  };
}

}  // namespace glitchwatch
