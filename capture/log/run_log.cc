#include "capture/log/run_log.h"

#include <utility>

#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "base/files/atomic_file.h"
#include "base/status.h"
#include "capture/link/messages.h"
#include "capture/log/assets.h"

namespace glitchwatch {
namespace {

using Halves = std::pair<std::string_view, std::string_view>;

Halves SplitAt(std::string_view text, char separator) {
  return absl::StrSplit(text, absl::MaxSplits(separator, 1));
}

std::filesystem::path RealPath(const std::filesystem::path& file) {
  std::error_code ignored;
  return weakly_canonical(absolute(file, ignored), ignored);
}

}  // namespace

RunLog::RunLog(const PlayTest& test) : secrets_(test.command), settings_(test.log) {
  log_.NoteSource(kPrinted);
  for (const std::filesystem::path& file : test.log_files)
    files_.try_emplace(RealPath(file), RealPath(file), '\n');
}

absl::Status RunLog::TakeNotesIn(const std::filesystem::path& file) {
  GW_RETURN_IF_ERROR(WriteFileAtomically(file, ""));
  notes_.emplace(file, '\0').GoTo(0);
  return absl::OkStatus();
}

void RunLog::AddPrinted(std::string_view line) {
  std::string narrow(line);
  std::erase(narrow, '\0');  // Every other byte of English in UTF-16.
  log_.AddPrinted(secrets_.Hide(narrow), now_, settings_);
}

// Unity's Player.log, Unreal's Saved/Logs and Godot's godot.log are all found in this way.
void RunLog::AddWritten(std::string_view note) {
  const auto [size, name] = SplitAt(note, ' ');
  looks_.AddFound(name);
  written_.insert(std::filesystem::path(name).lexically_normal());
  const std::filesystem::path file = RealPath(name);
  int64_t offset = 0;
  if ((file.extension() == ".log" || files_.contains(file)) && absl::SimpleAtoi(size, &offset)) {
    FileTail& tail = files_.try_emplace(file, file, '\n').first->second;
    if (offset == 0 || !tail.ever_written()) tail.GoTo(offset);
  }
}

void RunLog::AddNote(std::string_view note) {
  if (note.empty()) return;
  const auto [number, text] = SplitAt(note.substr(1), ' ');
  int process = 0;
  if (!absl::SimpleAtoi(number, &process)) return;
  hooked_ = true;
  const auto file = [&text] { return std::filesystem::path(text).lexically_normal(); };
  switch (note.front()) {
    case kGwDraws:
      return void(drawing_.insert(process));
    case kGwMissed:
      if (!IsOfTheSystem(file())) looks_.AddMissed({file(), process, now_});
      return;
    case kGwRead:
      if (!IsOfTheSystem(file())) read_[process].insert(file());
      [[fallthrough]];
    case kGwFound:
      return looks_.AddFound(text);
    case kGwFoundInstead:
      return looks_.AddFoundInstead(text);
    case kGwWrites:
      return AddWritten(text);
    case kGwShader:
    case kGwBrokenShader: {
      const auto [kind, rest] = SplitAt(text, '\n');
      Shader& shader =
          shaders_.emplace_back(std::string(kind), std::nullopt, std::string(rest), now_);
      if (note.front() == kGwBrokenShader)
        std::tie(shader.complaint, shader.source) = SplitAt(rest, '\n');
      return;
    }
    case kGwGraphicsError:
      return log_.AddError(kGraphics, text, now_);
    default:
      return log_.NoteCutShort();
  }
}

void RunLog::MoveTo(const LogMoment& frame) {
  now_ = frame;
  if (notes_.has_value()) notes_->Read([this](std::string_view note) { AddNote(note); });
  for (auto& [path, tail] : files_) tail.Read([this](std::string_view line) { AddPrinted(line); });
}

void RunLog::AddShaders(const std::set<std::filesystem::path>& read) {
  const Assets assets(read);
  assets.AddTo(log_);
  for (const Shader& shader : shaders_) {
    const std::string file = assets.FileOfShader(shader.source);
    if (shader.complaint.has_value()) {
      log_.AddError(kGraphics,
                    absl::StrCat(shader.kind, file.empty() ? "" : " ", file,
                                 " failed to compile: ", *shader.complaint),
                    shader.at);
    } else if (file.empty()) {
      log_.AddAsset({"a " + shader.kind, AssetChecksum(shader.source)});
    }
  }
}

GameLog RunLog::Finish(int watched) {
  MoveTo(now_);
  for (auto& [path, tail] : files_)
    tail.Finish([this](std::string_view line) { AddPrinted(line); });
  if (!hooked_) return std::move(log_);
  log_.NoteSource(kFailedLoads);
  log_.NoteSource(kGraphics);
  // What a launcher looks for is left out. A game that never drew may have ended for want of a
  // file.
  drawing_.insert(watched != 0 ? watched : looks_.LastToMiss());
  std::set<std::filesystem::path> read;
  for (const int process : drawing_) read.merge(read_[process]);
  for (const FileLooks::Miss& miss : looks_.FoundNowhere(drawing_, read)) {
    log_.AddError(kFailedLoads, secrets_.Hide("file found nowhere: " + ShortPath(miss.file)),
                  miss.at);
  }
  // Its saves and its caches differ from run to run.
  std::erase_if(read,
                [this](const std::filesystem::path& file) { return written_.contains(file); });
  AddShaders(read);
  return std::move(log_);
}

std::vector<std::filesystem::path> RunLog::UnwrittenFiles() const {
  std::vector<std::filesystem::path> unwritten;
  for (const auto& [path, tail] : files_) {
    if (!tail.ever_written()) unwritten.push_back(path);
  }
  return unwritten;
}

}  // namespace glitchwatch
