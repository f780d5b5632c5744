#include "results/categories/catalog.h"

#include <algorithm>
#include <utility>

#include "absl/strings/ascii.h"
#include "base/files/atomic_file.h"
#include "base/files/read_file.h"
#include "base/status.h"
#include "base/text/text.h"
#include "detect/clustering/features.h"
#include "nlohmann/json.hpp"

namespace glitchwatch {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(TimedJpeg, time, regularity, jpeg)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_ONLY_SERIALIZE(Catalog::Entry, id, category, source, curve,
                                                  video_curve, frames, description)

void from_json(const nlohmann::json& json, Catalog::Entry& entry) {
  entry = {json.at("id"),
           json.at("category"),
           json.at("source"),
           json.at("curve"),
           json.at("video_curve"),
           json.at("frames"),
           json.value("description", "")};
}

namespace {

using Json = nlohmann::json;

// Room for about a thousand examples.
constexpr uint64_t kLargestCatalogBytes = uint64_t{512} << 20;

absl::Status CheckCategory(std::string_view category) {
  if (!category.empty() && category.size() <= 200 && !category.starts_with('#') &&
      Printable(category) == category && absl::StripAsciiWhitespace(category) == category) {
    return absl::OkStatus();
  }
  return absl::InvalidArgumentError(
      absl::StrCat("'", category,
                   "' cannot be a category: use one line of up to 200 bytes, "
                   "with no space at either end and no # first"));
}

bool Matches(const Catalog::Entry& entry, std::string_view which) {
  return entry.category == which || absl::StrCat("#", entry.id) == which;
}

absl::StatusOr<int> Found(size_t count, std::string_view which) {
  if (count > 0) return static_cast<int>(count);
  return absl::NotFoundError(
      absl::StrCat("the catalog has no '", which, "'; see glitchwatch catalog list"));
}

absl::StatusOr<Catalog> Decode(std::string_view text) {
  Catalog catalog;
  try {
    const Json json = Json::parse(text);
    if (json.at("kind") != "catalog") return absl::InvalidArgumentError("is not a catalog");
    if (json.at("format").get<int>() > kCatalogFormat)
      return absl::FailedPreconditionError("needs a newer glitchwatch");
    json.at("entries").get_to(catalog.entries);
    json.at("next_id").get_to(catalog.next_id);
  } catch (const Json::exception&) {
    return absl::DataLossError("is cut short, damaged or not a catalog");
  }
  for (const Catalog::Entry& entry : catalog.entries) {
    GW_RETURN_IF_ERROR(CheckCategory(entry.category));
    if (entry.frames.empty() || entry.curve.size() != kEventCurveLength ||
        entry.video_curve.size() != kVideoCurveLength) {
      return absl::DataLossError(absl::StrCat("example #", entry.id, " is damaged"));
    }
  }
  return catalog;
}

}  // namespace

absl::StatusOr<Catalog> Catalog::Load(const std::filesystem::path& path) {
  GW_ASSIGN_OR_RETURN(const std::string text, ReadFile(path, kLargestCatalogBytes));
  absl::StatusOr<Catalog> catalog = Decode(text);
  if (!catalog.ok()) return About(path.string(), catalog.status());
  return catalog;
}

absl::StatusOr<Catalog> Catalog::LoadOrStart(const std::filesystem::path& path) {
  absl::StatusOr<Catalog> catalog = Load(path);
  if (!absl::IsNotFound(catalog.status())) return catalog;
  GW_RETURN_IF_ERROR(PrepareToWrite(path));
  return Catalog();
}

absl::Status Catalog::Save(const std::filesystem::path& path) const {
  const Json json = {
      {"kind", "catalog"}, {"format", kCatalogFormat}, {"next_id", next_id}, {"entries", entries}};
  const std::string text = json.dump(-1, ' ', false, Json::error_handler_t::replace) + "\n";
  if (text.size() > kLargestCatalogBytes) {
    return About(path.string(), absl::ResourceExhaustedError(
                                    "would be over the limit of 512 MiB; remove some examples"));
  }
  return WriteFileAtomically(path, text);
}

absl::StatusOr<int> Catalog::Add(std::vector<Entry> added) {
  for (const Entry& entry : added) GW_RETURN_IF_ERROR(CheckCategory(entry.category));
  for (Entry& entry : added) {
    const auto same = std::ranges::find_if(entries, [&entry](const Entry& old) {
      return std::ranges::equal(old.frames, entry.frames, {}, &TimedJpeg::jpeg, &TimedJpeg::jpeg);
    });
    if (same != entries.end()) {
      same->category = entry.category;
      continue;
    }
    entry.id = next_id++;
    entries.push_back(std::move(entry));
  }
  return static_cast<int>(added.size());
}

absl::StatusOr<int> Catalog::Rename(std::string_view which, std::string_view category) {
  GW_RETURN_IF_ERROR(CheckCategory(category));
  size_t count = 0;
  for (Entry& entry : entries) {
    if (!Matches(entry, which)) continue;
    entry.category = category;
    ++count;
  }
  return Found(count, which);
}

absl::StatusOr<int> Catalog::Remove(std::string_view which) {
  return Found(
      std::erase_if(entries, [which](const Entry& entry) { return Matches(entry, which); }), which);
}

}  // namespace glitchwatch
