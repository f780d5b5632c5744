glitchwatch_library(scan PUBLIC glitchwatch::approvals glitchwatch::inspectors glitchwatch::log glitchwatch::report glitchwatch::text)
