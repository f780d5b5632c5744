#include "models/file/view_pictures.h"

#include "base/status.h"
#include "frame/shrink.h"
#include "media/pictures/compressed_image.h"

namespace glitchwatch {

absl::StatusOr<std::vector<Image>> ViewPictures(const Appearance& appearance) {
  std::vector<Image> views;
  for (const std::string& jpeg : appearance.pictures) {
    GW_ASSIGN_OR_RETURN(
        const Image view,
        DecompressJpeg({reinterpret_cast<const uint8_t*>(jpeg.data()), jpeg.size()}));
    views.push_back(Shrink(view.View(), appearance.size, 3));
  }
  return views;
}

}  // namespace glitchwatch
