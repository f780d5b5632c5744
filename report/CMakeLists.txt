glitchwatch_library(report
  SOURCES curve.cc events_json.cc evidence.cc html_page.cc html_report.cc input_record.cc junit.cc
          output_folder.cc scores_csv.cc stored_scan.cc summary.cc
  PUBLIC glitchwatch::frame
  PRIVATE glitchwatch::analysis glitchwatch::media opencv_imgproc nlohmann_json::nlohmann_json)

set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS report.css)
file(READ report.css style)
file(CONFIGURE OUTPUT report_css.inc CONTENT "R\"css(@style@)css\"" @ONLY)
target_include_directories(glitchwatch_report PRIVATE "${CMAKE_CURRENT_BINARY_DIR}")
