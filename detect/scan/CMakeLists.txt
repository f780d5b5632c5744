glitchwatch_library(scan PUBLIC glitchwatch::baseline glitchwatch::inspectors glitchwatch::log glitchwatch::report glitchwatch::text)
