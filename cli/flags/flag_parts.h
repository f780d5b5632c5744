#ifndef GLITCHWATCH_CLI_FLAGS_FLAG_PARTS_H_
#define GLITCHWATCH_CLI_FLAGS_FLAG_PARTS_H_

#include <filesystem>
#include <memory>

#include "CLI/CLI.hpp"
#include "cli/command.h"
#include "cli/scan_commands.h"

namespace glitchwatch {

// The program's flags as they are being declared, and then the command that the user chose.
struct Parser {
  CLI::App root;
  Command chosen;

  // A command under `parent` whose flags fill a T, which is run by Run(const T&, Console&).
  template <typename T>
  std::pair<CLI::App*, T&> Add(const char* name, const char* description, const char* example,
                               CLI::App* parent = nullptr) {
    const auto flags = std::make_shared<T>();
    CLI::App* app = (parent != nullptr ? parent : &root)->add_subcommand(name, description);
    app->footer(std::string("Example: glitchwatch ") + example);
    app->callback(
        [this, flags] { chosen = [flags](Console& console) { return Run(*flags, console); }; });
    return {app, *flags};
  }
};

// Each declares a group of commands.
void AddProjectCommands(Parser& parser);
void AddScanCommands(Parser& parser);
void AddModelCommands(Parser& parser);
void AddServerCommands(Parser& parser);
void AddCategoryCommands(Parser& parser);
void AddHistoryCommands(Parser& parser);

// CLI11's own range checks pass NaN, and print the largest double in full.
CLI::Validator AboveZero();
CLI::Validator FromZeroTo(double most);

// Flags that several commands have.
CLI::Option* AddFile(CLI::App& app, const char* name, std::filesystem::path& file,
                     const char* help);
CLI::Option* AddFolder(CLI::App& app, const char* name, std::filesystem::path& folder,
                       const char* help);
CLI::Option* AddPaths(CLI::App& app, const char* name, std::vector<std::filesystem::path>& paths,
                      const char* help);
CLI::Option* AddModel(CLI::App& app, std::filesystem::path& model);
CLI::Option* AddCatalog(CLI::App& app, std::filesystem::path& catalog);
CLI::Option* AddConfig(CLI::App& app, std::filesystem::path& config);
CLI::Option* AddTags(CLI::App& app, Context& tags);
CLI::Option* AddRemote(CLI::App& app, Remote& remote);
void AddStream(CLI::App& app, StreamOptions& stream);
void AddCompute(CLI::App& app, ComputeOptions& compute);
void AddImageRate(CLI::App& app, double& rate);

template <typename Rate>
void AddFalseAlarms(CLI::App& app, Rate& rate) {
  app.add_option("--false-alarms-per-hour", rate,
                 "How often clean play may be reported; a higher rate catches more bugs")
      ->check(AboveZero())
      ->default_str(absl::StrCat(kDefaultFalseAlarmsPerHour));
}

}  // namespace glitchwatch

#endif  // GLITCHWATCH_CLI_FLAGS_FLAG_PARTS_H_
