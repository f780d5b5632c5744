glitchwatch_library(report
  PUBLIC glitchwatch::events glitchwatch::media
  PRIVATE glitchwatch::inspectors glitchwatch::log glitchwatch::text opencv_imgcodecs opencv_imgproc ICU::uc nlohmann_json::nlohmann_json)
glitchwatch_embed(report pages/report.css pages/report.js pages/event_media.js pages/approval_panel.js)
