# It links nothing but the C library. It takes only headers from SDL, OpenGL and Vulkan, and finds
# their functions in the game. It is the Vulkan layer too.
find_path(SDL_HEADERS SDL.h PATH_SUFFIXES SDL2 REQUIRED)
find_path(SDL3_HEADERS SDL3/SDL.h REQUIRED)
find_path(GL_HEADERS GL/gl.h REQUIRED)
find_path(VULKAN_HEADERS vulkan/vk_layer.h REQUIRED)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
add_library(glitchwatch_preload MODULE ${sources})
# Optimised in every kind of build, for the sake of dlsym in lookup_hook.c.
target_compile_options(glitchwatch_preload PRIVATE -O2 -fno-strict-aliasing)
glitchwatch_vectorise(vulkan/packing.c)
target_compile_definitions(glitchwatch_preload PRIVATE _GNU_SOURCE SDL_DISABLE_IMMINTRIN_H VK_NO_PROTOTYPES)
target_include_directories(glitchwatch_preload SYSTEM PRIVATE
  "${SDL_HEADERS}" "${SDL3_HEADERS}" "${GL_HEADERS}" "${VULKAN_HEADERS}")
target_link_libraries(glitchwatch_preload PRIVATE glitchwatch_sender Threads::Threads ${CMAKE_DL_LIBS})
# Vulkan's loader closes a layer with each instance, and this one has a thread.
target_link_options(glitchwatch_preload PRIVATE LINKER:--no-undefined LINKER:-Bsymbolic-functions LINKER:-z,nodelete)
set_target_properties(glitchwatch_preload PROPERTIES
  C_VISIBILITY_PRESET hidden BUILD_WITH_INSTALL_RPATH ON UNITY_BUILD OFF)
install(TARGETS glitchwatch_preload DESTINATION lib)
