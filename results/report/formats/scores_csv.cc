#include "results/report/formats/scores_csv.h"

#include <algorithm>
#include <cstring>
#include <string>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_replace.h"

namespace glitchwatch {
namespace {

struct Row {
  int64_t frame;
  double time;
  double regularity;
  double error;
  int32_t warming_up;
  int32_t ignored;
};

std::string Quoted(std::string_view field) {
  if (field.find_first_of(",;\t\"\r\n") == std::string_view::npos) return std::string(field);
  return absl::StrCat("\"", absl::StrReplaceAll(field, {{"\"", "\"\""}}), "\"");
}

}  // namespace

void ScoreRows::Add(const Score& score) {
  const Row row = {score.frame,
                   score.time,
                   score.regularity,
                   score.reconstruction_error,
                   score.warming_up ? 1 : 0,
                   score.ignored ? 1 : 0};
  least_error_ = std::min(least_error_, row.error);
  greatest_error_ = std::max(greatest_error_, row.error);
  scratch_.Append({reinterpret_cast<const char*>(&row), sizeof row});
}

absl::Status ScoreRows::Drain(std::string_view input,
                              const std::function<void(std::string_view)>& write) {
  const std::string name = Quoted(input);
  const double least = std::exchange(least_error_, HUGE_VAL);
  const double greatest = std::exchange(greatest_error_, 0);
  return scratch_.Drain(sizeof(Row), [&](std::string_view bytes) {
    Row row = {};
    std::memcpy(&row, bytes.data(), sizeof row);
    const double paper = greatest > 0 ? 1 - (row.error - least) / greatest : 1;
    const std::string regularities =
        std::isnan(row.regularity) ? "," : absl::StrFormat("%.10g,%.7g", row.regularity, paper);
    write(absl::StrFormat("%s,%d,%.6f,%s,%d,%d\n", name, row.frame, row.time, regularities,
                          row.warming_up, row.ignored));
  });
}

}  // namespace glitchwatch
