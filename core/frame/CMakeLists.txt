glitchwatch_library(frame PUBLIC glitchwatch::base)
glitchwatch_vectorise(shrink.cc split_picture.cc)
