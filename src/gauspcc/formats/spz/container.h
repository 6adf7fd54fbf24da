#pragma once

#include "gauspcc/formats/options.h"

// The bytes of a .spz: one gzip stream up to version 3, a zstd frame an array in version 4.

namespace gauspcc::formats::spz {

/// The arrays, in their order in a file.
enum Array : size_t { kPositions, kAlphas, kColours, kScales, kRotations, kSh, kArrayCount };

constexpr int kMostFractionalBits = 30;  ///< Readers compute 1 << bits.

/// A scene as SPZ quantises it, uncompressed.
class Packed {
 public:
  uint32_t version = 3;
  uint32_t count = 0;
  uint8_t sh_degree = 0;
  uint8_t fractional_bits = 12;
  bool antialiased = false;
  std::optional<Frame> frame;  ///< One that spz::has_code().
  std::vector<uint32_t> skipped_extensions;

  /// The bytes a splat of one array.
  [[nodiscard]] size_t width(Array array) const;

  /// Makes room for the arrays, once the fields above are set.
  void allocate();
  [[nodiscard]] std::span<uint8_t> operator[](Array array);

  [[nodiscard]] static Packed from_file(ByteSpan file);
  [[nodiscard]] Bytes to_file();

 private:
  [[nodiscard]] size_t offset(Array array) const;
  void read_gzip(ByteSpan file);
  void read_streams(ByteSpan file);
  void read_extensions(ByteSpan records);
  [[nodiscard]] Bytes extensions() const;

  Bytes bytes_;  ///< As inside the gzip stream: a header, then the arrays.
};

/// Whether the storage-frame extension can name `frame`.
[[nodiscard]] bool has_code(Frame frame);

}  // namespace gauspcc::formats::spz
