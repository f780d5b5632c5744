glitchwatch_library(analysis PUBLIC glitchwatch::frame)
glitchwatch_vectorise(dbscan.cc)
