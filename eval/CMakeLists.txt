glitchwatch_library(eval EXCLUDE timing/
  PUBLIC glitchwatch::media glitchwatch::pipeline glitchwatch::training
  PRIVATE glitchwatch::report nlohmann_json::nlohmann_json)
add_subdirectory(timing)
