#pragma once

#include <algorithm>
#include <filesystem>

#include "gauspcc/container/codec.h"
#include "gauspcc/core/error.h"
#include "gauspcc/core/file.h"
#include "gauspcc/geometry/model.h"

// The frozen files and their manifest: see README.md in this folder.

namespace gauspcc::testing {

inline std::filesystem::path frozen_path(const std::string& name) {
  return GAUSPCC_SOURCE_DIR "/tests/frozen/files/" + name;
}

inline std::vector<std::string> frozen_names() {
  std::vector<std::string> names;
  for (const auto& entry : std::filesystem::directory_iterator(frozen_path(""))) {
    if (entry.path().extension() == ".gspc") names.push_back(entry.path().filename());
  }
  std::ranges::sort(names);
  return names;
}

/// The two models that the frozen files need and that are not built in.
inline const Model& custom_model() {
  static const std::unique_ptr<Model> model = load_model(read_file(frozen_path("custom.gspm")));
  return *model;
}
inline const Model& bare_model() {
  static const std::unique_ptr<Model> model = load_model(read_file(frozen_path("bare.gspm")));
  return *model;
}

inline const Model& frozen_model_for(const Header& header) {
  return header.model == bare_model().identity() ? bare_model() : custom_model();
}

inline Cloud decode_frozen(ByteSpan bytes) {
  const CodedFile file(bytes);
  return decode(file, {.model = &frozen_model_for(file.header())});
}

/// zlib's, which every language has; a cross compiler comes without the library.
inline uint32_t crc32(ByteSpan bytes) {
  static constexpr auto kTable = [] {
    std::array<uint32_t, 256> table{};
    for (uint32_t byte = 0; byte < 256; ++byte) {
      table[byte] = byte;
      for (int bit = 0; bit < 8; ++bit)
        table[byte] = table[byte] >> 1 ^ (table[byte] & 1) * 0xedb88320;
    }
    return table;
  }();
  uint32_t crc = UINT32_MAX;
  for (const uint8_t byte : bytes) crc = crc >> 8 ^ kTable[(crc ^ byte) & 255];
  return ~crc;
}

/// The manifest's lines for the file `name`, if it decodes to `cloud`.
inline std::string manifest_lines(const std::string& name, const Cloud& cloud) {
  std::string lines;
  const auto add = [&](std::string_view kind, const auto& part, size_t count, ByteSpan bytes) {
    lines += fmt::format("{} {} {} {} {:08x}\n", name, kind, part, count, crc32(bytes));
  };
  for (const Column& column : cloud.columns) {
    add(name_of(column.type), column.name, column.size(), column.bytes);
  }
  for (size_t i = 0; const std::string& comment : cloud.comments) {
    add("comment", i++, comment.size(), bytes_of(comment));
  }
  for (const Attachment& attachment : cloud.attachments) {
    add("attachment", attachment.name, attachment.bytes.size(), attachment.bytes);
  }
  return lines;
}

}  // namespace gauspcc::testing
