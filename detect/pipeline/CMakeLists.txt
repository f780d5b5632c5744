glitchwatch_library(pipeline PUBLIC glitchwatch::inspectors glitchwatch::models PRIVATE glitchwatch::media)
glitchwatch_vectorise(row_jump.cc)
