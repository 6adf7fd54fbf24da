#pragma once

#include "gauspcc/render/gaussians.h"

namespace gauspcc {

/// The groups of `rows` that cannot have been photographed with the rest, as their splats are much
/// too fine for their distance from its middle: a small object beside a large one, or a far one.
/// Each needs views of its own. One capture seldom has any. No row is in two, and each has fewer
/// rows than `rows`, in the same order.
[[nodiscard]] std::vector<Buffer<Row>> find_islands(const Gaussians& scene,
                                                    std::span<const Row> rows);

/// Of all the rows.
[[nodiscard]] std::vector<Buffer<Row>> find_islands(const Gaussians& scene);

/// The median on each axis, from the scene's origin. `rows` is not empty.
[[nodiscard]] Float3 middle_of(const Gaussians& scene, std::span<const Row> rows);

}  // namespace gauspcc
