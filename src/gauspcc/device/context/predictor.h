#pragma once

#include "gauspcc/device/context/learning_table.h"
#include "gauspcc/device/context/walk.h"
#include "gauspcc/geometry/context/learning.h"

namespace gauspcc::device {

/// `fast`, and any other context::ContextModel.
struct ContextPredictor {
  /// A context::Weights.
  struct Expert {
    const nn::Embedding* embeddings;
    const nn::DenseLayer* dense;
    const nn::Hidden* heads;
    const context::LoneRow* lone;
  };

  /// The rows of a lone table that learn are at its front.
  static constexpr size_t kLoneLearners = context::kFirstRow[context::kFirstFixed];

  /// A node's activations, a byte each.
  struct Hidden : std::array<Quad, nn::kHiddenWidth / sizeof(Quad)> {};
  using Errors = nn::Vector<int16_t, nn::kSteps>;
  static_assert(nn::kMaxEmbedded <= INT8_MAX && nn::kMaxHidden <= UINT8_MAX &&
                context::kLoneLogits == nn::kSteps);

  template <class T>
  using ByPlace = std::array<T, context::kMaxBatch>;

  struct State {
    LearningTable<context::kLoneLogits, 2 * context::kFeatureRows> lone;
    /// Each head's own row, then a row for each family.
    LearningTable<nn::kHiddenWidth, context::kHeads + context::kFamilies> heads;

    // What one phase of a batch hands to the next.
    ByPlace<nn::ActiveRows> active;
    ByPlace<std::array<Quad, nn::kEmbeddingWidth / sizeof(Quad)>> embedded;
    ByPlace<Hidden> hidden;
    ByPlace<context::LoneRow> logits;
    ByPlace<Errors> errors;
    ByPlace<uint8_t> truth;
    ByPlace<uint8_t> coded;  ///< A lone node's code, or the low byte of a full one's last head.
  };

  struct Local {
    nn::DenseLayer dense;
    std::array<std::array<Quad, sizeof(nn::Hidden) / sizeof(Quad)>, context::kHeads> heads;
    /// The block's part of a batch's gradients; zero between batches.
    std::array<int32_t,
               std::max(kLoneLearners* context::kLoneLogits, context::kHeads* nn::kHiddenWidth)>
        gradients;
    LogisticTable logistic;
    History::States history;
  };

  static constexpr bool kWholeDevice = false;
  static constexpr size_t kLocalBytes = sizeof(Local);

  std::array<Expert, context::kExperts> experts;
  WalkMemory walk_memory;
  PerTeam<State> state;

  template <class Coder>
  GAUSPCC_SHARED bool code(const Team& team, const Tree& tree, TileLanes<Coder> lanes) const;
};

/// The BatchCoder of walk().
template <class Coder>
class ContextCoder {
 public:
  using State = ContextPredictor::State;
  using Local = ContextPredictor::Local;

  GAUSPCC_SHARED ContextCoder(const Team& team, const ContextPredictor::Expert& expert,
                              State& state)
      : team_(team), embeddings_(expert.embeddings), state_(state) {
    state.lone.start(team, expert.lone, 2 * context::kFeatureRows);
    state.heads.start(team, expert.heads, context::kHeads);
    team.block.spread(local().gradients.size(), [&](uint32_t i) { local().gradients[i] = 0; });
    team.block.spread(local().logistic.size(),
                      [&](uint32_t i) { local().logistic[i] = kLogistic[i]; });
    team.block.spread(1, [&](uint32_t /*item*/) { local().dense.bias = expert.dense->bias; });
    team.block.spread(local().dense.weights.size(),
                      [&](uint32_t i) { local().dense.weights[i] = expert.dense->weights[i]; });
    team.sync();
  }

  GAUSPCC_SHARED void code_lone(const Share<Coder>& share, bool at_corner) const {
    const uint32_t table = first_lone_row(at_corner);
    share.template each<1>([&](uint32_t place, uint32_t /*part*/) {
      Quad sum{};
      context::node_features(share.known, share.node(place), [&](unsigned feature, unsigned row) {
        add_pairs(sum, quad_at(&state_.lone.weights[table + row], 0));
        if (feature < context::kFirstFixed) state_.active[place].rows[feature] = row;
      });
      context::LoneRow logits;
      for (size_t i = 0; i < logits.size(); ++i) logits[i] = unpack<int16_t>(sum[i / 2], i % 2);
      state_.logits[place] = logits;
      state_.truth[place] = share.truth(place);
    });

    struct Loaded {
      context::LoneRow logits;
      unsigned truth;
    };
    share.in_lanes(
        [&](uint32_t place) {
          return Loaded{state_.logits[place], state_.truth[place]};
        },
        [&](Coder& lane, uint32_t place, const Loaded& node) {
          std::array<int32_t, context::kLoneLogits> errors{};
          state_.coded[place] =
              context::code_lone_node(lane, node.truth, node.logits, errors, local().logistic);
          state_.errors[place] = narrowed(errors);
        });

    const unsigned first = context::first_feature(share.known);
    share.template each<context::kLoneLogits>([&](uint32_t place, uint32_t logit) {
      if (logit == 0) share.known.codes[share.node(place)] = state_.coded[place];
      const int32_t error = state_.errors[place][logit];
      for (unsigned feature = first; error != 0 && feature < context::kFirstFixed; ++feature) {
        atomic_add(
            local().gradients[state_.active[place].rows[feature] * context::kLoneLogits + logit],
            error);
      }
    });
    hand_in<context::kLoneLogits>(context::kFirstRow[first], ContextPredictor::kLoneLearners,
                                  [&](uint32_t row, uint32_t i, int32_t sum) {
                                    atomic_add(state_.lone.gradients[table + row][i], sum);
                                  });
  }

  GAUSPCC_SHARED void learn_lone(const Known& known, size_t batch_size, bool at_corner) {
    if (!(at_corner ? corner_backlog_ : lone_backlog_)
             .add(batch_size, context::lesson_for(known.level->size())))
      return;
    const uint32_t table = first_lone_row(at_corner);
    const uint32_t first = context::kFirstRow[context::first_feature(known)];
    state_.lone.learn(
        team_, table + first, ContextPredictor::kLoneLearners - first,
        [&](uint32_t row, auto& gradient, bool is_zero) {
          if (is_zero) return false;
          unsigned feature = 0;
          while (context::kFirstRow[feature + 1] <= row - table) ++feature;
          context::pool(gradient, feature);
          return true;
        },
        [](uint32_t /*row*/) { return context::kLoneRate; });
  }

  GAUSPCC_SHARED void code_full(const Share<Coder>& share) const {
    gather_heads();
    share.template each<1>([&](uint32_t place, uint32_t /*part*/) {
      context::network_input(share.known, share.node(place), state_.active[place]);
      state_.truth[place] = share.truth(place);
    });
    share.template each<nn::kEmbeddingWidth / 16>(
        [&](uint32_t place, uint32_t part) { embed(place, part); });
    share.template each<nn::kHiddenWidth / 4>(
        [&](uint32_t place, uint32_t part) { dense(place, part); });

    struct Loaded {
      ContextPredictor::Hidden hidden;
      unsigned truth;
    };
    share.in_lanes(
        [&](uint32_t place) {
          return Loaded{state_.hidden[place], state_.truth[place]};
        },
        [&](Coder& lane, uint32_t place, const Loaded& node) {
          std::array<int32_t, nn::kSteps> errors;
          uint32_t head = 1;
          GAUSPCC_GPU_UNROLL(8)
          for (size_t step = 0; step < nn::kSteps; ++step) {
            head = context::next_head(lane, head, node.truth >> step & 1, dot(head, node.hidden),
                                      errors[step], local().logistic);
          }
          state_.coded[place] = static_cast<uint8_t>(head);
          state_.errors[place] = narrowed(errors);
        });

    share.template each<nn::kHiddenWidth>([&](uint32_t place, uint32_t i) {
      const unsigned last_head = context::kHeads + state_.coded[place];
      if (i == 0) share.known.codes[share.node(place)] = context::kCodeOfHead[last_head & 255];
      const int32_t activation = unpack<uint8_t>(state_.hidden[place][i / 16][i / 4 % 4], i % 4);
      if (activation == 0) return;
      const ContextPredictor::Errors errors = state_.errors[place];
      for (size_t step = 0; step < nn::kSteps; ++step) {
        atomic_add(local().gradients[(last_head >> (nn::kSteps - step)) * nn::kHiddenWidth + i],
                   errors[step] * activation);
      }
    });
    hand_in<nn::kHiddenWidth>(1, context::kHeads, [&](uint32_t head, uint32_t i, int32_t sum) {
      atomic_add(state_.heads.gradients[head][i], sum);
      atomic_add(state_.heads.gradients[family_row(head)][i], sum);
    });
  }

  GAUSPCC_SHARED void learn_full(const Known& known, size_t batch_size) {
    if (!network_backlog_.add(batch_size, context::lesson_for(known.level->size()))) return;
    state_.heads.learn(
        team_, 0, context::kHeads + context::kFamilies,
        [](uint32_t row, auto& /*gradient*/, bool is_zero) {
          return !is_zero || row >= context::kHeads;
        },
        [](uint32_t row) {
          return row < context::kHeads ? context::kOwnRate : context::kSharedRate;
        });
  }

 private:
  [[nodiscard]] GAUSPCC_SHARED Local& local() const { return team_.local<Local>(); }

  GAUSPCC_SHARED static uint32_t first_lone_row(bool at_corner) {
    return at_corner ? 0 : context::kFeatureRows;
  }
  GAUSPCC_SHARED static size_t family_row(size_t head) {
    return context::kHeads + context::family_of(head);
  }

  GAUSPCC_SHARED static ContextPredictor::Errors narrowed(
      const std::array<int32_t, nn::kSteps>& wide) {
    ContextPredictor::Errors errors;
    for (size_t i = 0; i < nn::kSteps; ++i) errors[i] = static_cast<int16_t>(wide[i]);
    return errors;
  }

  /// Moves what the block has gathered for some rows to the tile's gradients.
  template <uint32_t Width, class Add>
  GAUSPCC_SHARED void hand_in(uint32_t first_row, uint32_t end_row, Add add) const {
    team_.block.spread((end_row - first_row) * Width, [&](uint32_t item) {
      const int32_t sum = std::exchange(local().gradients[first_row * Width + item], 0);
      if (sum != 0) add(first_row + item / Width, item % Width, sum);
    });
  }

  GAUSPCC_SHARED void gather_heads() const {
    constexpr uint32_t kParts = sizeof(nn::Hidden) / sizeof(Quad);
    team_.block.spread((context::kHeads - 1) * kParts, [&](uint32_t item) {
      const uint32_t head = 1 + item / kParts;
      Quad sum = quad_at(&state_.heads.weights[head], item % kParts);
      add_pairs(sum, quad_at(&state_.heads.weights[family_row(head)], item % kParts));
      local().heads[head][item % kParts] = sum;
    });
  }

  // The three below give what nn::Kernels of the same names do.

  /// Sixteen channels.
  GAUSPCC_SHARED void embed(uint32_t place, uint32_t part) const {
    const nn::ActiveRows& active = state_.active[place];
    std::array<Quad, 2> sums{};
    GAUSPCC_GPU_UNROLL(4)
    for (size_t i = 0; i < active.count; ++i) {
      for (size_t half = 0; half < 2; ++half)
        add_pairs(sums[half], quad_at(&embeddings_[active.rows[i]], 2 * part + half));
    }
    Quad bytes{};
    GAUSPCC_GPU_UNROLL(16)
    for (size_t i = 0; i < 16; ++i) {
      const uint32_t value =
          std::clamp(unpack<int16_t>(sums[i / 8][i / 2 % 4], i % 2), 0, +nn::kMaxEmbedded);
      bytes[i / 4] |= value << i % 4 * 8;
    }
    state_.embedded[place][part] = bytes;
  }

  /// Four outputs.
  GAUSPCC_SHARED void dense(uint32_t place, uint32_t part) const {
    const auto inputs = state_.embedded[place];
    std::array<int32_t, 4> sums;
    for (size_t o = 0; o < 4; ++o) sums[o] = local().dense.bias[4 * part + o];
    GAUSPCC_GPU_UNROLL(16)
    for (size_t i = 0; i < nn::kEmbeddingWidth / 4; ++i) {
      const Quad weights = quad_at(&local().dense.weights[i], part);
      for (size_t o = 0; o < 4; ++o) sums[o] = dot4(inputs[i / 4][i % 4], weights[o], sums[o]);
    }
    uint32_t bytes = 0;
    for (size_t o = 0; o < 4; ++o) {
      bytes |= static_cast<uint32_t>(std::clamp(sums[o] >> nn::kUnitBits, 0, +nn::kMaxHidden))
               << 8 * o;
    }
    state_.hidden[place][part / 4][part % 4] = bytes;
  }

  /// In four sums, since a lane waits for it.
  [[nodiscard]] GAUSPCC_SHARED int32_t dot(uint32_t head,
                                           const ContextPredictor::Hidden& hidden) const {
    int32_t total = 0;
    GAUSPCC_GPU_UNROLL(4)
    for (size_t part = 0; part < 4; ++part) {
      const Quad pairs = quad_at(&local().heads[head], part);
      int32_t sum = 0;
      for (size_t i = 0; i < 2; ++i) {
        const uint32_t bytes = hidden[part / 2][part % 2 * 2 + i];
        sum = dot2<uint8_t, 1>(pairs[2 * i + 1], bytes, dot2<uint8_t, 0>(pairs[2 * i], bytes, sum));
      }
      total += sum;
    }
    return total;
  }

  const Team& team_;
  const nn::Embedding* embeddings_;
  State& state_;
  context::Backlog corner_backlog_;
  context::Backlog lone_backlog_;
  context::Backlog network_backlog_;
};

template <class Coder>
GAUSPCC_SHARED bool ContextPredictor::code(const Team& team, const Tree& tree,
                                           TileLanes<Coder> lanes) const {
  const context::Lattice lattice = code_lattice(team, walk_memory, tree, lanes.coders[0]);
  if (static_cast<unsigned>(lattice) >= context::kLattices) return false;
  ContextCoder<Coder> coder(team, experts[context::expert_for(lattice)], *state.of(team));
  return walk(team, walk_memory, tree, lattice, lanes, team.local<Local>().history, coder);
}

}  // namespace gauspcc::device
