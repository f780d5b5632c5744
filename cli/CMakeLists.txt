file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cc)
add_executable(glitchwatch ${sources})
# Flags are parsed once, and CLI11 takes three times as long to compile when optimised.
target_compile_options(glitchwatch PRIVATE -O0)
target_compile_definitions(glitchwatch PRIVATE GLITCHWATCH_VERSION="${PROJECT_VERSION}")
target_link_libraries(glitchwatch PRIVATE ${ALLOCATOR}
  glitchwatch::timing glitchwatch::categories glitchwatch::eval glitchwatch::scan glitchwatch::server
  glitchwatch::capture glitchwatch::history glitchwatch::review
  CLI11::CLI11 absl::log_globals absl::log_initialize)

if(GLITCHWATCH_LINK_FOLDER)
  add_custom_command(TARGET glitchwatch POST_BUILD
    COMMAND "${CMAKE_COMMAND}" -E make_directory "${GLITCHWATCH_LINK_FOLDER}"
    COMMAND "${CMAKE_COMMAND}" -E create_symlink "$<TARGET_FILE:glitchwatch>"
            "${GLITCHWATCH_LINK_FOLDER}/glitchwatch"
    VERBATIM)
endif()

add_dependencies(glitchwatch glitchwatch_c glitchwatch_preload)
# Installed, it still finds its libraries where it was built. tools/package.sh copies those too.
set_target_properties(glitchwatch PROPERTIES INSTALL_RPATH "${CMAKE_BUILD_RPATH}" INSTALL_RPATH_USE_LINK_PATH ON)
install(TARGETS glitchwatch)
