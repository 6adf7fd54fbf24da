#include <cstring>

#include "gauspcc/core/error.h"
#include "gauspcc/core/parallel.h"
#include "gauspcc/formats/splat/exported_splats.h"
#include "gauspcc/formats/spz/container.h"
#include "gauspcc/formats/table/losses.h"

// Niantic's SPZ: how each attribute is quantised.

namespace gauspcc::formats {
namespace {

using namespace spz;

constexpr ByteScale kColourScale = {0.15F * 255, 127.5F};
constexpr ByteScale kLogScale = {16, 160};
// Five bits in every band. The usual four above the first save an eighth of a file, but cost 6 dB.
constexpr ByteScale kShScale = {128, 128, 8};
constexpr int32_t kLargestCoordinate = (1 << 23) - 1;
constexpr uint32_t kLargestMagnitude = 511;  // Of a rotation's component; the next bit is its sign.

int32_t read_coordinate(const uint8_t* bytes) {
  return static_cast<int32_t>(bytes[0] << 8 | bytes[1] << 16 | uint32_t{bytes[2]} << 24) >> 8;
}

Quaternion read_rotation(const uint8_t* bytes, uint32_t version) {
  SmallestThree small{3};  // SPZ's order is x, y, z, w.
  if (version < 3) {
    for (size_t i = 0; i < 3; ++i) small.others[i] = bytes[i] / 127.5F - 1;
  } else {
    uint32_t word = 0;
    std::memcpy(&word, bytes, sizeof(word));
    small.largest = word >> 30;
    for (size_t i = 0; i < 3; ++i) {
      const uint32_t field = word >> (20 - 10 * i);
      const float sign = 1 - static_cast<float>(field >> 8 & 2);
      small.others[i] =
          sign * (field & kLargestMagnitude) * (kSmallComponentLimit / kLargestMagnitude);
    }
  }
  const Quaternion q = small.whole();
  return normalised({q[3], q[0], q[1], q[2]});
}

uint32_t packed_rotation(const Quaternion& q) {
  const SmallestThree small = SmallestThree::of({q[1], q[2], q[3], q[0]});
  uint32_t word = small.largest;
  for (const float other : small.others) {
    word = word << 10 | uint32_t{other < 0} << 9 |
           nearest_code(std::abs(other) * (kLargestMagnitude / kSmallComponentLimit),
                        kLargestMagnitude);
  }
  return word;
}

// SPZ interleaves the channels of each coefficient; a PLY keeps each channel together.
size_t sh_place(size_t column, size_t columns) {
  return column % (columns / 3) * 3 + column / (columns / 3);
}

// The usual 12 bits; more for a scene of finer detail, and fewer if the farthest splat needs that.
int fractional_bits_for(const ExportedSplats& splats) {
  constexpr int kUsualBits = 12;
  constexpr double kStepsPerSplat = 16;
  double farthest = 0;
  for (const auto axis : splats.position) {
    for (const float value : axis) farthest = std::max<double>(farthest, std::abs(value));
  }
  if (std::round(farthest) > kLargestCoordinate) {
    bad_data("cannot hold a coordinate of {:g}: SPZ ends at {}; crop or move the scene", farthest,
             kLargestCoordinate);
  }
  int bits = static_cast<int>(
      std::clamp<double>(std::ceil(std::log2(kStepsPerSplat / splats.typical_size())), kUsualBits,
                         kMostFractionalBits));
  while (std::round(std::ldexp(farthest, bits)) > kLargestCoordinate) --bits;
  return bits;
}

// Returns the largest error.
double pack_geometry(const ExportedSplats& splats, size_t begin, size_t end, Packed& packed) {
  const double codes_per_unit = std::ldexp(1.0, packed.fractional_bits);
  uint8_t* const positions = packed[kPositions].data();
  uint8_t* const rotations = packed[kRotations].data();
  uint8_t* const alphas = packed[kAlphas].data();
  double error = 0;
  for (size_t row = begin; row < end; ++row) {
    for (size_t axis = 0; axis < 3; ++axis) {
      const double exact = splats.position[axis][row] * codes_per_unit;
      const auto code = static_cast<int32_t>(std::lrint(exact));
      std::memcpy(positions + 9 * row + 3 * axis, &code, 3);
      error = std::max(error, std::abs(code - exact));
    }
    const uint32_t rotation = packed_rotation(splats.unit_rotation(row));
    std::memcpy(rotations + 4 * row, &rotation, 4);
    alphas[row] = alpha_byte(splats.opacity[row]);
  }
  return error / codes_per_unit;
}

}  // namespace

Source read_spz(const Input& input) {
  Packed packed = Packed::from_file(input.bytes());
  Source source{{}, fmt::format("SPZ v{}", packed.version), 0, packed.frame};
  if (packed.antialiased) source.cloud.comments.emplace_back(kAntialiasedComment);
  if (!packed.skipped_extensions.empty()) {
    source.warnings.push_back(fmt::format("skipped {} SPZ extension(s), the first of type {:#010x}",
                                          packed.skipped_extensions.size(),
                                          packed.skipped_extensions[0]));
  }
  const ImportedSplats splats(source.cloud, packed.count, packed.sh_degree);
  const ByteTable opacities = opacity_table();
  const ByteTable colours = byte_table(kColourScale);
  const ByteTable scales = byte_table(kLogScale);
  const ByteTable sh = byte_table(kShScale);
  const float step = std::ldexp(1.0F, -packed.fractional_bits);
  const uint8_t* const positions = packed[kPositions].data();
  const uint8_t* const rotations = packed[kRotations].data();
  const size_t rotation_width = packed.width(kRotations);
  parallel_ranges(packed.count, kSplatsPerTask, [&](size_t begin, size_t end) {
    for (size_t row = begin; row < end; ++row) {
      for (size_t i = 0; i < 3; ++i) {
        splats.position[i][row] = read_coordinate(positions + 9 * row + 3 * i) * step;
      }
      splats.set_rotation(row, read_rotation(rotations + rotation_width * row, packed.version));
    }
    look_up(opacities, packed[kAlphas].data(), 1, begin, end, splats.opacity);
    for (size_t i = 0; i < 3; ++i) {
      look_up(colours, &packed[kColours][i], 3, begin, end, splats.dc[i]);
      look_up(scales, &packed[kScales][i], 3, begin, end, splats.scale[i]);
    }
    const size_t width = splats.rest.size();
    for (size_t i = 0; i < width; ++i) {
      look_up(sh, &packed[kSh][sh_place(i, width)], width, begin, end, splats.rest[i]);
    }
  });
  return source;
}

void write_spz(const Cloud& cloud, const Output& output) {
  const ExportedSplats splats(cloud, {.sh_degree = 4, .marks_antialiasing = true}, output);
  if (splats.count > INT32_MAX) fail(ErrorKind::kLimit, "SPZ holds at most {} splats", INT32_MAX);
  if (splats.sh_degree == 4) output.warn("kept SH degree 4, which many SPZ readers refuse");
  Packed packed;
  packed.version = output.options.spz_version.value_or(3);
  packed.count = splats.count;
  packed.sh_degree = splats.sh_degree;
  packed.fractional_bits = fractional_bits_for(splats);
  packed.antialiased = splats.antialiased;
  if (const std::optional<Frame> frame = output.options.frame; frame && has_code(*frame)) {
    packed.frame = frame;
  } else if (frame) {
    output.warn(
        fmt::format("SPZ has no code for the frame {}, so it declares none", frame->name()));
  }
  packed.allocate();

  ClipCount colours, scales, sh;
  std::vector<double> errors(splats.count / kSplatsPerTask + 1);
  parallel_ranges(splats.count, kSplatsPerTask, [&](size_t begin, size_t end) {
    errors[begin / kSplatsPerTask] = pack_geometry(splats, begin, end, packed);
    const auto pack = [&](std::span<const float> values, ByteScale scale, Array array,
                          size_t place) {
      const size_t width = packed.width(array);
      return pack_bytes(values.subspan(begin, end - begin), scale,
                        &packed[array][begin * width + place], width);
    };
    for (size_t i = 0; i < 3; ++i) {
      colours.add(pack(splats.dc[i], kColourScale, kColours, i));
      scales.add(pack(splats.scale[i], kLogScale, kScales, i));
    }
    for (size_t i = 0; i < splats.rest.size(); ++i) {
      sh.add(pack(splats.rest[i], kShScale, kSh, sh_place(i, splats.rest.size())));
    }
  });
  colours.report("f_dc values to the range -3.33 to 3.33", output);
  scales.report("log-scales to the range -10 to 5.94", output);
  sh.report("SH values to the range -1 to 1", output);
  splats.report_position_error(std::ranges::max(errors), output);
  output.report.format = fmt::format("SPZ v{}", packed.version);
  output.append(packed.to_file());
}

}  // namespace gauspcc::formats
