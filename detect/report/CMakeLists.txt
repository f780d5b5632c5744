glitchwatch_library(report
  PUBLIC glitchwatch::events glitchwatch::media
  PRIVATE glitchwatch::inspectors glitchwatch::log glitchwatch::text opencv_imgcodecs opencv_imgproc ICU::uc nlohmann_json::nlohmann_json)

# The page's style and script, as string literals.
foreach(name report.css report.js review.js)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS pages/${name})
  file(READ pages/${name} text)
  string(REPLACE "." "_" stem ${name})
  set(text "R\"page(${text})page\"")
  file(CONFIGURE OUTPUT ${stem}.inc CONTENT "@text@" @ONLY)
endforeach()
target_include_directories(glitchwatch_report PRIVATE "${CMAKE_CURRENT_BINARY_DIR}")
