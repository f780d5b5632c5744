#include "media/recording.h"
#include "tests/support/expect.h"
#include "tests/support/paths.h"
#include "tests/support/process.h"

namespace glitchwatch {
namespace {

class FrameConverterTest : public testing::Test {
 protected:
  std::string Make(const std::string& name, const std::string& source,
                   std::vector<std::string> options) const {
    options.insert(options.begin(), {"-f", "lavfi", "-i", source, "-frames:v", "2"});
    options.push_back(folder_ / name);
    Ffmpeg(options);
    return options.back();
  }

  static Image FirstOf(const std::string& path, int enough_side = 480) {
    const auto video =
        Must(Recording::Open(path, {.enough_side = enough_side, .remove_bars = false}));
    return Must(video->Next()).value_or(DecodedFrame()).image;
  }

  const TempFolder folder_;
};

TEST_F(FrameConverterTest, VideoWithNoColourTagHasTheMatrixOfItsSize) {
  for (const auto& [size, matrix] : {std::pair{"1280x720", "bt709"},
                                     {"1280x544", "bt709"},
                                     {"720x1280", "bt709"},
                                     {"720x576", "bt601"}}) {
    const Image picture = FirstOf(Make(
        absl::StrCat(size, ".y4m"),
        absl::StrCat("color=0x20D030:size=", size, ",format=rgb24,scale=out_color_matrix=", matrix,
                     ",format=yuv420p,setparams=colorspace=unknown"),
        {}));
    EXPECT_NEAR(picture.pixels.at(0), 0x20, 3) << size;
    EXPECT_NEAR(picture.pixels.at(1), 0xD0, 3) << size;
  }
}

TEST_F(FrameConverterTest, GrayHasItsRangeWhetherOrNotItIsScaled) {
  for (const auto& [range, level] : {std::pair{"unknown", 40}, {"pc", 40}, {"tv", 28}}) {
    const std::string path =
        Make(absl::StrCat(range, ".mkv"),
             absl::StrCat("color=size=256x128,format=gray,geq=40,setparams=range=", range),
             {"-c:v", "ffv1"});
    for (const int side : {64, 256})
      EXPECT_NEAR(FirstOf(path, side).pixels.at(0), level, 1) << range << " " << side;
  }
}

TEST_F(FrameConverterTest, EveryTurnAndMirrorIsShownAsFfmpegShowsIt) {
  const std::string stored = Make("stored.mp4", "testsrc=size=64x48", {"-c:v", "libx264rgb"});
  for (const char* mirror : {"-nodisplay_hflip", "-display_hflip"}) {
    for (const char* degrees : {"0", "90", "180", "270"}) {
      const std::string name = folder_ / absl::StrCat("turned", mirror, degrees);
      Ffmpeg({mirror, "-display_rotation", degrees, "-i", stored, "-c", "copy", name + ".mp4"});
      Ffmpeg({"-i", name + ".mp4", "-c:v", "png", name + ".mkv"});
      EXPECT_TRUE(FirstOf(name + ".mp4") == FirstOf(name + ".mkv")) << name;
    }
  }
}

}  // namespace
}  // namespace glitchwatch
