# The scorer, the batcher and a training step alone, with their tests and their benchmark. It needs
# LibTorch from anywhere, and the few libraries that pack.sh gathers. See run.sh.
cmake_minimum_required(VERSION 3.25)
project(glitchwatch_gpu_check LANGUAGES CXX)

set(KIT "" CACHE PATH "What pack.sh made, or an environment with the same libraries")
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
get_filename_component(root "${PROJECT_SOURCE_DIR}/../.." ABSOLUTE)

find_package(Torch CONFIG REQUIRED)
file(GLOB_RECURSE sources "${root}/models/*.cc")
list(FILTER sources EXCLUDE REGEX "/(layers_json|appearance_json|format_2|view_pictures|model_file|model_edits|pictures_file|safetensors|cuda_queue)\\.cc$")
foreach(file eval/timing/network_speed.cc core/base/work_queue.cc core/frame/image.cc training/loop/optimizer.cc training/loop/trainer.cc
             tests/models/scorer_test.cc tools/gpu/main.cc tools/gpu/serve.cc)
  list(APPEND sources "${root}/${file}")
endforeach()
add_executable(gpu_check ${sources})
set_target_properties(gpu_check PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 30)
set_source_files_properties("${root}/models/backends/cpu/kernels.cc" "${root}/tests/models/scorer_test.cc"
  PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

file(GLOB libraries "${KIT}/lib/libabsl_*.so" "${KIT}/lib/libhwy.so" "${KIT}/lib/libgmock.so" "${KIT}/lib/libgtest.so")
target_include_directories(gpu_check PRIVATE "${root}" "${root}/core")
target_include_directories(gpu_check SYSTEM PRIVATE "${KIT}/include")
target_link_libraries(gpu_check PRIVATE torch -Wl,--as-needed ${libraries})
target_link_options(gpu_check PRIVATE -Wl,--allow-shlib-undefined)

if(TARGET torch_cuda)
  target_sources(gpu_check PRIVATE "${root}/models/backends/cuda/cuda_queue.cc" "${root}/models/backends/cuda/launch.cu")
  target_compile_definitions(gpu_check PRIVATE GLITCHWATCH_CUDA)
  set_source_files_properties("${root}/models/backends/cuda/launch.cu" PROPERTIES COMPILE_OPTIONS --expt-relaxed-constexpr)
  set_target_properties(gpu_check PROPERTIES CUDA_STANDARD 20 CUDA_RUNTIME_LIBRARY Shared)
endif()
