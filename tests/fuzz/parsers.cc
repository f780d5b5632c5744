#include "tests/fuzz/parsers.h"

#include "base/files/memory_file.h"
#include "capture/play_test.h"
#include "capture/replay/replay_file.h"
#include "capture/script/script.h"
#include "detect/inspectors/config.h"
#include "detect/log/log_file.h"
#include "detect/log/log_line.h"
#include "eval/data/label_file.h"
#include "media/episodes/numpy_array.h"
#include "media/episodes/pickle.h"
#include "models/file/model_file.h"
#include "results/categories/catalog.h"
#include "results/categories/marks.h"
#include "results/report/triage/known_bugs.h"
#include "scan/sidecar.h"
#include "server/messages.h"

namespace glitchwatch {
namespace {

bool IsPicture(const absl::StatusOr<NumpyArray>& array) {
  return array.ok() && ToRgb(*array, Values::kMask).ok();
}

bool IsArray(std::string_view bytes) {
  const absl::StatusOr<NumpyArray> array = ParseNpy(bytes);
  return array.ok() && (IsPicture(array) || IsPicture(Item(*array, 1)) ||
                        IsPicture(UnpickleItem(array->data, 1)));
}

bool IsRequest(std::string_view bytes) {
  v1::WatchRequest request;

  if (!request.ParseFromString(bytes)) return false;
  const absl::StatusOr<Message> message = Translator().Read(request);
  const FrameMessage* frame = message.ok() ? std::get_if<FrameMessage>(&*message) : nullptr;
  if (frame != nullptr && Validate(frame->frame.image).ok()) MakeThumbnail(frame->frame.image);
  return message.ok();
}

}  // namespace

int ParseEveryWay(std::string_view bytes) {
  const MemoryFile file = MemoryFile::Create(bytes).value();
  LineTemplate(CleanLine(bytes));
  const auto accepted = {DecodeModel(bytes).ok(),
                         IsArray(bytes),
                         IsRequest(bytes),
                         LabelFile::Parse(bytes).ok(),
                         Sidecar::Parse(bytes).ok(),
                         Replay::Parse(bytes).ok(),
                         Script::Parse(bytes, file.path()).ok(),
                         Catalog::Load(file.path()).ok(),
                         LoadMarks(file.path()).ok(),
                         LoadGameLog(file.path()).ok(),
                         Config::Load(file.path()).ok(),
                         LoadKnownBugs(file.path()).ok(),
                         LoadSuite(file.path(), {}).ok()};
  return static_cast<int>(std::ranges::count(accepted, true));
}

}  // namespace glitchwatch

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer's name. See tools/fuzz.sh.
extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  glitchwatch::ParseEveryWay({reinterpret_cast<const char*>(data), size});
  return 0;
}
