# Links nghttp2, Mbed TLS and upb into glitchwatch_c, statically. Each is built from
# GLITCHWATCH_CLIENT_SOURCES if it is there, or else looked for as CMake looks for any library.
# Nothing is downloaded.
set(GLITCHWATCH_CLIENT_SOURCES "" CACHE PATH "A folder of source trees named nghttp2*, mbedtls* and protobuf*")
include(CheckCXXSourceCompiles)

# The target client_NAME, from the installed HEADER and static LIBRARIES, if CALL then links into a
# shared library. It may not: an archive can be for another system, or for programs alone.
function(client_library_installed name header call)
  find_path(${name}_HEADERS ${header})
  set(archives)
  foreach(library ${ARGN})
    find_library(${library}_ARCHIVE ${CMAKE_STATIC_LIBRARY_PREFIX}${library}${CMAKE_STATIC_LIBRARY_SUFFIX})
    list(APPEND archives "${${library}_ARCHIVE}")
  endforeach()
  if(NOT ${name}_HEADERS OR archives MATCHES NOTFOUND)
    return()
  endif()
  set(CMAKE_REQUIRED_INCLUDES "${${name}_HEADERS}")
  set(CMAKE_REQUIRED_LIBRARIES ${archives} Threads::Threads)
  set(CMAKE_REQUIRED_DEFINITIONS -DNGHTTP2_STATICLIB)
  if(WIN32)
    list(APPEND CMAKE_REQUIRED_LIBRARIES ws2_32 bcrypt)
  elseif(NOT APPLE)
    set(CMAKE_REQUIRED_FLAGS -fPIC)
    set(CMAKE_REQUIRED_LINK_OPTIONS -shared LINKER:--exclude-libs,ALL,--no-undefined)
  endif()
  check_cxx_source_compiles("#include <${header}>\nint main() { ${call}; }" ${name}_LINKS)
  if(${name}_LINKS)
    add_library(client_${name} INTERFACE)
    target_include_directories(client_${name} SYSTEM INTERFACE "${${name}_HEADERS}")
    target_link_libraries(client_${name} INTERFACE ${archives})
  endif()
endfunction()

# The target client_NAME, from the files that match, and sets `tree`. The libraries' own builds make
# programs and probe the compiler at length.
function(client_library_from_source name tree_name headers)
  set(trees)
  if(GLITCHWATCH_CLIENT_SOURCES)
    file(GLOB trees "${GLITCHWATCH_CLIENT_SOURCES}/${tree_name}*/${headers}")
  endif()
  if(NOT trees)
    return()
  endif()
  list(GET trees -1 include)
  string(REGEX REPLACE "/${headers}$" "" tree "${include}")
  list(TRANSFORM ARGN PREPEND "${tree}/" OUTPUT_VARIABLE patterns)
  file(GLOB sources ${patterns})
  add_library(client_${name} STATIC ${sources})
  target_include_directories(client_${name} SYSTEM PUBLIC "${include}" "${tree}")
  target_compile_options(client_${name} PRIVATE -w)
  set_target_properties(client_${name} PROPERTIES POSITION_INDEPENDENT_CODE ON UNITY_BUILD OFF)
  set(tree "${tree}" PARENT_SCOPE)
endfunction()

client_library_from_source(nghttp2 nghttp2 lib/includes lib/*.c)
if(TARGET client_nghttp2)
  # A tree from git has only the pattern of this header.
  file(CONFIGURE OUTPUT nghttp2/nghttp2ver.h CONTENT "#define NGHTTP2_VERSION \"\"\n#define NGHTTP2_VERSION_NUM 0\n")
  target_include_directories(client_nghttp2 SYSTEM PUBLIC "${CMAKE_CURRENT_BINARY_DIR}")
  target_compile_definitions(client_nghttp2 PRIVATE NGHTTP2_STATICLIB BUILDING_NGHTTP2
    "$<IF:$<BOOL:${WIN32}>,HAVE_WINDOWS_H;HAVE_GETTICKCOUNT64,HAVE_ARPA_INET_H;HAVE_CLOCK_GETTIME>" HAVE_TIME_H)
else()
  client_library_installed(nghttp2 nghttp2/nghttp2.h "nghttp2_session_client_new(0, 0, 0)" nghttp2)
endif()

client_library_from_source(mbedtls mbedtls include library/*.c)
if(NOT TARGET client_mbedtls)
  client_library_installed(mbedtls mbedtls/ssl.h
    "mbedtls_ssl_conf_rng(0, 0, 0); mbedtls_ssl_handshake(0)" mbedtls mbedx509 mbedcrypto)
endif()

# They must be of the same version as upb.
find_program(PROTOC protoc)
find_program(PROTOC_UPB protoc-gen-upb)
find_program(PROTOC_UPB_MINITABLE protoc-gen-upb_minitable)
if(PROTOC AND PROTOC_UPB AND PROTOC_UPB_MINITABLE)
  set(parts base hash mem message message/internal mini_table mini_table/internal wire wire/internal)
  list(TRANSFORM parts REPLACE ".+" "upb/\\0/*.c")
  client_library_from_source(upb protobuf upb ${parts})
  if(TARGET client_upb)
    set_target_properties(client_upb PROPERTIES
      INCLUDE_DIRECTORIES "${tree};${tree}/utf8_range;${tree}/third_party/utf8_range"
      INTERFACE_INCLUDE_DIRECTORIES "${tree};${tree}/utf8_range;${tree}/third_party/utf8_range")
  else()
    client_library_installed(upb upb/mem/arena.h "upb_Arena_Free(upb_Arena_New())" upb)
  endif()
endif()

foreach(name nghttp2 mbedtls upb)
  if(NOT TARGET client_${name})
    list(APPEND missing ${name})
  endif()
endforeach()
if(missing)
  list(JOIN missing ", " missing)
  message(FATAL_ERROR "The C client needs these as static libraries that can go into a shared one: ${missing}. "
    "(upb also needs protoc and its upb plugins.) Either run ./run build first, which installs them; or install "
    "conda-forge's libnghttp2-static, mbedtls=3 and libprotobuf, and give -DCMAKE_PREFIX_PATH=ENVIRONMENT; or give "
    "their sources with -DGLITCHWATCH_CLIENT_SOURCES. See docs/clients.md.")
endif()

set(generated "${CMAKE_CURRENT_BINARY_DIR}/generated")
set(tables "${generated}/glitchwatch/v1/watch.upb_minitable.c" "${generated}/google/protobuf/timestamp.upb_minitable.c")
file(MAKE_DIRECTORY "${generated}")
get_filename_component(protoc_folder "${PROTOC}" DIRECTORY)
add_custom_command(OUTPUT ${tables}
  COMMAND "${PROTOC}" "-I${root}/proto" "-I${protoc_folder}/../include"
          "--plugin=protoc-gen-upb=${PROTOC_UPB}" "--upb_out=${generated}"
          "--plugin=protoc-gen-upb_minitable=${PROTOC_UPB_MINITABLE}" "--upb_minitable_out=${generated}"
          glitchwatch/v1/watch.proto google/protobuf/timestamp.proto
  DEPENDS "${root}/proto/glitchwatch/v1/watch.proto"
  VERBATIM)
set_source_files_properties(${tables} PROPERTIES COMPILE_OPTIONS -w)
target_sources(glitchwatch_c PRIVATE ${tables})
target_include_directories(glitchwatch_c SYSTEM PRIVATE "${generated}")
target_compile_definitions(glitchwatch_c PRIVATE NGHTTP2_STATICLIB)
target_link_libraries(glitchwatch_c PRIVATE client_nghttp2 client_mbedtls client_upb)
