#include <hwy/targets.h>

#include <numbers>

#include "gauspcc/cloud/difference.h"
#include "gauspcc/cloud/sample_scene.h"
#include "gauspcc/cloud/sh_basis.h"
#include "gauspcc/core/file.h"
#include "gauspcc/core/parallel.h"
#include "gauspcc/formats/formats.h"
#include "gauspcc/render/comparison.h"
#include "gauspcc/render/metrics.h"
#include "gauspcc/render/rasteriser.h"
#include "gauspcc/render/viewpoints.h"
#include "support/testing.h"

namespace gauspcc {
namespace {

using testing::fails_with;

constexpr Camera kAtOrigin{{}, {{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}}, 65, 65, 100, 100};

std::span<float> values(Cloud& cloud, const std::string& name) {
  return cloud.find(name)->values<float>();
}

// White balls of half opacity on the camera's axis, two pixels in deviation at depth 5.
Cloud balls_at(const std::vector<float>& depths) {
  Cloud cloud = sample_scene(depths.size());
  for (Column& column : cloud.columns) {
    const float value = column.name.starts_with("scale")  ? std::log(0.1F)
                        : column.name.starts_with("f_dc") ? static_cast<float>(0.5 / kShC0)
                                                          : 0;
    std::ranges::fill(column.values<float>(), value);
  }
  std::ranges::copy(depths, values(cloud, "z").begin());
  return cloud;
}

Image draw(const Cloud& cloud, const Camera& camera = kAtOrigin) {
  return render(Gaussians(require_splats(cloud)), camera);
}

float red_at(const Image& image, int x) { return image.planes[0][32 * image.width + x]; }

TEST(Render, OneSplatIsAGaussianWithTheScreenBlur) {
  const Image image = draw(balls_at({5}));
  for (int offset = 0; offset < 6; ++offset) {
    EXPECT_NEAR(red_at(image, 32 + offset), 0.5 * std::exp(-0.5 * offset * offset / 4.3), 1e-4);
  }
  EXPECT_EQ(red_at(image, 40), 0);
}

TEST(Render, NearerSplatsCoverFurtherOnes) {
  Cloud cloud = balls_at({6, 5, -5});
  values(cloud, "f_dc_0")[1] *= -1;
  EXPECT_NEAR(red_at(draw(cloud), 32), 0.25, 1e-4);
}

TEST(Render, AntialiasingAndTheMipFilterKeepASplatsLight) {
  Cloud cloud = balls_at({5});
  cloud.comments = {"SplatRenderMode: mip"};
  EXPECT_NEAR(red_at(draw(cloud), 32), 0.5 * 4 / 4.3, 1e-4);
  cloud.comments.clear();
  cloud.add<float>("filter_3D")[0] = 0.1F;
  EXPECT_NEAR(red_at(draw(cloud), 32), 0.5 / std::pow(2, 1.5), 1e-4);
}

TEST(Render, InfinitiesWithAMeaningAreDrawnAndDamageIsNot) {
  Cloud cloud = balls_at({5});
  values(cloud, "opacity")[0] = INFINITY;
  values(cloud, "scale_2")[0] = -INFINITY;
  EXPECT_NEAR(red_at(draw(cloud), 32), 0.99, 1e-4);
  for (const char* name : {"x", "opacity", "scale_1", "f_dc_2", "f_rest_7"}) {
    Cloud damaged = balls_at({5, 4});
    values(damaged, name)[1] = NAN;
    EXPECT_EQ(draw(damaged), draw(balls_at({5}))) << name;
  }
  EXPECT_EQ(red_at(draw(balls_at({})), 32), 0);
}

TEST(Render, ThreadsChangeNothingAndInstructionSetsNextToNothing) {
  const Cloud cloud = sample_scene(40'001);
  const Camera camera = invent_views(Gaussians(require_splats(cloud)), 1)[0].reduced(3);
  const Image expected = draw(cloud, camera);
  with_threads(1, [&] { EXPECT_EQ(draw(cloud, camera), expected); });
  for (const int64_t target : hwy::SupportedAndGeneratedTargets()) {
    hwy::SetSupportedTargetsForTest(target);
    EXPECT_GT(squared_error(draw(cloud, camera), expected).psnr(), 70) << hwy::TargetName(target);
  }
  hwy::SetSupportedTargetsForTest(0);
}

TEST(Render, MatchesTheOriginalRasteriser) {
  for (const std::string name : {"scenes/fox", "scenes/garden"}) {
    const std::string stem = testing::data_path(name);
    SKIP_WITHOUT(stem + ".ply");
    const Image ours = draw(read_cloud(stem + ".ply"), read_cameras(stem + ".cameras.json")[0]);
    const Image theirs = decode_png(read_file(stem + ".view0.png"));
    EXPECT_GT(squared_error(decode_png(encode_png(ours)), theirs).psnr(), 60) << name;
  }
}

TEST(ShBasis, IsOrthonormal) {
  constexpr int kSamples = 20'000;
  double gram[kMaxShCount][kMaxShCount] = {};
  for (int sample = 0; sample < kSamples; ++sample) {
    const Float3 d = spread_direction(sample, kSamples);
    float y[kMaxShCount];
    sh_basis(kMaxShDegree, d[0], d[1], d[2], y);
    for (int i = 0; i < kMaxShCount; ++i) {
      for (int j = 0; j <= i; ++j) gram[i][j] += y[i] * y[j] * 4 * std::numbers::pi / kSamples;
    }
  }
  for (int i = 0; i < kMaxShCount; ++i) {
    for (int j = 0; j <= i; ++j) EXPECT_NEAR(gram[i][j], i == j ? 1 : 0, 1e-3) << i << " " << j;
  }
}

TEST(Metrics, HaveTheirTextbookValues) {
  Image a(200, 200), b(200, 200);
  for (size_t channel = 0; channel < 3; ++channel) {
    std::ranges::fill(a.planes[channel], 0.5F);
    std::ranges::fill(b.planes[channel], 0.6F);
  }
  EXPECT_NEAR(squared_error(a, b).psnr(), 20, 1e-4);
  EXPECT_EQ(squared_error(a, a).psnr(), INFINITY);
  EXPECT_NEAR(ssim(a, b), 0.6001 / 0.6101, 2e-3);
  EXPECT_NEAR(ssim(a, a), 1, 1e-5);
}

TEST(Viewpoints, ShowTheSameWhateverTheUnits) {
  const Cloud cloud = sample_scene(20'000);
  Cloud tiny = cloud;
  for (Column& column : tiny.columns) {
    for (float& value : column.values<float>()) {
      if (column.name.size() == 1) value /= 1024;
      if (column.name.starts_with("scale")) value -= std::log(1024.0F);
    }
  }
  const auto views = invent_views(Gaussians(require_splats(cloud)), 4);
  const auto tiny_views = invent_views(Gaussians(require_splats(tiny)), 4);
  for (size_t i = 0; i < views.size(); ++i) {
    const Image image = draw(cloud, views[i].reduced(8));
    EXPECT_GT(std::ranges::count_if(image.planes[1], [](float v) { return v > 0.05F; }), 2000);
    EXPECT_GT(squared_error(image, draw(tiny, tiny_views[i].reduced(8))).psnr(), 50);
  }
}

// A cube of side 2 and degree 0, with a block of a fifth of the splats on its floor if furnished.
Cloud box(bool furnished) {
  Cloud cloud = balls_at(std::vector<float>(20'000));
  std::erase_if(cloud.columns, [](const Column& c) { return c.name.starts_with("f_rest"); });
  std::mt19937 random(1);
  std::uniform_real_distribution<float> across(-1, 1);
  for (size_t row = 0; row < cloud.rows; ++row) {
    Float3 place{across(random), across(random), across(random)};
    place[row % 3] = row % 2 == 0 ? 1 : -1;
    if (furnished && row % 5 == 0) place = place * 0.2F + Float3(0.1F, 0.3F, 0.2F);
    for (size_t axis = 0; axis < 3; ++axis) {
      values(cloud, std::string(kPositionNames[axis]))[row] = place[axis];
      values(cloud, fmt::format("scale_{}", axis))[row] = std::log(0.03F);
    }
  }
  return cloud;
}

TEST(Viewpoints, StayInsideARoomAndOutsideAHollowObject) {
  const auto inside = [](const Camera& view) {
    return std::ranges::all_of(view.position, [](double v) { return std::abs(v) < 1; });
  };
  const Cloud room = box(true), object = box(false);
  const std::vector<Camera> of_room = invent_views(Gaussians(require_splats(room)), 16);
  EXPECT_TRUE(inside(of_room[0]));
  EXPECT_GE(std::ranges::count_if(of_room, inside), 12);
  EXPECT_LE(std::ranges::count_if(invent_views(Gaussians(require_splats(object)), 16), inside), 3);
}

TEST(Cameras, BadOnesAreNamed) {
  const std::string start = R"([{"width": 4, "height": 3, "fx": 2, "fy": 2, "position": [1, 2, 3])";
  const auto camera = parse_cameras(start + R"(, "rotation": [[0,0,1],[1,0,0],[0,1,0]]}])").at(0);
  EXPECT_EQ(camera.axes[2], Float3(1, 0, 0));
  EXPECT_TRUE(
      fails_with("camera 0: needs 'rotation'", [&] { return parse_cameras(start + "}]"); }));
  EXPECT_TRUE(fails_with("not a rotation", [&] {
    return parse_cameras(start + R"(, "rotation": [[0,0,2],[1,0,0],[0,1,0]]}])");
  }));
  EXPECT_TRUE(fails_with("'width' is 0", [] { return parse_cameras(R"([{"width": 0}])"); }));
  EXPECT_TRUE(
      fails_with("is not JSON: parse error at line 1", [&] { return parse_cameras(start); }));
  EXPECT_TRUE(fails_with("no cameras", [] { return parse_cameras("[]"); }));
}

TEST(Difference, TellsOrderFromChangeAndMeasuresPositions) {
  const Cloud cloud = balls_at({1, 2, 2, 7});
  EXPECT_EQ(likeness(cloud, cloud), Likeness::kEqual);
  EXPECT_EQ(likeness(cloud, balls_at({2, 7, 1, 2})), Likeness::kReordered);
  EXPECT_EQ(likeness(cloud, balls_at({1, 1, 2, 7})), Likeness::kDifferent);
  const PositionError error = position_error(cloud, balls_at({1, 2, 4, NAN}));
  EXPECT_DOUBLE_EQ(error.most, 3);
  EXPECT_DOUBLE_EQ(error.rms, std::sqrt((9 + 4) / 7.0));
}

}  // namespace
}  // namespace gauspcc
