glitchwatch_library(pipeline PUBLIC glitchwatch::inspectors glitchwatch::models PRIVATE glitchwatch::media)
