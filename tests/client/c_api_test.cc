// This program has a protobuf, a gRPC and an Abseil of its own, as many games do.

#include <atomic>
#include <csignal>

#include "client/c/glitchwatch.h"
#include "gtest/gtest.h"
#include "media/mat.h"
#include "opencv2/imgproc.hpp"
#include "tests/support/expect.h"
#include "tests/support/frames.h"
#include "tests/support/paths.h"
#include "tests/support/process.h"
#include "tests/support/server.h"

namespace glitchwatch {
namespace {

using OwnedStream = std::unique_ptr<glitchwatch_stream, decltype(&glitchwatch_close)>;

OwnedStream OpenC(const std::string& server, glitchwatch_options options = {}) {
  options.struct_size = sizeof options;
  options.server = server.c_str();
  return {glitchwatch_open(&options), glitchwatch_close};
}

glitchwatch_status StatusOf(const OwnedStream& stream) {
  glitchwatch_status status = {sizeof status};
  glitchwatch_get_status(stream.get(), &status);
  return status;
}

glitchwatch_frame FrameOf(const Image& image, std::atomic<int>* released = nullptr) {
  const auto count = [](void* counter) { ++*static_cast<std::atomic<int>*>(counter); };
  return {.struct_size = sizeof(glitchwatch_frame),
          .width = image.size.width,
          .height = image.size.height,
          .format = GLITCHWATCH_RGB,
          .pixels = image.pixels.data(),
          .release = released != nullptr ? +count : nullptr,
          .user = released};
}

TEST(CApi, CopiedOrLentFramesScoreAsFullOnesDo) {
  const TempFolder folder;
  const std::string token(300, 't');
  ServerOptions options = TestServerOptions();
  options.security.token_file = folder.Write("tokens", token);
  const TestServer server(options);
  std::vector<Image> frames = ReadFrames(DemoClip("clean"), 60);
  frames[40] = Image::Black({320, 240}, 3);
  const OwnedStream stream = OpenC(server.address(), {.name = "bad \xff",
                                                      .tags = "build=7\r\nlevel=a=b",
                                                      .token = token.c_str(),
                                                      .want_scores = 1});
  std::atomic<int> released = 0;
  for (int i = 0; i < 60; ++i) {
    glitchwatch_frame frame = FrameOf(frames[i], i % 2 == 0 ? &released : nullptr);
    frame.game_time = 1 + i / 30.0;
    ASSERT_TRUE(i < 10 || Eventually([&] { return StatusOf(stream).connected == 1; }));
    ASSERT_EQ(glitchwatch_submit(stream.get(), &frame), GLITCHWATCH_QUEUED);
  }
  ASSERT_EQ(glitchwatch_flush(stream.get(), 100), 1);
  EXPECT_EQ(released, 30);

  std::vector<Score> scores;
  std::string events;
  for (glitchwatch_result result = {sizeof result}; glitchwatch_poll(stream.get(), &result) == 1;) {
    if (result.kind == GLITCHWATCH_SCORE) scores.push_back({.regularity = result.regularity});
    if (result.kind == GLITCHWATCH_EVENT_CLOSED &&
        std::string_view(result.inspector) == "regularity")
      absl::StrAppend(&events, result.first_frame, " ", result.look);
  }
  EXPECT_LT(LargestGap(scores, ScoreLocally(*ReleasedEngine(), frames).scores), 1e-4);
  EXPECT_EQ(events, "40 blank picture");
  EXPECT_TRUE(Contains(server.Log(), "'bad ?'"));
  EXPECT_TRUE(Contains(server.Log(), "build=7 level=a=b"));

  const OwnedStream refused = OpenC(server.address(), {.model = "nämed", .token = token.c_str()});
  EXPECT_EQ(glitchwatch_flush(refused.get(), 100), 0);
  EXPECT_TRUE(Contains(StatusOf(refused).error, "no model is named 'nämed'"));
}

TEST(CApi, CoarseColourScoresAsWholeFramesDo) {
  ServerOptions options = TestServerOptions();
  options.models = DemoModel();
  const TestServer server(options);
  const std::vector<Image> frames = ReadFrames(DemoClip("clean"), 20);
  const OwnedStream stream = OpenC(server.address(), {.want_scores = 1, .coarse_colour = 1});
  for (int i = 0; i < 20; ++i) {
    glitchwatch_frame frame = FrameOf(frames[i]);
    frame.game_time = 1 + i / 30.0;
    ASSERT_EQ(glitchwatch_submit(stream.get(), &frame), GLITCHWATCH_QUEUED);
  }
  ASSERT_EQ(glitchwatch_flush(stream.get(), 100), 1);
  std::vector<Score> scores;
  for (glitchwatch_result result = {sizeof result}; glitchwatch_poll(stream.get(), &result) == 1;)
    scores.push_back({.regularity = result.regularity});
  EXPECT_LT(
      LargestGap(scores,
                 ScoreLocally(*Must(Engine::Load(DemoModel(), options.compute)), frames).scores),
      1e-4);
}

TEST(CApi, TheServerGetsTheLogAndReadsTheText) {
  const TestServer server;
  const OwnedStream stream = OpenC(server.address(), {.read_text = 1});
  Image image = Image::Black({480, 360}, 3);
  cv::putText(AsMat(image), "MENU_START", {40, 60}, cv::FONT_HERSHEY_DUPLEX, 1, {255, 255, 255}, 1,
              cv::LINE_AA);
  ASSERT_TRUE(Eventually([&] { return StatusOf(stream).connected == 1; }));
  glitchwatch_log(stream.get(), "all is well\ncannot open caf\xE9.png");
  glitchwatch_frame frame = FrameOf(image);
  EXPECT_TRUE(Eventually([&] {
    frame.game_time += 0.25;
    glitchwatch_submit(stream.get(), &frame);
    for (glitchwatch_result result = {sizeof result};
         glitchwatch_poll(stream.get(), &result) == 1;) {
      if (std::string_view(result.look) == "raw key \"MENU_START\"") return true;
    }
    return false;
  }));
  EXPECT_TRUE(Contains(server.Log(), "logged: cannot open caf?.png"));
  EXPECT_FALSE(Contains(server.Log(), "all is well"));
}

TEST(CApi, AServerThatFreezesDiesAndComesBackCostsOnlyCountedFrames) {
  std::vector<std::string> serve = {
      ProgramPath("glitchwatch"), "serve", "-m", ReleasedModel(), "--listen", "127.0.0.1:0"};
  std::optional<Process> server(serve);
  serve.back() = server->AwaitLine("Listening on ");
  const OwnedStream stream = OpenC(serve.back(), {.queue_frames = 4});
  const Image image = ReadFrames(DemoClip("clean"), 1).at(0);
  std::atomic<int> released = 0;
  const glitchwatch_frame frame = FrameOf(image, &released);
  const auto submit_until = [&](const std::function<bool(const glitchwatch_status&)>& holds) {
    return Eventually([&] {
      for (int i = 0; i < 4; ++i) glitchwatch_submit(stream.get(), &frame);
      return holds(StatusOf(stream));
    });
  };
  ASSERT_TRUE(submit_until([](const glitchwatch_status& status) { return status.scored > 0; }));
  server->Signal(SIGSTOP);
  const int64_t dropped = StatusOf(stream).dropped;
  EXPECT_TRUE(submit_until(
      [&](const glitchwatch_status& status) { return status.dropped > dropped + 50; }));
  server.reset();
  EXPECT_TRUE(submit_until([](const glitchwatch_status& status) { return status.connected == 0; }));
  EXPECT_TRUE(Contains(StatusOf(stream).error, serve.back()));

  const int64_t scored = StatusOf(stream).scored;
  server.emplace(serve);
  EXPECT_TRUE(
      submit_until([&](const glitchwatch_status& status) { return status.scored > scored; }));
  EXPECT_EQ(glitchwatch_flush(stream.get(), 100), 1);
  const glitchwatch_status status = StatusOf(stream);
  EXPECT_EQ(status.scored + status.dropped, status.submitted);
  EXPECT_EQ(released, status.submitted);
}

TEST(CApi, StructsOfOtherSizesAndBadFramesDoNoHarm) {
  const TestServer server;
  const OwnedStream stream = OpenC(server.address());
  const Image image = Image::Black({8, 8}, 3);
  std::atomic<int> released = 0;
  glitchwatch_frame frame = FrameOf(image, &released);
  frame.row_stride = 5;
  EXPECT_EQ(glitchwatch_submit(stream.get(), &frame), GLITCHWATCH_INVALID);
  EXPECT_EQ(glitchwatch_submit(nullptr, &frame), GLITCHWATCH_DROPPED);
  EXPECT_EQ(glitchwatch_submit(stream.get(), nullptr), GLITCHWATCH_INVALID);
  frame.struct_size = offsetof(glitchwatch_frame, row_stride);
  EXPECT_EQ(glitchwatch_submit(stream.get(), &frame), GLITCHWATCH_QUEUED);
  EXPECT_EQ(released, 2);

  glitchwatch_status status = {.struct_size = offsetof(glitchwatch_status, scored), .scored = -5};
  glitchwatch_get_status(stream.get(), &status);
  EXPECT_EQ(status.submitted, 1);
  EXPECT_EQ(status.scored, -5);
}

}  // namespace
}  // namespace glitchwatch
