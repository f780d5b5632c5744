#include "report/scores_csv.h"

#include <algorithm>
#include <string>
#include <utility>

#include "absl/strings/str_format.h"
#include "absl/strings/str_replace.h"
#include "base/status.h"

namespace glitchwatch {
namespace {

struct Row {
  int64_t frame;
  double time;
  double regularity;
  double error;
  int64_t warming_up;
};

std::string Quoted(std::string_view field) {
  if (field.find_first_of(",;\t\"\r\n") == std::string_view::npos) return std::string(field);
  return absl::StrCat("\"", absl::StrReplaceAll(field, {{"\"", "\"\""}}), "\"");
}

}  // namespace

absl::StatusOr<ScoresCsv> ScoresCsv::Create(const std::filesystem::path& path) {
  GW_ASSIGN_OR_RETURN(AtomicFile file, AtomicFile::Create(path));
  GW_ASSIGN_OR_RETURN(OwnedFile scratch, CreateScratchFile(path));
  file.Write("input,frame,time,regularity,paper_regularity,warming_up\n");
  return ScoresCsv(path, std::move(file), std::move(scratch));
}

ScoresCsv::ScoresCsv(std::filesystem::path path, AtomicFile file, OwnedFile scratch)
    : path_(std::move(path)), file_(std::move(file)), scratch_(std::move(scratch)) {}

void ScoresCsv::Add(const Score& score) {
  const Row row = {score.frame, score.time, score.regularity, score.reconstruction_error,
                   score.warming_up ? 1 : 0};
  least_error_ = rows_ == 0 ? row.error : std::min(least_error_, row.error);
  greatest_error_ = rows_ == 0 ? row.error : std::max(greatest_error_, row.error);
  ++rows_;
  std::fwrite(&row, sizeof row, 1, scratch_.get());  // EndInput looks for errors.
}

absl::Status ScoresCsv::EndInput(std::string_view input) {
  const std::string name = Quoted(input);
  std::FILE* scratch = scratch_.get();
  bool whole = std::ferror(scratch) == 0 && std::fseek(scratch, 0, SEEK_SET) == 0;
  for (; whole && rows_ > 0; --rows_) {
    Row row = {};
    whole = std::fread(&row, sizeof row, 1, scratch) == 1;
    const double paper = greatest_error_ > 0 ? 1 - (row.error - least_error_) / greatest_error_ : 1;
    file_.Write(absl::StrFormat("%s,%d,%.6f,%.10g,%.7g,%d\n", name, row.frame, row.time,
                                row.regularity, paper, row.warming_up));
  }
  if (whole && std::fseek(scratch, 0, SEEK_SET) == 0) return absl::OkStatus();
  return About(path_.string(), absl::DataLossError("cannot be written; is the disk full?"));
}

}  // namespace glitchwatch
