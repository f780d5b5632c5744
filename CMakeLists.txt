cmake_minimum_required(VERSION 3.25)
file(STRINGS VERSION version)
project(glitchwatch VERSION ${version} LANGUAGES C CXX)

option(GLITCHWATCH_CUDA "Require a LibTorch with CUDA" OFF)
option(GLITCHWATCH_WERROR "Treat warnings as errors" $ENV{GLITCHWATCH_WERROR})
# Most of the time goes on libraries' headers, so this builds and lints three times as fast.
option(CMAKE_UNITY_BUILD "Compile each folder's files together" ON)
option(BUILD_TESTING "Build the tests" ON)
set(GLITCHWATCH_LINK_FOLDER "" CACHE PATH "A folder that gets a link to the program once it is built")

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_UNITY_BUILD_BATCH_SIZE 0)
set(CMAKE_CXX_FLAGS_RELEASE "-O2 -DNDEBUG")
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/lib")

find_program(CCACHE ccache)
if(CCACHE)
  # Relative paths let one cache serve every checkout.
  set(CMAKE_CXX_COMPILER_LAUNCHER "${CCACHE}" "base_dir=${PROJECT_SOURCE_DIR}" compiler_check=content)
endif()

include(tools/cmake/dependencies.cmake)

add_library(glitchwatch_options INTERFACE)
# Headers under core/ are spelled without it, as games that use the client spell them.
target_include_directories(glitchwatch_options INTERFACE "${PROJECT_SOURCE_DIR}" "${PROJECT_SOURCE_DIR}/core")
set(warnings -Wall -Wextra -Wshadow -Wno-missing-field-initializers $<$<BOOL:${GLITCHWATCH_WERROR}>:-Werror>)
target_compile_options(glitchwatch_options INTERFACE "$<$<COMPILE_LANGUAGE:C,CXX>:${warnings}>"
  $<$<AND:$<COMPILE_LANGUAGE:CUDA>,$<BOOL:${GLITCHWATCH_WERROR}>>:--Werror=all-warnings>)

# Files that the compiler is to vectorise.
function(glitchwatch_vectorise)
  set_source_files_properties(${ARGN} PROPERTIES COMPILE_OPTIONS "-O3;-fno-trapping-math")
endfunction()

# The library glitchwatch::NAME, of every .cc file under this folder unless SOURCES names them.
function(glitchwatch_library name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;EXCLUDE;PUBLIC;PRIVATE")
  if(NOT arg_SOURCES)
    file(GLOB_RECURSE arg_SOURCES RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" CONFIGURE_DEPENDS *.cc)
    foreach(pattern ${arg_EXCLUDE})
      list(FILTER arg_SOURCES EXCLUDE REGEX "^${pattern}")
    endforeach()
  endif()
  add_library(glitchwatch_${name} STATIC ${arg_SOURCES})
  add_library(glitchwatch::${name} ALIAS glitchwatch_${name})
  target_link_libraries(glitchwatch_${name}
    PUBLIC glitchwatch_options ${arg_PUBLIC} PRIVATE ${arg_PRIVATE})
endfunction()

# Lets a library include each of these files as a string literal: report.css as "report_css.inc".
function(glitchwatch_embed name)
  foreach(path ${ARGN})
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${path})
    file(READ ${path} text)
    cmake_path(GET path FILENAME stem)
    string(REPLACE "." "_" stem ${stem})
    set(text "R\"page(${text})page\"")
    file(CONFIGURE OUTPUT ${stem}.inc CONTENT "@text@" @ONLY)
  endforeach()
  target_include_directories(glitchwatch_${name} PRIVATE "${CMAKE_CURRENT_BINARY_DIR}")
endfunction()

# Each folder depends only on those before it.
foreach(folder core/base core/frame core/media models detect/clustering detect/description detect/events
               detect/log detect/text detect/inspectors detect/pipeline detect/baseline results/report
               results/approvals results/categories results/history scan training proto server client capture eval
               project project/review cli examples)
  add_subdirectory(${folder})
endforeach()

if(BUILD_TESTING)
  enable_testing()
  add_subdirectory(tests)
endif()

add_executable(teach_head tools/teach_head.cc)
target_link_libraries(teach_head PRIVATE glitchwatch::training glitchwatch::media torch opencv_imgproc nlohmann_json::nlohmann_json)
add_executable(server_cost tools/measure/server_cost.cc)
target_link_libraries(server_cost PRIVATE ${ALLOCATOR} glitchwatch::server)
set_target_properties(teach_head server_cost PROPERTIES EXCLUDE_FROM_ALL ON UNITY_BUILD OFF)
