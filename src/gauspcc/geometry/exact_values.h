#pragma once

#include "gauspcc/geometry/grid.h"

// What it takes to get from a tile's cells back to its positions bit for bit. On a grid that is a
// note of which formula made each value; off any grid it is the value's low bits.

namespace gauspcc {

/// `positions` are those of `cells`, in the same order. Empty if write_points() is exact.
[[nodiscard]] Bytes encode_exact_values(const Positions& positions, std::span<const Cell> cells,
                                        const Grid& grid);

/// Writes the positions of `cells` to `columns` from `first_row` on. Accepts an untrusted stream.
void decode_exact_values(ByteSpan stream, std::span<const Cell> cells, const Grid& grid,
                         const std::array<Column*, 3>& columns, size_t first_row);

}  // namespace gauspcc
