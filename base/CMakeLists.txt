glitchwatch_library(base
  SOURCES atomic_file.cc pem.cc read_file.cc scratch_file.cc sha256.cc text.cc token_file.cc work_queue.cc
  PUBLIC absl::any_invocable absl::status absl::statusor absl::strings absl::str_format absl::synchronization absl::time
  PRIVATE OpenSSL::Crypto)
