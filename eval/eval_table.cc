#include "eval/eval_table.h"

#include <string_view>

#include "absl/strings/str_format.h"

namespace glitchwatch {
namespace {

std::string Fixed(std::optional<double> value, int digits) {
  return value.has_value() ? absl::StrFormat("%.*f", digits, *value) : "-";
}
std::string Percent(std::optional<double> share, int digits = 0) {
  return share.has_value() ? Fixed(100 * *share, digits) + "%" : "-";
}
std::string Range(std::optional<Interval> interval, double scale, int digits) {
  return interval.has_value()
             ? Fixed(scale * interval->low, digits) + "-" + Fixed(scale * interval->high, digits)
             : "-";
}

void AddGroups(std::string_view heading, const std::vector<Figures>& groups,
               std::vector<std::string>& lines) {
  if (groups.empty()) return;
  constexpr std::string_view kRow = "%-24s %6s %10s %6s %5s %7s %8s %8s%s";
  lines.push_back(absl::StrFormat(kRow, heading, "AUC", "95%", "AP", "Bugs", "Caught", "Delay, s",
                                  "Located", ""));
  for (const Figures& group : groups) {
    lines.push_back(
        absl::StrFormat(kRow, group.name, Fixed(group.auc, 3), Range(group.auc_interval, 1, 2),
                        Fixed(group.average_precision, 2), std::to_string(group.stretches),
                        Percent(group.caught), Fixed(group.delay_seconds, 2),
                        Percent(group.located), group.by_clip ? "  (whole clips)" : ""));
  }
  lines.emplace_back();
}

}  // namespace

std::vector<std::string> EvalTable(const Evaluation& evaluation) {
  std::vector<std::string> lines;
  AddGroups("Kind", evaluation.kinds, lines);
  AddGroups("Size on screen", evaluation.sizes, lines);
  constexpr std::string_view kRow = "%-24s %7s %7s %13s %8s %13s";
  lines.push_back(absl::StrFormat(kRow, "Alarms an hour asked for", "Caught", "95%", "False alarms",
                                  "An hour", "Clean flagged"));
  for (const RateFigures& rate : evaluation.rates) {
    const std::optional<double> per_minute = rate.false_alarms_per_minute;
    lines.push_back(
        absl::StrFormat(kRow,
                        absl::StrFormat("%g%s", rate.thresholds.false_alarms_per_hour,
                                        rate.thresholds.extrapolated ? " (extrapolated)" : ""),
                        Percent(rate.caught), Range(rate.caught_interval, 100, 0),
                        std::to_string(rate.false_alarms),
                        per_minute.has_value() ? Fixed(60 * *per_minute, 1) : "-",
                        Percent(rate.clean_share_in_events, 2)));
  }
  lines.emplace_back();
  lines.push_back(absl::StrFormat(
      "Mean AUC %s (%s), over %d bugs. Clean play: %.1f minutes.", Fixed(evaluation.mean_auc, 3),
      Range(evaluation.mean_auc_interval, 1, 3), evaluation.stretches, evaluation.clean_minutes));
  return lines;
}

}  // namespace glitchwatch
