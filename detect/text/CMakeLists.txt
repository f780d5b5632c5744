glitchwatch_library(text
  PUBLIC glitchwatch::media
  PRIVATE opencv_imgproc re2::re2 ICU::uc OpenMP::OpenMP_CXX "${TESSERACT_LIBRARY}")
target_include_directories(glitchwatch_text SYSTEM PRIVATE "${TESSERACT_HEADERS}")
set_property(TARGET glitchwatch_text APPEND PROPERTY COMPILE_DEFINITIONS "TESSERACT_DATA=\"${TESSERACT_DATA}\"")
target_compile_options(glitchwatch_text PRIVATE $<$<CONFIG:Release>:-O3>)

# The languages that games are most often sold in. Tesseract has a hundred more.
foreach(language eng deu fra spa por ita pol tur rus ukr ell ara jpn kor chi_sim chi_tra)
  install(FILES "${TESSERACT_DATA}/${language}.traineddata" DESTINATION share/tessdata OPTIONAL)
endforeach()
