glitchwatch_library(categories
  PUBLIC glitchwatch::pipeline glitchwatch::report
  PRIVATE nlohmann_json::nlohmann_json)
