#include "absl/strings/str_replace.h"
#include "tests/support/expect.h"
#include "tests/support/frames.h"
#include "tests/support/paths.h"
#include "tests/support/process.h"
#include "tests/support/server.h"

namespace glitchwatch {
namespace {

TEST(OutsideClients, GrpcurlFindsTheApiByReflectionAndStreams) {
  if (FindTool("grpcurl").empty())
    GTEST_SKIP() << "grpcurl is not installed; tools/lint fetches it";
  const TestServer server;
  const auto call = [&](const std::string& method, const std::string& messages) {
    return Process({FindTool("grpcurl"), "-plaintext", "-d", messages, server.address(), method})
        .Wait()
        .out;
  };
  EXPECT_TRUE(
      Contains(call("grpc.health.v1.Health/Check", R"({"service": "glitchwatch.v1.WatchService"})"),
               R"("SERVING")"));
  EXPECT_TRUE(Contains(call("glitchwatch.v1.WatchService/ListModels", "{}"), R"("name": "arena")"));
  EXPECT_TRUE(Contains(
      call(
          "glitchwatch.v1.WatchService/Watch",
          R"({"open": {}} {"frame": {"images": [{"width": 1, "height": 1, "format": "PIXEL_FORMAT_GRAY", "data": "AA=="}]}})"),
      "event_closed"));
}

TEST(OutsideClients, TheManualsPythonRuns) {
  const std::string python = FindTool("python3");
  if (python.empty() || Process({python, "-c", "import grpc_tools, numpy"}).Wait().status != 0)
    GTEST_SKIP() << "grpcio-tools is not installed; tools/lint fetches it";
  const TestServer server;
  const TempFolder folder;
  ASSERT_EQ(Process({python, "-m", "grpc_tools.protoc", "-I" + SourcePath("proto").string(),
                     "--python_out=.", "--grpc_python_out=.", "glitchwatch/v1/watch.proto"},
                    folder.path())
                .Wait()
                .status,
            0);
  Ffmpeg({"-i", DemoClip("clean"), "-frames:v", "40", "-pix_fmt", "rgb24", folder / "play.rgb"});
  const std::string manual = Contents(SourcePath("docs/server.md"));
  const size_t begin = manual.find('\n', manual.find("```python"));
  const std::string program =
      "import numpy\nframes = numpy.fromfile('play.rgb', 'u1').reshape(-1, 240, 320, "
      "3)\nframes[30] = 0\n" +
      absl::StrReplaceAll(manual.substr(begin, manual.find("```", begin) - begin),
                          {{"127.0.0.1:50051", server.address()}});
  const Outcome outcome = Process({python, "-c", program}, folder.path()).Wait();
  EXPECT_TRUE(Contains(outcome.out, "bug in frames 30 to")) << outcome.error;
}

}  // namespace

}  // namespace glitchwatch
