glitchwatch_library(models EXCLUDE backends/cuda/cuda_queue.cc
  PUBLIC glitchwatch::frame absl::any_invocable absl::function_ref
  PRIVATE glitchwatch::media torch hwy::hwy nlohmann_json::nlohmann_json)
glitchwatch_vectorise(appearance/palette.cc appearance/places.cc scoring/row_jump.cc
  networks/colour/colour_planes.cc backends/cpu/map_ops.cc backends/cpu/quantise.cc
  backends/cpu/v1_cpu_network.cc networks/v1/input_planes.cc networks/v1/motion.cc)
set_source_files_properties(backends/cpu/kernels.cc
  PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

if(GLITCHWATCH_CUDA)
  target_sources(glitchwatch_models PRIVATE backends/cuda/cuda_queue.cc backends/cuda/launch.cu)
  target_compile_definitions(glitchwatch_models PRIVATE GLITCHWATCH_CUDA)
  set_source_files_properties(backends/cuda/launch.cu PROPERTIES COMPILE_OPTIONS --expt-relaxed-constexpr)
  set_target_properties(glitchwatch_models PROPERTIES CUDA_STANDARD 20 CUDA_RUNTIME_LIBRARY Shared)
endif()
