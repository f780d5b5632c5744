#include <future>

#include "client/client.h"
#include "gmock/gmock.h"
#include "media/pictures/jpeg.h"
#include "results/report/stored_scan.h"
#include "tests/support/expect.h"
#include "tests/support/frames.h"
#include "tests/support/paths.h"
#include "tests/support/server.h"

namespace glitchwatch {
namespace {

namespace fs = std::filesystem;

class ArchiveTest : public testing::Test {
 protected:
  ArchiveTest() {
    options_.out = folder_ / "out";
    frames_[25] = Image::Black({320, 240}, 3);
  }

  void Play(const TestServer& server, const std::string& name, int times = 1) const {
    const std::unique_ptr<FrameStream> stream =
        Must(Must(Client::Connect(server.address()))
                 .OpenStream({.name = name, .shrink = false}, [](const Result&) {}));
    for (int i = 0; i < times; ++i) PushAll(*stream, frames_, int64_t{100} * i);
    Must(stream->Finish());
  }

  uint64_t Bytes() const {
    uint64_t bytes = 0;
    for (const fs::directory_entry& entry : fs::recursive_directory_iterator(options_.out))
      bytes += entry.is_regular_file() ? entry.file_size() : 0;
    return bytes;
  }

  const TempFolder folder_;
  ServerOptions options_ = TestServerOptions();
  std::vector<Image> frames_ = ReadFrames(DemoClip("clean"), 30);
};

TEST_F(ArchiveTest, KeepsWhatAScanWouldUnderANameOfItsOwn) {
  Play(TestServer(options_), "../escaped");
  EXPECT_EQ(Names(folder_.path()), std::vector<std::string>{"out"});
  const fs::path part = options_.out / Names(options_.out).at(0);
  EXPECT_EQ(std::ranges::count(Contents(part / "scores.csv"), '\n'), 31);
  EXPECT_TRUE(Contains(Contents(part / "report.html"), "1 bug found"));
  const StoredScan scan = Must(StoredScan::Load(part));
  EXPECT_EQ(scan.events.at(0).input, "../escaped");
  const Pictures pictures = Must(scan.LoadPictures(scan.events[0]));
  EXPECT_EQ(Must(DecodeJpeg(pictures.worst)), frames_[25]);
  EXPECT_EQ(pictures.frames.size(), 5);
}

TEST_F(ArchiveTest, ALongStreamIsWrittenInPartsAndOnlyOldPartsAreRemoved) {
  folder_.Write("out/mine/notes.txt", "keep");
  options_.out_limit_mib = 1;
  for (int run = 0; run < 2; ++run) {
    const TestServer server(options_);
    Play(server, std::to_string(run), 8);
    EXPECT_LE(Bytes(), (1 << 20) + 4);
    EXPECT_TRUE(Contains(server.Log(), "removed"));
  }
  std::vector<std::string> parts = Names(options_.out);
  EXPECT_EQ(parts.back(), "mine");
  parts.pop_back();
  ASSERT_GT(parts.size(), 1);
  for (const std::string& part : parts)
    EXPECT_EQ(Must(StoredScan::Load(options_.out / part)).events.at(0).input, "1");
  EXPECT_EQ(Must(StoredScan::Load(options_.out / parts.back())).events.back().event.first_frame,
            725);
}

TEST_F(ArchiveTest, AnEventIsOnDiskBeforeItsClientHearsOfIt) {
  const TestServer server(options_);
  std::promise<int64_t> kept;
  const auto on_result = [&](const Result& result) {
    if (!std::holds_alternative<EventClosed>(result)) return;
    int64_t events = 0;
    for (const fs::path& folder : FindScans({&options_.out, 1}))
      events += std::ssize(Must(StoredScan::Load(folder)).events);
    kept.set_value(events);
  };
  const std::unique_ptr<FrameStream> stream =
      Must(Must(Client::Connect(server.address())).OpenStream({.name = "game"}, on_result));
  PushAll(*stream, frames_);
  Must(stream->Cut());
  EXPECT_EQ(kept.get_future().get(), 1);
  Must(stream->Finish());
}

TEST_F(ArchiveTest, PartsWithoutBugsAreRemovedFirst) {
  options_.out_limit_mib = 1;
  const TestServer server(options_);
  Play(server, "buggy");
  const std::string with_the_bug = Names(options_.out).at(0);
  frames_.resize(20);
  for (int i = 0; i < 200 && !Contains(server.Log(), "removed"); ++i) Play(server, "clean");
  ASSERT_TRUE(Contains(server.Log(), "removed"));
  EXPECT_TRUE(fs::exists(options_.out / with_the_bug));
}

TEST_F(ArchiveTest, AStreamWhoseResultsCannotBeKeptFails) {
  const TestServer server(options_);
  fs::remove(options_.out);
  folder_.Write("out", "now a file");
  EXPECT_THAT([&] { Play(server, "game"); },
              testing::ThrowsMessage<std::exception>(testing::HasSubstr("cannot be kept")));
  EXPECT_TRUE(Contains(server.Log(), "results were not kept"));
  EXPECT_TRUE(Contains(server.Scrape(), "output_failures_total 1"));
}

}  // namespace

}  // namespace glitchwatch
