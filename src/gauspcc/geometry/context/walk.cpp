#include "gauspcc/geometry/context/walk.h"

#include "gauspcc/core/error.h"
#include "gauspcc/geometry/context/host_steps.h"
#include "gauspcc/geometry/model.h"

namespace gauspcc::context {
namespace {

// The steps of schedule_level().
class LevelSteps {
 public:
  LevelSteps(const Known& known, AxisHistory& history, LocalCounts& local, const uint8_t* truth,
             BatchCoder& coder)
      : known_(known), history_(history), local_(local), truth_(truth), coder_(coder) {}

  Probability code_branching() {
    NoiseSurvey survey;
    for (size_t run = 0; truth_ != nullptr && run < NoiseSurvey::runs_of(*known_.level); ++run) {
      survey.add({*known_.level, truth_, run});
    }
    return coder_.code_branching(survey.branching_if_noise());
  }
  void code_noise(std::span<const uint32_t> nodes, Probability branching) {
    coder_.code_noise({known_, nodes, truth_}, branching);
  }
  void code_lone(std::span<const uint32_t> nodes, bool at_corner) {
    coder_.code_lone({known_, nodes, truth_}, at_corner);
    digest(nodes);
  }
  void code_full(std::span<const uint32_t> nodes) {
    coder_.code_full({known_, nodes, truth_});
    digest(nodes);
  }

  std::span<const uint32_t> interleaved(std::span<const uint32_t> nodes) {
    return interleave_into(picked_, nodes);
  }
  std::span<const uint32_t> uncoded(std::span<const uint32_t> nodes) {
    picked_.clear();
    std::ranges::copy_if(nodes, std::back_inserter(picked_),
                         [&](uint32_t index) { return known_.codes[index] == 0; });
    return picked_;
  }

 private:
  // What a batch teaches goes to separate tables, so a large one is digested by two tasks.
  void digest(std::span<const uint32_t> nodes) {
    const bool sees_local = known_.local != nullptr;
    const auto task = [&](size_t which) {
      if (which == 0) coder_.learn();
      // The history goes with the lighter task.
      if (which == (sees_local ? 0 : 1)) history_.add(*known_.level, nodes, known_.codes);
      if (which == 1 && sees_local) local_.add(*known_.level, nodes, known_.codes);
    };
    parallel_ranges(2, nodes.size() < kMaxBatch / 4 ? 2 : 1, [&](size_t first, size_t last) {
      for (size_t which = first; which < last; ++which) task(which);
    });
  }

  Known known_;
  AxisHistory& history_;
  LocalCounts& local_;
  const uint8_t* truth_;
  BatchCoder& coder_;
  Buffer<uint32_t> picked_;
};

}  // namespace

std::vector<Bytes> walk(size_t depth, size_t max_nodes, Lattice lattice, const Octree* truth,
                        BatchCoder& coder) {
  std::vector<Bytes> levels(depth);
  Level level(max_nodes);
  Level above(max_nodes);
  AxisHistory history;
  const bool sees_local = lattice == Lattice::kNone;
  LocalCounts local(sees_local ? max_nodes : 0);
  for (size_t i = 0; i < depth; ++i) {
    if (i > 0) {
      std::swap(level, above);
      level.descend(above, levels[i - 1]);
    }
    Bytes& codes = levels[i];
    codes.assign(level.size(), 0);
    history.start_level(i);
    const Known known{&level,
                      &history,
                      sees_local ? local.start_level(level.size()) : nullptr,
                      codes,
                      lattice,
                      static_cast<unsigned>(depth - 1 - i),
                      growth_class(above.size(), level.size())};
    LevelSteps steps(known, history, local, truth != nullptr ? truth->levels[i].data() : nullptr,
                     coder);
    schedule_level(known, steps);
    check_decoded_level(codes, max_nodes);
  }
  return levels;
}

Lattice checked(Lattice decoded) {
  if (static_cast<unsigned>(decoded) >= kLattices) bad_data("damaged: an unknown kind of lattice");
  return decoded;
}

Lattice measure_lattice(const Octree& tree) {
  if (tree.levels.size() < 2) return Lattice::kNone;
  const Bytes& parents = tree.levels[tree.levels.size() - 2];
  const Bytes& last = tree.levels.back();
  size_t on_twos = 0;
  for (const uint8_t code : last) on_twos += code & 1;
  size_t on_fours = 0;
  size_t first_child = 0;
  for (const uint8_t code : parents) {
    on_fours += code & last[first_child] & 1;
    first_child += kChildCount[code];
  }
  return lattice_from(count_children(last), on_twos, on_fours);
}

}  // namespace gauspcc::context
