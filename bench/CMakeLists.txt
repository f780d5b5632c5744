glitchwatch_library(bench
  PUBLIC glitchwatch::client glitchwatch::training
  PRIVATE nlohmann_json::nlohmann_json)
