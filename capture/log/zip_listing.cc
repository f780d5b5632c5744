#include "capture/log/zip_listing.h"

#include <archive.h>
#include <archive_entry.h>

#include <memory>

namespace glitchwatch {

std::vector<std::filesystem::path> ListZip(const std::filesystem::path& file) {
  constexpr size_t kBlockBytes = 4096;
  std::vector<std::filesystem::path> files;
  if (std::error_code ignored; !is_regular_file(file, ignored)) return files;
  const std::unique_ptr<archive, decltype(&archive_read_free)> zip(archive_read_new(),
                                                                   archive_read_free);
  archive_read_support_format_zip_seekable(zip.get());
  if (archive_read_open_filename(zip.get(), file.c_str(), kBlockBytes) != ARCHIVE_OK) return files;
  for (archive_entry* entry = nullptr;;) {
    const int status = archive_read_next_header(zip.get(), &entry);
    if (status != ARCHIVE_OK && status != ARCHIVE_WARN) return files;
    if (const char* name = archive_entry_pathname(entry)) files.emplace_back(name);
  }
}

}  // namespace glitchwatch
