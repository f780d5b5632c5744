#include "models/file/model_file.h"

#include "absl/strings/str_replace.h"
#include "base/keys/sha256.h"
#include "models/file/layers_json.h"
#include "models/file/safetensors.h"
#include "models/scoring/choose_scorer.h"
#include "nlohmann/json.hpp"
#include "tests/support/expect.h"
#include "tests/support/frames.h"
#include "tests/support/paths.h"

namespace glitchwatch {
namespace {

Model SmallModel() {
  return {.spec = {.size = {64, 40}, .channels = 3, .window = 4, .step = 2, .frame_rate = 59.94},
          .calibration = {.scales = {{"fault", {-3.1, 0.2}}, {"unfamiliarity", {0.4, 2}}},
                          .seconds = 12.5,
                          .peaks = {2, 1.0 / 3}},
          .training = {UINT64_MAX, 7, 300, "quick"},
          .weights = {{"a", {{2, 2}, {1, 2, 3, 4}}}, {"b", {{1}, {-0.5}}}}};
}

std::string WithMetadata(std::string_view from, std::string_view to) {
  const std::string metadata = Must(DecodeSafetensorsMetadata(EncodeModel(SmallModel())));
  return EncodeSafetensors(absl::StrReplaceAll(metadata, {{from, to}}), SmallModel().weights);
}

TEST(ModelFile, KeepsEverything) {
  const TempFolder folder;
  const Model saved = SmallModel();
  Must(SaveModel(saved, folder / "game.gwm"));
  const Model loaded = Must(LoadModel(folder / "game.gwm"));
  EXPECT_EQ(loaded.spec, saved.spec);
  EXPECT_EQ(loaded.calibration, saved.calibration);
  EXPECT_EQ(loaded.weights, saved.weights);
  EXPECT_EQ(loaded.training.seed, UINT64_MAX);
  EXPECT_EQ(loaded.Info().preset, "quick");
  EXPECT_EQ(loaded.format, 3);
  EXPECT_EQ(loaded.name, "game");
  EXPECT_EQ(loaded.hash, Sha256(Contents(folder / "game.gwm")));
}

TEST(ModelFile, SaysSoWhereverItIsCut) {
  const std::string bytes = EncodeModel(SmallModel());
  for (size_t length = 0; length < bytes.size(); ++length) {
    ASSERT_TRUE(Fails(DecodeModel(bytes.substr(0, length)), "cut short")) << length;
  }
}

TEST(ModelFile, RefusesNewerAndForeignFiles) {
  EXPECT_TRUE(Fails(DecodeModel(WithMetadata(R"("format":3)", R"("format":4)")),
                    "needs a newer glitchwatch: it has model format 4"));
  EXPECT_TRUE(Fails(DecodeModel(WithMetadata(R"("v1")", R"("v99")")),
                    "needs a newer glitchwatch: it has the unknown network 'v99'"));
  EXPECT_TRUE(Fails(DecodeModel(WithMetadata(R"("shrink_version":1)", R"("shrink_version":2)")),
                    "needs a newer glitchwatch"));
  EXPECT_TRUE(
      Fails(DecodeModel(WithMetadata(R"("width":64)", R"("width":640000)")), "width must be from"));
  EXPECT_TRUE(
      Fails(DecodeModel(WithMetadata(R"("model")", R"("checkpoint")")), "not a finished model"));
  EXPECT_TRUE(
      Fails(LoadModel(DemoClip("clean")), "clean.mp4: was not written by glitchwatch train"));
}

TEST(ModelFile, KeepsLayersOfAnySize) {
  Model model = SmallModel();
  model.spec.layers.front().width = 24;
  for (const ModelSpec& spec : {model.spec, ModelSpec{Architecture::kPaper, {64, 40}, 3}}) {
    model.spec = spec;
    EXPECT_EQ(Must(DecodeModel(EncodeModel(model))).spec, spec);
  }
}

TEST(ModelFile, RefusesWhatItDoesNotKnowByName) {
  for (const auto& [from, to, message] :
       {std::tuple(R"("unfamiliarity")", R"("smell")", "unknown signal 'smell'"),
        {R"("motion")", R"("oracle")", "unknown detector 'oracle 1'"},
        {R"("version":1)", R"("version":2)", "unknown detector 'motion 2'"},
        {R"("upsample")", R"("attention")", "unknown op 'attention'"},
        {R"("batch")", R"("group")", "unknown norm 'group'"},
        {R"("stride")", R"("dilation")", "unknown layer setting 'dilation'"},
        {R"("width":48)", R"("width":4294967344)", "'encoder.eighth': needs a width up to"},
        {R"("head.cells")", R"("head.other")", "no layer 'head.cells'"}}) {
    EXPECT_TRUE(Fails(DecodeModel(WithMetadata(from, to)), message));
  }
}

TEST(ModelFile, Format1GetsItsLayersAndKeepsItsScoresWhenRewritten) {
  const Model old = Must(LoadModel(SourcePath("tests/data/formats_1/arena.gwm")));
  EXPECT_EQ(old.format, 1);
  EXPECT_EQ(old.Info().preset, "default");
  EXPECT_EQ(LayersToJson(old.spec.layers),
            nlohmann::json::parse(Contents(SourcePath("tools/export/format_1_layers.json"))));
  const Model rewritten = Must(DecodeModel(EncodeModel(old)));
  EXPECT_EQ(rewritten.format, 3);
  EXPECT_EQ(rewritten.Info().preset, "default");
  const std::vector<Image> frames = ReadFrames(SourcePath("tests/data/formats_1/frames"));
  const auto scores = [&](const Model& model) {
    return ScoreLocally(*Must(Engine::Create(model, {})), frames).scores;
  };
  EXPECT_EQ(LargestGap(scores(old), scores(rewritten)), 0);

  std::vector<Score> spoilt = scores(old);
  spoilt[3].regularity = NAN;
  EXPECT_EQ(LargestGap(scores(old), spoilt), HUGE_VAL);
}

TEST(ModelFile, DamageNeverChangesTheWeightsUnnoticed) {
  const std::string bytes = EncodeModel(SmallModel());
  Random random(4);
  for (int trial = 0; trial < 3000; ++trial) {
    std::string damaged = bytes;
    damaged[random.Bits() % bytes.size()] = static_cast<char>(random.Bits());
    const absl::StatusOr<Model> model = DecodeModel(damaged);
    if (!model.ok()) continue;
    ASSERT_EQ(model->weights.size(), 2);
    ASSERT_EQ(model->weights.begin()->second, SmallModel().weights.at("a"));
    ASSERT_EQ(model->weights.rbegin()->second, SmallModel().weights.at("b"));
  }
}

TEST(Scorer, RefusesWeightsOfAnotherNetwork) {
  EXPECT_TRUE(Fails(ChooseScorer(SmallModel(), {}), "weights do not fit"));
}

}  // namespace

}  // namespace glitchwatch
