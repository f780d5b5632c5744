glitchwatch_library(bench
  SOURCES load.cc load_report.cc
  PUBLIC glitchwatch::client
  PRIVATE glitchwatch::media nlohmann_json::nlohmann_json)
