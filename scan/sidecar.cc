#include "scan/sidecar.h"

#include <algorithm>
#include <array>

#include "base/files/beside.h"
#include "base/files/read_file.h"
#include "base/status.h"
#include "base/text/csv_reader.h"
#include "base/text/text.h"

namespace glitchwatch {
namespace {

constexpr uint64_t kLargestSidecar = 64 << 20;
constexpr size_t kMostSidecarColumns = 64;
constexpr size_t kLongestSidecarValue = 400;

absl::StatusOr<double> ReadWhen(const CsvReader& table, const std::string& text, bool in_seconds) {
  const std::optional<double> when = in_seconds ? ParseSeconds(text) : ParseNumber(text);
  if (!when.has_value()) {
    return absl::InvalidArgumentError(
        absl::StrCat("'", text.substr(0, 40), "' is not a ", in_seconds ? "time" : "frame"));
  }
  if (in_seconds ? table.IsAmbiguous(text) : MayBeThousands(text) || MayBeThousands(text, '.')) {
    return absl::InvalidArgumentError(
        absl::StrCat("'", text, "' is ambiguous; write it with no separator of thousands",
                     in_seconds ? ", and a decimal point" : ""));
  }
  return *when;
}

}  // namespace

std::string_view Sidecar::Column::Value(size_t change) const {
  const size_t end = change + 1 < changes.size() ? changes[change + 1].start : values.size();
  return std::string_view(values).substr(changes[change].start, end - changes[change].start);
}

void Sidecar::Column::Set(double when, std::string_view value) {
  if (!changes.empty() && changes.back().when == when) {
    values.resize(changes.back().start);
    changes.pop_back();
  }
  if (!changes.empty() && Value(changes.size() - 1) == value) return;
  changes.push_back({when, values.size()});
  values += value;
}

absl::StatusOr<Sidecar> Sidecar::Parse(std::string_view text) {
  constexpr std::array<std::string_view, 2> kKeys = {"frame", "time"};
  GW_ASSIGN_OR_RETURN(CsvReader table, CsvReader::Open(text, kKeys));
  const std::vector<std::string>& names = table.columns();
  if (names.size() > kMostSidecarColumns) return absl::InvalidArgumentError("has over 64 columns");
  Sidecar sidecar;
  sidecar.in_seconds_ = std::ranges::count(names, "frame") == 0;
  const size_t key = std::ranges::find(names, kKeys[sidecar.in_seconds_ ? 1 : 0]) - names.begin();
  double last = 0;
  const auto add = [&](const std::vector<std::string>& fields) -> absl::Status {
    GW_ASSIGN_OR_RETURN(const double when, ReadWhen(table, fields[key], sidecar.in_seconds_));
    if (when < std::exchange(last, when))
      return absl::InvalidArgumentError("comes before the row above it, or before 0");
    for (size_t i = 0; i < names.size(); ++i) {
      if (fields[i].empty() || names[i].empty() || std::ranges::count(kKeys, names[i]) > 0)
        continue;
      if (fields[i].size() + names[i].size() > kLongestSidecarValue)
        return absl::InvalidArgumentError("a value and its name are over 400 bytes");
      GW_RETURN_IF_ERROR(CheckUtf8(names[i]));
      GW_RETURN_IF_ERROR(CheckUtf8(fields[i]));
      sidecar.columns_[names[i]].Set(when, fields[i]);
    }
    return absl::OkStatus();
  };
  while (true) {
    GW_ASSIGN_OR_RETURN(const CsvReader::Row* row, table.Next());
    if (row == nullptr) return sidecar;
    if (const absl::Status status = add(row->fields); !status.ok())
      return About(absl::StrCat("line ", row->line), status);
  }
}

absl::StatusOr<Sidecar> Sidecar::Beside(const std::filesystem::path& recording) {
  std::error_code ignored;
  const std::filesystem::path path = BesideRecording(recording, ".context.csv");
  if (!std::filesystem::exists(path, ignored)) return Sidecar();
  GW_ASSIGN_OR_RETURN(const std::string text, ReadFile(path, kLargestSidecar));
  absl::StatusOr<Sidecar> sidecar = Parse(text);
  if (!sidecar.ok()) return About(path.string(), sidecar.status());
  return sidecar;
}

std::shared_ptr<const Context> Sidecar::At(int64_t frame, double time) const {
  Context context;
  // A spreadsheet rounds times to the millisecond.
  const double when = in_seconds_ ? time + 1e-3 : static_cast<double>(frame);
  for (const auto& [name, column] : columns_) {
    const size_t after = std::ranges::upper_bound(column.changes, when, {}, &Column::Change::when) -
                         column.changes.begin();
    if (after > 0) context[name] = column.Value(after - 1);
  }
  return context.empty() ? nullptr : std::make_shared<const Context>(std::move(context));
}

Context Sidecar::Constants() const {
  Context constants;
  for (const auto& [name, column] : columns_) {
    if (column.changes.size() == 1) constants[name] = column.values;
  }
  return constants;
}

}  // namespace glitchwatch
