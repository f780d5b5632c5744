#include "detect/pipeline/shrunk_frame.h"

#include "frame/shrink.h"

namespace glitchwatch {
namespace {

// A frame that is enlarged more than this would look blurred to the colour network.
constexpr double kMostEnlargement = 1.7;

bool IsUnpadded(const ImageView& image) { return image.Stride() == image.RowBytes(); }

}  // namespace

ShrunkFrame ShrunkFrame::Of(const Frame& frame, const Model& model) {
  const Size size = model.InputSize();
  // Padding or a second picture would be kept with it.
  const bool keeps = frame.owner != nullptr && !frame.unshadowed.has_value() &&
                     frame.image.size == size && IsUnpadded(frame.image) &&
                     IsUnpadded(frame.colours.value_or(frame.image));
  ShrunkFrame shrunk;
  Image joined;
  ImageView source = frame.image;
  if (frame.colours.has_value() && model.TakesSplitPictures() && source.size == size) {
    const auto held = [&](const ImageView& part) {
      return keeps ? HeldPixels{part, frame.owner}
                   : HeldPixels::Of(Shrink(part, part.size, BytesPerPixel(part.format)));
    };
    shrunk.colour = std::make_shared<SplitPicture>(held(source), held(*frame.colours));
  } else if (frame.colours.has_value()) {
    joined = JoinColours(source, *frame.colours);
    source = joined.View();
  }
  if (model.appearance != nullptr && source.format != PixelFormat::kGray &&
      source.size.width * kMostEnlargement >= size.width &&
      source.size.height * kMostEnlargement >= size.height) {
    shrunk.rgb = keeps && frame.image.format == PixelFormat::kRgb
                     ? HeldPixels{source, frame.owner}
                     : HeldPixels::Of(Shrink(source, size, 3));
    shrunk.colour = std::make_shared<SplitPicture>(SplitPicture::Of(*shrunk.rgb));
    // By way of the colour picture, so that a client may send just that.
    source = model.spec.channels == 1 ? shrunk.colour->gray : *shrunk.rgb;
  }
  shrunk.picture = std::make_shared<Image>(Shrink(source, model.spec.size, model.spec.channels));
  return shrunk;
}

Image ShrunkFrame::Shown() const {
  if (rgb.has_value()) return Shrink(*rgb, rgb->size, 3);
  return colour != nullptr ? JoinColours(colour->gray, colour->colours) : *picture;
}

}  // namespace glitchwatch
