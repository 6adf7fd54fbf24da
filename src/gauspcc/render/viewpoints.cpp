#include "gauspcc/render/viewpoints.h"

#include <algorithm>
#include <map>
#include <numbers>
#include <numeric>
#include <optional>
#include <random>

#include "gauspcc/cloud/sh_basis.h"
#include "gauspcc/core/parallel.h"
#include "gauspcc/geometry/sample.h"
#include "gauspcc/render/islands.h"

namespace gauspcc {
namespace {

constexpr float kPi = std::numbers::pi_v<float>;
constexpr size_t kProbeCount = 8192;
constexpr size_t kNeighbourCount = 48;
constexpr Float3 kDown(0, 1, 0);  // Files rarely say; this is COLMAP's, and most viewers'.

// Training leaves the middle axis of a typical splat about 1/450 of its distance from the cameras.
constexpr float kDistancePerSigma = 450;
// Cameras keep within this many times the median distance of a splat from the scene's middle.
constexpr float kRoamingRadius = 2.5F;

// Directions are the cells of a cube map.
constexpr int kFaceSide = 6;
constexpr int kDirectionCount = 6 * kFaceSide * kFaceSide;
using PerDirection = std::array<float, kDirectionCount>;

int cell_of(const Float3& v) {
  int axis = std::abs(v[1]) > std::abs(v[0]) ? 1 : 0;
  if (std::abs(v[2]) > std::abs(v[axis])) axis = 2;
  const auto step = [&](int other) {
    const float place = (v[(axis + other) % 3] / std::abs(v[axis]) + 1) * 0.5F * kFaceSide;
    return std::min(static_cast<int>(place), kFaceSide - 1);
  };
  return ((2 * axis + (v[axis] < 0 ? 1 : 0)) * kFaceSide + step(1)) * kFaceSide + step(2);
}

// (u, v) is a place in the cell, from 0 to 1.
Float3 direction_of(int cell, float u = 0.5F, float v = 0.5F) {
  const int face = cell / (kFaceSide * kFaceSide), row = cell / kFaceSide % kFaceSide;
  Float3 result;
  result[face / 2] = face % 2 == 0 ? 1 : -1;
  result[(face / 2 + 1) % 3] = (row + u) * 2 / kFaceSide - 1;
  result[(face / 2 + 2) % 3] = (cell % kFaceSide + v) * 2 / kFaceSide - 1;
  return normalised(result);
}

using Harmonics = std::array<float, kMaxShCount>;

// A splat that stands for its share of the scene.
struct Probe {
  Float3 centre;
  float sigma;  // The middle one.
  float cover;  // The area that its share blocks, seen from a random side.
  float alpha;
  Harmonics swing;  // Of its grey about its constant colour, scaled to unit length.
  std::optional<size_t> island{};
};

// Finds the splats that block the most, of which a sample would miss nearly all.
class GiantFinder {
 public:
  static Buffer<Row> sample_of(size_t count) { return sample_rows(count, 16 * kProbeCount); }

  // `sample` holds the rows sample_of(count), or else all.
  GiantFinder(const Gaussians& sample, size_t count) {
    std::vector<float> bulks;
    for (const Row row : sample_of(sample.size())) bulks.push_back(bulk(sample, row));
    if (!bulks.empty()) least_ = quantile(bulks, 1 - std::min(1.0, 1.0 * kWanted / count));
  }

  // Is shown the scene's rows in their order.
  void search(const Gaussians& block) {
    for (Row row = 0; row < block.size() && rows_.size() < 4 * kWanted; ++row) {
      if (bulk(block, row) > least_) rows_.push_back(static_cast<Row>(searched_ + row));
    }
    searched_ += block.size();
  }

  [[nodiscard]] const Buffer<Row>& rows() const { return rows_; }

 private:
  static constexpr size_t kWanted = 1024;

  static float bulk(const Gaussians& scene, Row row) {
    return scene.alpha[row] * scene.reach[row] * scene.reach[row];
  }

  float least_ = 0;
  size_t searched_ = 0;
  Buffer<Row> rows_;
};

Probe probe_of(const Gaussians& scene, Row row, float share, const Float3& middle) {
  Float3 sigma = ellipsoid_of(scene.splats, row).sigma;
  std::sort(sigma.begin(), sigma.end());
  Probe probe{scene.centre_of(row) - middle,
              sigma[1],
              share * scene.alpha[row] * kPi * sigma[1] * sigma[2],
              scene.alpha[row],
              {}};
  const size_t count = sh_rest_count(scene.splats.sh_degree);
  for (size_t i = 0; i < 3 * count; ++i) probe.swing[1 + i % count] += scene.splats.rest[i][row];
  const float energy =
      std::inner_product(probe.swing.begin(), probe.swing.end(), probe.swing.begin(), 0.0F);
  for (float& value : probe.swing) value = std::isnormal(energy) ? value / std::sqrt(energy) : 0;
  return probe;
}

// If the scene is a room, how far its walls are from its middle. A room surrounds its middle at no
// very unequal distances, as a hollow object does too; but a room has things in it.
std::optional<PerDirection> find_walls(std::span<const Probe> probes) {
  std::vector<std::vector<float>> distances(kDirectionCount);
  for (const Probe& probe : probes) {
    const float distance = length(probe.centre);
    if (std::isnormal(distance)) distances[cell_of(probe.centre)].push_back(distance);
  }
  PerDirection walls{};
  size_t contents = 0;
  for (int cell = 0; cell < kDirectionCount; ++cell) {
    if (distances[cell].size() < 3) continue;
    walls[cell] = quantile(distances[cell], 0.9);
    contents +=
        std::ranges::count_if(distances[cell], [&](float d) { return d < 0.6F * walls[cell]; });
  }
  PerDirection sorted = walls;
  std::sort(sorted.begin(), sorted.end());
  const bool surrounded = sorted[kDirectionCount / 6] > 0.3F * sorted[kDirectionCount * 5 / 6];
  if (!surrounded || contents * 10 < probes.size()) return std::nullopt;
  return walls;
}

class Scout {
 public:
  // `rows` are a sample of a scene of `count`, or of an island of that many around `middle`.
  Scout(const Gaussians& scene, std::span<const Row> rows, std::span<const Row> giants,
        size_t count, const Float3& middle = {})
      : scene_(scene), middle_(middle) {
    std::map<Row, size_t> island_of;
    for (const Buffer<Row>& island : find_islands(scene, rows)) {
      for (const Row row : island) island_of[row] = islands_.size();
      islands_.emplace_back(scene, island, std::span<const Row>(),
                            count * island.size() / rows.size(), middle_of(scene, island));
    }
    std::vector<float> radii;
    std::vector<float> sigmas;
    for (const Row row : rows) {
      if (scene.alpha[row] < 1.0F / 255) continue;
      probes_.push_back(probe_of(scene, row, static_cast<float>(count) / rows.size(), middle));
      if (island_of.contains(row)) probes_.back().island = island_of[row];
      radii.push_back(length(probes_.back().centre));
      sigmas.push_back(probes_.back().sigma);
    }
    for (const Row row : giants) giants_.push_back(probe_of(scene, row, 1, middle));
    walls_ = find_walls(probes_);
    if (probes_.empty()) radii = sigmas = {0};
    typical_sigma_ = quantile(sigmas, 0.5);
    radius_ = std::max(quantile(radii, 0.5), 3 * typical_sigma_);
    if (!(radius_ > 0 && radius_ < 1e18F)) radius_ = 1;
    typical_sigma_ = std::max(typical_sigma_, radius_ * 1e-6F);
    if (probes_.empty()) probes_.push_back({{}, typical_sigma_, 0, 0, {}});
    for (int cell = 0; cell < kDirectionCount; ++cell) {
      directions_[cell] = direction_of(cell);
      const Harmonics basis = harmonics_along(directions_[cell] * -1);
      for (int k = 0; k < kMaxShCount; ++k) bases_[k][cell] = basis[k];
    }
  }

  [[nodiscard]] std::vector<Camera> views(size_t count, uint32_t seed) const {
    std::vector<Camera> result(count);
    parallel_for(count, [&](size_t i) { result[i] = view(seed, i); });
    return result;
  }

 private:
  [[nodiscard]] Camera view(uint32_t seed, size_t index, int attempt = 0) const {
    std::seed_seq seeds{seed, static_cast<uint32_t>(index), static_cast<uint32_t>(attempt)};
    std::mt19937 engine(seeds);
    const auto random = [&] { return static_cast<float>(engine() >> 8) / (1 << 24); };
    const bool overview = seed == 0 && index == 0;
    // Targets are spread evenly along the file, in which near splats tend to be near.
    const uint64_t turn =
        static_cast<uint32_t>((index + 7919 * (seed + 31 * attempt)) * 2654435761U);
    const Probe& chosen = probes_[turn * probes_.size() >> 32];
    // Under its own index, the view would pick from as narrow a stretch of the island's rows.
    if (chosen.island && !overview) return islands_[*chosen.island].view(seed, 1021 * index + 4);
    const Float3 target = overview ? Float3() : chosen.centre;
    const std::vector<const Probe*> near = neighbours(target, overview ? 1024 : kNeighbourCount);
    const float wanted =
        overview ? radius_ * kRoamingRadius : wanted_distance(near) * std::exp2(random() - 0.5F);

    const PerDirection clear = clear_distances(target, wanted, overview ? 5 : 1);
    PerDirection odds = trained_sides(near);
    // Harmonics say which side of a wall is the inside. Without them, some views still go outside.
    const bool keep_indoors = overview || (scene_.splats.sh_degree == 0 && index % 4 != 3);
    PerDirection distance;
    for (int cell = 0; cell < kDirectionCount; ++cell) {
      const float allowed = std::min(wanted, roaming_limit(target, directions_[cell]));
      distance[cell] = std::min(allowed, clear[cell]);
      if (keep_indoors) distance[cell] = indoor_part(target, directions_[cell], distance[cell]);
      odds[cell] *= std::pow(distance[cell] / wanted, overview ? 1 : 4.0F);
    }
    std::partial_sum(odds.begin(), odds.end(), odds.begin());

    // The better of two draws: choosing harder would leave sides of the scene unseen.
    Camera best;
    float best_merit = -1;
    bool buried = false;
    for (int trial = 0; trial < (overview ? 32 : 2); ++trial) {
      const auto cell = static_cast<int>(
          std::lower_bound(odds.begin(), odds.end() - 1, random() * odds.back()) - odds.begin());
      const float u = random();
      const Float3 away = direction_of(cell, u, random());
      const Float3 eye = target + away * distance[cell];
      const float merit = clarity(eye, away * -1, distance[cell]) * (1 + 0.3F * random()) *
                          familiarity(eye, away * -1);
      if (trial > 0 && !(merit > best_merit)) continue;
      best_merit = merit;
      best = look_at(target, away, distance[cell]);
      buried = distance[cell] < 0.2F * std::min(wanted, radius_);
    }
    return buried && attempt < 3 ? view(seed, index, attempt + 1) : best;
  }

  [[nodiscard]] Harmonics harmonics_along(const Float3& gaze) const {
    Harmonics basis{};
    sh_basis(scene_.splats.sh_degree, gaze[0], gaze[1], gaze[2], basis.data());
    return basis;
  }

  // Roughly, the share of the picture that nothing close to the camera covers.
  [[nodiscard]] float clarity(const Float3& eye, const Float3& forward, float distance) const {
    float cover = 0;
    for (const Probe& giant : giants_) {
      const Float3 offset = giant.centre - eye;
      const float depth = dot(offset, forward);
      if (!(depth > 0 && depth < 0.6F * distance)) continue;
      if (length(offset - forward * depth) > 0.6F * depth + 2 * giant.sigma) continue;
      cover += std::min(giant.cover / (depth * depth), giant.alpha);
    }
    return std::exp(-2 * std::min(cover, 20.0F));
  }

  // How much the splats in view swing in colour towards the camera: see trained_sides().
  [[nodiscard]] float familiarity(const Float3& eye, const Float3& forward) const {
    if (scene_.splats.sh_degree == 0) return 1;
    float sum = 1e-3F, count = 8;
    for (size_t i = 0; i < probes_.size(); i += 16) {
      const Float3 gaze = normalised(probes_[i].centre - eye);
      if (!(dot(gaze, forward) > 0.8F)) continue;
      const Harmonics basis = harmonics_along(gaze);
      const float value =
          std::inner_product(basis.begin(), basis.end(), probes_[i].swing.begin(), 0.0F);
      sum += value * value;
      ++count;
    }
    return sum / count;
  }

  [[nodiscard]] std::vector<const Probe*> neighbours(const Float3& target, size_t count) const {
    std::vector<std::pair<float, const Probe*>> all;
    all.reserve(probes_.size());
    for (const Probe& probe : probes_) all.emplace_back(length(probe.centre - target), &probe);
    std::vector<const Probe*> nearest(std::min(count, all.size()));
    std::partial_sort(all.begin(), all.begin() + std::ssize(nearest), all.end());
    for (size_t i = 0; i < nearest.size(); ++i) nearest[i] = all[i].second;
    return nearest;
  }

  // Fine splats may be fine detail and not a near camera, so they count for half.
  [[nodiscard]] float wanted_distance(const std::vector<const Probe*>& near) const {
    std::vector<double> sigmas;
    sigmas.reserve(near.size());
    for (const Probe* probe : near) sigmas.push_back(probe->sigma);
    const float ratio = std::max(static_cast<float>(quantile(sigmas, 0.5)) / typical_sigma_, 0.1F);
    return kDistancePerSigma * typical_sigma_ * std::max(ratio, std::sqrt(ratio));
  }

  // As much of `distance` as leaves the camera inside the room, if the scene is one.
  [[nodiscard]] float indoor_part(const Float3& target, const Float3& direction,
                                  float distance) const {
    for (int i = 0; walls_ && i < 16; ++i, distance *= 0.8F) {
      const Float3 eye = target + direction * distance;
      if (!std::isnormal(length(eye)) || length(eye) < 0.8F * (*walls_)[cell_of(eye)]) break;
    }
    return distance;
  }

  // How far a camera may back away before it leaves the region where cameras are.
  [[nodiscard]] float roaming_limit(const Float3& target, const Float3& direction) const {
    const float closest = -dot(target, direction);
    const float miss = length(target + direction * closest);
    const float roam = kRoamingRadius * radius_;
    return std::max(radius_, closest + std::sqrt(std::max(0.0F, roam * roam - miss * miss)));
  }

  // How far one can see from the target, once out of the surface that it belongs to.
  [[nodiscard]] PerDirection clear_distances(const Float3& target, float wanted,
                                             int first_shell) const {
    constexpr int kShells = 12;
    constexpr float kCellAngle = 4 * kPi / kDirectionCount;
    const float furthest = std::min(wanted, length(target) + kRoamingRadius * radius_);
    const float shell_depth = 1.1F * furthest / kShells;
    std::vector<std::array<float, kShells>> depths(kDirectionCount);
    for (const Probe& probe : probes_) {
      const Float3 offset = probe.centre - target;
      const float distance = length(offset);
      const float shell = distance / shell_depth;
      if (!(shell >= 1 && shell < kShells)) continue;
      // One probe alone is weak evidence of a wall.
      depths[cell_of(offset)][static_cast<int>(shell)] +=
          std::min(probe.cover / (distance * distance * kCellAngle), probe.alpha);
    }
    PerDirection clear;
    for (int cell = 0; cell < kDirectionCount; ++cell) {
      int shell = first_shell;
      for (float depth = 0; shell < kShells && (depth += depths[cell][shell]) < 1;) ++shell;
      clear[cell] = (shell - 0.5F) * shell_depth;
    }
    return clear;
  }

  // Training adds to a splat's harmonics only their values towards the cameras that see it, so
  // the colour swings most on the sides that were photographed.
  [[nodiscard]] PerDirection trained_sides(const std::vector<const Probe*>& near) const {
    const size_t count = sh_rest_count(scene_.splats.sh_degree);
    PerDirection swing{};
    for (const Probe* probe : near) {
      PerDirection values{};
      for (size_t k = 1; k <= count; ++k) {
        for (int cell = 0; cell < kDirectionCount; ++cell)
          values[cell] += probe->swing[k] * bases_[k][cell];
      }
      for (int cell = 0; cell < kDirectionCount; ++cell) swing[cell] += values[cell] * values[cell];
    }
    // Low harmonics swing almost as much on the far side, so the lean of the whole must decide.
    Float3 lean;
    for (int cell = 0; cell < kDirectionCount; ++cell)
      lean = lean + directions_[cell] * swing[cell];
    lean = lean * (1 / std::accumulate(swing.begin(), swing.end(), 1e-9F));
    const float most = *std::max_element(swing.begin(), swing.end());
    for (int cell = 0; cell < kDirectionCount; ++cell) {
      const float height = -dot(directions_[cell], kDown);
      // With no such evidence, people look from a little above.
      swing[cell] = most > 0 ? swing[cell] / most * std::exp(8 * dot(lean, directions_[cell]))
                             : std::exp(-2 * (height - 0.3F) * (height - 0.3F));
    }
    return swing;
  }

  [[nodiscard]] Camera look_at(const Float3& target, const Float3& away, float distance) const {
    const Float3 forward = away * -1;
    const Float3 level = cross(kDown, forward);
    const Float3 right = length(level) > 1e-3F ? normalised(level) : perpendicular_to(forward);
    return {.position = scene_.origin + Double3(middle_) + Double3(target + away * distance),
            .axes = {right, cross(forward, right), forward},
            .width = 1024,
            .height = 768,
            .fx = kInventedFocal,
            .fy = kInventedFocal,
            .near = 0.2F * std::min(distance, radius_)};
  }

  const Gaussians& scene_;
  Float3 middle_;  // All other places are relative to it.
  std::vector<Scout> islands_;
  std::vector<Probe> probes_;
  std::vector<Probe> giants_;
  std::optional<PerDirection> walls_;
  float typical_sigma_;
  float radius_;
  std::array<Float3, kDirectionCount> directions_;  // From the target to the camera.
  std::array<PerDirection, kMaxShCount> bases_;
};

}  // namespace

std::vector<Camera> invent_views(const Gaussians& scene, size_t count, uint32_t seed) {
  GiantFinder giants(scene, scene.size());
  giants.search(scene);
  return Scout(scene, sample_rows(scene.size(), kProbeCount), giants.rows(), scene.size())
      .views(count, seed);
}

Double3 origin_of(const Table& scene) {
  const Cloud sample = scene.gather(Gaussians::origin_rows(scene.outline.rows));
  return Gaussians(require_splats(sample)).origin;
}

SceneSketch::SceneSketch(const Table& scene, Meter& meter)
    : count_(scene.outline.rows), origin_(origin_of(scene)) {
  const Cloud sample = scene.gather(GiantFinder::sample_of(count_));
  GiantFinder giants(Gaussians(require_splats(sample), origin_), count_);
  const CloudStream stream = stream_of(scene);
  for (size_t i = 0; i < stream.blocks; ++i) {
    const SharedCloud block = stream.block(i);
    giants.search(Gaussians(require_splats(*block), origin_));
    meter.add(block->rows);
  }
  Buffer<Row> rows = sample_rows(count_, kProbeCount);
  probes_ = rows.size();
  rows.insert(rows.end(), giants.rows().begin(), giants.rows().end());
  splats_ = scene.gather(rows);
}

std::vector<Camera> SceneSketch::invent_views(size_t count, uint32_t seed) const {
  const Gaussians scene(require_splats(splats_), origin_);
  Buffer<Row> rows(splats_.rows);
  std::iota(rows.begin(), rows.end(), 0);
  return Scout(scene, std::span(rows).first(probes_), std::span(rows).subspan(probes_), count_)
      .views(count, seed);
}

}  // namespace gauspcc
