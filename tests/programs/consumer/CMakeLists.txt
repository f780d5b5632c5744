# A project of its own, which finds an installed client.
cmake_minimum_required(VERSION 3.20)
project(consumer LANGUAGES C)
find_package(glitchwatch 0.1 CONFIG REQUIRED)
add_executable(send_frames send_frames.c)
target_link_libraries(send_frames PRIVATE glitchwatch::c)
