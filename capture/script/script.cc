#include "capture/script/script.h"

#include <algorithm>
#include <array>
#include <deque>

#include "absl/strings/ascii.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "base/files/read_file.h"
#include "base/status.h"
#include "base/text/settings.h"
#include "base/text/text.h"
#include "media/pictures/image_file.h"

namespace glitchwatch {
namespace {

constexpr uint64_t kLargestScript = 1 << 20;
constexpr double kUsualWaitSeconds = 30;
constexpr double kLongestLineSeconds = 24 * 60 * 60;
constexpr int kMostPresses = 1000;

// Reads one line of a script, word by word.
class LineReader {
 public:
  LineReader(int number, const std::filesystem::path& folder) : folder_(folder) {
    line_.number = number;
  }

  // A word in double quotes may hold spaces and #, and is never one of the script's own.
  absl::Status Split(std::string_view text) {
    while (!(text = absl::StripLeadingAsciiWhitespace(text)).empty() && text[0] != '#') {
      const bool quoted = absl::ConsumePrefix(&text, "\"");
      const size_t end = quoted ? text.find('"') : text.find_first_of(" \t");
      if (quoted && end == std::string_view::npos) return Mistake("a quote is not closed");
      words_.push_back({text.substr(0, end), quoted});
      GW_RETURN_IF_ERROR(About(absl::StrCat("line ", line_.number), CheckUtf8(words_.back().text)));
      text.remove_prefix(std::min(text.size(), words_.back().text.size() + (quoted ? 1 : 0)));
    }
    return absl::OkStatus();
  }

  bool empty() const { return words_.empty(); }

  absl::StatusOr<bool> ReadHeading() {
    if (!Skip({"glitchwatch-script"})) return false;
    GW_ASSIGN_OR_RETURN(const int format, Whole("the format's number", 1, 1'000'000));
    if (format > kScriptFormat) return absl::FailedPreconditionError("needs a newer glitchwatch");
    return true;
  }

  absl::StatusOr<Script::Line> Read() {
    using Reader = absl::Status (LineReader::*)();
    static constexpr std::array<std::pair<std::string_view, Reader>, 9> kVerbs = {
        {{"wait", &LineReader::ReadWait},
         {"press", &LineReader::ReadPress},
         {"hold", &LineReader::ReadHold},
         {"type", &LineReader::ReadType},
         {"click", &LineReader::ReadClick},
         {"right-click", &LineReader::ReadRightClick},
         {"turn", &LineReader::ReadTurn},
         {"shot", &LineReader::ReadShot},
         {"explore", &LineReader::ReadExplore}}};
    const std::string verb = absl::AsciiStrToLower(Next());
    std::vector<std::string> valid;
    for (const auto& [name, reader] : kVerbs) {
      valid.emplace_back(name);
      if (name != verb) continue;
      GW_RETURN_IF_ERROR((this->*reader)());
      if (!empty())
        return Mistake(absl::StrCat("'", Shortened(Next(), 40), "' is a word too many"));
      return std::move(line_);
    }
    return UnknownWord(line_.number, "word", verb, valid);
  }

 private:
  struct Word {
    std::string_view text;
    bool quoted = false;
  };

  absl::Status Mistake(std::string_view cause) const {
    return absl::InvalidArgumentError(absl::StrCat("line ", line_.number, ": ", cause));
  }

  absl::Status Lacks(std::string_view wanted, std::string_view found) const {
    return Mistake(absl::StrCat("needs ", wanted, found.empty() ? "" : ", and has '",
                                Shortened(found, 40), found.empty() ? "" : "'"));
  }

  std::string_view Next() {
    if (empty()) return "";
    const std::string_view word = words_.front().text;
    words_.pop_front();
    return word;
  }

  bool Skip(std::initializer_list<std::string_view> choices) {
    if (empty() || words_.front().quoted ||
        !IsOneOf(absl::AsciiStrToLower(words_.front().text), choices))
      return false;
    words_.pop_front();
    return true;
  }

  // With the spaces between its words as they were typed.
  absl::Status ReadRest(std::string_view wanted) {
    if (empty() || words_.front().text.empty()) return Lacks(wanted, "");
    const Word first = words_.front();
    const Word last = words_.back();
    if (words_.size() == 1) {
      line_.text = first.text;
    } else {
      line_.text.assign(first.text.data() - (first.quoted ? 1 : 0),
                        last.text.data() + last.text.size() + (last.quoted ? 1 : 0));
    }
    words_.clear();
    return absl::OkStatus();
  }

  absl::StatusOr<int> Whole(std::string_view wanted, int least, int most) {
    const std::string_view word = Next();
    int number = 0;
    if (absl::SimpleAtoi(absl::StripSuffix(word, ","), &number) && number >= least &&
        number <= most)
      return number;
    return Lacks(absl::StrCat(wanted, ", a whole number from ", least, " to ", most), word);
  }

  static std::optional<double> AsSeconds(std::string_view word) {
    return ParseSeconds(absl::StripSuffix(absl::AsciiStrToLower(word), "s"));
  }

  absl::Status ReadSeconds() {
    Skip({"for"});
    const std::string_view word = Next();
    line_.seconds = AsSeconds(word).value_or(0);
    if (line_.seconds <= 0 || line_.seconds > kLongestLineSeconds || MayBeThousands(word))
      return Lacks("a number of seconds, such as 2 or 0.5", word);
    Skip({"s", "second", "seconds"});
    return absl::OkStatus();
  }

  absl::Status ReadPoint(int least) {
    GW_ASSIGN_OR_RETURN(line_.point.x, Whole("x", least, kLargestFrameSide));
    GW_ASSIGN_OR_RETURN(line_.point.y, Whole("y", least, kLargestFrameSide));
    return absl::OkStatus();
  }

  absl::Status ReadKeys() {
    const std::string_view word = Next();
    if (word.empty()) return Lacks("a key, such as return, or several, such as ctrl+s", "");
    for (const std::string_view name : absl::StrSplit(word, '+')) {
      if (line_.keys.emplace_back(KeyNamed(name)) != nullptr) continue;
      std::vector<std::string> valid;
      for (const Key& key : AllKeys()) valid.push_back(key.name);
      return UnknownWord(line_.number, "key", name, valid);
    }
    return absl::OkStatus();
  }

  absl::Status ReadPicture() {
    line_.text = Next();
    if (line_.text.empty()) return Lacks("a picture's file", "");
    absl::StatusOr<Image> picture =
        ReadImage(folder_ / absl::StrReplaceAll(line_.text, {{"\\", "/"}}));
    if (!picture.ok()) return Mistake(picture.status().message());
    line_.picture = *std::move(picture);
    line_.seconds = kUsualWaitSeconds;
    Skip({"within"});
    return empty() ? absl::OkStatus() : ReadSeconds();
  }

  // A file's name has an extension, which no number has.
  bool NextIsNumber() const {
    if (empty() || words_.front().quoted) return false;
    const std::string_view word = absl::StripPrefix(words_.front().text, "-");
    return AsSeconds(absl::StripSuffix(word, ",")).has_value();
  }

  absl::Status ReadWait() {
    Skip({"for"});
    if (empty()) return Lacks("a number of seconds, or a picture's file", "");
    line_.verb = NextIsNumber() ? Script::Verb::kPause : Script::Verb::kAwait;
    return NextIsNumber() ? ReadSeconds() : ReadPicture();
  }

  absl::Status ReadPress() {
    line_.verb = Script::Verb::kPress;
    GW_RETURN_IF_ERROR(ReadKeys());
    if (!NextIsNumber()) return absl::OkStatus();
    GW_ASSIGN_OR_RETURN(line_.times, Whole("how many times", 1, kMostPresses));
    if (Skip({"times", "time"})) return absl::OkStatus();
    return Mistake("needs 'times' after the number; for another key, write another line");
  }

  absl::Status ReadHold() {
    line_.verb = Script::Verb::kHold;
    GW_RETURN_IF_ERROR(ReadKeys());
    return ReadSeconds();
  }

  absl::Status ReadType() {
    line_.verb = Script::Verb::kType;
    return ReadRest("the text to type");
  }

  absl::Status ReadClick() {
    line_.verb = Script::Verb::kClick;
    Skip({"on", "at"});
    return NextIsNumber() ? ReadPoint(0) : ReadPicture();
  }

  absl::Status ReadRightClick() {
    line_.button = MouseButton::kRight;
    return ReadClick();
  }

  absl::Status ReadTurn() {
    line_.verb = Script::Verb::kTurn;
    return ReadPoint(-kLargestFrameSide);
  }

  absl::Status ReadShot() {
    line_.verb = Script::Verb::kShot;
    return ReadRest("the shot's name");
  }

  absl::Status ReadExplore() {
    line_.verb = Script::Verb::kExplore;
    return empty() ? absl::OkStatus() : ReadSeconds();
  }

  const std::filesystem::path& folder_;
  std::deque<Word> words_;
  Script::Line line_;
};

}  // namespace

absl::StatusOr<Script> Script::Parse(std::string_view text, const std::filesystem::path& folder) {
  const std::string lines = PlainText(text);
  Script script;
  int number = 0;
  for (const std::string_view line : absl::StrSplit(lines, '\n')) {
    LineReader reader(++number, folder);
    GW_RETURN_IF_ERROR(reader.Split(line));
    GW_ASSIGN_OR_RETURN(const bool is_heading, reader.ReadHeading());
    if (is_heading || reader.empty()) continue;
    if (script.exploring() != nullptr)
      return absl::InvalidArgumentError(absl::StrCat("line ", number, ": comes after 'explore'"));
    GW_ASSIGN_OR_RETURN(script.lines.emplace_back(), reader.Read());
  }
  if (script.lines.empty()) return absl::InvalidArgumentError("has no line to play");
  return script;
}

absl::StatusOr<Script> Script::Load(const std::filesystem::path& path) {
  GW_ASSIGN_OR_RETURN(const std::string text, ReadFile(path, kLargestScript));
  absl::StatusOr<Script> script = Parse(text, path.parent_path());
  if (!script.ok()) return About(path.string(), script.status());
  script->name = path.filename();
  return script;
}

}  // namespace glitchwatch
