#include "cli/flags/flag_parts.h"

#include <cmath>

#include "absl/strings/numbers.h"

namespace glitchwatch {

CLI::Validator AboveZero() {
  return {[](const std::string& text) {
            double value = 0;
            return absl::SimpleAtod(text, &value) && std::isfinite(value) && value > 0
                       ? ""
                       : "'" + text + "' is not a number above 0";
          },
          ""};
}

CLI::Validator FromZeroTo(double most) {
  return {[most](const std::string& text) {
            double value = 0;
            return absl::SimpleAtod(text, &value) && value >= 0 && value <= most
                       ? ""
                       : absl::StrCat("'", text, "' is not a number from 0 to ", most);
          },
          ""};
}

CLI::Option* AddFile(CLI::App& app, const char* name, std::filesystem::path& file,
                     const char* help) {
  // An unset shell variable must not turn a safeguard off.
  return app.add_option(name, file, help)->type_name("FILE")->check([](const std::string& text) {
    return text.empty() ? "the name is empty" : "";
  });
}

CLI::Option* AddFolder(CLI::App& app, const char* name, std::filesystem::path& folder,
                       const char* help) {
  return AddFile(app, name, folder, help)->required()->type_name("FOLDER");
}

CLI::Option* AddPaths(CLI::App& app, const char* name, std::vector<std::filesystem::path>& paths,
                      const char* help) {
  return app.add_option(name, paths, help)->required()->type_name("PATH");
}

CLI::Option* AddModel(CLI::App& app, std::filesystem::path& model) {
  return AddFile(app, "-m,--model", model, "A model made by train");
}

CLI::Option* AddCatalog(CLI::App& app, std::filesystem::path& catalog) {
  return AddFile(app, "--catalog", catalog, "Name bugs after this catalog's examples");
}

CLI::Option* AddConfig(CLI::App& app, std::filesystem::path& config) {
  return AddFile(app, "-c,--config", config,
                 "Inspectors, ignored screens, masks and skipped ranges");
}

CLI::Option* AddTags(CLI::App& app, Context& tags) {
  return app
      .add_option_function<std::vector<std::string>>(
          "--tag",
          [&tags](const std::vector<std::string>& texts) {
            for (const std::string& text : texts) {
              const auto tag = ParseTag(text);
              if (!tag.has_value())
                throw CLI::ValidationError("--tag", "'" + text + "' is not NAME=VALUE");
              if (tags.insert(*tag).first->second != tag->second)
                throw CLI::ValidationError("--tag", "'" + tag->first + "' is given two values");
            }
          },
          "Put this on each event, such as build=812 or machine=bot3")
      ->type_name("NAME=VALUE")
      ->allow_extra_args(false);
}

CLI::Option* AddRemote(CLI::App& app, Remote& remote) {
  CLI::Option* server =
      app.add_option("--server", remote.address, "The server; unix:PATH also works")
          ->type_name("HOST:PORT");
  for (CLI::Option* option :
       {app.add_flag("--tls", remote.client.tls, "Use TLS; each --tls- option implies it"),
        AddFile(app, "--tls-ca", remote.client.authority,
                "Trust this authority instead of the system's"),
        AddFile(app, "--tls-cert", remote.client.certificate, "A client certificate"),
        AddFile(app, "--tls-key", remote.client.key, "Its private key"),
        AddFile(app, "--token-file", remote.token_file, "Send this file's first token"),
        app.add_flag("--allow-token-without-tls", remote.client.allow_token_without_tls,
                     "Send it in the clear, on a trusted network")}) {
    option->group("With a server");
  }
  return server;
}

void AddStream(CLI::App& app, StreamOptions& stream) {
  app.add_option("--model-name", stream.model, "Which of the server's models")
      ->group("With a server")
      ->needs("--server");
  app.add_option("--reconnect-seconds", stream.reconnect_seconds,
                 "How long to wait for a server that has gone")
      ->check(FromZeroTo(1e6))
      ->capture_default_str()
      ->group("With a server");
}

void AddCompute(CLI::App& app, ComputeOptions& compute) {
  app.add_option("--device", compute.device, "auto, cpu, cuda or cuda:N")->capture_default_str();
  app.add_option(
         "--precision", compute.precision,
         "auto, fp32, bf16, fp16 or int8; auto is the quickest that suits the device and the model")
      ->capture_default_str();
  app.add_option("--threads", compute.threads,
                 "Threads for the network; by default one for each core")
      ->check(CLI::Range(1, 1024).description(""));
}

void AddImageRate(CLI::App& app, double& rate) {
  app.add_option("--fps", rate, "The frame rate of image folders and episodes")
      ->check(AboveZero())
      ->capture_default_str();
}

}  // namespace glitchwatch
