glitchwatch_library(media
  SOURCES compressed_image.cc episode.cc find_recordings.cc image_folder.cc jpeg.cc numpy_array.cc pickle.cc recording.cc
          video_file.cc
  PUBLIC glitchwatch::frame opencv_core
  PRIVATE opencv_imgcodecs opencv_imgproc PkgConfig::FFmpeg PkgConfig::Pictures LibArchive::LibArchive)
