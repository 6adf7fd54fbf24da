#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "gauspcc/core/buffer.h"
#include "gauspcc/core/parallel.h"
#include "gauspcc/core/shared.h"

namespace gauspcc {

/// Cuts space into boxes that each hold about as many points of a sample. Equal points share a box,
/// so one may hold any number.
class BoxTree {
 public:
  using Point = std::array<double, 3>;

  static constexpr uint32_t kLeaf = 3;

  struct Node {
    double plane = 0;
    uint32_t axis = kLeaf;
    uint32_t next = 0;  ///< The first of two children, or a leaf's box.

    [[nodiscard]] GAUSPCC_SHARED uint32_t child_for(const Point& point) const {
      return next + (point[axis] < plane ? 0 : 1);
    }
  };

  /// How many boxes, and how large a sample, keep nearly every box to `most` of `count` points.
  [[nodiscard]] static size_t boxes_for(size_t count, size_t most) {
    return (count + count / 12 + most - 1) / most;
  }
  [[nodiscard]] static size_t sample_for(size_t boxes) { return 2048 * boxes; }

  /// Makes at most `boxes`, numbered so that neighbours in space tend to be neighbours in number.
  BoxTree(std::vector<Point> sample, size_t boxes);

  [[nodiscard]] size_t size() const { return boxes_; }
  [[nodiscard]] std::span<const Node> nodes() const { return nodes_; }

  /// The box of each of `count` points, which `point_at(i)` gives. NaN counts as greater than any
  /// number.
  template <class PointAt>
  [[nodiscard]] Buffer<uint32_t> boxes_of(size_t count, const PointAt& point_at) const {
    Buffer<uint32_t> boxes(count);
    parallel_ranges(count, 256 * kAbreast, [&](size_t begin, size_t end) {
      for (size_t first = begin; first < end; first += kAbreast) {
        std::array<Point, kAbreast> points;
        const size_t size = std::min(kAbreast, end - first);
        for (size_t i = 0; i < size; ++i) points[i] = point_at(first + i);
        find_boxes(std::span(points).first(size), &boxes[first]);
      }
    });
    return boxes;
  }

  /// The same for one point, in a copy of nodes().
  [[nodiscard]] GAUSPCC_SHARED static uint32_t box_of(const Node* nodes, const Point& point,
                                                      uint32_t from = 0) {
    const Node* node = nodes + from;
    while (node->axis != kLeaf) node = &nodes[node->child_for(point)];
    return node->next;
  }

 private:
  static constexpr size_t kAbreast = 64;

  void split(size_t node, std::span<Point> points, size_t boxes, size_t depth);
  void find_boxes(std::span<const Point> points, uint32_t* boxes) const;

  std::vector<Node> nodes_;
  uint32_t boxes_ = 0;
  size_t least_depth_ = SIZE_MAX;  // Of any leaf.
};

}  // namespace gauspcc
