#include "device/devices.h"
#include "gauspcc/device/tile_codec.h"
#include "gauspcc/geometry/context/walk.h"
#include "gauspcc/geometry/tiling.h"
#include "gauspcc/nn/model_file.h"
#include "geometry/clouds.h"
#include "geometry/untrained_best.h"

namespace gauspcc::device {
namespace {

using testing::random_cells;
using testing::test_device;
using testing::uniform_cells;

struct Tiles {
  Tiles(std::span<const Cell> unsorted, size_t max_rows)
      : tiling(make_tiles(unsorted, max_rows)), cells(gather_cells(unsorted, tiling.order)) {}

  Tiling tiling;
  Buffer<Cell> cells;
};

void expect_same_as_processor(const Device& device, const Tiles& tiles, const Model& model) {
  const auto& [tiling, cells] = tiles;
  const std::unique_ptr<Executor> executor = device.executor();
  Memory memory(*executor);
  const std::vector<CellStreams> streams =
      encode_tiles(*executor, memory.copy_of(cells), tiling.ends, tiling.base, kMaxDepth, model);
  ASSERT_EQ(streams.size(), tiling.ends.size());
  std::vector<CodedCells> coded;
  for (size_t i = 0, row = 0; i < streams.size(); row = tiling.ends[i++]) {
    const size_t rows = tiling.ends[i] - row;
    const CellStreams expected = encode_cells({&cells[row], rows}, tiling.base, model);
    ASSERT_TRUE(streams[i].octree == expected.octree) << "tile " << i;
    ASSERT_TRUE(streams[i].duplicates == expected.duplicates) << "tile " << i;
    coded.push_back({streams[i].octree, streams[i].duplicates, rows});
  }
  Cell* const decoded = memory.take<Cell>(cells.size());
  decode_tiles(*executor, coded, model, decoded);
  EXPECT_TRUE(download(*executor, decoded, cells.size()) == cells);
}

// Dense in the middle, and so sparse around it that the last levels are noise.
void expect_same_on_every_lattice(size_t rows, const Model& model) {
  using context::Lattice;
  for (const auto& [lattice, step] :
       {std::pair{Lattice::kNone, 1}, {Lattice::kByFours, 4}, {Lattice::kByTwos, 2}}) {
    Buffer<Cell> cells = uniform_cells(rows, 1 << 11);
    for (size_t row = 0; row < rows; ++row) {
      for (int64_t& coordinate : cells[row])
        coordinate = (row % 3 == 0 ? coordinate / 32 : coordinate) & (row % 2 == 0 ? -1 : -step);
    }
    const Tiles tiles(cells, kPointsPerTile);
    ASSERT_EQ(context::measure_lattice(build_octree(tiles.cells, tiles.tiling.base)), lattice);
    expect_same_as_processor(*test_device(lattice == Lattice::kNone ? 2 : 0), tiles, model);
  }
}

// Unlike `paper` in every setting, with random weights.
std::unique_ptr<Model> odd_sparse_model() {
  constexpr size_t kChannels = 40;
  std::mt19937 random(1);
  Cloud tensors;
  const auto add = [&]<class T>(const std::string& name, size_t size, T reach) {
    tensors.rows = size;
    for (T& value : tensors.add<T>(name))
      value = static_cast<T>(reach * (static_cast<int>(random() % 255) - 127) / 127);
  };
  const auto add_layer = [&](const std::string& name, size_t taps, size_t outputs) {
    add(name + ".weights", taps * kChannels * outputs, int8_t{127});
    add(name + ".rescale", 2 * outputs + 1, 0.003F);
    tensors.columns.back().values<float>().back() = 0.7F;
  };
  add("settings", 12, int32_t{0});
  std::ranges::copy(std::array<int32_t, 6>{kChannels, 3, 0, 1, 1, 7},
                    tensors.columns[0].values<int32_t>().begin());
  add("codes", 256 * kChannels, int16_t{4095});
  add("octants", 8 * kChannels, int16_t{4095});
  add("stages.1.prefix", 2 * kChannels, int16_t{4095});
  for (int i = 0; i < 5; ++i) {
    for (const char* trunk : {"prior", "target"})
      add_layer(fmt::format("{}.{}", trunk, i), 27, kChannels);
  }
  for (int stage = 0; stage < 2; ++stage) {
    add_layer(fmt::format("stages.{}.layers.0", stage), 1, kChannels);
    add_layer(fmt::format("stages.{}.layers.1", stage), 1, stage == 0 ? 2 : 128);
  }
  return load_model(nn::write_model_file({"fop", std::move(tensors.columns)}));
}

TEST(DeviceTiles, FastGivesTheProcessorsBytesForSeededClouds) {
  for (uint64_t seed = 0; seed < 24; ++seed) {
    SCOPED_TRACE(seed);
    expect_same_as_processor(*test_device(seed), {random_cells(seed, 1 + seed * seed * 5), 1000},
                             fast_model());
  }
}

TEST(DeviceTiles, FastSharesLargeLevelsOutAmongBlocks) {
  expect_same_on_every_lattice(40'000, fast_model());
}

TEST(DeviceTiles, BestGivesTheProcessorsBytes) {
  // Weights of 16 bits make sums wrap.
  for (uint64_t seed = 0; seed < 10; ++seed) {
    SCOPED_TRACE(seed);
    expect_same_as_processor(*test_device(seed), {random_cells(seed, 1 + seed * seed * 5), 250},
                             *testing::untrained_best(seed % 3 == 0 ? 16 : 11));
  }
}

TEST(DeviceTiles, BestSharesLargeLevelsOutAmongBlocks) {
  expect_same_on_every_lattice(6000, *testing::untrained_best(11));
}

// As many as a cluster has, so that most have no share of a batch.
TEST(DeviceTiles, SixteenBlocksGiveTheProcessorsBytes) {
  const Device device([] { return make_emulator({16, 1}); });
  const Tiles tiles(uniform_cells(400, 16), kPointsPerTile);
  expect_same_as_processor(device, tiles, fast_model());
  expect_same_as_processor(device, tiles, *testing::untrained_best(11));
}

TEST(DeviceTiles, TakesMoreTilesThanOneLaunch) {
  expect_same_as_processor(*test_device(1), {uniform_cells(520, 16), 2}, fast_model());
}

TEST(DeviceTiles, FindsRoomForStreamsOfAnyLength) {
  const Tiles tiles(uniform_cells(2000, int64_t{1} << 60), kPointsPerTile);
  ASSERT_GT(encode_cells(tiles.cells, tiles.tiling.base, fast_model()).octree.size(),
            16 * tiles.cells.size());
  expect_same_as_processor(*test_device(1), tiles, fast_model());
}

TEST(DeviceTiles, SparseNetworksGiveTheProcessorsBytes) {
  const std::unique_ptr<Model> odd = odd_sparse_model();
  for (uint64_t seed = 0; seed < 6; ++seed) {
    SCOPED_TRACE(seed);
    const Tiles tiles(random_cells(seed, 1 + seed * seed * 10), 150);
    expect_same_as_processor(*test_device(seed), tiles, seed % 2 == 0 ? *odd : paper_model());
  }
  // Two groups of lanes.
  expect_same_as_processor(*test_device(3), {uniform_cells(2100, 1 << 20), kPointsPerTile},
                           paper_model());
}

TEST(DeviceTiles, DamageGivesTheProcessorsCellsOrItsError) {
  const std::unique_ptr<const Model> best = testing::untrained_best(11);
  for (const auto& [model, rows, trials] :
       {std::tuple{&fast_model(), 300, 200}, {&paper_model(), 30, 16}, {best.get(), 100, 40}}) {
    const Tiles tiles(uniform_cells(rows, rows / 30 + 3), kPointsPerTile);
    const CellStreams sound = encode_cells(tiles.cells, tiles.tiling.base, *model);
    std::mt19937 random(5);
    int refused = 0;
    for (int trial = 0; trial < trials; ++trial) {
      CellStreams damaged = sound;
      Bytes& victim = trial % 3 == 0 ? damaged.duplicates : damaged.octree;
      victim[random() % victim.size()] = random();
      const auto on = [&, model = model](const Device* device) {
        return testing::outcome_of([&] {
          return decode_cells(damaged.octree, damaged.duplicates, tiles.cells.size(), *model,
                              device);
        });
      };
      const auto expected = on(nullptr);
      ASSERT_TRUE(on(test_device(trial).get()) == expected) << "trial " << trial;
      refused += static_cast<int>(expected.index());
    }
    EXPECT_GT(refused, trials / 2);
  }
}

TEST(DeviceTiles, RefusesAModelThatHasNoDeviceVersion) {
  struct Unported : Model {
    Unported() : Model(0xabc) {}
    void encode(const Octree& /*tree*/, Lanes<RangeEncoder>& /*lanes*/) const override {}
    void decode(Octree& /*tree*/, size_t /*max_nodes*/,
                Lanes<RangeDecoder>& /*lanes*/) const override {}
  };
  EXPECT_TRUE(testing::fails_with("model 00000abc runs only on the processor", [] {
    return test_device()->encode(std::array<Cell, 1>{}, {}, Unported());
  }));
}

}  // namespace
}  // namespace gauspcc::device
