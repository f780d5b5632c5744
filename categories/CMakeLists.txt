glitchwatch_library(categories
  SOURCES catalog.cc catalog_examples.cc cluster_json.cc cluster_page.cc clustering.cc
  PUBLIC glitchwatch::analysis glitchwatch::media glitchwatch::pipeline glitchwatch::report
  PRIVATE nlohmann_json::nlohmann_json)
