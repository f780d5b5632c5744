#include "cli/model_edit_commands.h"

#include "base/status.h"
#include "base/text/text.h"
#include "models/file/model_edits.h"
#include "models/file/model_file.h"
#include "models/file/pictures_file.h"

namespace glitchwatch {
namespace {

std::string WherePicturesAre(const Model& model, const std::filesystem::path& path) {
  const bool any = !EncodePictures(model).empty();
  if (!any && model.absent_pictures.empty()) return " has no pictures of the game.";
  if (model.shares_pictures)
    return " holds pictures of the game, and a server shows them to its clients.";
  if (model.format < kModelFormat)
    return " holds pictures of the game. Take them out with --keep-apart before you share it.";
  return absl::StrCat(" holds no pictures of the game. They belong in ",
                      PicturesPath(path).string(), any ? "." : ", and are not there.");
}

}  // namespace

absl::StatusOr<ExitStatus> Run(const ExcusesCommand& command, Console& console) {
  if (!command.remove.empty()) GW_RETURN_IF_ERROR(RemoveExcuses(command.model, command.remove));
  GW_ASSIGN_OR_RETURN(const Model model, LoadModel(command.model));
  const std::vector<std::string> lines = ListExcuses(model.allowances);
  for (const std::string& line : lines) console.Print(line);
  console.Print(
      absl::StrCat(command.model.string(), " has ", Counted(std::ssize(lines), "excuse"), "."));
  return ExitStatus::kSuccess;
}

absl::StatusOr<ExitStatus> Run(const PicturesCommand& command, Console& console) {
  if (command.share || command.keep_apart)
    GW_RETURN_IF_ERROR(SharePictures(command.model, command.share));
  GW_ASSIGN_OR_RETURN(const Model model, LoadModel(command.model));
  console.Print(command.model.string() + WherePicturesAre(model, command.model));
  return ExitStatus::kSuccess;
}

}  // namespace glitchwatch
