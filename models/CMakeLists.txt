glitchwatch_library(models
  SOURCES batcher.cc calibration.cc compute.cc conv_lstm.cc default_network.cc input_planes.cc
          layers.cc look.cc lstm_gates.cc model.cc model_file.cc motion.cc network.cc paper_network.cc parameters.cc safetensors.cc
          scorer.cc
  PUBLIC glitchwatch::frame absl::any_invocable
  PRIVATE torch nlohmann_json::nlohmann_json)
set_source_files_properties(input_planes.cc lstm_gates.cc motion.cc
  PROPERTIES COMPILE_OPTIONS "-O3;-fno-trapping-math")
