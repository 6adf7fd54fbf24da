#pragma once

#include "gauspcc/attributes/splats/shape_quantiser.h"
#include "gauspcc/container/parts.h"
#include "gauspcc/render/judge.h"
#include "gauspcc/render/parts_judge.h"
#include "gauspcc/render/viewpoints.h"

namespace gauspcc {

struct Effort {
  size_t weighing_views;
  float weighing_pixels;
  size_t retouching_views;
  size_t checking_views;
  double slack;  ///< How many decibels over its target a quality may land.
};

/// A splat scene as the encoder sees it: how much each splat matters, and what its pictures are.
/// The check is of the whole scene, however many parts it has. Weighing and retouching draw a part
/// by itself.
class WeighedScene {
 public:
  /// A part, ready to be quantised.
  struct Piece {
    SharedCloud cloud;
    Gaussians scene;
    std::unique_ptr<SourceSplats> splats{};
  };

  explicit WeighedScene(const Parts& parts);

  [[nodiscard]] const Effort& effort() const { return effort_; }
  /// How many decibels the weights are likely to promise beyond what the check will find: a
  /// neighbourhood is also seen in the views of others.
  [[nodiscard]] double optimism() const { return sketch_ ? 2.2 : 0; }
  [[nodiscard]] std::shared_ptr<Piece> load(size_t part) const;
  [[nodiscard]] ShapePlan plan(Precision precision) const;

  /// Of a decoded scene, in the same parts.
  [[nodiscard]] double psnr(const SceneParts& decoded) const;
  [[nodiscard]] size_t checking_view_count() const { return checking_view_count_; }

  /// Fits a part's colours to the shapes in `decoded`, whose rows are the part's in `order`.
  void retouch(size_t part, Cloud& decoded, std::span<const Row> order);

 private:
  void weigh_whole();
  void weigh_parts();
  [[nodiscard]] Sensitivity weigh_without_cameras(const Piece& piece, size_t view_count) const;
  [[nodiscard]] Sightings weigh_by_neighbourhood(const Cloud& part,
                                                 std::vector<Float3>& eyes) const;
  [[nodiscard]] Sensitivity sensitivity_of(const Gaussians& scene,
                                           std::span<const Sightings::Splat> seen,
                                           const std::vector<Float3>& eyes) const;
  [[nodiscard]] std::shared_ptr<Piece> piece_of(SharedCloud cloud,
                                                const std::optional<Double3>& origin) const;
  [[nodiscard]] std::vector<Camera> views(size_t count, uint32_t seed) const;
  [[nodiscard]] std::vector<Camera> checking_views();

  const Parts& parts_;
  Effort effort_;
  std::shared_ptr<Piece> sample_;  // The whole scene, if that is one part.
  Crowding crowding_{};
  size_t checking_view_count_ = 0;
  std::unique_ptr<Judge> judge_;

  // For several parts.
  Double3 origin_;
  std::unique_ptr<SceneSketch> sketch_;
  std::unique_ptr<SensitivityScale> scale_;  // With the user's cameras.
  float pixel_ = 1;                          // Without them,
  std::vector<std::vector<Float3>> eyes_;    // each part has its own views.
  std::unique_ptr<PartsJudge> parts_judge_;
  std::vector<Scratch::Item> sightings_;
  std::vector<Scratch::Item> base_colours_;  // Empty until retouched.
};

}  // namespace gauspcc
