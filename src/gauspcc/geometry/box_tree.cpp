#include "gauspcc/geometry/box_tree.h"

#include <algorithm>
#include <cmath>

#include "gauspcc/geometry/sample.h"

namespace gauspcc {
namespace {

std::vector<double> along(std::span<const BoxTree::Point> points, size_t axis) {
  std::vector<double> values(points.size());
  std::ranges::transform(points, values.begin(), [&](const auto& point) { return point[axis]; });
  return values;
}

// By the spread of the middle 80%, so that outliers have no say.
size_t widest_axis(std::span<const BoxTree::Point> points) {
  std::array<double, 3> spreads{};
  for (size_t axis = 0; axis < 3; ++axis) {
    std::vector<double> values = along(points, axis);
    const double low = quantile(values, 0.1), high = quantile(values, 0.9);
    if (high > low) spreads[axis] = high - low;
  }
  return std::ranges::max_element(spreads) - spreads.begin();
}

}  // namespace

BoxTree::BoxTree(std::vector<Point> sample, size_t boxes) : nodes_(1) {
  for (Point& point : sample) {
    for (double& value : point) value = std::isnan(value) ? INFINITY : value;
  }
  split(0, sample, boxes, 0);
}

void BoxTree::split(size_t node, std::span<Point> points, size_t boxes, size_t depth) {
  if (boxes < 2 || points.size() < 2) {
    nodes_[node].next = boxes_++;
    least_depth_ = std::min(least_depth_, depth);
    return;
  }
  const size_t axis = widest_axis(points);
  std::vector<double> values = along(points, axis);
  const size_t half = boxes / 2;
  double plane = quantile(values, static_cast<double>(half) / static_cast<double>(boxes));
  if (plane == std::ranges::min(values)) plane = std::nextafter(plane, INFINITY);
  const size_t below = std::partition(points.begin(), points.end(),
                                      [&](const Point& point) { return point[axis] < plane; }) -
                       points.begin();
  if (below == 0 || below == points.size()) return split(node, points, 1, depth);

  const size_t low_boxes =
      std::clamp<size_t>((boxes * below + points.size() / 2) / points.size(), 1, boxes - 1);
  const size_t children = nodes_.size();
  nodes_[node] = {plane, static_cast<uint32_t>(axis), static_cast<uint32_t>(children)};
  nodes_.resize(children + 2);
  split(children, points.first(below), low_boxes, depth + 1);
  split(children + 1, points.subspan(below), boxes - low_boxes, depth + 1);
}

// A level at a time for all the points, so that no step waits for the one before it.
void BoxTree::find_boxes(std::span<const Point> points, uint32_t* boxes) const {
  std::array<uint32_t, kAbreast> at{};
  for (size_t depth = 0; depth < least_depth_; ++depth) {
    for (size_t i = 0; i < points.size(); ++i) at[i] = nodes_[at[i]].child_for(points[i]);
  }
  for (size_t i = 0; i < points.size(); ++i) boxes[i] = box_of(nodes_.data(), points[i], at[i]);
}

}  // namespace gauspcc
