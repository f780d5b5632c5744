#include "capture/replay/replay_file.h"

#include <algorithm>
#include <array>
#include <ranges>

#include "absl/strings/ascii.h"
#include "absl/strings/escaping.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_split.h"
#include "base/files/read_file.h"
#include "base/status.h"
#include "base/text/settings.h"
#include "base/text/text.h"
#include "detect/events/signature.h"

namespace glitchwatch {
namespace {

constexpr uint64_t kLargestReplay = 256 << 20;
constexpr std::string_view kReplayHeading = "glitchwatch-replay";

struct InputForm {
  std::string_view name;
  size_t values;
};

// In the order of GwInputKind.
constexpr std::array<InputForm, kGwInputKinds> kInputForms = {{{"key", 5},
                                                               {"text", 0},
                                                               {"mouse", 5},
                                                               {"button", 5},
                                                               {"wheel", 2},
                                                               {"pad_axis", 2},
                                                               {"pad_button", 2},
                                                               {"joy_axis", 2},
                                                               {"joy_button", 2},
                                                               {"joy_hat", 2},
                                                               {"quit", 0}}};

using Words = std::vector<std::string_view>;

absl::Status Mistake(int line, std::string_view cause) {
  return absl::InvalidArgumentError(absl::StrCat("line ", line, ": ", cause));
}

// Values that are left off the end are 0.
absl::StatusOr<GwInput> ReadInput(int line, const std::string& name,
                                  std::span<const std::string_view> values) {
  const auto* form = std::ranges::find(kInputForms, name, &InputForm::name);
  if (form == kInputForms.end()) {
    std::vector<std::string> valid = {"view", "await", "shot", "end"};
    for (const InputForm& other : kInputForms) valid.emplace_back(other.name);
    return UnknownWord(line, "input", name, valid);
  }
  GwInput input = {static_cast<int32_t>(form - kInputForms.begin())};
  if (input.kind == kGwText) {
    std::string text;
    if (values.size() != 1 || !absl::CUnescape(values[0], &text) || text.size() >= kGwInputText)
      return Mistake(line, "text is one word of under 32 bytes, with \\040 for a space");
    std::ranges::copy(text, input.text);
    return input;
  }
  if (values.size() > form->values)
    return Mistake(line, absl::StrCat(name, " has at most ", form->values, " numbers"));
  for (size_t i = 0; i < values.size(); ++i) {
    if (!absl::SimpleAtoi(values[i], &input.values[i]))
      return Mistake(line, absl::StrCat("'", values[i].substr(0, 40), "' is not a whole number"));
  }
  return input;
}

absl::Status ReadFrameLine(int line, const Words& words, Replay& replay) {
  int32_t frame = 0;
  if (words.size() < 2 || !absl::SimpleAtoi(words[0], &frame) || frame < 1)
    return Mistake(line, "does not start with a frame, from 1, and an input");
  const std::string name = absl::AsciiStrToLower(words[1]);
  if (name == "end") {
    replay.frames = frame;
  } else if (name == "shot") {
    if (words.size() != 3 || !absl::CUnescape(words[2], &replay.shots[frame]))
      return Mistake(line, "a shot's name is one word, with \\040 for a space");
  } else if (name == "view" || name == "await") {
    const std::optional<std::vector<Thumbnail>> thumbnails =
        words.size() == 3 ? ParseThumbnails(words[2]) : std::nullopt;
    if (!thumbnails.has_value() || thumbnails->size() != 1)
      return Mistake(line, "the view is damaged; delete the line");
    replay.thumbnails[frame] = thumbnails->front();
    if (name == "await") replay.awaited.insert(frame);
  } else {
    std::vector<GwInput>& inputs = replay.inputs[frame];
    if (inputs.size() == kGwMostInputs) return Mistake(line, "a frame may have at most 128 inputs");
    GW_ASSIGN_OR_RETURN(inputs.emplace_back(), ReadInput(line, name, std::span(words).subspan(2)));
  }
  return absl::OkStatus();
}

absl::Status ReadLine(int line, const Words& words, Replay& replay) {
  const std::string first = absl::AsciiStrToLower(words[0]);
  if (first == "fps" || first == "seed") {
    const bool read = words.size() == 2 &&
                      absl::SimpleAtoi(words[1], first == "fps" ? &replay.rate : &replay.seed);
    return read && replay.rate >= 1 && replay.rate <= 1000
               ? absl::OkStatus()
               : Mistake(line, first + " needs one whole number; fps from 1 to 1000");
  }
  if (first == "date") {
    const bool now = words.size() == 2 && absl::AsciiStrToLower(words[1]) == "now";
    replay.date = now ? Replay::Date::kNow : Replay::Date::kFixed;
    const bool read = now || (words.size() == 2 && absl::SimpleAtoi(words[1], &replay.fixed_date));
    return read && replay.fixed_date >= 1'000'000'000 && replay.fixed_date <= 4'000'000'000
               ? absl::OkStatus()
               : Mistake(line, "date needs 'now', or seconds since 1970 from 1e9 to 4e9");
  }
  if (first == "clock" || first == "home") {
    const std::string_view only = first == "clock" ? "free" : "own";
    (first == "clock" ? replay.loose : replay.own_home) = true;
    return words.size() == 2 && absl::AsciiStrToLower(words[1]) == only
               ? absl::OkStatus()
               : Mistake(line, absl::StrCat(first, " can only be '", only, "'"));
  }
  if (first == "rest") {
    return words.size() == 3 && absl::SimpleAtoi(words[1], &replay.rest.still) &&
                   absl::SimpleAtoi(words[2], &replay.rest.nearly_still)
               ? absl::OkStatus()
               : Mistake(line, "rest needs two whole numbers of seconds");
  }
  return ReadFrameLine(line, words, replay);
}

// Octal, since a hexadecimal escape would run on into the next letter.
std::string AsOneWord(std::string_view text) {
  std::string word;
  for (const char letter : text) {
    word += absl::ascii_isalnum(letter) ? std::string(1, letter)
                                        : absl::StrFormat("\\%03o", static_cast<uint8_t>(letter));
  }
  return word;
}

std::string InputText(const GwInput& input) {
  const InputForm& form = kInputForms.at(input.kind);
  std::string text(form.name);
  for (const int32_t value : std::span(input.values).first(form.values))
    absl::StrAppend(&text, " ", value);
  if (input.kind != kGwText) return text;
  return absl::StrCat(text, " ", AsOneWord({input.text, strnlen(input.text, kGwInputText - 1)}));
}

}  // namespace

absl::StatusOr<Replay> Replay::Parse(std::string_view text) {
  const std::string lines = PlainText(text);
  Replay replay;
  int format = 0;
  int number = 0;
  for (const std::string_view line : absl::StrSplit(lines, '\n')) {
    ++number;
    const Words words =
        absl::StrSplit(line.substr(0, line.find('#')), absl::ByAnyChar(" \t,;"), absl::SkipEmpty());
    if (words.empty()) continue;
    if (format > 0) {
      GW_RETURN_IF_ERROR(
          About(absl::StrCat("line ", number), CheckUtf8(line.substr(0, line.find('#')))));
      GW_RETURN_IF_ERROR(ReadLine(number, words, replay));
    } else if (words.size() == 2 && absl::AsciiStrToLower(words[0]) == kReplayHeading &&
               absl::SimpleAtoi(words[1], &format) && format > kReplayFormat) {
      return absl::FailedPreconditionError("needs a newer glitchwatch");
    }
  }
  if (format <= 0) {
    GW_RETURN_IF_ERROR(CheckUtf8(text));
    return absl::InvalidArgumentError("is not a replay: it has no line 'glitchwatch-replay 2'");
  }
  if (replay.frames == 0) return absl::DataLossError("has no 'end' line; the file is cut short");
  return replay;
}

absl::StatusOr<Replay> Replay::Load(const std::filesystem::path& path) {
  GW_ASSIGN_OR_RETURN(const std::string text, ReadFile(path, kLargestReplay));
  absl::StatusOr<Replay> replay = Parse(text);
  if (!replay.ok()) return About(path.string(), replay.status());
  return replay;
}

std::string Replay::Text() const {
  std::map<int64_t, std::string> lines;
  for (const auto& [frame, given] : inputs) {
    for (const GwInput& input : given)
      absl::StrAppend(&lines[frame], frame, " ", InputText(input), "\n");
  }
  for (const auto& [frame, name] : shots)
    absl::StrAppend(&lines[frame], frame, " shot ", AsOneWord(name), "\n");
  for (const auto& [frame, thumbnail] : thumbnails) {
    absl::StrAppend(&lines[frame], frame, awaited.contains(frame) ? " await " : " view ",
                    ThumbnailsText({&thumbnail, 1}), "\n");
  }
  const std::string newer = absl::StrCat(
      loose ? "clock free\n" : "", own_home ? "home own\n" : "",
      rest.nearly_still > 0 ? absl::StrCat("rest ", rest.still, " ", rest.nearly_still, "\n") : "");
  // One that needs nothing of format 3 stays open to earlier releases.
  const int format = newer.empty() && awaited.empty() && shots.empty() ? 2 : kReplayFormat;
  std::string text =
      absl::StrCat(kReplayHeading, " ", format, "\nfps ", rate, "\nseed ", seed, "\ndate ",
                   date == Date::kNow ? "now" : absl::StrCat(fixed_date), "\n", newer);
  for (const auto& [frame, part] : lines) text += part;
  return absl::StrCat(text, frames, " end\n");
}

bool Replay::UsesPad() const {
  return std::ranges::any_of(
      inputs | std::views::values | std::views::join,
      [](const GwInput& input) { return input.kind >= kGwPadAxis && input.kind <= kGwJoyHat; });
}

}  // namespace glitchwatch
