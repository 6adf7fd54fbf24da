#pragma once

#include "gauspcc/geometry/best/inputs.h"
#include "gauspcc/geometry/best/measures.h"
#include "gauspcc/geometry/context/decision.h"
#include "gauspcc/nn/learning_row.h"

// The arithmetic of `best`, forwards and backwards:
//
//   measures * first + the sum of the picked rows -> clip -> * second -> clip -> . a chosen head
//
// All but the rows go on learning while a tile is coded. Sums of products wrap modulo 2^32.

namespace gauspcc::best {

constexpr size_t kFirstWidth = 128;
constexpr size_t kSecondWidth = 64;

constexpr int kUnitBits = 7;     ///< Inputs and activations: 128 means 1.0.
constexpr int kRowBits = 6;      ///< The rows of the embedding table.
constexpr int kWeightBits = 12;  ///< The two layers and the heads.
constexpr int kSlopeBits = 9;    ///< The gradient of an activation.
constexpr int kMaxInput = 511;
constexpr int kMaxActivation = 1023;
constexpr int kMaxSlope = 2047;

using EmbeddingRow = nn::Vector<int16_t, kFirstWidth>;
using Inputs = std::array<int16_t, kMeasures>;

/// Heads 1 to 255 decide a code, as for `fast`. These two decide a content.
constexpr size_t kCornerHead = 0;
constexpr size_t kRestHead = 256;
constexpr size_t kHeads = 257;

/// The weights that learn are one list, cut into rows: the first layer and the second, each as
/// [input][output], then the heads.
constexpr size_t kRowWidth = kSecondWidth;
constexpr size_t kSecondStart = kMeasures * kFirstWidth;
constexpr size_t kHeadsStart = kSecondStart + kFirstWidth * kSecondWidth;
constexpr size_t kLearningRows = kHeadsStart / kRowWidth + kHeads;
using WeightRow = nn::Vector<int16_t, kRowWidth>;
using GradientRow = nn::Vector<int32_t, kRowWidth>;

/// The weights move once this many nodes have taught.
constexpr size_t kLesson = 256;
static_assert(((kMaxBatch + kLesson) * kMaxActivation << context::kErrorBits) <= INT32_MAX,
              "a gradient must fit in 32 bits");
static_assert(int64_t{kSecondWidth} * kMaxActivation * 32768 <= INT32_MAX, "a head's sum must fit");
static_assert(kMaxPickedRows * 128 <= INT16_MAX, "a sum of rows must fit in 16 bits");

GAUSPCC_SHARED inline nn::LearningRate rate_of(size_t row) {
  if (row < kHeadsStart / kRowWidth) return {.step = 28, .damping = 2e10F, .memory = 0.99F};
  return {.step = 50, .damping = 1e11F, .memory = 0.99F};
}

/// An input is this, with its fraction dropped.
template <class Real>
GAUSPCC_LANEWISE Real to_input(const Real& measure) {
  const Real limit = Real{} + static_cast<float>(kMaxInput);
  const Real scaled = measure * static_cast<float>(1 << kUnitBits);
  const Real above = scaled > -limit ? scaled : -limit;
  return above < limit ? above : limit;
}

/// Shifts right, rounding halves up.
GAUSPCC_SHARED inline int32_t shifted(int32_t sum, int bits) {
  return ((sum >> (bits - 1)) + 1) >> 1;
}

GAUSPCC_SHARED inline int16_t activation(int32_t products, int32_t rows) {
  const int32_t sum = shifted(products, kWeightBits) + rows * (1 << (kUnitBits - kRowBits));
  return static_cast<int16_t>(std::clamp(sum, 0, +kMaxActivation));
}

/// Of an activation, from the sum of the errors or slopes after it times their weights.
constexpr int kFromHeads = context::kErrorBits + kWeightBits - kSlopeBits;
constexpr int kFromSecond = kWeightBits;
GAUSPCC_SHARED inline int16_t slope(int32_t products, int bits, int16_t activation) {
  const int32_t held = std::clamp(shifted(products, bits), -kMaxSlope, +kMaxSlope);
  return static_cast<int16_t>(activation > 0 && activation < kMaxActivation ? held : 0);
}

/// The decisions that lead to one node's symbol, taken one at a time.
class Decisions {
 public:
  Decisions() = default;
  GAUSPCC_SHARED explicit Decisions(Round round)
      : head_(round == Round::kCodes ? 1 : kCornerHead) {}

  [[nodiscard]] GAUSPCC_SHARED bool done() const { return symbol_ != 0; }
  [[nodiscard]] GAUSPCC_SHARED uint8_t symbol() const { return symbol_; }
  [[nodiscard]] GAUSPCC_SHARED size_t head() const { return head_; }

  /// `dot` is head() times the second activations. Returns the gradient of the log-likelihood.
  template <class Coder>
  [[gnu::always_inline]] GAUSPCC_SHARED int32_t take(Coder& coder, unsigned truth, int32_t dot) {
    int32_t error = 0;
    const unsigned bit = context::decide(coder, truth >> step_++ & 1,
                                         dot >> (kUnitBits + kWeightBits - kLogitBits), error);
    if (head_ == kCornerHead) {
      head_ = kRestHead;
      symbol_ = bit != 0 ? 0 : kRest;
    } else if (head_ == kRestHead) {
      symbol_ = kCorner | bit * kRest;
    } else {
      head_ = 2 * head_ + bit;
      // After seven empty children the last one needs no decision.
      if (head_ == 128) symbol_ = 128;
      if (step_ == 8) symbol_ = context::kCodeOfHead[head_ & 255];
    }
    return error;
  }

 private:
  uint32_t head_ = 0;
  uint8_t step_ = 0;
  uint8_t symbol_ = 0;
};

}  // namespace gauspcc::best
