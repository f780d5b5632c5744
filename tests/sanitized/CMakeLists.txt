# The code that threads share is compiled again for each sanitizer. The rest comes from the libraries.
set(shared_code
  detect/events/event_tracker.cc core/base/work_queue.cc detect/inspectors/inspector_set.cc models/scoring/batcher.cc
  models/backends/block_pool.cc models/backends/cpu/cpu_scorer.cc detect/pipeline/engine.cc
  detect/pipeline/event_describer.cc detect/pipeline/local_stream.cc detect/pipeline/pipeline.cc detect/pipeline/shrunk_frame.cc detect/pipeline/window_picker.cc results/report/evidence/evidence.cc
  results/report/input_record.cc server/sessions/archive.cc server/model_store.cc server/sessions/log_and_text.cc server/sessions/session.cc server/sessions/sessions.cc)
list(TRANSFORM shared_code PREPEND "${PROJECT_SOURCE_DIR}/")

set(suppressions
  "TSAN_OPTIONS=suppressions=${CMAKE_CURRENT_SOURCE_DIR}/thread.supp"
  "LSAN_OPTIONS=suppressions=${CMAKE_CURRENT_SOURCE_DIR}/leak.supp")

foreach(sanitizer thread address)
  set(target glitchwatch_${sanitizer}_tests)
  add_executable(${target} session_test.cc ${shared_code})
  target_compile_options(${target} PRIVATE -fsanitize=${sanitizer} -O0 -g1)
  # Otherwise clang-tidy would check the shared code three times.
  set_target_properties(${target} PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
  # The libraries hold that code too, in the same objects as the rest. The first definition is used.
  target_link_options(${target} PRIVATE -fsanitize=${sanitizer} LINKER:--allow-multiple-definition)
  target_link_libraries(${target} PRIVATE glitchwatch::server glitchwatch_test_paths opencv_imgproc GTest::gtest_main)
  add_test(NAME Sessions.UnderThe_${sanitizer}_Sanitizer COMMAND ${target})
  set_tests_properties(Sessions.UnderThe_${sanitizer}_Sanitizer PROPERTIES ENVIRONMENT "${suppressions}")
endforeach()
