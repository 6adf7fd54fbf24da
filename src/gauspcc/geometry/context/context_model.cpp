#include "gauspcc/geometry/context/context_model.h"

#include "gauspcc/geometry/context/host_steps.h"
#include "gauspcc/geometry/context/learning.h"
#include "gauspcc/geometry/context/lone_predictor.h"
#include "gauspcc/geometry/context/network_predictor.h"

namespace gauspcc::context {
namespace {

// Each thread takes at least this many nodes of a batch.
constexpr size_t kMinNodesPerThread = 256;

template <class Coder>
class TileCoder final : public BatchCoder {
 public:
  TileCoder(const Weights& weights, Lanes<Coder>& lanes)
      : lanes_(lanes),
        threads_(std::min(thread_count(), lanes.size())),
        lone_(weights, threads_),
        network_(weights, threads_) {}

  void code_lone(const Batch& batch, bool at_corner) override {
    lone_.choose_table(batch.known, at_corner);
    code(lone_, batch, lone_backlog_[at_corner ? 1 : 0]);
  }
  void code_full(const Batch& batch) override { code(network_, batch, network_backlog_); }

  void learn() override {
    if (lesson_) std::exchange(lesson_, nullptr)();
  }

  Probability code_branching(Probability branching) override {
    return code_noise_level(lanes_[0][0], branching);
  }

  void code_noise(const Batch& batch, Probability branching) override {
    deal(batch, [&](LaneGroup<Coder>& lanes, const Batch& part, size_t /*thread*/) {
      for (size_t i = 0; i < part.nodes.size(); ++i) {
        const unsigned code = Coder::kDecodes ? 1 : part.truth[part.nodes[i]];
        part.known.codes[part.nodes[i]] =
            code_noise_node(lanes[i % kLanesPerGroup], code, branching);
      }
    });
  }

 private:
  template <class CodeRun>
  void deal(const Batch& batch, CodeRun code_run) {
    const size_t size = batch.nodes.size();
    const size_t run = run_length(size, lanes_.size());
    const size_t threads = std::clamp<size_t>(size / kMinNodesPerThread, 1, threads_);
    share_runs(size, run, threads, [&](size_t thread, size_t begin, size_t end) {
      for (size_t first = begin; first < end; first += run) {
        Batch part = batch;
        part.nodes = batch.nodes.subspan(first, std::min(run, end - first));
        code_run(lanes_[first / run], part, thread);
      }
    });
  }

  template <class Predictor>
  void code(Predictor& predictor, const Batch& batch, Backlog& backlog) {
    deal(batch, [&](LaneGroup<Coder>& lanes, const Batch& part, size_t thread) {
      predictor.code(lanes, part, thread);
    });
    if (backlog.add(batch.nodes.size(), lesson_for(batch.known.level->size()))) {
      lesson_ = [&predictor] { predictor.learn(); };
    }
  }

  Lanes<Coder>& lanes_;
  size_t threads_;
  LonePredictor lone_;
  NetworkPredictor network_;
  std::array<Backlog, 2> lone_backlog_;
  Backlog network_backlog_;
  std::function<void()> lesson_;  // The update that the last batch has made due, if any.
};

template <class Coder>
std::vector<Bytes> code_tile(const ContextModel& model, size_t depth, size_t max_nodes,
                             Lattice lattice, const Octree* truth, Lanes<Coder>& lanes) {
  lattice = checked(code_lattice(lanes[0][0], lattice));
  TileCoder<Coder> coder(model.expert(expert_for(lattice)), lanes);
  return walk(depth, max_nodes, lattice, truth, coder);
}

}  // namespace

void ContextModel::encode(const Octree& tree, Lanes<RangeEncoder>& lanes) const {
  code_tile(*this, tree.levels.size(), count_leaves(tree), measure_lattice(tree), &tree, lanes);
}

void ContextModel::decode(Octree& tree, size_t max_nodes, Lanes<RangeDecoder>& lanes) const {
  tree.levels = code_tile(*this, tree.levels.size(), max_nodes, Lattice::kNone, nullptr, lanes);
}

std::unique_ptr<Model> make_model(const nn::ModelFile& file, uint32_t identity) {
  return std::make_unique<ContextModel>(file, identity);
}

}  // namespace gauspcc::context
