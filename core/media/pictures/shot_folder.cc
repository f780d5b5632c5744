#include "media/pictures/shot_folder.h"

#include <algorithm>

#include "absl/strings/match.h"
#include "absl/strings/str_format.h"
#include "base/files/atomic_file.h"
#include "base/keys/sha256.h"
#include "base/status.h"
#include "base/text/text.h"
#include "media/mat.h"
#include "opencv2/imgcodecs.hpp"
#include "opencv2/imgproc.hpp"

namespace glitchwatch {
namespace {

// With room for a number, an extension, and what a temporary file adds.
constexpr size_t kLongestShotName = 160;

std::string AsShotFileName(std::string_view name) {
  std::string safe;
  for (const char letter : Printable(name.empty() ? "shot" : name)) {
    const bool continues_a_letter = (letter & 0xC0) == 0x80;
    if (safe.size() >= kLongestShotName && !continues_a_letter)
      return absl::StrCat(safe, "-", Sha256(name).substr(0, 8));
    if (absl::StrContains("/\\%:*?\"<>|", letter) || (letter == '.' && safe.empty())) {
      absl::StrAppendFormat(&safe, "%%%02X", static_cast<int>(letter));
    } else {
      safe += letter;
    }
  }
  return safe;
}

}  // namespace

ShotFolder::ShotFolder(std::filesystem::path root, std::string_view test)
    : root_(std::move(root)), folder_(AsShotFileName(test)) {}

void ShotFolder::Clear() const {
  std::error_code error;
  for (std::filesystem::directory_iterator entry(root_ / folder_, error), end;
       !error && entry != end; entry.increment(error)) {
    if (std::error_code ignored; entry->path().extension() == ".png")
      std::filesystem::remove(entry->path(), ignored);
  }
}

absl::Status ShotFolder::Save(std::string_view name, const Image& picture, double time) {
  if (saved_.size() == kMostShots)
    return absl::ResourceExhaustedError(absl::StrCat("a test can have ", kMostShots, " shots"));
  const std::string stem = AsShotFileName(name);
  std::filesystem::path path = folder_ / (stem + ".png");
  for (int number = 2; std::ranges::count(saved_, path, &Shot::path) > 0; ++number)
    path = folder_ / absl::StrCat(stem, " (", number, ").png");
  cv::Mat blue_first;
  cv::cvtColor(AsMat(picture), blue_first, cv::COLOR_RGB2BGR);
  std::vector<uint8_t> bytes;
  cv::imencode(".png", blue_first, bytes);
  GW_RETURN_IF_ERROR(MakeFolder(root_ / folder_));
  GW_RETURN_IF_ERROR(WriteFileAtomically(
      root_ / path, std::string_view(reinterpret_cast<const char*>(bytes.data()), bytes.size())));
  saved_.push_back({path, time});
  return absl::OkStatus();
}

}  // namespace glitchwatch
