glitchwatch_library(base
  SOURCES atomic_file.cc read_file.cc sha256.cc text.cc
  PUBLIC absl::status absl::statusor absl::strings absl::str_format absl::synchronization absl::time
  PRIVATE OpenSSL::Crypto)
