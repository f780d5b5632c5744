// Streams raw RGB frames from standard input to a server, and prints each bug as it ends.
//
//   ffmpeg -i play.mp4 -f rawvideo -pix_fmt rgb24 - | stream_frames 127.0.0.1:50051 320 240

#include <cstdio>
#include <iostream>
#include <memory>

#include "absl/strings/numbers.h"
#include "base/status.h"
#include "client/client.h"

namespace {

void PrintBug(const glitchwatch::Result& result) {
  if (const auto* closed = std::get_if<glitchwatch::EventClosed>(&result)) {
    std::cout << "bug in frames " << closed->event.first_frame << " to " << closed->event.last_frame
              << '\n';
  }
}

absl::Status StreamFrames(const char* address, glitchwatch::Size size) {
  GW_RETURN_IF_ERROR(glitchwatch::ValidateSize(size));
  GW_ASSIGN_OR_RETURN(const glitchwatch::Client client, glitchwatch::Client::Connect(address));
  GW_ASSIGN_OR_RETURN(const std::unique_ptr<glitchwatch::FrameStream> stream,
                      client.OpenStream({.name = "example"}, PrintBug));
  glitchwatch::Image image = glitchwatch::Image::Black(size, 3);
  for (int64_t index = 0; std::fread(image.pixels.data(), image.pixels.size(), 1, stdin) == 1;
       ++index) {
    GW_RETURN_IF_ERROR(stream->Push(
        {index, static_cast<double>(index) / stream->model().frame_rate, image.View()}));
  }
  return stream->Finish();
}

}  // namespace

int main(int argc, char** argv) {
  glitchwatch::Size size;
  if (argc != 4 || !absl::SimpleAtoi(argv[2], &size.width) ||
      !absl::SimpleAtoi(argv[3], &size.height)) {
    std::cerr << "usage: stream_frames HOST:PORT WIDTH HEIGHT < frames.rgb\n";
    return 2;
  }
  const absl::Status status = StreamFrames(argv[1], size);
  if (!status.ok()) std::cerr << "error: " << status.message() << '\n';
  return status.ok() ? 0 : 2;
}
