#include "cli/flags/flags.h"

#include <cstdio>

#include "cli/flags/completion.h"
#include "cli/flags/flag_parts.h"

namespace glitchwatch {

Command ParseFlags(int argc, const char* const* argv, Console& console) {
  const auto exit_with = [](ExitStatus status) { return [status](Console&) { return status; }; };
  Parser parser = {CLI::App(
      "Watches a game, and says when the picture went wrong. Start with init.", "glitchwatch")};
  CLI::App& root = parser.root;
  root.set_version_flag("--version", "glitchwatch " GLITCHWATCH_VERSION);
  root.require_subcommand(0, 1);
  root.footer("Exit status: 0 for success and no bug, 1 for bugs found, 2 for an error.");
  AddProjectCommands(parser);
  AddModelCommands(parser);
  AddScanCommands(parser);
  AddServerCommands(parser);
  AddCategoryCommands(parser);
  AddHistoryCommands(parser);
  std::string shell;
  root.add_subcommand("completion", "Print a script that completes commands and flags")
      ->footer("Example: source <(glitchwatch completion bash)")
      ->add_option("SHELL", shell)
      ->required()
      ->check(CLI::IsMember({"bash", "zsh", "fish"}));
  try {
    root.parse(argc, argv);
  } catch (const CLI::Success& request) {
    root.exit(request);
    return exit_with(ExitStatus::kSuccess);
  } catch (const CLI::ParseError& error) {
    console.Error(absl::StrCat(error.what(), "; see --help"));
    return exit_with(ExitStatus::kError);
  }
  if (parser.chosen) return parser.chosen;
  shell.empty() ? std::fputs(root.help().c_str(), stderr)
                : std::fputs(CompletionScript(root, shell).c_str(), stdout);
  return exit_with(shell.empty() ? ExitStatus::kError : ExitStatus::kSuccess);
}

}  // namespace glitchwatch
