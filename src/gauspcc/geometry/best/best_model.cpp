#include "gauspcc/geometry/best/best_model.h"

#include "gauspcc/core/parallel.h"
#include "gauspcc/geometry/best/predictor.h"
#include "gauspcc/geometry/context/host_steps.h"
#include "gauspcc/geometry/context/learning.h"
#include "gauspcc/geometry/context/walk.h"
#include "gauspcc/geometry/context/weights.h"

namespace gauspcc::best {
namespace {

// Each thread takes at least this many nodes of a batch.
constexpr size_t kMinNodesPerThread = 64;

template <class Coder>
class TileCoder final : public BatchCoder {
 public:
  TileCoder(const Weights& weights, Lanes<Coder>& lanes)
      : lanes_(lanes),
        threads_(std::min({thread_count(), lanes.size(), kMaxBatch / kMinNodesPerThread})),
        predictor_(weights, threads_) {}

  void code(const Known& known, std::span<const uint32_t> nodes, std::span<uint8_t> symbols,
            bool teaches) override {
    const size_t run = context::run_length(nodes.size(), lanes_.size());
    const size_t threads = std::clamp<size_t>(nodes.size() / kMinNodesPerThread, 1, threads_);
    context::share_runs(nodes.size(), run, threads, [&](size_t thread, size_t begin, size_t end) {
      predictor_.code(known, nodes.subspan(begin, end - begin), symbols.subspan(begin, end - begin),
                      std::span(lanes_).subspan(begin / run), run, thread, teaches);
    });
    if (teaches && backlog_.add(nodes.size(), kLesson)) predictor_.learn();
  }

 private:
  Lanes<Coder>& lanes_;
  size_t threads_;
  Predictor predictor_;
  context::Backlog backlog_;
};

template <class Coder>
std::vector<Bytes> code_tile(const BestModel& model, size_t depth, size_t max_nodes,
                             context::Lattice lattice, const Octree* truth, Lanes<Coder>& lanes) {
  lattice = context::checked(context::code_lattice(lanes[0][0], lattice));
  TileCoder<Coder> coder(model.expert(context::expert_for(lattice)), lanes);
  return walk(depth, max_nodes, lattice, truth, coder);
}

}  // namespace

Weights::Weights(const nn::ModelFile& file, size_t expert)
    : rows(context::read_rows<int8_t, EmbeddingRow>(file, expert, "rows", kRows)),
      learning(context::read_rows<int16_t, WeightRow>(file, expert, "weights", kLearningRows)) {}

void BestModel::encode(const Octree& tree, Lanes<RangeEncoder>& lanes) const {
  code_tile(*this, tree.levels.size(), count_leaves(tree), context::measure_lattice(tree), &tree,
            lanes);
}

void BestModel::decode(Octree& tree, size_t max_nodes, Lanes<RangeDecoder>& lanes) const {
  tree.levels =
      code_tile(*this, tree.levels.size(), max_nodes, context::Lattice::kNone, nullptr, lanes);
}

}  // namespace gauspcc::best
