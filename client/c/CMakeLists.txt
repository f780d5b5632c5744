# The C API. It builds alone, with any C++20 compiler and the libraries in libraries.cmake:
#   cmake -S client/c -B build/c && cmake --build build/c && cmake --install build/c --prefix DIR
cmake_minimum_required(VERSION 3.20)
get_filename_component(root "${CMAKE_CURRENT_LIST_DIR}/../.." ABSOLUTE)
if(CMAKE_SOURCE_DIR STREQUAL CMAKE_CURRENT_SOURCE_DIR)
  file(STRINGS "${root}/VERSION" version)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "The kind of build")
  project(glitchwatch VERSION ${version} LANGUAGES C CXX)
  # `./run build` has made an environment with all of the libraries, and with protoc.
  file(GLOB environments "${root}/.envs/cpu" "${root}/.envs/cuda")
  if(CMAKE_CROSSCOMPILING)
    list(TRANSFORM environments APPEND /bin)
    list(APPEND CMAKE_PROGRAM_PATH ${environments})
  else()
    list(APPEND CMAKE_PREFIX_PATH ${environments})
  endif()
endif()
find_package(Threads REQUIRED)

add_library(glitchwatch_c SHARED
  game_stream.cc glitchwatch.cc messages/requests.cc messages/text.cc transport/background.cc transport/endpoint.cc
  transport/grpc_call.cc transport/http2.cc transport/socket.cc transport/system_roots.cc transport/tls.cc
  "${root}/core/frame/shrink.cc")
include(libraries.cmake)
add_library(glitchwatch::c ALIAS glitchwatch_c)
set_target_properties(glitchwatch_c PROPERTIES
  OUTPUT_NAME glitchwatch EXPORT_NAME c SOVERSION 1 CXX_VISIBILITY_PRESET hidden CXX_STANDARD 20
  C_VISIBILITY_PRESET hidden BUILD_WITH_INSTALL_RPATH ON UNITY_BUILD OFF)
target_compile_definitions(glitchwatch_c PRIVATE GLITCHWATCH_EXPORTS NOMINMAX)
target_include_directories(glitchwatch_c PRIVATE "${root}" "${root}/core"
  INTERFACE "$<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}>" $<INSTALL_INTERFACE:include>)
target_link_libraries(glitchwatch_c PRIVATE Threads::Threads ${CMAKE_DL_LIBS} $<TARGET_NAME_IF_EXISTS:glitchwatch_options>)
if(NOT MSVC)
  set_source_files_properties("${root}/core/frame/shrink.cc" PROPERTIES COMPILE_OPTIONS -O3)
endif()

# It brings no library into the game but the system's own.
if(WIN32)
  set_target_properties(glitchwatch_c PROPERTIES PREFIX "")
  target_link_libraries(glitchwatch_c PRIVATE ws2_32 crypt32 bcrypt)
  target_link_options(glitchwatch_c PRIVATE $<$<BOOL:${MINGW}>:-static>)
elseif(NOT APPLE)
  target_link_options(glitchwatch_c PRIVATE -static-libstdc++ -static-libgcc
    LINKER:--gc-sections,--exclude-libs,ALL $<$<CONFIG:Release>:LINKER:--strip-debug>
    "LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map")
endif()

include(CMakePackageConfigHelpers)
write_basic_package_version_file(glitchwatchConfigVersion.cmake COMPATIBILITY AnyNewerVersion)
configure_file(glitchwatch.pc.in glitchwatch.pc @ONLY)
install(TARGETS glitchwatch_c EXPORT glitchwatch LIBRARY DESTINATION lib ARCHIVE DESTINATION lib)
install(FILES glitchwatch.h DESTINATION include)
install(EXPORT glitchwatch NAMESPACE glitchwatch:: FILE glitchwatchConfig.cmake DESTINATION lib/cmake/glitchwatch)
install(FILES "${CMAKE_CURRENT_BINARY_DIR}/glitchwatchConfigVersion.cmake" DESTINATION lib/cmake/glitchwatch)
install(FILES "${CMAKE_CURRENT_BINARY_DIR}/glitchwatch.pc" DESTINATION lib/pkgconfig)
