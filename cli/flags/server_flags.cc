#include "cli/flags/flag_parts.h"
#include "cli/server_commands.h"

namespace glitchwatch {
namespace {

void AddSecurity(CLI::App& app, SecurityOptions& options) {
  for (CLI::Option* option :
       {AddFile(app, "--tls-cert", options.certificate, "Use TLS, with this certificate chain"),
        AddFile(app, "--tls-key", options.key, "Its private key"),
        AddFile(app, "--tls-client-ca", options.client_authority,
                "Accept only clients that this authority signed"),
        AddFile(app, "--token-file", options.token_file,
                "Accept only clients with a token from this file"),
        app.add_flag("--allow-unauthenticated", options.allow_unauthenticated,
                     "Let anyone on the network use the server"),
        app.add_flag("--allow-token-without-tls", options.allow_token_without_tls,
                     "Take tokens in the clear: on a trusted network, or behind a proxy with TLS"),
        app.add_flag("--allow-open-metrics", options.allow_open_metrics,
                     "Let anyone on the network read the metrics")}) {
    option->group("Security");
  }
}

void AddServe(Parser& parser) {
  auto [app, command] = parser.Add<ServeCommand>("serve", "Score streams of frames over gRPC",
                                                 "serve -m game.gwm --listen 127.0.0.1:50051");
  ServerOptions& options = command.options;
  app->add_option("-m,--model,--models", options.models,
                  "A model, or a folder of them; changes are picked up")
      ->required()
      ->type_name("PATH");
  AddCatalog(*app, options.catalog);
  AddConfig(*app, options.config);
  app->add_option("--listen", options.listen, "Port 0 takes any free one; unix:PATH also works")
      ->type_name("HOST:PORT")
      ->capture_default_str();
  app->add_option("--metrics", options.metrics, "Serve Prometheus metrics here")
      ->type_name("HOST:PORT");
  app->add_option("-o,--out", options.out, "Keep each stream's results in this folder")
      ->type_name("FOLDER");
  app->add_option("--out-limit-mib", options.out_limit_mib,
                  "Remove results past this size, those without bugs first")
      ->check(AboveZero())
      ->capture_default_str();
  app->add_option("--max-streams", options.max_streams, "Refuse streams past this many")
      ->check(AboveZero())
      ->capture_default_str();
  app->add_option("--timeout-seconds", options.timeout_seconds,
                  "Drop a client that does not send, or read, for this long")
      ->check(AboveZero())
      ->capture_default_str();
  app->add_option("--drain-seconds", options.drain_seconds,
                  "How long streams may go on after SIGTERM")
      ->check(FromZeroTo(1e6))
      ->capture_default_str();
  AddFalseAlarms(*app, options.false_alarms_per_hour);
  AddCompute(*app, options.compute);
  AddSecurity(*app, options.security);
}

void AddHealth(Parser& parser) {
  auto [app, command] =
      parser.Add<HealthCommand>("health", "Ask a server if it is ready, and list its models",
                                "health --server 127.0.0.1:50051");
  AddRemote(*app, command.remote)->capture_default_str();
}

void AddBench(Parser& parser) {
  auto [app, command] = parser.Add<BenchCommand>(
      "bench", "Measure each stage on this machine, or a server under load",
      "bench --server 127.0.0.1:50051 --streams 16 --rate 30");

  CLI::Option* server = AddRemote(*app, command.remote);
  AddStream(*app, command.remote.stream);
  LoadOptions& load = command.load;
  app->add_option("--streams", load.streams, "How many games to play")
      ->check(CLI::Range(1, 4096).description(""))
      ->capture_default_str()
      ->needs(server);
  app->add_option("--rate", load.rate, "Frames a second in each; 0 for as many as the server takes")
      ->check(FromZeroTo(1e5))
      ->capture_default_str()
      ->needs(server);
  app->add_option(
         "--seconds", command.seconds,
         absl::StrCat("For how long: 1 for each stage, or ", load.seconds, " with a server"))
      ->check(AboveZero() & FromZeroTo(1e5));
  app->add_flag("--coarse-colour", command.remote.stream.coarse_colour,
                "Send colour for each 4x4 pixels only, which gives the same scores")
      ->needs(server);
  AddModel(*app, command.stages.model)
      ->description("By default, an untrained one of the usual size")
      ->excludes(server);
  AddCompute(*app, command.stages.compute);
  AddFile(*app, "--input", load.input, "Use the start of this recording, not a made-up one");
  AddFile(*app, "--json", command.json, "Write the figures here");
}

}  // namespace

void AddServerCommands(Parser& parser) {
  AddServe(parser);
  AddHealth(parser);
  AddBench(parser);
}

}  // namespace glitchwatch
