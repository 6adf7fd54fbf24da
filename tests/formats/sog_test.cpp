#include "formats/fixtures.h"
#include "gauspcc/formats/sog/codebook.h"
#include "gauspcc/formats/sog/image.h"
#include "gauspcc/formats/sog/merge_costs.h"
#include "gauspcc/formats/sog/split_tree.h"
#include "gauspcc/formats/sog/zip.h"

namespace gauspcc::testing {
namespace {

using namespace formats::sog;

PointSet random_points(size_t count, size_t dimensions) {
  PointSet points{dimensions, Buffer<float>(count * dimensions), Buffer<float>(count)};
  std::mt19937 random(1);
  std::ranges::generate(points.values, [&] { return std::normal_distribution<float>()(random); });
  std::ranges::generate(points.weights, [&] { return 1.0F + random() % 4; });
  return points;
}

double error_of(const PointSet& points, const Palette& palette, size_t row) {
  return squared_distance(points[row], palette.centres[palette.labels[row]], points.dimensions);
}

TEST(SogPalette, MergeCostsMatchTheirDefinition) {
  const PointSet points = random_points(41, 24);
  std::vector<Weighted> all(points.size());
  for (size_t i = 0; i < all.size(); ++i) all[i] = {points[i], points.weights[i]};
  const Panel panel({all.begin() + 4, all.end()}, 24);
  std::vector<float> costs(Panel::kBatch * panel.width());
  panel.merge_costs({all[0], all[1], all[2], all[3]}, costs.data());
  for (size_t p = 0; p < 4; ++p) {
    for (size_t c = 4; c < all.size(); ++c) {
      const float share = all[p].weight * all[c].weight / (all[p].weight + all[c].weight);
      EXPECT_NEAR(costs[p * panel.width() + c - 4],
                  share * squared_distance(points[p], points[c], 24), 1e-3);
    }
  }
}

TEST(SogPalette, KeepsFewDistinctPointsExactly) {
  PointSet points = random_points(5000, 8);
  for (size_t row = 0; row < 4900; ++row) std::copy_n(points[4999 - row % 2], 8, points[row]);
  const Palette palette = find_palette(points, 128);
  EXPECT_EQ(palette.centres.size(), 100);
  for (size_t row = 0; row < points.size(); ++row) ASSERT_EQ(error_of(points, palette, row), 0);
}

TEST(SogPalette, ComesNearTheBestKnownErrorAndFavoursHeavyPoints) {
  PointSet points = random_points(20'000, 8);
  points.weights[0] = 1000;
  const Palette palette = find_palette(points, 1024);
  EXPECT_EQ(palette.centres.size(), 1024);
  double sum = 0;
  for (size_t row = 0; row < points.size(); ++row) sum += error_of(points, palette, row);
  // Shannon's bound for ten bits on eight unit Gaussians is 8 * 2^-2.5 = 1.41.
  EXPECT_LT(sum / points.size(), 1.8);
  EXPECT_LT(error_of(points, palette, 0), 0.01);
}

TEST(SogCodebook, KeepsFewValuesAndIsNotStretchedByOutliers) {
  std::vector<float> values = {-3e38F, 1e20F};
  for (int i = -100; i < 100; ++i) values.push_back(i * 0.01F);
  const std::span<const float> column = values;
  const Codebook codebook({&column, 1}, std::vector<float>(values.size(), 1));
  for (const float value : values) EXPECT_EQ(codebook.levels()[codebook.nearest(value)], value);
}

class SogFolder : public FileTest {
 protected:
  void SetUp() override {
    bundled = through(random_scene(100, 1), "a.sog");
    const std::string bundle = get("a.sog");
    const ZipReader archive(bytes_of(bundle));
    for (const std::string name :
         {"meta.json", "means_l.webp", "means_u.webp", "quats.webp", "scales.webp", "sh0.webp",
          "shN_centroids.webp", "shN_labels.webp"}) {
      entries.push_back({"scene/" + name, archive.read(name)});
      write_file(folder / name, entries.back().bytes, Overwrite::kNo);
    }
    meta = get("meta.json");
  }

  [[nodiscard]] std::string meta_with(const std::string& from, const std::string& to) const {
    return std::string(meta).replace(meta.find(from), from.size(), to);
  }

  Cloud bundled;
  std::vector<ZipEntry> entries;
  std::string meta;
};

TEST_F(SogFolder, ReadsAsAFolderAsItsMetaOrZippedWithItsFolder) {
  const Source source = read_source(folder.path());
  EXPECT_EQ(source.cloud, bundled);
  uint64_t bytes = 0;
  for (const ZipEntry& entry : entries) bytes += entry.bytes.size();
  EXPECT_EQ(source.bytes, bytes);
  EXPECT_EQ(read_cloud(folder / "meta.json"), bundled);
  write_file(folder / "scene.zip", zipped(entries), Overwrite::kNo);
  EXPECT_EQ(read_cloud(folder / "scene.zip"), bundled);
}

TEST_F(SogFolder, NeverPicksOrMixesTheScenesOfAZip) {
  std::vector<ZipEntry> two = entries;
  for (const ZipEntry& entry : entries) two.push_back({"other/" + entry.name, entry.bytes});
  write_file(folder / "two.zip", zipped(two), Overwrite::kNo);
  EXPECT_TRUE(rejects("b.sog", get("two.zip"), "holds 2 scenes, such as 'scene/' and 'other/"));

  entries.insert(entries.begin(), {"old/sh0.webp", entries[4].bytes});
  write_file(folder / "one.zip", zipped(entries), Overwrite::kNo);
  EXPECT_EQ(read_cloud(folder / "one.zip"), bundled);
}

TEST_F(SogFolder, TakesWholeNumbersWithAPoint) {
  EXPECT_EQ(read("meta.json", meta_with("\"count\":100", "\"count\":100.0")), bundled);
}

TEST_F(SogFolder, ReadsPixelsThatMeanNothingAsViewersDoAndSaysSo) {
  write_file(folder / "quats.webp", encode_webp({10, Buffer<Pixel>(100, Pixel{1, 2, 3, 251})}),
             Overwrite::kYes);
  write_file(folder / "meta.json", bytes_of(meta_with("\"count\":64", "\"count\":0")),
             Overwrite::kYes);
  const Source source = read_source(folder / "meta.json");
  EXPECT_EQ(std::ranges::count(source.cloud.find("rot_0")->values<float>(), 1), 100);
  EXPECT_EQ(std::ranges::count(source.cloud.find("f_rest_0")->values<float>(), 0), 100);
  ASSERT_EQ(source.warnings.size(), 2U);
  EXPECT_TRUE(source.warnings[0].ends_with("no rotation, read as none: 100")) << source.warnings[0];
  EXPECT_TRUE(source.warnings[1].ends_with("palette, read as zeros: 100")) << source.warnings[1];
}

TEST_F(SogFolder, NamesThePlaceAndTheCause) {
  const std::pair<std::string, std::string> cases[] = {
      {meta_with("\"count\":100", "\"count\":5000"), "pixels, too small for the count"},
      {meta_with("\"count\":100", "\"count\":4000000000"), "claims 4000000000 splats"},
      {meta_with("\"count\":100", "\"count\":2000000"), "must take at least 28537"},
      {meta_with("\"codebook\":[", "\"codebook\":[\"1\","), "/scales/codebook/0 is not a number"},
      {std::string(2 << 20, '['), "it has over 1048576 bytes"},
      {meta_with("\"count\":100", "\"count\":-1"), "/count is not a whole number"},
      {meta_with("\"version\":2", "\"version\":3"), "is SOG version 3"},
      {meta_with("\"bands\":1", "\"bands\":2"), "shN_centroids.webp: has 1 SH bands"},
      {meta_with("\"mins\"", "\"least\""), "has no /means/mins/0"},
      {meta_with("quats.webp", "gone.webp"), "meta.json: gone.webp: cannot open"},
      {meta_with("quats.webp", "../quats.webp"), "lies outside the scene's folder"},
      {meta_with("quats.webp", "a.sog"), "a.sog: is not a WebP image"},
      {meta.substr(0, 50), "is not JSON"},
      {"[]", "does not describe a SOG scene"}};
  for (const auto& [content, cause] : cases)
    EXPECT_TRUE(rejects("meta.json", content, cause)) << cause;
}

}  // namespace
}  // namespace gauspcc::testing
