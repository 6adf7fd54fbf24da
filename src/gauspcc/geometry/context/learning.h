#pragma once

#include "gauspcc/geometry/context/decision.h"
#include "gauspcc/geometry/context/schedule.h"
#include "gauspcc/nn/learning_row.h"

// When, and how fast, the weights move while a tile is coded.

namespace gauspcc::context {

// An update takes as long as coding some hundreds of nodes, so it waits for this many, and for more
// in a level too small to repay it.
constexpr size_t kLearnOften = 128;
constexpr size_t kLearnRarely = 1024;
constexpr size_t kLargeLevel = 2048;
static_assert(((kMaxBatch + kLearnRarely) * nn::kMaxHidden << kErrorBits) <= INT32_MAX,
              "a gradient must fit in 32 bits");

GAUSPCC_SHARED inline size_t lesson_for(size_t level_size) {
  return level_size < kLargeLevel ? kLearnRarely : kLearnOften;
}

/// Counts the nodes that one table of weights has yet to learn from.
class Backlog {
 public:
  /// Returns whether the table learns after this batch, having waited for `lesson` nodes.
  GAUSPCC_SHARED bool add(size_t batch_size, size_t lesson) {
    nodes_ += batch_size;
    if (nodes_ < lesson) return false;
    nodes_ = 0;
    return true;
  }

 private:
  size_t nodes_ = 0;
};

GAUSPCC_TABLE nn::LearningRate kLoneRate{.step = 60, .damping = 3e7F, .memory = 0.99F};
GAUSPCC_TABLE nn::LearningRate kOwnRate{.step = 80, .damping = 1e10F, .memory = 0.98F};
GAUSPCC_TABLE nn::LearningRate kSharedRate{.step = 60, .damping = 1e11F, .memory = 0.95F};

/// Heads are alike if they decide the same child after no, one, or more children.
constexpr size_t kFamilies = 8 * 3;
GAUSPCC_SHARED inline size_t family_of(size_t head) {
  return (bit_length(head) - 1) * 3 + std::min(kChildCount[head] - 1, 2);
}

/// A lone node's features before this one adapt. Each that does costs time at every node.
constexpr unsigned kFirstFixed = kAncestry;

/// The axes that a feature speaks of, a bit each; none for a feature of the whole node.
GAUSPCC_TABLE auto kAxesOf = [] {
  std::array<unsigned, kFirstFixed> axes{};
  for (unsigned axis = 0; axis < 3; ++axis) {
    for (const unsigned first : {kNearX, kWideX, kPlaneX, kPeriodicX})
      axes[first + axis] = 1U << axis;
    axes[kLineX + axis] = 7 ^ 1U << axis;
  }
  return axes;
}();

/// For a feature that speaks of axes, moves the logits of each together and leaves the rest: far
/// less noise to learn from.
GAUSPCC_SHARED inline void pool(nn::Vector<int32_t, kLoneLogits>& gradient, unsigned feature) {
  const unsigned axes = kAxesOf[feature];
  if (axes == 0) return;
  gradient[0] = 0;
  GAUSPCC_UNROLL(3)
  for (unsigned axis = 0; axis < 3; ++axis) {
    const unsigned first = 1U << axis;
    int32_t sum = 0;
    for (unsigned i = first; i < 2 * first; ++i) sum += gradient[i];
    for (unsigned i = first; i < 2 * first; ++i) gradient[i] = (axes >> axis & 1) != 0 ? sum : 0;
  }
}

}  // namespace gauspcc::context
