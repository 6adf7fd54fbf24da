#pragma once

#include "gauspcc/cloud/cloud.h"

// Positions as other programs hold them: one array of N rows and 3 columns.

namespace gauspcc {

/// The strides are in bytes, and may be negative.
[[nodiscard]] Cloud cloud_from_array(const void* first, ScalarType type, size_t rows,
                                     ptrdiff_t row_stride, ptrdiff_t axis_stride);

/// The type of x, y and z, or float64 if they differ. Throws if that would round a value.
[[nodiscard]] ScalarType position_array_type(const Cloud& cloud);

/// Writes x, y, z of each row in turn, in that type.
void write_position_array(const Cloud& cloud, void* xyz);

}  // namespace gauspcc
