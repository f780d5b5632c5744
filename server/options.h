#ifndef GLITCHWATCH_SERVER_OPTIONS_H_
#define GLITCHWATCH_SERVER_OPTIONS_H_

#include <filesystem>
#include <functional>
#include <string>

#include "frame/frame_stream.h"
#include "models/compute.h"
#include "models/scoring/choose_scorer.h"
#include "proto/address.h"

namespace glitchwatch {

// Each file may be left out.
struct SecurityOptions {
  std::filesystem::path certificate;  // With `key`, turns TLS on.
  std::filesystem::path key;
  std::filesystem::path client_authority;  // Clients must show a certificate that it signed.
  std::filesystem::path token_file;        // Or a token from this file, or both if both are given.
  bool allow_unauthenticated = false;
  bool allow_token_without_tls = false;
  bool allow_open_metrics = false;
};

struct ServerOptions {
  std::filesystem::path models;   // One model file, or a folder of them.
  std::filesystem::path catalog;  // For one file. In a folder, NAME.gwc goes with NAME.gwm.
  std::filesystem::path config;   // Empty for the defaults.
  ComputeOptions compute;
  ScorerChooser choose_scorer = ChooseScorer;  // A benchmark may give a stand-in.
  double reload_seconds = 1;                   // How often the files are looked at.

  std::string listen{kDefaultAddress};  // Port 0 takes any free one.
  std::string metrics;                  // HOST:PORT, or empty for none.
  SecurityOptions security;

  // For streams that ask for no rate of their own.
  double false_alarms_per_hour = kDefaultFalseAlarmsPerHour;
  int max_streams = 256;
  // A client that sends nothing, or takes no reply, for this long is dropped.
  double timeout_seconds = 300;
  // How long open streams may go on once the server is told to stop.
  double drain_seconds = 5;

  std::filesystem::path out;  // Where results are kept. Empty for nowhere.
  double out_limit_mib = 10240;

  // Gets one line at a time, from any thread. It may hold users' text, unescaped.
  std::function<void(const std::string&)> log = [](const std::string&) {};
};

}  // namespace glitchwatch

#endif  // GLITCHWATCH_SERVER_OPTIONS_H_
