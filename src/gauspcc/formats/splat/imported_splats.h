#pragma once

#include "gauspcc/formats/splat/quantisation.h"

namespace gauspcc::formats {

/// Rows a task, when splats are packed or unpacked: their bytes stay in the cache.
constexpr size_t kSplatsPerTask = 2048;

/// The comments by which a PLY says how it was trained.
inline constexpr std::string_view kAntialiasedComment = "SplatRenderMode: mip";
inline constexpr std::string_view kFlatComment = "SplatRenderMode: 2dgs";

/// The columns of a new scene, for a reader to fill.
struct ImportedSplats {
  using Values = std::span<float>;

  /// Gives an empty `cloud` the columns of a 3DGS PLY without normals.
  ImportedSplats(Cloud& cloud, uint64_t count, int sh_degree);

  void set_rotation(size_t row, const Quaternion& q) const {
    for (size_t i = 0; i < 4; ++i) rotation[i][row] = q[i];
  }

  std::array<Values, 3> position;
  std::array<Values, 3> dc;
  std::vector<Values> rest;
  Values opacity;
  std::array<Values, 3> scale;
  std::array<Values, 4> rotation;
};

/// Sets `values[row]`, for rows `begin` to `end`, to the table's entry for `bytes[row * stride]`.
inline void look_up(const ByteTable& table, const uint8_t* bytes, size_t stride, size_t begin,
                    size_t end, std::span<float> values) {
  for (size_t row = begin; row < end; ++row) values[row] = table[bytes[row * stride]];
}

/// The size below which a compressed file of so many splats is refused. A WebP or a zstd frame of
/// one value is tiny at any length, so nothing else keeps memory in proportion to the input.
[[nodiscard]] uint64_t least_file_bytes(uint64_t count, int sh_degree);
void require_least_file_bytes(uint64_t count, int sh_degree, uint64_t file_bytes);

/// The degree that has `coefficients` a channel above the constant one; throws if none has.
[[nodiscard]] int sh_degree_with(double coefficients);

}  // namespace gauspcc::formats
