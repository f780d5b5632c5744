find_package(GTest CONFIG REQUIRED)
find_program(FFMPEG ffmpeg REQUIRED)
include(GoogleTest)

add_library(glitchwatch_test_paths STATIC support/paths.cc)
target_link_libraries(glitchwatch_test_paths PRIVATE glitchwatch_options)
target_compile_definitions(glitchwatch_test_paths PRIVATE "SOURCE_FOLDER=\"${PROJECT_SOURCE_DIR}\""
  "PROGRAM_FOLDER=\"${CMAKE_RUNTIME_OUTPUT_DIRECTORY}\"" "FFMPEG=\"${FFMPEG}\"")
add_subdirectory(sanitized)

file(GLOB_RECURSE sources RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" CONFIGURE_DEPENDS *.cc)
list(FILTER sources EXCLUDE REGEX "^sanitized/|^support/paths")
add_executable(glitchwatch_tests ${sources})
add_dependencies(glitchwatch_tests glitchwatch stream_frames)
# Tests spend their time in the libraries, and compile twice as fast this way.
target_compile_options(glitchwatch_tests PRIVATE -O0)
target_precompile_headers(glitchwatch_tests PRIVATE ../cmake/common_headers.h <gtest/gtest.h>)
target_link_libraries(glitchwatch_tests PRIVATE
  glitchwatch::categories glitchwatch::client glitchwatch::eval glitchwatch::proto glitchwatch::scan glitchwatch::server glitchwatch::training
  glitchwatch_test_paths torch nlohmann_json::nlohmann_json GTest::gmock GTest::gtest_main)
gtest_discover_tests(glitchwatch_tests DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 120)

add_test(NAME Setup.FindsAnInstallerAndChoosesABuild
  COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/tools/environment_test.sh")
