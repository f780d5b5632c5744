#ifndef GLITCHWATCH_RESULTS_REPORT_FORMATS_EVIDENCE_JSON_H_
#define GLITCHWATCH_RESULTS_REPORT_FORMATS_EVIDENCE_JSON_H_

#include <filesystem>
#include <string>

#include "absl/status/statusor.h"
#include "results/report/evidence/evidence.h"
#include "results/report/summary.h"

namespace glitchwatch {

// evidence.jsonl, which docs/formats.md describes. features.jsonl has the same first line.
inline constexpr int kEvidenceFormat = 1;

std::string EvidenceHeader(const ModelInfo& model);
// That of features.jsonl, which has the pictures of the model's places too.
std::string FeaturesHeader(const ModelInfo& model);
std::string EvidenceLine(std::string_view input, const Event& event, const Pictures& pictures);

// From the evidence.jsonl of a scan's folder, or from such a file.
absl::StatusOr<Pictures> LoadPictures(const std::filesystem::path& from, std::string_view input,
                                      const KeptEvent& event);

}  // namespace glitchwatch

#endif  // GLITCHWATCH_RESULTS_REPORT_FORMATS_EVIDENCE_JSON_H_
