glitchwatch_library(watch PUBLIC glitchwatch::analysis glitchwatch::media)
