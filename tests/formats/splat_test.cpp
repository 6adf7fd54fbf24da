#include <set>

#include "formats/fixtures.h"
#include "gauspcc/core/parallel.h"

namespace gauspcc::testing {
namespace {

// The largest errors that a format's steps allow on a random_scene().
struct Precision {
  std::string file;
  std::optional<int> spz_version;
  double position, scale, colour, sh, angle;
};

const Precision kFormats[] = {{"a.compressed.ply", {}, 1e-3, 1e-3, 4e-3, 0.016, 5e-3},
                              {"a.spz", 3, 1.3e-4, 0.032, 0.014, 0.032, 5e-3},
                              {"a.spz", 4, 1.3e-4, 0.032, 0.014, 0.032, 5e-3},
                              {"a.sog", {}, 3e-5, 0.02, 0.02, 0.01, 0.02},
                              {"a.splat", {}, 0, 1e-6, 7e-3, 0, 0.02}};

double largest_angle(const Cloud& a, const Cloud& b) {
  const SplatView first = splat_view(a).value(), second = splat_view(b).value();
  double largest = 0;
  for (size_t row = 0; row < a.rows; ++row) {
    double dot = 0, first_square = 0, second_square = 0;
    for (size_t i = 0; i < 4; ++i) {
      const double p = first.rotation[i][row], q = second.rotation[i][row];
      dot += p * q, first_square += p * p, second_square += q * q;
    }
    const double cosine = std::abs(dot) / std::sqrt(first_square * second_square);
    largest = std::max(largest, 2 * std::acos(std::min(1.0, cosine)));
  }
  return largest;
}

class EverySplatFormat : public FileTest, public ::testing::WithParamInterface<Precision> {
 protected:
  Cloud exported(const Cloud& scene) {
    return sorted_by_x(through(scene, GetParam().file, {.spz_version = GetParam().spz_version}));
  }
};

INSTANTIATE_TEST_SUITE_P(, EverySplatFormat, ::testing::ValuesIn(kFormats), [](const auto& test) {
  const std::string& file = test.param.file;
  return file.substr(file.rfind('.') + 1) + std::to_string(test.index);
});

TEST_P(EverySplatFormat, RestoresAnyCountAndDegreeToItsPrecision) {
  const Precision& limit = GetParam();
  for (const auto& [count, degree] : {std::pair(1, 3), {2, 0}, {256, 1}, {257, 0}, {512, 2}}) {
    SCOPED_TRACE(count);
    const Cloud scene = random_scene(count, degree);
    const Cloud back = exported(scene);
    ASSERT_EQ(back.rows, count);
    EXPECT_EQ(splat_view(back)->sh_degree, limit.sh > 0 ? degree : 0);
    EXPECT_EQ(report.warnings.empty(), limit.sh > 0 || degree == 0);
    double moved = 0;
    for (const auto axis : kPositionNames)
      moved = std::max(moved, largest_difference(scene, back, axis));
    EXPECT_LE(moved, limit.position);
    EXPECT_NEAR(moved, report.position_error, 1e-9);
    EXPECT_LE(largest_difference(scene, back, "scale"), limit.scale);
    EXPECT_LE(largest_difference(scene, back, "f_dc"), limit.colour);
    EXPECT_LE(largest_difference(scene, back, "f_rest"), limit.sh);
    EXPECT_LE(largest_difference(scene, back, "opacity"), 0.011);
    EXPECT_LE(largest_angle(scene, back), limit.angle);
  }
}

TEST_P(EverySplatFormat, CountsDamagedSplatsAndKeepsMeaningfulInfinities) {
  Cloud scene = random_scene(6, 0);
  floats(scene, "y")[0] = INFINITY;
  floats(scene, "f_dc_1")[1] = NAN;
  floats(scene, "opacity")[2] = INFINITY;
  floats(scene, "opacity")[3] = -INFINITY;
  floats(scene, "scale_0")[4] = -INFINITY;
  for (int i = 0; i < 4; ++i) floats(scene, fmt::format("rot_{}", i))[5] = 0;
  const Cloud back = exported(scene);
  EXPECT_TRUE(warned("left out 2 of 6 splats"));
  ASSERT_EQ(back.rows, 4);
  EXPECT_EQ(report.rows, 4);
  EXPECT_NEAR(values_of(back, "opacity")[0], 13.8, 0.1);
  EXPECT_NEAR(values_of(back, "opacity")[1], -13.8, 0.1);
  EXPECT_NEAR(values_of(back, "scale_0")[2], -12, 2.1);
  EXPECT_NEAR(values_of(back, "rot_0")[3], 1, 1e-3);
}

TEST_P(EverySplatFormat, SurvivesExtremeValues) {
  Cloud scene = random_scene(64, 1);
  for (size_t i = 3; i < scene.columns.size(); ++i) {
    scene.columns[i].values<float>()[i] = -3e38F;
    scene.columns[i].values<float>()[i + 30] = scene.columns[i].name[0] == 's' ? 80 : 3e38F;
  }
  const Cloud back = exported(scene);
  ASSERT_EQ(back.rows, 64);
  EXPECT_LT(largest_difference(back, back, ""), INFINITY);
  EXPECT_TRUE(warned("clipped"));
}

TEST_P(EverySplatFormat, SaysWhatItCannotHold) {
  Cloud scene = random_scene(4, 0);
  std::ranges::fill(scene.add<float>("nx"), 0.0F);
  std::ranges::fill(scene.add<uint8_t>("label"), 1);
  exported(scene);
  EXPECT_TRUE(warned("left out 1 column (label)"));
  EXPECT_TRUE(fails_with("no splats", [&] { return exported(random_scene(0, 0)); }));
  EXPECT_TRUE(fails_with("plain point cloud", [&] { return exported(read("a.xyz", "1 2 3")); }));
  const Cloud anchors = read("a.csv", "x,y,z,f_anchor_feat_0\n1,2,3,4");
  EXPECT_TRUE(fails_with("networks that are not in the file", [&] { return exported(anchors); }));
}

TEST_P(EverySplatFormat, WritesTheSameBytesOnOneThread) {
  const Cloud scene = random_scene(5000, 1);
  exported(scene);
  const std::string parallel = get(GetParam().file);
  with_threads(1, [&] { exported(scene); });
  EXPECT_TRUE(get(GetParam().file) == parallel);
}

using Export = FileTest;

TEST_F(Export, DropsAnShBandByReindexing) {
  const Cloud scene = random_scene(8, 4);
  const Cloud back = through(scene, "a.ply", {.original_layout = true});
  EXPECT_TRUE(warned("left out SH above degree 3"));
  EXPECT_EQ(values_of(back, "f_rest_30"), values_of(scene, "f_rest_48"));
  EXPECT_LE(largest_difference(scene, through(scene, "a.spz"), "f_rest"), 0.032);
}

TEST_F(Export, FusesTheMipFilter) {
  Cloud scene = random_scene(1, 0);
  for (const char* name : {"scale_0", "scale_1", "scale_2"})
    floats(scene, name)[0] = std::log(3.0F);
  floats(scene, "opacity")[0] = 0;
  scene.add<float>("filter_3D")[0] = 4;
  const Cloud back = through(scene, "a.ply", {.original_layout = true});
  EXPECT_TRUE(warned("fused"));
  EXPECT_NEAR(values_of(back, "scale_1")[0], std::log(5), 1e-6);
  EXPECT_NEAR(formats::sigmoid(values_of(back, "opacity")[0]), 0.5 * 27 / 125, 1e-6);
}

TEST_F(Export, KeepsTheKindOfModelWhereTheFormatCan) {
  Cloud scene = random_scene(16, 0);
  scene.comments = {"antialiased 1"};
  for (const char* name : {"a.spz", "a.sog", "a.compressed.ply"}) {
    EXPECT_TRUE(splat_view(through(scene, name))->antialiased) << name;
  }
  write(scene, "a.splat");
  EXPECT_TRUE(warned("antialiasing"));
  remove_column(scene, "scale_2");
  EXPECT_TRUE(splat_view(through(scene, "a.sog"))->flat);
  EXPECT_NEAR(values_of(through(scene, "a.splat"), "scale_2")[0], std::log(1e-6), 1e-5);
}

TEST_F(Export, TakesByteColoursAndDoublePositions) {
  Cloud scene = random_scene(1, 0);
  for (const char* name : {"x", "f_dc_0", "f_dc_1", "f_dc_2"}) remove_column(scene, name);
  scene.add<double>("x")[0] = 4'500'000.125;
  for (const char* name : {"red", "green", "blue"}) scene.add<uint8_t>(name)[0] = 255;
  EXPECT_NEAR(values_of(through(scene, "a.splat"), "f_dc_2")[0], 0.5 / kShC0, 1e-6);
  EXPECT_TRUE(warned("rounded 1 coordinates to float32, by up to 0.125"));
  EXPECT_EQ(report.position_error, 0.125);
}

TEST_F(Export, SpzFitsItsStepToTheSceneAndNeverWraps) {
  Cloud scene = random_scene(10, 0);
  floats(scene, "y")[0] = 2500;
  EXPECT_EQ(values_of(through(scene, "a.spz"), "y")[0], 2500);
  floats(scene, "y")[0] = -8e6;
  EXPECT_EQ(values_of(through(scene, "a.spz"), "y")[0], -8e6);
  EXPECT_TRUE(warned("moved positions by up to"));
  floats(scene, "y")[0] = 7e8;
  EXPECT_TRUE(fails_with("cannot hold a coordinate of 7e+08", [&] { write(scene, "b.spz"); }));
  EXPECT_FALSE(exists(folder / "b.spz"));

  floats(scene, "y")[0] = 0;
  for (const char* name : {"scale_0", "scale_1"}) std::ranges::fill(floats(scene, name), -9.0F);
  write(scene, "a.spz");
  EXPECT_LT(report.position_error, std::exp(-9) / 16);
}

TEST_F(Export, NeverWritesAFileTooSmallToBeRead) {
  Cloud scene;
  const formats::ImportedSplats splats(scene, 400'000, 3);
  for (Column& column : scene.columns) std::ranges::fill(column.values<float>(), 0.0F);
  EXPECT_EQ(through(scene, "a.sog").rows, scene.rows);
  EXPECT_LT(report.bytes, 8000);
  EXPECT_TRUE(fails_with("write version 3", [&] { write(scene, "a.spz", {.spz_version = 4}); }));
  EXPECT_EQ(through(scene, "a.spz").rows, scene.rows);
}

TEST_F(Export, RefusesAnSpzHeaderThatCannotBeRight) {
  constexpr uint32_t kCount = 3'000'000;
  const auto file = [&](uint8_t fractional_bits) {
    std::string bytes = "NGSP" + packed(4U, kCount, uint8_t{0}, fractional_bits, uint8_t{0},
                                        uint8_t{5}, 32U, 0U, 0U, 0U);
    for (const uint64_t width : {9, 1, 3, 3, 4}) bytes += packed(uint64_t{1000}, kCount * width);
    return bytes + std::string(5000, '\0');
  };
  EXPECT_TRUE(rejects("a.spz", file(12), "claims 3000000 splats in only 5112 bytes"));
  EXPECT_TRUE(rejects("a.spz", file(200), "200 fractional bits"));
}

TEST_F(Export, CountsClippedValues) {
  Cloud scene = random_scene(10, 1);
  floats(scene, "f_dc_0")[0] = floats(scene, "f_dc_2")[9] = -20;
  floats(scene, "f_rest_4")[3] = 4.5;
  floats(scene, "scale_1")[3] = -25;
  EXPECT_NEAR(values_of(through(scene, "a.spz"), "f_rest_4")[3], 1, 0.01);
  EXPECT_TRUE(warned("clipped 2 f_dc") && warned("clipped 1 SH") && warned("clipped 1 log-scale"));
  write(scene, "a.compressed.ply");
  EXPECT_TRUE(warned("clipped 1 SH") && warned("clipped 1 log-scale"));
  write(scene, "a.splat");
  EXPECT_TRUE(warned("clipped 2 colour"));
}

TEST_F(Export, CompressedPlyChunksStayCompactBesideAnOutlier) {
  Cloud scene = random_scene(4096, 0);
  floats(scene, "x")[0] = 7e8;
  const Numbers x = values_of(through(scene, "a.compressed.ply"), "x");
  // Only the outlier's own chunk collapses.
  EXPECT_GT(std::set(x.begin(), x.end()).size(), 3000);
  EXPECT_TRUE(warned("moved positions by up to"));
}

TEST_F(Export, ReadsEarlyCompressedPlyWithoutColourBounds) {
  std::string text = "ply\nformat ascii 1.0\nelement chunk 1\n";
  for (const char* bound : {"min_", "max_", "min_scale_", "max_scale_"}) {
    for (const char axis : {'x', 'y', 'z'})
      text += fmt::format("property float {}{}\n", bound, axis);
  }
  text += "element vertex 1\n";
  for (const char* word : {"position", "rotation", "scale", "color", "label"}) {
    text += fmt::format("property uint packed_{}\n", word);
  }
  const Cloud scene =
      read("a.ply", text + "end_header\n1 2 3 4 5 6 -3 -3 -3 0 0 0\n2047 0 0 65280 7");
  EXPECT_EQ(values_of(scene, "packed_label"), Numbers{7});
  EXPECT_EQ(values_of(scene, "x"), Numbers{1});
  EXPECT_EQ(values_of(scene, "z"), Numbers{6});
  EXPECT_NEAR(values_of(scene, "f_dc_2")[0], 0.5 / kShC0, 1e-6);
}

}  // namespace
}  // namespace gauspcc::testing
