glitchwatch_library(eval
  SOURCES category_figures.cc
          csv_table.cc data_set.cc eval_json.cc eval_table.cc evaluation.cc label_file.cc ranking.cc roc_plot.cc
          scored_clip.cc split.cc stretches.cc
  PUBLIC glitchwatch::media glitchwatch::pipeline
  PRIVATE nlohmann_json::nlohmann_json)
