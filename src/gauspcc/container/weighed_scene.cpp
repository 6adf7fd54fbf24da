#include "gauspcc/container/weighed_scene.h"

#include "gauspcc/core/error.h"
#include "gauspcc/core/parallel.h"
#include "gauspcc/geometry/box_tree.h"
#include "gauspcc/geometry/groups.h"
#include "gauspcc/geometry/sample.h"
#include "gauspcc/render/comparison.h"
#include "gauspcc/render/islands.h"
#include "gauspcc/render/retouch.h"

namespace gauspcc {
namespace {

// The views that set the precision, that check it, that retouch and that `compare` uses are all
// different.
constexpr uint32_t kWeighingSeed = 1;
constexpr uint32_t kCheckingSeed = 2;
constexpr uint32_t kRetouchingSeed = 3;

constexpr int kWindowSide = 224;

Effort effort_for(const EncodeOptions& options, size_t splats) {
  if (options.thorough) return {384, 60'000, 256, 64, 0.4};
  // A view's time grows with the scene, so small scenes can afford more of them.
  const size_t views = std::clamp<size_t>(8'000'000 / (splats + 1), 64, 96);
  return {views, 16'000, 0, views / 2, 1.5};
}

std::vector<Camera> some_of(std::span<const Camera> cameras, size_t most) {
  std::vector<Camera> picked;
  for (const Row i : sample_rows(cameras.size(), most)) picked.push_back(cameras[i]);
  return picked;
}

// Black pictures would pass any check, however coarse the file.
void require_in_view(const Gaussians& scene, const Sightings& seen) {
  if (seen.in_view > 0 || std::ranges::none_of(scene.alpha, [](float a) { return a > 1.0F / 255; }))
    return;
  fail(ErrorKind::kBadArgument,
       "the cameras see none of the splats; give cameras in the scene's own frame and units, or "
       "none");
}

Sensitivity weigh_alone(const Gaussians& scene, std::span<const Camera> views,
                        const Sightings& seen) {
  return SensitivityScale(scene, seen.splats, views, scene.size(), seen.in_view)
      .of(scene, seen.splats);
}

void append(Cloud& cloud, const Cloud& more) {
  cloud.rows += more.rows;
  for (size_t i = 0; i < cloud.columns.size(); ++i) {
    Bytes& bytes = cloud.columns[i].bytes;
    bytes.insert(bytes.end(), more.columns[i].bytes.begin(), more.columns[i].bytes.end());
  }
}

void set_base_colours(SourceSplats& splats, std::span<const Float3> colours) {
  for (size_t row = 0; row < colours.size(); ++row) splats.set_base_colour(row, colours[row]);
}

}  // namespace

WeighedScene::WeighedScene(const Parts& parts)
    : parts_(parts), effort_(effort_for(parts.options, parts.rows())) {
  parts.size() == 1 ? weigh_whole() : weigh_parts();
}

void WeighedScene::weigh_whole() {
  const Meter meter = parts_.meter("weighing");
  sample_ = piece_of(parts_.load(0).cloud, std::nullopt);
  const Gaussians& scene = sample_->scene;
  const auto weigh = [&] {
    const std::vector<Camera> cameras = some_of(parts_.options.cameras, effort_.weighing_views);
    if (cameras.empty()) return weigh_without_cameras(*sample_, effort_.weighing_views);
    const Sightings seen = sight_splats(scene, cameras, effort_.weighing_pixels);
    require_in_view(scene, seen);
    return weigh_alone(scene, cameras, seen);
  };
  sample_->splats = std::make_unique<SourceSplats>(scene, weigh());
  crowding_ = measure_crowding(scene.splats.position, scene.origin, sample_->splats->pixel);
  judge_ = std::make_unique<Judge>(scene, checking_views());
}

void WeighedScene::weigh_parts() {
  constexpr size_t kSampleRows = 16384;
  origin_ = origin_of(parts_.table);
  const std::vector<Camera> cameras = some_of(parts_.options.cameras, effort_.weighing_views);
  if (cameras.empty()) {
    Meter meter = parts_.meter("finding views");
    sketch_ = std::make_unique<SceneSketch>(parts_.table, meter);
  }
  Cloud sample = blank_like(parts_.table.outline, 0);
  Sightings sample_seen;
  const auto weigh = [&](const Piece& piece) {
    eyes_.emplace_back();
    const Sightings seen = cameras.empty()
                               ? weigh_by_neighbourhood(*piece.cloud, eyes_.back())
                               : sight_splats(piece.scene, cameras, effort_.weighing_pixels);
    sightings_.push_back(parts_.scratch.put(bytes_of(seen.splats)));
    const Buffer<Row> rows =
        sample_rows(piece.cloud->rows, kSampleRows * piece.cloud->rows / parts_.rows() + 1);
    append(sample, piece.cloud->gather(rows));
    for (const Row row : rows) sample_seen.splats.push_back(seen.splats[row]);
    sample_seen.in_view += seen.in_view;
  };
  // A part is weighed when it is first loaded for the judge.
  const SceneParts reference = [&](const TakePart& take) {
    Meter meter = parts_.meter("weighing");
    for (size_t part = 0; part < parts_.size(); ++part) {
      const std::shared_ptr<Piece> piece = piece_of(parts_.load(part).cloud, origin_);
      if (part == sightings_.size()) weigh(*piece);
      take(piece->scene);
      meter.add(piece->cloud->rows);
    }
  };
  parts_judge_ =
      std::make_unique<PartsJudge>(reference, checking_views(), parts_.scratch, parts_.most_rows());

  sample_ = piece_of(std::make_shared<const Cloud>(std::move(sample)), origin_);
  const Gaussians& scene = sample_->scene;
  if (cameras.empty()) {
    std::vector<float> pixels;
    for (size_t row = 0; row < scene.size(); ++row) {
      Sightings::Splat& splat = sample_seen.splats[row];
      // A neighbourhood of damaged rows has no pixel to speak of.
      if (scene.alpha[row] > 0) pixels.push_back(splat.pixel);
      splat.witness = Sensitivity::kNoView;
    }
    if (!pixels.empty()) pixel_ = quantile(pixels, 0.5);
    for (const Buffer<Row>& island : find_islands(scene)) {
      pixels.clear();
      for (const Row row : island) pixels.push_back(sample_seen.splats[row].pixel);
      pixel_ = std::min(pixel_, quantile(pixels, 0.5));
    }
  } else {
    require_in_view(scene, sample_seen);
    scale_ = std::make_unique<SensitivityScale>(scene, sample_seen.splats, cameras, parts_.rows(),
                                                sample_seen.in_view);
  }
  sample_->splats =
      std::make_unique<SourceSplats>(scene, sensitivity_of(scene, sample_seen.splats, {}));

  const auto is_position = [](const std::string& name) {
    return std::ranges::count(kPositionNames, name) != 0;
  };
  for (size_t part = 0; part < parts_.size(); ++part) {
    const SharedCloud cloud = parts_.load(part, is_position).cloud;
    const Crowding own = measure_crowding(cloud->positions(), scene.origin, sample_->splats->pixel);
    for (size_t i = 0; i < own.size(); ++i) crowding_[i] += own[i] * cloud->rows / parts_.rows();
  }
  base_colours_.resize(parts_.size());
}

// An island gets only its share of the scene's views, which may be none. So it is also weighed as
// a scene of its own. Nothing much finer than a pixel is kept, so the finest pixel serves for all.
Sensitivity WeighedScene::weigh_without_cameras(const Piece& piece, size_t view_count) const {
  const std::vector<Camera> views = invent_views(piece.scene, view_count, kWeighingSeed);
  Sensitivity whole =
      weigh_alone(piece.scene, views, sight_splats(piece.scene, views, effort_.weighing_pixels));
  for (const Buffer<Row>& rows : find_islands(piece.scene)) {
    const Sensitivity own = weigh_without_cameras(
        *piece_of(std::make_shared<const Cloud>(piece.cloud->gather(rows)), std::nullopt),
        view_count);
    const auto share = static_cast<float>(1.0 * rows.size() / piece.cloud->rows);
    for (size_t i = 0; i < rows.size(); ++i) {
      whole.colour[rows[i]] = std::max(whole.colour[rows[i]], share * own.colour[i]);
      whole.shape[rows[i]] = std::max(whole.shape[rows[i]], share * own.shape[i]);
    }
    whole.pixel = std::min(whole.pixel, own.pixel);
  }
  return whole;
}

// A few views of a huge scene come near little of it, though the next might be anywhere. So each
// neighbourhood is weighed as a scene of its own, which gets its share of all views. The result
// needs no SensitivityScale.
Sightings WeighedScene::weigh_by_neighbourhood(const Cloud& part, std::vector<Float3>& eyes) const {
  constexpr size_t kNeighbourhoods = 6;
  const std::vector<BoxTree::Point> points = points_of(part, 0, part.rows);
  std::vector<BoxTree::Point> sample;
  for (const Row row : sample_rows(part.rows, BoxTree::sample_for(kNeighbourhoods)))
    sample.push_back(points[row]);
  const BoxTree tree(std::move(sample), kNeighbourhoods);
  const Groups groups(tree.boxes_of(part.rows, [&](size_t row) { return points[row]; }),
                      tree.size());

  Sightings result{Buffer<Sightings::Splat>(part.rows)};
  for (size_t box = 0; box < tree.size(); ++box) {
    const std::span<const Row> rows = groups[box];
    const std::shared_ptr<Piece> piece =
        piece_of(std::make_shared<const Cloud>(part.gather(rows)), std::nullopt);
    const Sensitivity own = weigh_without_cameras(*piece, effort_.weighing_views * 3 / 4);
    const auto share = static_cast<float>(1.0 * rows.size() / parts_.rows());
    for (size_t i = 0; i < rows.size(); ++i) {
      const size_t witness =
          own.witness[i] + (own.witness[i] == Sensitivity::kNoView ? 0 : eyes.size());
      result.splats[rows[i]] = {share * own.colour[i], share * own.shape[i], own.pixel,
                                static_cast<uint16_t>(witness)};
    }
    for (const Float3& eye : own.eyes)
      eyes.emplace_back(Double3(eye) + piece->scene.origin - origin_);
  }
  return result;
}

Sensitivity WeighedScene::sensitivity_of(const Gaussians& scene,
                                         std::span<const Sightings::Splat> seen,
                                         const std::vector<Float3>& eyes) const {
  if (scale_) return scale_->of(scene, seen);
  Sensitivity result{Buffer<float>(seen.size()), Buffer<float>(seen.size()),
                     Buffer<uint16_t>(seen.size()), eyes, pixel_};
  std::ranges::transform(seen, result.colour.begin(), &Sightings::Splat::colour);
  std::ranges::transform(seen, result.shape.begin(), &Sightings::Splat::shape);
  std::ranges::transform(seen, result.witness.begin(), &Sightings::Splat::witness);
  return result;
}

// With a voxel size, moving the splats is the user's choice and no error of the encoder's.
std::shared_ptr<WeighedScene::Piece> WeighedScene::piece_of(
    SharedCloud cloud, const std::optional<Double3>& origin) const {
  const SplatView view = require_splats(*cloud);
  Gaussians scene = origin ? Gaussians(view, *origin) : Gaussians(view);
  if (const auto voxel_size = parts_.options.voxel_size) {
    const Grid grid{*voxel_size, {}};
    const Buffer<Cell> cells = voxelize(view.position, grid, OffGrid::kRefuse);
    for (size_t axis = 0; axis < 3; ++axis) {
      for (size_t row = 0; row < cells.size(); ++row) {
        scene.centre[axis][row] =
            static_cast<float>(grid.point(axis, cells[row][axis]) - scene.origin[axis]);
      }
    }
  }
  return std::make_shared<Piece>(Piece{std::move(cloud), std::move(scene)});
}

std::shared_ptr<WeighedScene::Piece> WeighedScene::load(size_t part) const {
  if (parts_.size() == 1) return sample_;
  std::shared_ptr<Piece> piece = piece_of(parts_.load(part).cloud, origin_);
  piece->splats = std::make_unique<SourceSplats>(
      piece->scene,
      sensitivity_of(piece->scene, sightings_[part].read<Sightings::Splat>(), eyes_[part]),
      &sample_->splats->typical);
  set_base_colours(*piece->splats, base_colours_[part].read<Float3>());
  return piece;
}

ShapePlan WeighedScene::plan(Precision precision) const {
  return plan_shapes(*sample_->splats, crowding_, precision, parts_.options.voxel_size);
}

double WeighedScene::psnr(const SceneParts& decoded) const {
  if (parts_judge_) return parts_judge_->psnr(decoded);
  double psnr = 0;
  decoded([&](const Gaussians& whole) { psnr = judge_->psnr(whole); });
  return psnr;
}

void WeighedScene::retouch(size_t part, Cloud& decoded, std::span<const Row> order) {
  const std::shared_ptr<Piece> piece =
      parts_.size() == 1 ? sample_ : piece_of(parts_.load(part).cloud, origin_);
  parallel_for(decoded.columns.size(), [&](size_t i) {
    Column& column = decoded.columns[i];
    if (column.name.starts_with("f_")) column = piece->cloud->find(column.name)->gather(order);
  });
  std::vector<Camera> cameras = views(effort_.retouching_views, kRetouchingSeed);
  for (size_t i = 0; cameras.size() < effort_.retouching_views / 8; ++i)
    cameras.push_back(cameras[i]);
  retouch_colours(decoded, piece->scene, cameras);

  const SplatView retouched = require_splats(decoded);
  Buffer<Float3> colours(order.size());
  for (size_t i = 0; i < order.size(); ++i)
    colours[order[i]] = {retouched.dc[0][i], retouched.dc[1][i], retouched.dc[2][i]};
  if (parts_.size() == 1) return set_base_colours(*sample_->splats, colours);
  base_colours_[part] = parts_.scratch.put(bytes_of(colours));
}

// Some of the user's cameras, or else made-up views.
std::vector<Camera> WeighedScene::views(size_t count, uint32_t seed) const {
  if (!parts_.options.cameras.empty()) return some_of(parts_.options.cameras, count);
  return sketch_ ? sketch_->invent_views(count, seed) : invent_views(sample_->scene, count, seed);
}

// A target PSNR is a promise about what `compare` will print, so it takes that command's views.
// Otherwise many small windows, at full resolution, sample the scene better for the time.
std::vector<Camera> WeighedScene::checking_views() {
  const EncodeOptions& options = parts_.options;
  std::vector<Camera> cameras;
  if (options.target_psnr) {
    cameras = views(options.cameras.empty() ? kComparisonViews : options.cameras.size(), 0);
  } else if (!options.cameras.empty()) {
    cameras = views(effort_.checking_views / 3, 0);
  } else {
    cameras = views(effort_.checking_views, kCheckingSeed);
    for (Camera& view : cameras) view = view.cropped(kWindowSide);
  }
  checking_view_count_ = cameras.size();
  return cameras;
}

}  // namespace gauspcc
