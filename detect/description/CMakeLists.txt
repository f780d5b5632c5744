glitchwatch_library(description PUBLIC glitchwatch::clustering)
