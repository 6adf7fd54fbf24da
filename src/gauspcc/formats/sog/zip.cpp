#include "gauspcc/formats/sog/zip.h"

#include <zip.h>

#include "gauspcc/core/error.h"
#include "gauspcc/formats/text/tokens.h"

namespace gauspcc::formats::sog {
namespace {

using SourcePointer = std::unique_ptr<zip_source_t, decltype(&zip_source_free)>;

SourcePointer source_over(ByteSpan bytes) {
  SourcePointer source(zip_source_buffer_create(bytes.data(), bytes.size(), 0, nullptr),
                       zip_source_free);
  if (!source) throw std::bad_alloc();
  return source;
}

// The archive holds a reference of its own to the source.
zip_t* open_archive(const SourcePointer& source, int flags) {
  zip_error_t error;
  zip_error_init(&error);
  zip_t* archive = zip_open_from_source(source.get(), flags, &error);
  const std::string cause = zip_error_strerror(&error);
  zip_error_fini(&error);
  if (archive == nullptr) bad_data("is not a SOG bundle, or is truncated: {}", cause);
  zip_source_keep(source.get());
  return archive;
}

}  // namespace

ZipReader::ZipReader(ByteSpan archive)
    : archive_(open_archive(source_over(archive), ZIP_RDONLY), zip_discard),
      size_(archive.size()) {}

std::string ZipReader::folder_of(std::string_view name) const {
  std::vector<std::string_view> folders;
  for (int64_t i = 0; i < zip_get_num_entries(archive_.get(), 0); ++i) {
    const char* stored = zip_get_name(archive_.get(), i, 0);
    const std::string_view entry = stored != nullptr ? stored : "";
    if (entry == name) return {};
    const size_t start = entry.find_last_of("/\\") + 1;  // Some Windows tools write backslashes.
    if (entry.substr(start) == name) folders.push_back(entry.substr(0, start));
  }
  if (folders.empty()) bad_data("is not a SOG bundle: it has no {}", name);
  if (folders.size() > 1) {
    fail(ErrorKind::kUnsupported, "holds {} scenes, such as {} and {}; unzip it and name one",
         folders.size(), excerpt(folders[0]), excerpt(folders[1]));
  }
  return std::string(folders[0]);
}

Bytes ZipReader::read(const std::string& name) const {
  constexpr uint64_t kDeflateRatio = 1032;
  zip_stat_t status;
  if (zip_stat(archive_.get(), name.c_str(), 0, &status) != 0) bad_data("is not in the archive");
  if (status.size / kDeflateRatio > size_) bad_data("claims to have {} bytes", status.size);
  const std::unique_ptr<zip_file_t, decltype(&zip_fclose)> file(
      zip_fopen_index(archive_.get(), status.index, 0), zip_fclose);
  if (!file) bad_data("cannot be unpacked: {}", zip_strerror(archive_.get()));
  Bytes bytes(status.size);
  uint8_t beyond = 0;  // The checksum is tested only on reading past the end.
  if (zip_fread(file.get(), bytes.data(), bytes.size()) != std::ssize(bytes) ||
      zip_fread(file.get(), &beyond, 1) != 0) {
    bad_data("is damaged: its size or checksum is wrong");
  }
  return bytes;
}

Bytes zipped(const std::vector<ZipEntry>& entries) {
  constexpr uint16_t kNewYear1980 = 1 << 5 | 1;
  const SourcePointer memory = source_over({});
  std::unique_ptr<zip_t, decltype(&zip_discard)> archive(open_archive(memory, ZIP_TRUNCATE),
                                                         zip_discard);
  const auto check = [](bool done) {
    if (!done) throw std::bad_alloc();  // All of this happens in memory.
  };
  for (const ZipEntry& entry : entries) {
    SourcePointer source = source_over(entry.bytes);
    const int64_t index = zip_file_add(archive.get(), entry.name.c_str(), source.get(), 0);
    check(index >= 0);
    zip_source_keep(source.get());
    check(zip_set_file_compression(archive.get(), index, ZIP_CM_STORE, 0) == 0);
    check(zip_file_set_dostime(archive.get(), index, 0, kNewYear1980, 0) == 0);
  }
  check(zip_close(archive.get()) == 0);
  [[maybe_unused]] const zip_t* closed = archive.release();
  zip_stat_t status;
  check(zip_source_stat(memory.get(), &status) == 0 && zip_source_open(memory.get()) == 0);
  Bytes bytes(status.size);
  check(zip_source_read(memory.get(), bytes.data(), bytes.size()) == std::ssize(bytes));
  zip_source_close(memory.get());
  return bytes;
}

}  // namespace gauspcc::formats::sog
