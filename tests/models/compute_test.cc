#include "models/compute.h"

#include "tests/support/expect.h"

namespace glitchwatch {
namespace {

TEST(ChooseCompute, PassesOverGpusBeforeTuring) {
  EXPECT_EQ(Must(ChooseComputeAmong({}, std::array{61, 70})).cuda_device, std::nullopt);
  EXPECT_EQ(Must(ChooseComputeAmong({}, std::array{61, 75})).cuda_device, 1);
  EXPECT_EQ(Must(ChooseComputeAmong({.device = "cuda:1"}, std::array{90, 120})).cuda_device, 1);
  EXPECT_TRUE(
      Fails(ChooseComputeAmong({.device = "cuda"}, std::array{70}), "compute capability 7.0"));
  EXPECT_TRUE(Fails(ChooseComputeAmong({.device = "cuda:0"}, std::array{61, 86}),
                    "compute capability 6.1"));
  EXPECT_TRUE(
      Fails(ChooseComputeAmong({.device = "cuda:2"}, std::array{61, 86}), "has 2 CUDA devices"));
}

TEST(ChooseCompute, TakesInt8UnaskedOnlyOnTheCpuForAModelCalibratedInIt) {
  const auto scoring = [](const char* precision, bool calibrated, std::vector<int> gpus = {}) {
    return Must(ChooseComputeAmong({.precision = precision}, gpus))
        .ForScoring(calibrated)
        .precision;
  };
  EXPECT_EQ(scoring("auto", true), Precision::kInt8);
  EXPECT_NE(scoring("auto", false), Precision::kInt8);
  EXPECT_EQ(scoring("int8", false), Precision::kInt8);
  EXPECT_EQ(scoring("fp32", true), Precision::kFp32);
  EXPECT_EQ(scoring("auto", true, {90}), Precision::kFp16);
  EXPECT_TRUE(Fails(ChooseComputeAmong({.precision = "int8"}, std::array{90}), "int8 on the CPU"));
}

TEST(ChooseCompute, TrainsInBf16OnlyFromAmpereOn) {
  const Compute turing = Must(ChooseComputeAmong({}, std::array{75}));
  EXPECT_EQ(turing.Describe(), "cuda:0, fp16");
  EXPECT_EQ(turing.ForTraining().Describe(), "cuda:0, fp32");
  EXPECT_EQ(Must(ChooseComputeAmong({}, std::array{80})).ForTraining().Describe(), "cuda:0, bf16");
  EXPECT_EQ(
      Must(ChooseComputeAmong({.precision = "fp32"}, std::array{80})).ForTraining().Describe(),
      "cuda:0, fp32");
  EXPECT_TRUE(
      Fails(ChooseComputeAmong({.precision = "bf16"}, std::array{75}), "(Ampere) or later"));
}

}  // namespace
}  // namespace glitchwatch
