#include "training/early_checks.h"

#include <algorithm>

#include "base/files/atomic_file.h"
#include "base/status.h"
#include "media/episodes/fault_stills.h"
#include "models/scoring/detectors.h"

namespace glitchwatch {
namespace {

namespace fs = std::filesystem;

absl::Status CheckOutput(const fs::path& output, const Survey& survey) {
  std::error_code ignored;
  for (const fs::path& recording : survey.recordings) {
    if (fs::equivalent(recording, output, ignored)) {
      return About(output.string(), absl::InvalidArgumentError(
                                        "is one of the inputs; name a new file for the model"));
    }
  }
  return PrepareToWrite(output);
}

bool IsBrokenOnPurpose(const fs::path& recording, const fs::path& faults) {
  std::error_code ignored;
  const fs::path folder = fs::relative(recording, faults, ignored).parent_path();
  return folder == kFaultStillsFolder ||
         (folder.parent_path() == "test" && folder != "test/normal");
}

absl::Status CheckFaults(const TrainOptions& options, const Survey& survey, const Model& model) {
  for (const fs::path& folder : options.faults) {
    const absl::Status status = ReadFaultKinds(folder / kFaultStillsFolder).status();
    if (absl::IsNotFound(status))
      return About(folder.string(), absl::NotFoundError("is not a folder that mutate wrote"));
    GW_RETURN_IF_ERROR(status);
    const auto is_broken = [&](const fs::path& recording) {
      return IsBrokenOnPurpose(recording, folder);
    };
    if (const auto broken = std::ranges::find_if(survey.recordings, is_broken);
        broken != survey.recordings.end()) {
      return About(broken->string(), absl::InvalidArgumentError(
                                         "is one of the faults, and would be learned as clean; "
                                         "keep their folder apart from the clean footage"));
    }
    if (!model.detector->has_views) {
      return absl::InvalidArgumentError(
          "--faults: only a model of the presets default and fast can learn from them");
    }
  }
  return absl::OkStatus();
}

}  // namespace

absl::Status CheckBeforeTraining(const TrainOptions& options, const Survey& survey,
                                 const Model& start) {
  GW_RETURN_IF_ERROR(Validate(start.spec));
  if (start.GivesEvidence() && !start.spec.architecture_info().judges_faults)
    return absl::InvalidArgumentError("--detector: the preset paper is judged by motion alone");
  GW_RETURN_IF_ERROR(CheckOutput(options.output, survey));
  return CheckFaults(options, survey, start);
}

}  // namespace glitchwatch
