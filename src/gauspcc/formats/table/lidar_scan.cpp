#include <algorithm>
#include <cmath>

#include "gauspcc/core/error.h"
#include "gauspcc/formats/format.h"
#include "gauspcc/formats/table/records.h"

// A .bin has no header: four floats a point from KITTI, five from nuScenes.

namespace gauspcc::formats {
namespace {

constexpr size_t kKittiBytes = 4 * sizeof(float);
constexpr size_t kNuScenesBytes = 5 * sizeof(float);

Cloud read_floats(const InputFile& file, size_t record_bytes) {
  constexpr const char* kNames[] = {"x", "y", "z", "intensity", "ring"};
  Cloud cloud;
  cloud.rows = file.size() / record_bytes;
  require_within_limits(cloud.rows, std::size(kNames));
  for (size_t i = 0; i < record_bytes / sizeof(float); ++i) cloud.add<float>(kNames[i]);
  read_records(file, 0, std::endian::little, cloud.columns);
  return cloud;
}

// Read five at a time, a KITTI scan would put coordinates in this column.
bool holds_laser_numbers(const Column& column) {
  return std::ranges::all_of(column.values<float>(), [](float ring) {
    return ring >= 0 && ring < 256 && ring == std::floor(ring);
  });
}

// In a cloud of small whole numbers, such as voxels, any column passes for laser numbers.
bool is_all_whole(const Column& column) {
  return std::ranges::all_of(column.values<float>(),
                             [](float value) { return value == std::floor(value); });
}

// A scan's points lie near those before them, so floats differ least from those a record away.
void require_four_floats_a_point(const Input& input) {
  constexpr size_t kLeastFloats = 1024;
  constexpr size_t kMostFloats = 64 << 10;
  constexpr float kFar = 1e3;  // No one pair decides, even with a NaN or an infinity.
  Buffer<float> values(std::min<uint64_t>(kMostFloats, input.file.size() / sizeof(float)));
  if (values.size() < kLeastFloats) return;
  input.file.read_at(0, {reinterpret_cast<uint8_t*>(values.data()), bytes_of(values).size()});
  const auto roughness = [&](size_t width) {
    double sum = 0;
    for (size_t i = width; i < values.size(); ++i) {
      sum += std::min(kFar, std::abs(values[i] - values[i - width]));
    }
    return sum;
  };
  const double as_kitti = roughness(4);
  for (const size_t width : {3, 5, 6, 7}) {
    if (2 * roughness(width) >= as_kitti) continue;
    bad_data(
        "is not a KITTI or nuScenes scan: it seems to have {} floats a point; save it as a .npy "
        "of that many columns",
        width);
  }
}

// Other data read as floats soon gives a huge value.
void require_plausible(const Cloud& cloud) {
  constexpr float kFarthest = 1e9;
  for (const Column* axis : cloud.positions()) {
    for (size_t row = 0; const float value : axis->values<float>()) {
      ++row;
      if (!std::isfinite(value) || std::abs(value) < kFarthest) continue;
      bad_data("is not a LiDAR scan: point {} would have {} = {:g}", row, axis->name, value);
    }
  }
}

}  // namespace

Source read_lidar_scan(const Input& input) {
  constexpr uint64_t kTooFewToTell = 16 * kNuScenesBytes;
  const uint64_t size = input.file.size();
  const bool fits_kitti = size % kKittiBytes == 0;
  Source source;
  if (size % kNuScenesBytes == 0 && (!fits_kitti || size > kTooFewToTell)) {
    source = {read_floats(input.file, kNuScenesBytes), "nuScenes scan"};
  }
  if (source.format.empty() || !holds_laser_numbers(source.cloud.columns.back()) ||
      (fits_kitti && is_all_whole(source.cloud.columns.front()))) {
    require_four_floats_a_point(input);
    if (!fits_kitti) {
      bad_data("is not a KITTI scan, or is truncated: {} bytes is not a multiple of {}", size,
               kKittiBytes);
    }
    source = {read_floats(input.file, kKittiBytes), "KITTI scan"};
  }
  require_plausible(source.cloud);
  return source;
}

}  // namespace gauspcc::formats
