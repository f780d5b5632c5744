glitchwatch_library(review
  PUBLIC glitchwatch::project
  PRIVATE nlohmann_json::nlohmann_json OpenSSL::SSL)
glitchwatch_embed(review page/review.html page/review.css page/review.js)

# cpp-httplib is one large header. Its own CMake package would link zstd too, which nothing here uses.
target_include_directories(glitchwatch_review SYSTEM PRIVATE "${HTTPLIB_HEADERS}")
set_source_files_properties(http_server.cc PROPERTIES
  SKIP_UNITY_BUILD_INCLUSION ON COMPILE_OPTIONS -O0 COMPILE_DEFINITIONS CPPHTTPLIB_OPENSSL_SUPPORT)
