glitchwatch_library(log PUBLIC glitchwatch::frame PRIVATE nlohmann_json::nlohmann_json re2::re2)
