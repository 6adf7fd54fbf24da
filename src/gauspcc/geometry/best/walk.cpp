#include "gauspcc/geometry/best/walk.h"

#include "gauspcc/core/parallel.h"
#include "gauspcc/core/wide_vectors.h"
#include "gauspcc/geometry/context/host_steps.h"
#include "gauspcc/geometry/model.h"

namespace gauspcc::best {
namespace {

// true_content() of each node, by height.
std::array<Bytes, kCornerHeights> true_contents(const Octree& tree) {
  std::array<Bytes, kCornerHeights> contents;
  for (size_t height = 0; height < std::min(kCornerHeights, tree.levels.size()); ++height) {
    size_t child = 0;
    for (const uint8_t code : tree.levels[tree.levels.size() - 1 - height]) {
      contents[height].push_back(
          true_content(code, height == 0 ? unsigned{kCorner} : contents[height - 1][child]));
      child += kChildCount[code];
    }
  }
  return contents;
}

using Reals [[gnu::vector_size(32)]] = float;
using Words [[gnu::vector_size(32)]] = int32_t;
using Eight = Measurer<Reals, Words>;

// Of the first eight nodes; the last one stands in for any that are missing.
[[gnu::always_inline]] inline void gather(const Known& known, std::span<const uint32_t> nodes,
                                          Eight::Gathered& into) {
  std::array<const uint32_t*, 8> nearest{};
  for (size_t lane = 0; lane < 8; ++lane) {
    const uint32_t index = nodes[std::min(lane, nodes.size() - 1)];
    nearest[lane] = known.sites.nearest[index].data();
    for (size_t axis = 0; axis < 3; ++axis)
      into.at[axis][lane] = known.nodes.level->node(index).at[axis];
    const uint32_t later = nodes[std::min(lane + 8, nodes.size() - 1)];
    __builtin_prefetch(&known.sites.nearest[later].front());
    __builtin_prefetch(&known.sites.nearest[later].back());
    __builtin_prefetch(&known.nodes.level->node(later));
  }
  using Four [[gnu::vector_size(16), gnu::may_alias]] = int32_t;
  const auto* sites = reinterpret_cast<const Four*>(known.sites.site);
  for (size_t k = 0; k < kNearest; ++k) {
    Words rows[4];
    GAUSPCC_UNROLL(4)
    for (size_t i = 0; i < 4; ++i) {
      rows[i] = __builtin_shufflevector(sites[nearest[i][k]], sites[nearest[i + 4][k]], 0, 1, 2, 3,
                                        4, 5, 6, 7);
    }
    // Two rounds of interleaving transpose each half.
    GAUSPCC_UNROLL(2)
    for (int round = 0; round < 2; ++round) {
      const Words before[4] = {rows[0], rows[1], rows[2], rows[3]};
      GAUSPCC_UNROLL(2)
      for (size_t i = 0; i < 2; ++i) {
        rows[2 * i] = __builtin_shufflevector(before[i], before[i + 2], 0, 8, 1, 9, 4, 12, 5, 13);
        rows[2 * i + 1] =
            __builtin_shufflevector(before[i], before[i + 2], 2, 10, 3, 11, 6, 14, 7, 15);
      }
    }
    for (size_t i = 0; i < 4; ++i) into.words[k][i] = rows[i];
  }
}

// A level's nodes and their sites.
struct Storey {
  explicit Storey(size_t max_nodes) : level(max_nodes), site(max_nodes), nearest(max_nodes) {}
  Sites sites() { return {site.data(), nearest.data()}; }

  context::Level level;
  Buffer<Site> site;
  Buffer<Nearest> nearest;
};

class Walker {
 public:
  Walker(size_t depth, size_t max_nodes, context::Lattice lattice, const Octree* truth,
         BatchCoder& coder)
      : levels_(depth),
        max_nodes_(max_nodes),
        lattice_(lattice),
        truth_(truth),
        coder_(coder),
        here_(max_nodes),
        above_(max_nodes),
        local_(max_nodes) {
    if (truth != nullptr && lattice == context::Lattice::kByFours)
      contents_ = true_contents(*truth);
  }

  std::vector<Bytes> run() {
    for (depth_ = 0; depth_ < levels_.size(); ++depth_) {
      height_ = levels_.size() - 1 - depth_;
      const bool has_corners = tells_corners(lattice_, height_);
      descend(has_corners ? 0 : kRest);
      if (has_corners) code_round(Round::kContents);
      code_round(Round::kCodes);
      Bytes& codes = levels_[depth_];
      for (size_t i = 0; i < codes.size(); ++i) codes[i] = whole_code(here_.site[i]);
      check_decoded_level(codes, max_nodes_);
    }
    return std::move(levels_);
  }

  // The steps of schedule_round().

  std::span<const uint32_t> interleaved(std::span<const uint32_t> nodes) {
    return context::interleave_into(interleaved_, nodes);
  }

  std::span<const uint32_t> taking_part(std::span<const uint32_t> nodes) {
    picked_.clear();
    std::ranges::copy_if(nodes, std::back_inserter(picked_), [&](uint32_t index) {
      return takes_part(here_.site[index], known_.round);
    });
    return picked_;
  }

  void code(std::span<const uint32_t> nodes, bool teaches) {
    std::array<uint8_t, kMaxBatch> symbols{};
    for (size_t i = 0; truth_ != nullptr && i < nodes.size(); ++i) {
      const bool has_note = height_ < kCornerHeights && !contents_[height_].empty();
      symbols[i] = true_symbol(here_.site[nodes[i]], known_.round, truth_->levels[depth_][nodes[i]],
                               has_note ? &contents_[height_][nodes[i]] : nullptr);
    }
    coder_.code(known_, nodes, std::span(symbols).first(nodes.size()), teaches);
    for (size_t i = 0; i < nodes.size(); ++i) {
      const context::Node node = here_.level.node(nodes[i]);
      known_.nodes.codes[nodes[i]] = symbols[i];
      settle(here_.site[nodes[i]], node, height_, known_.round, symbols[i]);
    }
    local_.add(here_.level, nodes, known_.nodes.codes);
    history_.add(here_.level, nodes, known_.nodes.codes);
  }

 private:
  void descend(uint8_t first_content) {
    if (depth_ == 0) return make_root(here_.sites(), first_content);
    std::swap(here_, above_);
    const Bytes& codes = levels_[depth_ - 1];
    here_.level.descend(above_.level, codes);
    const SiteDescent descent{above_.sites(), here_.sites(), here_.level.first_children().data(),
                              height_, first_content};
    parallel_ranges(codes.size(), 512, [&](size_t begin, size_t end) {
      with_wide_vectors([&] {
        for (size_t i = begin; i < end; ++i) descent.make_children(above_.level, here_.level, i);
      });
    });
  }

  void code_round(Round round) {
    const size_t size = here_.level.size();
    levels_[depth_].assign(size, 0);
    history_.start_level(depth_);
    known_ = {{&here_.level, &history_, local_.start_level(size), levels_[depth_], lattice_,
               height_, context::growth_class(above_.level.size(), size)},
              here_.sites(),
              round,
              depth_};
    schedule_round(here_.level, lattice_, *this);
  }

  std::vector<Bytes> levels_;
  size_t max_nodes_;
  context::Lattice lattice_;
  const Octree* truth_;
  std::array<Bytes, kCornerHeights> contents_;
  BatchCoder& coder_;

  unsigned depth_ = 0;
  unsigned height_ = 0;
  Storey here_;
  Storey above_;
  context::AxisHistory history_;
  context::LocalCounts local_;
  Known known_{};
  Buffer<uint32_t> interleaved_;
  Buffer<uint32_t> picked_;
};

}  // namespace

std::vector<Bytes> walk(size_t depth, size_t max_nodes, context::Lattice lattice,
                        const Octree* truth, BatchCoder& coder) {
  return Walker(depth, max_nodes, lattice, truth, coder).run();
}

void measure_nodes(const Known& known, std::span<const uint32_t> nodes, Inputs* inputs) {
  with_wide_vectors([&] {
    alignas(32) Eight::Gathered gathered;
    alignas(32) Eight measurer;
    alignas(32) Reals measures[kMeasures];
    for (size_t first = 0; first < nodes.size(); first += 8) {
      gather(known, nodes.subspan(first), gathered);
      measurer.measure(gathered, known.depth, measures);
      // Two measures to a word halve the cost of turning lanes into rows.
      for (size_t i = 0; i < kMeasures; i += 2) {
        const Words pair = (__builtin_convertvector(to_input(measures[i]), Words) & 0xffff) |
                           __builtin_convertvector(to_input(measures[i + 1]), Words) << 16;
        for (size_t lane = 0; lane < 8; ++lane) {
          const int32_t two = pair[lane];
          std::memcpy(&inputs[first + lane][i], &two, 4);
        }
      }
    }
  });
}

}  // namespace gauspcc::best
