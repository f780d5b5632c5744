#include "server/server.h"

#include <cmath>
#include <thread>

#include "client/client.h"
#include "frame/shrink.h"
#include "proto/convert.h"
#include "tests/support/expect.h"
#include "tests/support/frames.h"
#include "tests/support/paths.h"
#include "tests/support/process.h"
#include "tests/support/server.h"

namespace glitchwatch {
namespace {

class ServerTest : public testing::Test {
 protected:
  Results ScoreRemotely(std::span<const Image> frames, const StreamOptions& options = {}) {
    Results results;
    const std::unique_ptr<FrameStream> stream =
        Must(client_.OpenStream(options, results.Collector()));
    PushAll(*stream, frames);
    Must(stream->Finish());
    return results;
  }

  const std::unique_ptr<Engine> engine_ = ReleasedEngine();
  TestServer server_;
  const std::string address_ = server_.address();
  const Client client_ = Must(Client::Connect(address_));
  const std::vector<Image> frames_ = ReadFrames(DemoClip("clean"), 40);
};

TEST_F(ServerTest, ManyStreamsGetWhatALocalScanGets) {
  const std::vector<Image> frames = ReadFrames(DemoClip("missing_texture"), 150);
  const Results local = ScoreLocally(*engine_, frames);
  ASSERT_FALSE(local.closed.empty());
  std::vector<Results> remote(4);
  {
    std::vector<std::jthread> threads;
    threads.reserve(remote.size());
    for (size_t i = 0; i < remote.size(); ++i) {
      threads.emplace_back([&, i] { remote[i] = ScoreRemotely(frames, {.shrink = i % 2 == 0}); });
    }
  }
  for (const Results& results : remote) {
    EXPECT_LT(LargestGap(results.scores, local.scores), 1e-4);
    ASSERT_EQ(results.closed.size(), local.closed.size());
    EXPECT_EQ(results.opened.at(0).first_frame, local.closed[0].first_frame);
    EXPECT_EQ(results.closed[0].last_frame, local.closed[0].last_frame);
    EXPECT_EQ(results.closed[0].embedding.size(), local.closed[0].embedding.size());
  }
}

TEST(CoarseColour, GivesTheSameScoresAndEventsAndIsChecked) {
  ServerOptions options = TestServerOptions();
  options.models = DemoModel();
  const TestServer server(options);
  const std::vector<Image> frames = ReadFrames(DemoClip("missing_texture"), 100);
  Results coarse;
  const auto stream = Must(Must(Client::Connect(server.address()))
                               .OpenStream({.coarse_colour = true}, coarse.Collector()));
  PushAll(*stream, frames);
  Must(stream->Finish());
  const Results local = ScoreLocally(*Must(Engine::Load(DemoModel(), options.compute)), frames);
  ASSERT_FALSE(local.closed.empty());
  EXPECT_TRUE(SameResults(coarse, local));
  EXPECT_FALSE(coarse.closed[0].description.empty());
  EXPECT_NE(coarse.closed[0].description, local.closed[0].description);

  v1::WatchRequest request = FrameRequest(0, Image::Black({64, 48}, 1).View());
  (*request.mutable_frame()->add_images() = ToProto(Image::Black({16, 13}, 3).View()))
      .set_name("colours");
  EXPECT_TRUE(
      Fails(Send(server.address(), {OpenRequest(), request}).status, "frame 0: its colours"));
}

TEST_F(ServerTest, DescribesItsModelAndSendsExtrasOnRequest) {
  const ModelInfo model = Must(client_.ListModels()).at(0);
  EXPECT_EQ(model.hash, engine_->model().hash);
  EXPECT_EQ(model.name, "arena");
  EXPECT_EQ(model.input_size, (Size{128, 96}));
  EXPECT_EQ(model.history, engine_->model().Info().history);

  const Score bare = ScoreRemotely(frames_).scores.back();
  EXPECT_TRUE(bare.heat_map.cells.empty() && bare.embedding.empty());
  const Score full =
      ScoreRemotely(frames_, {.model = "arena", .heat_maps = true, .embeddings = true})
          .scores.back();
  EXPECT_EQ(full.heat_map.size, (Size{16, 12}));
  EXPECT_FALSE(full.embedding.empty());

  const auto open_threshold = [&](double rate) {
    return Must(client_.OpenStream({.false_alarms_per_hour = rate}, nullptr))->thresholds().open;
  };
  EXPECT_LT(open_threshold(1), open_threshold(60));
}

TEST_F(ServerTest, AnEventComesWithItsFramesContextAndTimeFallsBackToTheIndex) {
  std::vector<v1::WatchRequest> requests = {OpenRequest()};
  for (int i = 0; i < 3; ++i) {
    requests.push_back(
        FrameRequest(60 + i, (i == 2 ? Image::Black({3840, 2160}, 3) : frames_[i]).View()));
    (*requests.back().mutable_frame()->mutable_context())["position"] = std::to_string(i);
  }
  const Exchange exchange = Send(address_, requests);
  Must(exchange.status);
  ASSERT_EQ(exchange.responses.size(), 6);
  EXPECT_EQ(exchange.responses[1].score().time(), 2);
  EXPECT_EQ(exchange.responses[3].event_opened().context().at("position"), "2");
  EXPECT_EQ(exchange.responses[5].event_closed().context().at("position"), "2");
}

TEST_F(ServerTest, ABadMessageFailsItsOwnStreamAfterTheEarlierScores) {
  Results bystander;
  const std::unique_ptr<FrameStream> other = Must(client_.OpenStream({}, bystander.Collector()));
  PushAll(*other, std::span(frames_).first(20));

  std::vector<std::pair<v1::WatchRequest, std::string>> cases;
  const auto spoil = [&](const std::string& message) -> v1::Frame& {
    return *cases.emplace_back(FrameRequest(1, frames_[1].View()), message).first.mutable_frame();
  };
  spoil("frame 1: the picture has 5 bytes").mutable_images(0)->set_data("short");
  spoil("each side must be").mutable_images(0)->set_width(1 << 30);
  spoil("row stride").mutable_images(0)->set_row_stride(7);
  spoil("pixel format").mutable_images(0)->clear_format();
  spoil("has no image").clear_images();
  spoil("indexes must rise").set_index(0);
  spoil("not a number").set_game_time(HUGE_VAL);
  (*spoil("over 64 KiB").mutable_context())["big"] = std::string(100'000, 'x');
  cases.emplace_back(OpenRequest(), "must be Open");
  cases.emplace_back(v1::WatchRequest(), "is empty");
  for (const auto& [request, message] : cases) {
    const Exchange exchange =
        Send(address_, {OpenRequest(), FrameRequest(0, frames_[0].View()), request});
    EXPECT_TRUE(absl::IsInvalidArgument(exchange.status)) << message;
    EXPECT_TRUE(Fails(exchange.status, message));
    EXPECT_TRUE(exchange.responses.back().has_score()) << message;
  }
  EXPECT_TRUE(Fails(Send(address_, {FrameRequest(0, frames_[0].View())}).status, "must be Open"));
  EXPECT_TRUE(absl::IsNotFound(client_.OpenStream({.model = "other"}, nullptr).status()));
  EXPECT_TRUE(
      Fails(client_.OpenStream({.false_alarms_per_hour = -1}, nullptr), "false alarms per hour"));

  PushAll(*other, std::span(frames_).subspan(20), 20);
  Must(other->Finish());
  EXPECT_LT(LargestGap(bystander.scores, ScoreLocally(*engine_, frames_).scores), 1e-4);
}

TEST_F(ServerTest, OutlivesClientsThatVanishMidStream) {
  Random random(10);
  for (int trial = 0; trial < 8; ++trial) {
    const std::unique_ptr<FrameStream> dropped = Must(client_.OpenStream({}, [](const Result&) {}));
    PushAll(*dropped, std::span(frames_).first(random.Int(0, 40)));
  }
  EXPECT_LT(LargestGap(ScoreRemotely(frames_).scores, ScoreLocally(*engine_, frames_).scores),
            1e-4);
}

TEST_F(ServerTest, RefusesAPortInUseAndAnAddressThatIsNotWhole) {
  EXPECT_TRUE(Fails(Server::Start({.models = ReleasedModel(), .listen = address_}),
                    "cannot listen on " + address_));
  for (const char* address :
       {"50051", ":50051", "localhost", "localhost:99999", "http://localhost:1"}) {
    EXPECT_TRUE(Fails(Address::Parse(address), "is not HOST:PORT"));
  }
  EXPECT_TRUE(Must(Address::Parse(ServerOptions().listen)).IsLocal());
}

}  // namespace

}  // namespace glitchwatch
