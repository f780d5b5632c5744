#include "detect/inspectors/inspector_set.h"

#include "absl/strings/str_join.h"
#include "gtest/gtest.h"
#include "models/scoring/made_up_frames.h"
#include "tests/support/expect.h"
#include "tests/support/frames.h"

namespace glitchwatch {
namespace {

// Plays a script at 30 frames a second, with each letter lasting `frames_each`: p is play, s stands
// still, b is black, w is white, f fades to black, m is a menu and l is marked as loading.
class PanelTest : public testing::Test {
 protected:
  std::string Watch(std::string_view script, int frames_each = 30, int moved_at = -1) const {
    Results results;
    std::optional<InspectorSet> inspectors(std::in_place, config_, allowances_, Thresholds());
    int index = 0;
    int moment = 0;
    for (const char letter : script) {
      for (int i = 0; i < frames_each; ++i, ++index) {
        Image picture =
            letter == 'm' ? menu_ : MadeUpFrame({64, 48}, 1, letter == 's' ? moment : ++moment);
        for (uint8_t& level : picture.pixels) {
          if (letter == 'f') level = level * (frames_each - i) / frames_each;
          if (letter == 'b' || letter == 'w') level = letter == 'b' ? 0 : 255;
        }
        const Observation frame = {std::make_shared<Image>(picture),
                                   letter == 'l' ? Showing::kLoading : Showing::kPlay};
        inspectors->Add({.frame = index,
                         .time = index / 30.0,
                         .regularity = kNoRegularity,
                         .frame_seconds = 1 / 30.0},
                        frame, results.Collector());
        if (index != moved_at) continue;
        inspectors.emplace(config_, allowances_, Thresholds(), WatchState(inspectors->State()));
        inspectors->NotePrevious(frame);
      }
    }
    inspectors->Cut(results.Collector());
    EXPECT_EQ(results.opened.size(), results.closed.size());
    return absl::StrJoin(results.closed, ", ", [](std::string* out, const Event& event) {
      absl::StrAppend(out, event.inspector, " ", event.first_frame, "-", event.last_frame);
    });
  }

  static std::string Repeated(std::string_view part, int times) {
    return absl::StrJoin(std::vector(times, part), "");
  }

  Random random_{1};
  const Image menu_ = RandomImage({64, 48}, 1, random_);
  Config config_ = Config::Default();
  Allowances allowances_;
};

TEST_F(PanelTest, AFreezeIsNotRepeatedFramesOrStillnessThatTheGameHas) {
  EXPECT_EQ(Watch("pssp"), "frozen 30-89");
  EXPECT_EQ(Watch(Repeated("ps", 100), 1), "");
  allowances_.longest_seconds["frozen"] = 2;
  EXPECT_EQ(Watch("pssp"), "");
  EXPECT_EQ(Watch("pssssp"), "frozen 30-149");
}

TEST_F(PanelTest, AnExcuseIsForOnePictureAndAboutItsLength) {
  allowances_.excuses = {
      {.thumbnails = {MakeThumbnail(menu_.View())}, .inspector = "frozen", .seconds = 2}};
  EXPECT_EQ(Watch("pmmp"), "");
  EXPECT_EQ(Watch("pmmp", 30, 50), "");
  EXPECT_EQ(Watch("pmmpsp"), "frozen 120-149");
  EXPECT_EQ(Watch("pmmmmp"), "frozen 31-149");
  allowances_.excuses[0].inspector = "blank";
  EXPECT_EQ(Watch("pmbp", 6), "");
  EXPECT_EQ(Watch("ppbp", 6), "blank 12-17");
}

TEST_F(PanelTest, BlankIsABugAtOnceUnlessItFadedThere) {
  EXPECT_EQ(Watch("ppbpp", 1), "blank 2-2");
  EXPECT_EQ(Watch("pfbp"), "");
  EXPECT_EQ(Watch("bpp"), "");
  EXPECT_TRUE(Watch("pfbbbbp").starts_with("blank 5"));
}

TEST_F(PanelTest, TheEndOfAFadeDoesNotLengthenTheNextBlank) {
  EXPECT_EQ(Watch("ppfbpbpp", 6), "blank 30-35");
  allowances_.longest_seconds["blank"] = 0.3;
  EXPECT_EQ(Watch("ppfbpbpp", 6), "");
}

TEST_F(PanelTest, ThreeFlashesASecondPassAndMoreDoNot) {
  std::erase_if(config_.rules, [](const Config::Named& named) { return named.name == "blank"; });
  EXPECT_EQ(Watch(Repeated("pw", 12), 5), "");
  EXPECT_EQ(Watch(Repeated("pw", 12), 4), "flashing 4-92");
}

TEST_F(PanelTest, AScreenAndItsFadesPassUntilItIsStuck) {
  EXPECT_EQ(Watch("pmmp"), "frozen 31-89");
  config_.screens.emplace_back("menu", menu_.View(), 3);
  config_.longest_loading_seconds = 2;
  EXPECT_EQ(Watch("ppbmmmmbpp", 15), "");
  EXPECT_EQ(Watch("pbppppmmpp", 15), "blank 15-29");
  EXPECT_EQ(Watch("pmmmmp"), "stuck_screen 30-149");
  EXPECT_EQ(Watch("plp"), "");
  EXPECT_EQ(Watch("plllp"), "stuck_screen 30-119");
}

TEST_F(PanelTest, ABlackScreenshotCoversFadesAndNoSuddenBlack) {
  config_.screens.emplace_back("black", Image::Black({8, 8}, 1).View(), 10);
  EXPECT_EQ(Watch("pfbbbbp"), "");
  EXPECT_EQ(Watch("ppbpp"), "blank 60-89");
}

TEST_F(PanelTest, MovingToAnotherPanelAtAnyFrameChangesNothing) {
  config_.screens.emplace_back("menu", menu_.View(), 1);
  for (int trial = 0; trial < 30; ++trial) {
    std::string script(14, 'p');
    for (char& letter : script) letter = "ppssbwfml"[random_.Int(0, 8)];
    const int length = random_.Int(2, 20);
    EXPECT_EQ(Watch(script, length, random_.Int(0, 13 * length)), Watch(script, length)) << script;
  }
}

}  // namespace
}  // namespace glitchwatch
