cmake_minimum_required(VERSION 3.25)
project(glitchwatch VERSION 0.1.0 LANGUAGES C CXX)

option(GLITCHWATCH_CUDA "Require a LibTorch with CUDA" OFF)
option(GLITCHWATCH_WERROR "Treat warnings as errors" $ENV{GLITCHWATCH_WERROR})
option(BUILD_TESTING "Build the tests" ON)
set(GLITCHWATCH_LINK_FOLDER "" CACHE PATH "A folder that gets a link to the program once it is built")

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_PCH_WARN_INVALID OFF)
set(CMAKE_CXX_FLAGS_RELEASE "-O2 -DNDEBUG")
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")

find_program(CCACHE ccache)
if(CCACHE)
  # Relative paths let one cache serve every checkout.
  set(CMAKE_CXX_COMPILER_LAUNCHER "${CCACHE}" "base_dir=${PROJECT_SOURCE_DIR}" compiler_check=content
    sloppiness=pch_defines,time_macros,include_file_mtime,include_file_ctime)
endif()

include(cmake/dependencies.cmake)

add_library(glitchwatch_options INTERFACE)
target_include_directories(glitchwatch_options INTERFACE "${PROJECT_SOURCE_DIR}")
target_compile_options(glitchwatch_options INTERFACE
  -Wall -Wextra -Wshadow -Wno-missing-field-initializers -fpch-preprocess $<$<BOOL:${GLITCHWATCH_WERROR}>:-Werror>)

# Targets with the usual flags reuse this one's precompiled headers. A file with other flags parses them.
file(CONFIGURE OUTPUT empty.cc CONTENT "")
add_library(glitchwatch_headers OBJECT "${PROJECT_BINARY_DIR}/empty.cc")
target_link_libraries(glitchwatch_headers PRIVATE glitchwatch_options absl::statusor)
target_precompile_headers(glitchwatch_headers PRIVATE cmake/common_headers.h)

# The library glitchwatch::NAME, for the folder of that name.
function(glitchwatch_library name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;PUBLIC;PRIVATE")
  add_library(glitchwatch_${name} STATIC ${arg_SOURCES})
  add_library(glitchwatch::${name} ALIAS glitchwatch_${name})
  target_link_libraries(glitchwatch_${name}
    PUBLIC glitchwatch_options ${arg_PUBLIC} PRIVATE ${arg_PRIVATE})
  target_precompile_headers(glitchwatch_${name} REUSE_FROM glitchwatch_headers)
endfunction()

# Each folder depends only on those before it.
foreach(folder base frame media models analysis pipeline training eval report scan categories proto server client bench cli examples)
  add_subdirectory(${folder})
endforeach()

if(BUILD_TESTING)
  enable_testing()
  add_subdirectory(tests)
endif()
