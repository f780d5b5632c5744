# The site's own style, as a string literal.
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS site/history.css)
file(READ site/history.css text)
set(text "R\"page(${text})page\"")
file(CONFIGURE OUTPUT history_css.inc CONTENT "@text@" @ONLY)

glitchwatch_library(history
  PUBLIC glitchwatch::report
  PRIVATE glitchwatch::inspectors PkgConfig::SQLite nlohmann_json::nlohmann_json)
target_include_directories(glitchwatch_history PRIVATE "${CMAKE_CURRENT_BINARY_DIR}")
