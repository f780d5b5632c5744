# The whole program, on a machine that has nothing but PyTorch. The code that sees LibTorch is
# compiled here, and the rest comes ready in the kit. See run.sh.
cmake_minimum_required(VERSION 3.25)
project(glitchwatch_gpu_kit LANGUAGES CXX CUDA)

set(KIT "" CACHE PATH "What pack.sh made, unpacked")
set(TORCH "" CACHE PATH "PyTorch's folder, with include/ and lib/")
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CUDA_STANDARD 20)
set(CMAKE_CUDA_RUNTIME_LIBRARY Shared)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
get_filename_component(root "${PROJECT_SOURCE_DIR}/../.." ABSOLUTE)

include_directories("${root}" "${root}/core")
include_directories(SYSTEM "${KIT}/include" "${TORCH}/include" "${TORCH}/include/torch/csrc/api/include"
  ${CMAKE_CUDA_TOOLKIT_INCLUDE_DIRECTORIES})
add_compile_definitions(GLITCHWATCH_CUDA)

foreach(folder models training eval/timing)
  get_filename_component(name ${folder} NAME)
  file(GLOB_RECURSE sources "${root}/${folder}/*.cc" "${root}/${folder}/*.cu")
  add_library(${name} OBJECT ${sources})
  set_target_properties(${name} PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
endforeach()
set_source_files_properties("${root}/models/backends/cpu/kernels.cc" "${root}/models/backends/cuda/launch.cu"
  PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
set_source_files_properties("${root}/models/backends/cuda/launch.cu" PROPERTIES COMPILE_OPTIONS --expt-relaxed-constexpr)
# As in models/CMakeLists.txt: the host's share of each frame.
set_source_files_properties("${root}/models/appearance/palette.cc" "${root}/models/scoring/row_jump.cc"
  PROPERTIES COMPILE_OPTIONS -O3)

file(GLOB commands "${KIT}/commands/*.o")
add_executable(glitchwatch ${commands})
add_executable(device_tests "${root}/tests/models/scorer_test.cc" "${root}/tests/support/paths.cc")
target_compile_options(device_tests PRIVATE -O0)
target_compile_definitions(device_tests PRIVATE "SOURCE_FOLDER=\"${root}\"" PROGRAM_FOLDER="" FFMPEG="")

file(GLOB archives "${KIT}/archives/*.a")
file(GLOB libraries "${KIT}/lib/*.so*")
list(FILTER libraries EXCLUDE REGEX gtest_main)
file(GLOB test_main "${KIT}/lib/libgtest_main.so*")
target_link_libraries(device_tests PRIVATE ${test_main})
foreach(program glitchwatch device_tests)
  # Nothing names libtorch_cuda, which registers the device's operations as it is loaded. It comes
  # first, so that no stand-in of the kit takes the place of a function that it needs.
  target_link_libraries(${program} PRIVATE models training timing
    -Wl,--no-as-needed "${TORCH}/lib/libtorch_cpu.so" "${TORCH}/lib/libtorch_cuda.so" "${TORCH}/lib/libc10.so"
    "${TORCH}/lib/libc10_cuda.so" -Wl,--as-needed -Wl,--start-group ${archives} -Wl,--end-group ${libraries})
  target_link_options(${program} PRIVATE -fopenmp LINKER:--allow-shlib-undefined,--disable-new-dtags,-rpath,${KIT}/lib)
endforeach()
