#include "gauspcc/render/islands.h"

#include <numeric>

#include "gauspcc/geometry/sample.h"

namespace gauspcc {
namespace {

constexpr size_t kSampleSize = 8192;
constexpr size_t kMostIslands = 32;  // Each takes time to weigh, so the last takes in all others.
constexpr size_t kNeighbours = 12;
constexpr size_t kFineNeighbours = 10;

// As shares of the size that is usual at a place. Published captures seldom have a patch under 1/4.
constexpr float kFine = 0.15F;
constexpr float kDust = 1e-4F;

// About how far its cameras are from a splat, in its longest deviations.
constexpr float kSight = 200;

template <class Value>
float quantile_of(std::span<const Row> rows, double share, const Value& value) {
  std::vector<float> values(rows.size());
  std::ranges::transform(rows, values.begin(), value);
  return quantile(values, share);
}

// The size of splat that the scene's own cameras would have left at each place.
class UsualSize {
 public:
  UsualSize(const Gaussians& scene, std::span<const Row> sample)
      : scene_(scene),
        middle_(middle_of(scene, sample)),
        core_(2.5F * quantile_of(sample, 0.5, [&](Row row) { return distance(row); })) {
    const auto reach = [&](Row row) { return scene.reach[row]; };
    // Where an island has half the splats or more, the median is one of its own.
    reach_ = std::max(quantile_of(sample, 0.5, reach), quantile_of(sample, 0.75, reach) / 3);
    core_ = std::max(core_, 3 * reach_);
  }

  [[nodiscard]] bool is_under(Row row, float share) const {
    const float reach = scene_.reach[row];
    return reach > kDust * reach_ && reach < share * reach_ * std::max(1.0F, distance(row) / core_);
  }

 private:
  [[nodiscard]] float distance(Row row) const { return length(scene_.centre_of(row) - middle_); }

  const Gaussians& scene_;
  Float3 middle_;
  float reach_;
  float core_;
};

// Fine splats that lie close among other fine ones. Every scene has some that stand alone.
Buffer<Row> find_seeds(const Gaussians& scene, std::span<const Row> sample,
                       const UsualSize& usual) {
  Buffer<Row> seeds;
  std::vector<std::pair<float, Row>> near;
  for (const Row row : sample) {
    if (!usual.is_under(row, kFine)) continue;
    const float sight = kSight * scene.reach[row];
    near.clear();
    for (const Row other : sample) {
      const Float3 offset = scene.centre_of(other) - scene.centre_of(row);
      const float square = dot(offset, offset);
      if (square > 0 && square < sight * sight) near.emplace_back(square, other);
    }
    if (near.size() < kNeighbours) continue;
    std::ranges::nth_element(near, near.begin() + kNeighbours - 1);
    const auto is_fine = [&](const auto& other) { return usual.is_under(other.second, kFine); };
    if (std::ranges::count_if(std::span(near).first(kNeighbours), is_fine) >= int{kFineNeighbours})
      seeds.push_back(row);
  }
  return seeds;
}

struct Extent {
  Float3 low{INFINITY, INFINITY, INFINITY};
  Float3 high{-INFINITY, -INFINITY, -INFINITY};

  void add(const Float3& centre, float radius) {
    for (size_t axis = 0; axis < 3; ++axis) {
      low[axis] = std::min(low[axis], centre[axis] - radius);
      high[axis] = std::max(high[axis], centre[axis] + radius);
    }
  }

  [[nodiscard]] bool holds(const Float3& point) const {
    return std::ranges::equal(low, point, std::less_equal()) &&
           std::ranges::equal(point, high, std::less_equal());
  }
};

// What is in sight of each chain of seeds that are in sight of one another. A seed or two are
// chance.
std::vector<Extent> extents_of(const Gaussians& scene, Buffer<Row> seeds) {
  constexpr ptrdiff_t kLeastSeeds = 6;
  // The finest first, so that a coarse island does not swallow a fine one in its sight.
  std::ranges::stable_sort(seeds, {}, [&](Row row) { return scene.reach[row]; });
  std::vector<Extent> extents;
  for (auto next = seeds.begin(); next != seeds.end();) {
    const auto first = next;
    Extent extent;
    for (auto end = next + 1; next != end; ++next) {
      const Float3 centre = scene.centre_of(*next);
      const float sight = kSight * scene.reach[*next];
      extent.add(centre, 2 * sight);
      end = std::stable_partition(end, seeds.end(), [&](Row other) {
        return length(scene.centre_of(other) - centre) <
               std::min(sight, 4 * kSight * scene.reach[other]);
      });
    }
    if (next - first >= kLeastSeeds) extents.push_back(extent);
  }
  return extents;
}

}  // namespace

Float3 middle_of(const Gaussians& scene, std::span<const Row> rows) {
  Float3 middle;
  for (size_t axis = 0; axis < 3; ++axis)
    middle[axis] = quantile_of(rows, 0.5, [&](Row row) { return scene.centre[axis][row]; });
  return middle;
}

std::vector<Buffer<Row>> find_islands(const Gaussians& scene, std::span<const Row> rows) {
  const auto shows = [&](Row row) { return scene.alpha[row] >= 1.0F / 255; };
  Buffer<Row> sample;
  for (const Row i : sample_rows(rows.size(), kSampleSize)) {
    if (shows(rows[i])) sample.push_back(rows[i]);
  }
  if (sample.empty()) return {};
  const UsualSize usual(scene, sample);
  const std::vector<Extent> extents = extents_of(scene, find_seeds(scene, sample, usual));
  if (extents.empty()) return {};

  std::vector<Buffer<Row>> islands(std::min(extents.size(), kMostIslands));
  for (const Row row : rows) {
    if (!shows(row) || !usual.is_under(row, 1)) continue;
    const auto home = std::ranges::find_if(
        extents, [&](const Extent& extent) { return extent.holds(scene.centre_of(row)); });
    if (home != extents.end())
      islands[std::min<size_t>(home - extents.begin(), kMostIslands - 1)].push_back(row);
  }
  // Islands are searched for islands in turn, which must soon end.
  std::erase_if(islands, [&](const Buffer<Row>& island) {
    return island.empty() || 5 * island.size() > 4 * rows.size();
  });
  return islands;
}

std::vector<Buffer<Row>> find_islands(const Gaussians& scene) {
  Buffer<Row> rows(scene.size());
  std::iota(rows.begin(), rows.end(), 0);
  return find_islands(scene, rows);
}

}  // namespace gauspcc
