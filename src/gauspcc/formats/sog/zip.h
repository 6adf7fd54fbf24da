#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "gauspcc/core/buffer.h"

struct zip;

namespace gauspcc::formats::sog {

class ZipReader {
 public:
  /// `archive` must outlive the reader.
  explicit ZipReader(ByteSpan archive);

  /// The folder, such as "scene/", of the entry called `name`: the top level if it is there, or
  /// else the only one that has it.
  [[nodiscard]] std::string folder_of(std::string_view name) const;

  /// The entry with that whole name. For one thread at a time.
  [[nodiscard]] Bytes read(const std::string& name) const;

 private:
  std::unique_ptr<zip, void (*)(zip*)> archive_;
  uint64_t size_;
};

struct ZipEntry {
  std::string name;
  Bytes bytes;
};

/// The entries uncompressed, with a fixed date so that the same input gives the same bytes.
[[nodiscard]] Bytes zipped(const std::vector<ZipEntry>& entries);

}  // namespace gauspcc::formats::sog
