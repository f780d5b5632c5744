#include "tests/fuzz/parsers.h"

#include "base/random.h"
#include "gtest/gtest.h"
#include "tests/support/paths.h"

namespace glitchwatch {
namespace {

// Files named find-* once broke a parser. The others are valid, and are where fuzzing starts.
TEST(Parsers, TakeTheirSeedsAndSurviveThemDamaged) {
  Random random(1);
  const std::filesystem::path seeds = SourcePath("tests/fuzz/seeds");
  for (const std::string& name : Names(seeds)) {
    const std::string bytes = Contents(seeds / name);
    EXPECT_EQ(ParseEveryWay(bytes) > 0, !name.starts_with("find-")) << name;
    for (int trial = 0; trial < 40; ++trial) {
      std::string damaged = bytes;
      damaged[random.Bits() % damaged.size()] = static_cast<char>(random.Bits());
      ParseEveryWay(damaged);
    }
  }
}

}  // namespace
}  // namespace glitchwatch
