add_executable(stream_frames client/stream_frames.cc)
target_link_libraries(stream_frames PRIVATE glitchwatch::client)
