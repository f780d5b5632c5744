add_executable(glitchwatch category_commands.cc commands.cc console.cc flags.cc main.cc
  server_commands.cc)
target_precompile_headers(glitchwatch REUSE_FROM glitchwatch_headers)
target_compile_definitions(glitchwatch PRIVATE GLITCHWATCH_VERSION="${PROJECT_VERSION}")
target_link_libraries(glitchwatch PRIVATE
  glitchwatch::bench glitchwatch::categories glitchwatch::client glitchwatch::eval glitchwatch::scan glitchwatch::server glitchwatch::training
  CLI11::CLI11 absl::log_globals absl::log_initialize)

if(GLITCHWATCH_LINK_FOLDER)
  add_custom_command(TARGET glitchwatch POST_BUILD
    COMMAND "${CMAKE_COMMAND}" -E make_directory "${GLITCHWATCH_LINK_FOLDER}"
    COMMAND "${CMAKE_COMMAND}" -E create_symlink "$<TARGET_FILE:glitchwatch>"
            "${GLITCHWATCH_LINK_FOLDER}/glitchwatch"
    VERBATIM)
endif()
