#include "models/file/model_edits.h"

#include <set>
#include <utility>

#include "absl/strings/str_format.h"
#include "base/files/edit_lock.h"
#include "base/keys/sha256.h"
#include "base/status.h"
#include "base/text/text.h"
#include "models/file/model_file.h"
#include "models/file/pictures_file.h"

namespace glitchwatch {
namespace {

std::string NormalLineId(std::string_view source, std::string_view line) {
  return Sha256(absl::StrCat(source, " ", line)).substr(0, 8);
}

size_t RemoveNormalLine(std::string_view id, NormalLines& normal) {
  size_t removed = 0;
  for (auto& [source, lines] : normal) {
    removed += std::erase_if(
        lines, [&](const std::string& line) { return NormalLineId(source, line) == id; });
  }
  return removed;
}

}  // namespace

absl::Status SaveEditedModel(Model model, const std::filesystem::path& path) {
  model.ancestors.push_back(model.hash);
  return SaveModel(model, path);
}

std::string ExcuseId(const Excuse& excuse) {
  std::string text = absl::StrFormat("%s %.2f ", excuse.inspector, excuse.seconds);
  for (const Thumbnail& thumbnail : excuse.thumbnails)
    text.append(thumbnail.begin(), thumbnail.end());
  for (const auto& [cell, shapes] : excuse.menu) text.append(shapes.begin(), shapes.end());
  return Sha256(text).substr(0, 8);
}

std::string MomentName(const std::filesystem::path& recording, double time) {
  return absl::StrCat(Printable(recording.filename().string()), " at ", ClockTime(time));
}

std::vector<std::string> ListExcuses(const Allowances& allowances) {
  std::vector<std::string> lines;
  lines.reserve(allowances.longest_seconds.size() + allowances.excuses.size());
  for (const auto& [inspector, seconds] : allowances.longest_seconds)
    lines.push_back(
        absl::StrFormat("%-14s %-14s %5.1f s  at any picture", inspector, inspector, seconds));
  for (const Excuse& excuse : allowances.excuses) {
    lines.push_back(absl::StrFormat(
        "%-14s %-14s %s", ExcuseId(excuse), excuse.inspector,
        excuse.source.empty() ? "         a mark that did not keep its source"
                              : absl::StrFormat("%5.1f s  %s", excuse.seconds, excuse.source)));
  }
  for (const auto& [source, normal] : allowances.normal_lines) {
    for (const std::string& line : normal) {
      lines.push_back(
          absl::StrFormat("%-14s %-14s          %s", NormalLineId(source, line), source, line));
    }
  }
  return lines;
}

absl::Status RemoveExcuses(const std::filesystem::path& path, std::span<const std::string> ids) {
  GW_ASSIGN_OR_RETURN(const EditLock lock, EditLock::Take({path}));
  GW_ASSIGN_OR_RETURN(Model model, LoadModel(path));
  for (const std::string& id : std::set(ids.begin(), ids.end())) {
    const size_t removed = model.allowances.longest_seconds.erase(id) +
                           RemoveNormalLine(id, model.allowances.normal_lines) +
                           std::erase_if(model.allowances.excuses,
                                         [&id](const Excuse& one) { return ExcuseId(one) == id; });
    if (removed > 0) continue;
    return About(path.string(), absl::NotFoundError(absl::StrCat(
                                    "has no excuse '", id,
                                    "'; see the first column of 'glitchwatch excuses list'")));
  }
  return SaveEditedModel(std::move(model), path);
}

absl::Status SharePictures(const std::filesystem::path& path, bool share) {
  GW_ASSIGN_OR_RETURN(const EditLock lock, EditLock::Take({path}));
  GW_ASSIGN_OR_RETURN(Model model, LoadModel(path));
  if (model.format == kModelFormat && model.shares_pictures == share) return absl::OkStatus();
  GW_RETURN_IF_ERROR(CheckHasPictures(model, path));
  model.shares_pictures = share;
  return SaveEditedModel(std::move(model), path);
}

}  // namespace glitchwatch
