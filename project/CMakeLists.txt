glitchwatch_library(project
  PUBLIC glitchwatch::capture glitchwatch::categories glitchwatch::history glitchwatch::scan glitchwatch::training
  PRIVATE glitchwatch::eval)
