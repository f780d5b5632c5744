glitchwatch_library(project EXCLUDE review/
  PUBLIC glitchwatch::capture glitchwatch::categories glitchwatch::history glitchwatch::scan glitchwatch::training
  PRIVATE glitchwatch::eval)
