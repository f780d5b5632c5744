glitchwatch_library(history
  PUBLIC glitchwatch::report
  PRIVATE glitchwatch::inspectors PkgConfig::SQLite nlohmann_json::nlohmann_json)
glitchwatch_embed(history site/history.css)
