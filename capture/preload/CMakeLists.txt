# It links nothing but the C library. It takes only headers from SDL, OpenGL and Vulkan, and finds
# their functions in the game. It is the Vulkan layer too.
find_path(SDL_HEADERS SDL.h PATH_SUFFIXES SDL2 REQUIRED)
find_path(SDL3_HEADERS SDL3/SDL.h REQUIRED)
find_path(GL_HEADERS GL/gl.h REQUIRED)
find_path(VULKAN_HEADERS vulkan/vk_layer.h REQUIRED)

add_library(glitchwatch_in_game INTERFACE)
# Optimised in every kind of build, for the sake of dlsym in lookup_hook.c.
target_compile_options(glitchwatch_in_game INTERFACE -O2 -fno-strict-aliasing)
target_compile_definitions(glitchwatch_in_game INTERFACE _GNU_SOURCE SDL_DISABLE_IMMINTRIN_H VK_NO_PROTOTYPES)
target_include_directories(glitchwatch_in_game SYSTEM INTERFACE
  "${SDL_HEADERS}" "${SDL3_HEADERS}" "${GL_HEADERS}" "${VULKAN_HEADERS}")
target_link_libraries(glitchwatch_in_game INTERFACE glitchwatch_sender Threads::Threads ${CMAKE_DL_LIBS})
# Vulkan's loader closes a layer with each instance, and this one has a thread.
target_link_options(glitchwatch_in_game INTERFACE LINKER:--no-undefined LINKER:-Bsymbolic-functions LINKER:-z,nodelete)

file(GLOB_RECURSE sources RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" CONFIGURE_DEPENDS *.c)
file(GLOB_RECURSE mutator RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" mutate/*.c)
list(REMOVE_ITEM sources ${mutator} no_mutator.c)
glitchwatch_vectorise(vulkan/packing.c)
add_library(glitchwatch_hooks OBJECT ${sources})
# Only `mutate` loads the second, so no code that breaks a picture is in a game that is watched.
add_library(glitchwatch_preload MODULE no_mutator.c $<TARGET_OBJECTS:glitchwatch_hooks>)
add_library(glitchwatch_mutator MODULE ${mutator} $<TARGET_OBJECTS:glitchwatch_hooks>)
add_dependencies(glitchwatch_preload glitchwatch_mutator)
foreach(target glitchwatch_hooks glitchwatch_preload glitchwatch_mutator)
  target_link_libraries(${target} PRIVATE glitchwatch_in_game)
  set_target_properties(${target} PROPERTIES
    C_VISIBILITY_PRESET hidden POSITION_INDEPENDENT_CODE ON BUILD_WITH_INSTALL_RPATH ON UNITY_BUILD OFF)
endforeach()
install(TARGETS glitchwatch_preload glitchwatch_mutator DESTINATION lib)
