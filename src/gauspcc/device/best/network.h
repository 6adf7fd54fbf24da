#pragma once

#include "gauspcc/device/context/batches.h"
#include "gauspcc/device/context/learning_table.h"
#include "gauspcc/geometry/best/network.h"
#include "gauspcc/geometry/context/learning.h"

namespace gauspcc::device {

/// best::Predictor on a device, for one tile. Both sides of its products have 16 bits, which no
/// dot-product instruction takes, so a thread does plain multiplies for eight outputs.
class BestNetwork {
 public:
  static constexpr uint32_t kEight = 8;
  using Eight = nn::Vector<int16_t, kEight>;
  template <size_t Width>
  using Values = std::array<Eight, Width / kEight>;
  template <class T>
  using ByPlace = std::array<T, best::kMaxBatch>;

  struct Taken {
    uint16_t head;
    int16_t error;  ///< Zero for a decision that was not needed.
  };

  struct State {
    LearningTable<best::kRowWidth, best::kLearningRows> table;

    // What one phase of a batch hands to the next.
    ByPlace<uint8_t> symbols;
    ByPlace<uint8_t> row_counts;
    ByPlace<std::array<uint16_t, best::kMaxPickedRows + 1>> rows;
    ByPlace<Values<best::kMeasures>> inputs;
    ByPlace<Values<best::kFirstWidth>> first, first_slopes;
    ByPlace<Values<best::kSecondWidth>> second, second_slopes;
    ByPlace<std::array<Taken, 8>> taken;
  };

  struct Local {
    std::array<std::array<Quad, sizeof(best::WeightRow) / sizeof(Quad)>, best::kHeads> heads;
    History::States history;
  };

  GAUSPCC_SHARED BestNetwork(const Team& team, const best::EmbeddingRow* rows,
                             const best::WeightRow* learning, State& state)
      : team_(team), rows_(rows), state_(state) {
    state.table.start(team, learning, best::kLearningRows);
    team.sync();
  }

  [[nodiscard]] GAUSPCC_SHARED uint8_t symbol(uint32_t place) const {
    return state_.symbols[place];
  }

  /// Codes a block's share of a batch. `truth(place)` is an encoder's symbol.
  template <class Coder, class Truth>
  GAUSPCC_SHARED void code(const Share<Coder>& share, const best::KnownIn<Known>& known,
                           Truth truth, bool teaches) const {
    constexpr uint32_t kQuads = sizeof(best::WeightRow) / sizeof(Quad);
    team_.block.spread(best::kHeads * kQuads, [&](uint32_t i) {
      local().heads[i / kQuads][i % kQuads] = quad_at(&state_.table.weights[kFirstHeadRow], i);
    });
    share.template each<1>([&](uint32_t place, uint32_t /*part*/) {
      describe(known, share.node(place), place);
      state_.symbols[place] = Coder::kDecodes ? 0 : truth(place);
    });
    share.template each<best::kFirstWidth / kEight>([&](uint32_t place, uint32_t part) {
      state_.first[place][part] =
          layer<best::kFirstWidth>(state_.inputs[place], 0, part, embedded(place, part));
    });
    share.template each<best::kSecondWidth / kEight>([&](uint32_t place, uint32_t part) {
      state_.second[place][part] =
          layer<best::kSecondWidth>(state_.first[place], best::kSecondStart, part, {});
    });
    share.in_lanes([&](uint32_t place) { return state_.symbols[place]; },
                   [&](Coder& lane, uint32_t place, uint8_t symbol) {
                     decide(lane, known.round, place, symbol);
                   });
    if (!teaches) return;
    share.template each<best::kSecondWidth>(
        [&](uint32_t place, uint32_t i) { back_from_heads(place, i); });
    share.template each<best::kFirstWidth / kEight>(
        [&](uint32_t place, uint32_t part) { back_from_second(place, part); });
  }

  /// For the whole team, after a batch that teaches. It leaves the last wait to the caller.
  GAUSPCC_SHARED void learn(uint32_t batch_size) {
    constexpr uint32_t kOfFirst = best::kSecondStart / kEight;
    team_.spread(best::kHeadsStart / kEight, [&](uint32_t item) {
      if (item < kOfFirst)
        return add_gradient(state_.inputs, state_.first_slopes, batch_size, item, 0);
      add_gradient(state_.first, state_.second_slopes, batch_size, item - kOfFirst,
                   best::kSecondStart);
    });
    if (!backlog_.add(batch_size, best::kLesson)) return;
    team_.sync();
    state_.table.learn(
        team_, 0, best::kLearningRows,
        [](uint32_t /*row*/, auto& /*gradient*/, bool is_zero) { return !is_zero; },
        [](uint32_t row) { return best::rate_of(row); });
  }

 private:
  static constexpr size_t kFirstHeadRow = best::kHeadsStart / best::kRowWidth;

  /// Sums of products wrap.
  using Sums = std::array<uint32_t, kEight>;

  [[nodiscard]] GAUSPCC_SHARED Local& local() const { return team_.local<Local>(); }

  GAUSPCC_SHARED static int32_t value_of(const Quad& eight, size_t i) {
    return unpack<int16_t>(eight[i / 2], i % 2);
  }

  GAUSPCC_SHARED static void multiply_add(Sums& sums, int32_t factor, const Quad& eight) {
    for (size_t i = 0; i < kEight; ++i) sums[i] += factor * value_of(eight, i);
  }

  /// Of two rows of kSecondWidth.
  GAUSPCC_SHARED static int32_t dot(const void* a, const void* b) {
    uint32_t sum = 0;
    GAUSPCC_GPU_UNROLL(4)
    for (size_t part = 0; part < best::kSecondWidth / kEight; ++part) {
      const Quad left = quad_at(a, part);
      const Quad right = quad_at(b, part);
      for (size_t i = 0; i < kEight; ++i) sum += value_of(left, i) * value_of(right, i);
    }
    return static_cast<int32_t>(sum);
  }

  GAUSPCC_SHARED void describe(const best::KnownIn<Known>& known, uint32_t index,
                               uint32_t place) const {
    state_.row_counts[place] = best::pick_rows(known, index, state_.rows[place].data());
    const std::array<float, best::kMeasures> measures = best::measure_node(known, index);
    GAUSPCC_GPU_UNROLL(1)
    for (size_t part = 0; part < best::kMeasures / kEight; ++part) {
      Eight inputs;
      for (size_t i = 0; i < kEight; ++i)
        inputs[i] = static_cast<int16_t>(best::to_input(measures[part * kEight + i]));
      state_.inputs[place][part] = inputs;
    }
  }

  [[nodiscard]] GAUSPCC_SHARED Quad embedded(uint32_t place, uint32_t part) const {
    Quad sum{};
    GAUSPCC_GPU_UNROLL(4)
    for (size_t i = 0; i < state_.row_counts[place]; ++i)
      add_pairs(sum, quad_at(&rows_[state_.rows[place][i]], part));
    return sum;
  }

  /// Eight activations of the layer whose weights begin at `start`.
  template <size_t Outputs, class Inputs>
  [[nodiscard]] GAUSPCC_SHARED Eight layer(const Inputs& inputs, size_t start, uint32_t part,
                                           const Quad& rows) const {
    Sums sums{};
    GAUSPCC_GPU_UNROLL(1)
    for (size_t first = 0; first < inputs.size() * kEight; first += kEight) {
      const Quad eight = quad_at(&inputs, first / kEight);
      for (size_t i = 0; i < kEight; ++i) {
        multiply_add(
            sums, value_of(eight, i),
            quad_at(&state_.table.weights, (start + (first + i) * Outputs) / kEight + part));
      }
    }
    Eight out;
    for (size_t i = 0; i < kEight; ++i)
      out[i] = best::activation(static_cast<int32_t>(sums[i]), value_of(rows, i));
    return out;
  }

  template <class Coder>
  GAUSPCC_SHARED void decide(Coder& lane, best::Round round, uint32_t place, uint8_t truth) const {
    best::Decisions decisions(round);
    GAUSPCC_GPU_UNROLL(1)
    for (Taken& taken : state_.taken[place]) {
      const auto head = static_cast<uint16_t>(decisions.head());
      const int32_t error =
          decisions.done()
              ? 0
              : decisions.take(lane, truth, dot(&local().heads[head], &state_.second[place]));
      taken = {head, static_cast<int16_t>(error)};
    }
    state_.symbols[place] = decisions.symbol();
  }

  GAUSPCC_SHARED void back_from_heads(uint32_t place, uint32_t i) const {
    const int16_t activation = state_.second[place][i / kEight][i % kEight];
    int32_t products = 0;
    for (const Taken taken : state_.taken[place]) {
      if (taken.error == 0 || activation == 0) continue;
      atomic_add(state_.table.gradients[kFirstHeadRow + taken.head][i], taken.error * activation);
      products += taken.error * value_of(local().heads[taken.head][i / kEight], i % kEight);
    }
    state_.second_slopes[place][i / kEight][i % kEight] =
        best::slope(products, best::kFromHeads, activation);
  }

  GAUSPCC_SHARED void back_from_second(uint32_t place, uint32_t part) const {
    const best::WeightRow* const weights =
        &state_.table.weights[best::kSecondStart / best::kRowWidth + part * kEight];
    GAUSPCC_GPU_UNROLL(1)
    for (size_t i = 0; i < kEight; ++i) {
      state_.first_slopes[place][part][i] =
          best::slope(dot(&weights[i], &state_.second_slopes[place]), best::kFromSecond,
                      state_.first[place][part][i]);
    }
  }

  /// For the `item`th eight weights of the layer that begins at `start`, over the whole batch.
  template <class Inputs, class Slopes>
  GAUSPCC_SHARED void add_gradient(const ByPlace<Inputs>& inputs, const ByPlace<Slopes>& slopes,
                                   uint32_t batch_size, uint32_t item, size_t start) const {
    constexpr uint32_t kParts = sizeof(Slopes) / sizeof(Eight);
    const uint32_t input = item / kParts;
    Sums sums{};
    GAUSPCC_GPU_UNROLL(8)
    for (uint32_t place = 0; place < batch_size; ++place) {
      multiply_add(sums, inputs[place][input / kEight][input % kEight],
                   quad_at(&slopes[place], item % kParts));
    }
    const size_t first = start + item * kEight;
    best::GradientRow& row = state_.table.gradients[first / best::kRowWidth];
    for (size_t i = 0; i < kEight; ++i) {
      int32_t& gradient = row[first % best::kRowWidth + i];
      gradient = static_cast<int32_t>(gradient + sums[i]);
    }
  }

  const Team& team_;
  const best::EmbeddingRow* rows_;
  State& state_;
  context::Backlog backlog_;
};

}  // namespace gauspcc::device
