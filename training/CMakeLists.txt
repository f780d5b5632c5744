glitchwatch_library(training
  SOURCES calibrate.cc checkpoint.cc footage.cc optimizer.cc sampler.cc train.cc trainer.cc
          faults/faults.cc faults/fills.cc faults/overlay.cc faults/regions.cc faults/scene.cc
  PUBLIC glitchwatch::media glitchwatch::pipeline
  PRIVATE torch opencv_imgproc nlohmann_json::nlohmann_json)
