#include "detect/text/text_reader.h"

#include <algorithm>
#include <cstdlib>
#include <map>
#include <memory>
#include <mutex>
#include <semaphore>
#include <thread>

#include "absl/cleanup/cleanup.h"
#include "absl/strings/str_join.h"
#include "base/status.h"
#include "base/text/text.h"
#include "tesseract/baseapi.h"
#include "tesseract/resultiterator.h"

namespace glitchwatch {
namespace {

using Tesseract = std::unique_ptr<tesseract::TessBaseAPI>;

std::filesystem::path DataFolder() {
  if (const char* chosen = std::getenv("TESSDATA_PREFIX"); chosen != nullptr && *chosen != '\0')
    return chosen;
  std::error_code ignored;
  std::filesystem::path packaged =
      std::filesystem::canonical("/proc/self/exe", ignored).parent_path().parent_path() /
      "share/tessdata";
  return is_directory(packaged, ignored) ? packaged : TESSERACT_DATA;
}

// With no dictionaries, which would mend the very faults that are looked for.
absl::StatusOr<Tesseract> StartTesseract(std::span<const std::string> languages) {
  const std::vector<std::string> names = {"load_system_dawg",   "load_freq_dawg",
                                          "load_punc_dawg",     "load_number_dawg",
                                          "tessedit_do_invert", "debug_file"};
  const std::vector<std::string> values = {"0", "0", "0", "0", "0", "/dev/null"};
  auto reader = std::make_unique<tesseract::TessBaseAPI>();
  const bool started =
      reader->Init(DataFolder().c_str(), absl::StrJoin(languages, "+").c_str(),
                   tesseract::OEM_LSTM_ONLY, nullptr, 0, &names, &values, false) == 0;
  std::vector<std::string> loaded;
  if (started) reader->GetLoadedLanguagesAsVector(&loaded);
  for (const std::string& language : languages) {
    if (std::ranges::count(loaded, language) == 0)
      return About(LanguageFile(language).string(),
                   absl::DataLossError("is damaged, or is not Tesseract's data"));
  }
  reader->SetPageSegMode(tesseract::PSM_SINGLE_LINE);
  return reader;
}

// A reader takes tens of megabytes, so there is at most one at work for each core.
struct ReaderPool {
  std::counting_semaphore<> cores{std::max(1U, std::thread::hardware_concurrency())};
  std::mutex mutex;
  std::multimap<std::vector<std::string>, Tesseract> idle;
};

std::vector<ReadWord> WordsOf(tesseract::TessBaseAPI& reader) {
  std::vector<ReadWord> words;
  const std::unique_ptr<tesseract::ResultIterator> at(reader.GetIterator());
  for (bool more = at != nullptr; more; more = at->Next(tesseract::RIL_WORD)) {
    const std::unique_ptr<char[]> text(at->GetUTF8Text(tesseract::RIL_WORD));
    if (text == nullptr || text[0] == '\0' || text[0] == ' ') continue;
    ReadWord& word = words.emplace_back(Printable(text.get()), at->Confidence(tesseract::RIL_WORD));
    int top = 0;
    int bottom = 0;
    at->BoundingBox(tesseract::RIL_WORD, &word.left, &top, &word.right, &bottom);
  }
  return words;
}

}  // namespace

std::filesystem::path LanguageFile(const std::string& language) {
  return DataFolder() / (language + ".traineddata");
}

std::vector<std::string> InstalledLanguages(const TextSettings& settings) {
  std::vector<std::string> installed;
  std::ranges::copy_if(settings.languages, std::back_inserter(installed),
                       [](const std::string& language) {
                         std::error_code ignored;
                         return is_regular_file(LanguageFile(language), ignored);
                       });
  return installed;
}

absl::StatusOr<std::vector<ReadWord>> ReadLine(const Image& line,
                                               std::span<const std::string> languages) {
  static ReaderPool& pool = *new ReaderPool;
  pool.cores.acquire();
  const absl::Cleanup release = [] { pool.cores.release(); };
  const std::vector<std::string> key(languages.begin(), languages.end());
  std::unique_lock lock(pool.mutex);
  auto idle = pool.idle.extract(key);
  lock.unlock();
  GW_ASSIGN_OR_RETURN(Tesseract reader,
                      idle.empty() ? StartTesseract(languages) : std::move(idle.mapped()));
  reader->SetImage(line.pixels.data(), line.size.width, line.size.height, 1, line.size.width);
  reader->SetSourceResolution(300);
  std::vector<ReadWord> words;
  if (reader->Recognize(nullptr) == 0) words = WordsOf(*reader);
  lock.lock();
  pool.idle.emplace(key, std::move(reader));
  return words;
}

}  // namespace glitchwatch
