glitchwatch_library(events PUBLIC glitchwatch::description)
