#include "gauspcc/cloud/position_array.h"

#include <algorithm>
#include <limits>

#include "gauspcc/core/error.h"

namespace gauspcc {
namespace {

template <class T>
bool fits_double(T value) {
  if constexpr (std::is_integral_v<T> && sizeof(T) == 8) {
    const auto wide = static_cast<double>(value);
    return wide < static_cast<double>(std::numeric_limits<T>::max()) &&
           static_cast<T>(wide) == value;
  }
  return true;
}

}  // namespace

Cloud cloud_from_array(const void* first, ScalarType type, size_t rows, ptrdiff_t row_stride,
                       ptrdiff_t axis_stride) {
  require_within_limits(rows, 3);
  Cloud cloud;
  cloud.rows = rows;
  for (int axis = 0; axis < 3; ++axis) {
    const auto* start = static_cast<const uint8_t*>(first) + (rows > 0 ? axis * axis_stride : 0);
    cloud.columns.push_back(
        Column::from_strided(std::string(kPositionNames[axis]), type, rows, start, row_stride));
  }
  return cloud;
}

ScalarType position_array_type(const Cloud& cloud) {
  const auto [x, y, z] = cloud.positions();
  if (x->type == y->type && y->type == z->type) return x->type;
  for (const Column* axis : {x, y, z}) {
    if (axis->visit([]<class T>(std::span<const T> values) {
          return std::ranges::all_of(values, fits_double<T>);
        }))
      continue;
    fail(ErrorKind::kUnsupported,
         "x, y and z differ in type, and float64 cannot hold every {}; decode the columns instead",
         axis->name);
  }
  return ScalarType::kFloat64;
}

void write_position_array(const Cloud& cloud, void* xyz) {
  const ScalarType type = position_array_type(cloud);
  for (size_t axis = 0; axis < 3; ++axis) {
    const Column& column = *cloud.positions()[axis];
    column.visit([&]<class T>(std::span<const T> values) {
      const auto spread = [&](auto* out) {
        for (size_t row = 0; row < values.size(); ++row) out[3 * row + axis] = values[row];
      };
      column.type == type ? spread(static_cast<T*>(xyz)) : spread(static_cast<double*>(xyz));
    });
  }
}

}  // namespace gauspcc
