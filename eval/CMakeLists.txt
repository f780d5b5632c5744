glitchwatch_library(eval
  PUBLIC glitchwatch::media glitchwatch::pipeline
  PRIVATE nlohmann_json::nlohmann_json)
