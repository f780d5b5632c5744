# In C, for it goes into the game as well.
add_library(glitchwatch_sender STATIC link/sender.c link/window_choice.c)
target_compile_definitions(glitchwatch_sender PRIVATE _GNU_SOURCE)
target_link_libraries(glitchwatch_sender PUBLIC glitchwatch_options)
set_target_properties(glitchwatch_sender PROPERTIES
  C_VISIBILITY_PRESET hidden POSITION_INDEPENDENT_CODE ON UNITY_BUILD OFF)

pkg_check_modules(Xcb REQUIRED IMPORTED_TARGET xcb xcb-composite xcb-damage xcb-res xcb-shm xcb-xinput xcb-xtest)
glitchwatch_library(capture PUBLIC glitchwatch::events glitchwatch::log glitchwatch::media glitchwatch::scan glitchwatch_sender
  PRIVATE glitchwatch::baseline glitchwatch::inspectors re2::re2 opencv_imgcodecs opencv_imgproc opencv_video PkgConfig::Xcb LibArchive::LibArchive)
add_subdirectory(preload)
