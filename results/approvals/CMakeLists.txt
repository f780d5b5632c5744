glitchwatch_library(approvals
  PUBLIC glitchwatch::baseline glitchwatch::log glitchwatch::report
  PRIVATE nlohmann_json::nlohmann_json)
