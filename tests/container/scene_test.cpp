#include <cmath>
#include <numeric>

#include "gauspcc/attributes/splats/splat_tile.h"
#include "gauspcc/cloud/sample_scene.h"
#include "gauspcc/container/codec.h"
#include "gauspcc/container/rate_search.h"
#include "gauspcc/container/streams.h"
#include "gauspcc/core/checksum.h"
#include "gauspcc/core/parallel.h"
#include "gauspcc/core/wide_vectors.h"
#include "gauspcc/formats/formats.h"
#include "gauspcc/render/comparison.h"
#include "gauspcc/render/judge.h"
#include "gauspcc/render/viewpoints.h"
#include "support/testing.h"

namespace gauspcc {
namespace {

using testing::fails_with;

std::span<float> values(Cloud& cloud, const std::string& name) {
  return cloud.find(name)->values<float>();
}

// One small view keeps the tests of everything but quality quick.
EncodeOptions through_one_camera(const Cloud& cloud) {
  return {.cameras = {invent_views(Gaussians(require_splats(cloud)), 1)[0].reduced(4)}};
}

double psnr_between(const Cloud& a, const Cloud& b, const std::vector<Camera>& cameras) {
  const Gaussians reference(require_splats(a));
  return Judge(reference, cameras).psnr(Gaussians(require_splats(b)));
}

// Requires that the decoder's scene is the one that the encoder checked, and that it passed.
Cloud round_trip(const Cloud& cloud, EncodeOptions options) {
  options.keep_order = true;
  const Encoded encoded = encode(cloud, options);
  Cloud decoded = decode(encoded.file);
  const double psnr = psnr_between(cloud, decoded, options.cameras);
  EXPECT_GE(psnr, psnr_of_quality(kDefaultQuality) - 0.01);
  EXPECT_NEAR(std::min(encoded.check.value_or(SceneCheck()).psnr, 200.0), std::min(psnr, 200.0),
              0.01);
  EXPECT_EQ(decoded.comments, cloud.comments);
  EXPECT_TRUE(
      std::ranges::equal(decoded.columns, cloud.columns, [](const Column& a, const Column& b) {
        return a.name == b.name && a.type == b.type && a.size() == b.size();
      }));
  return decoded;
}

Cloud round_trip(const Cloud& cloud) { return round_trip(cloud, through_one_camera(cloud)); }

TEST(Scene, ByDefaultLooksTheSameFromViewsThatTheEncoderNeverDrew) {
  const Cloud cloud = sample_scene(20'000);
  const Encoded encoded = encode(cloud);
  const double psnr =
      psnr_between(cloud, decode(encoded.file),
                   invent_views(Gaussians(require_splats(cloud)), kComparisonViews));
  EXPECT_GT(psnr, 42);
  EXPECT_LT(psnr, 48);
  EXPECT_LT(encoded.file.size(), 13 * cloud.rows);
}

TEST(Scene, OfEveryDegreeComesBack) {
  for (int degree = 0; degree <= kMaxShDegree; ++degree) {
    SCOPED_TRACE(degree);
    Cloud cloud = sample_scene(1500);
    const Cloud source = cloud;
    std::erase_if(cloud.columns, [](const Column& c) { return c.name.starts_with("f_rest"); });
    for (int i = 0; i < 3 * sh_rest_count(degree); ++i) {
      cloud.columns.push_back(*source.find(fmt::format("f_rest_{}", i % 45)));
      cloud.columns.back().name = fmt::format("f_rest_{}", i);
    }
    round_trip(cloud);
  }
}

TEST(Scene, OfAnyCountComesBack) {
  for (const size_t count : {0, 1, 2, 17, 129}) round_trip(sample_scene(count));
  const std::vector<Row> same(300, 1);
  round_trip(sample_scene(2).gather(same));
}

TEST(Scene, KeepsItsKindItsCommentsAndColumnsThatAreNotKnown) {
  Cloud flat = sample_scene(1500);
  std::erase_if(flat.columns, [](const Column& c) { return c.name == "scale_2"; });
  round_trip(flat);

  Cloud mip = sample_scene(1500);
  mip.comments = {"SplatRenderMode: mip", "made by hand"};
  std::ranges::transform(values(mip, "x"), mip.add<float>("filter_3D").begin(),
                         [](float x) { return 0.02F + 0.01F * std::abs(x); });
  const std::span<uint32_t> labels = mip.add<uint32_t>("label");
  std::iota(labels.begin(), labels.end(), 0);
  EXPECT_EQ(*round_trip(mip).find("filter_3D"), *mip.find("filter_3D"));
  const Encoded encoded = encode(mip, through_one_camera(mip));
  EXPECT_TRUE(
      std::ranges::equal(decode(encoded.file).find("label")->values<uint32_t>(), encoded.order));
}

TEST(Scene, DamagedAndWildRowsComeBackExactlyAndMeaningfulInfinitiesFinite) {
  Cloud cloud = sample_scene(1500);
  const EncodeOptions options = through_one_camera(cloud);
  const std::vector<std::pair<std::string, float>> exact = {
      {"x", NAN},     {"z", INFINITY},          {"opacity", NAN}, {"scale_0", INFINITY},
      {"rot_2", NAN}, {"f_rest_44", -INFINITY}, {"y", 1e30F},     {"f_dc_1", -1e20F}};
  std::vector<Row> exact_rows;
  for (const auto& [name, value] : exact)
    values(cloud, name)[exact_rows.emplace_back(exact_rows.size())] = value;
  values(cloud, "opacity")[10] = INFINITY;
  values(cloud, "opacity")[11] = -INFINITY;
  values(cloud, "scale_1")[12] = -INFINITY;
  values(cloud, "x")[13] = 7e8F;
  for (const char* name : {"rot_0", "rot_1", "rot_2", "rot_3"}) values(cloud, name)[14] = 0;

  Cloud decoded = round_trip(cloud, options);
  EXPECT_TRUE(decoded.gather(exact_rows) == cloud.gather(exact_rows));
  for (const Column& column : decoded.columns) {
    for (size_t row = exact.size(); row < cloud.rows; ++row)
      ASSERT_TRUE(std::isfinite(column.at(row))) << column.name;
  }
  EXPECT_GT(values(decoded, "opacity")[10], 0);
  EXPECT_LT(values(decoded, "opacity")[11], -4);
  EXPECT_FLOAT_EQ(values(decoded, "x")[13], 7e8F);
  EXPECT_EQ(encode(cloud, options).check.value_or(SceneCheck()).damaged_rows, 6U);
}

TEST(Scene, CostsTheSameInAnyUnitsAndFarFromTheOrigin) {
  const Cloud cloud = sample_scene(3000);
  const auto size_of_moved = [&](double scale, double shift) {
    Cloud moved = cloud;
    for (Column& column : moved.columns) {
      if (column.name.starts_with("scale")) {
        for (float& value : column.values<float>()) value += static_cast<float>(std::log(scale));
      } else if (column.name.size() == 1) {
        Column wide(column.name, ScalarType::kFloat64, cloud.rows);
        for (size_t row = 0; row < cloud.rows; ++row)
          wide.values<double>()[row] = column.at(row) * scale + shift;
        column = std::move(wide);
      }
    }
    round_trip(moved);
    return static_cast<double>(encode(moved, through_one_camera(moved)).file.size());
  };
  const double plain = size_of_moved(1, 0);
  EXPECT_NEAR(size_of_moved(1e-9, 0) / plain, 1, 0.06);
  EXPECT_NEAR(size_of_moved(1e9, 0) / plain, 1, 0.06);
  EXPECT_NEAR(size_of_moved(1, 6.4e6) / plain, 1, 0.06);
}

TEST(Scene, KeepsASmallObjectBesideALargeOne) {
  const Cloud small = sample_scene(400);
  const Camera close = invent_views(Gaussians(require_splats(small)), 1)[0].reduced(2);
  // The large one's splats, and the memory for a part.
  for (const auto& [count, memory] :
       {std::pair<size_t, uint64_t>{1200, 1 << 30}, {400, 1 << 30}, {600, 900'000}}) {
    Cloud both = sample_scene(count, 2);
    for (Column& column : both.columns) {
      for (float& value : column.values<float>()) {
        if (column.name.size() == 1) value = 100 * value + 5000;
        if (column.name.starts_with("scale")) value += std::log(100.0F);
      }
      const Bytes& more = small.find(column.name)->bytes;
      column.bytes.insert(column.bytes.end(), more.begin(), more.end());
    }
    both.rows += small.rows;
    const Encoded encoded = encode(both, {.part_memory = memory});
    EXPECT_GT(psnr_between(both, decode(encoded.file), {close}), 42) << count;
    EXPECT_LT(encoded.file.size(), 40 * both.rows) << count;
  }
}

TEST(Scene, InPartsThatHoldOnlyDamagedRowsStillCodesTheRestLossily) {
  Cloud cloud = sample_scene(500);
  std::ranges::fill(values(cloud, "x").subspan(100), NAN);
  const Encoded encoded = encode(cloud, {.part_memory = 400'000});
  EXPECT_NEAR(encoded.check.value_or(SceneCheck()).psnr, 46, 2);
}

TEST(Scene, CamerasThatSeeNothingAreRefused) {
  const Cloud cloud = sample_scene(500);
  EncodeOptions options = through_one_camera(cloud);
  options.cameras[0].position =
      options.cameras[0].position + Double3(options.cameras[0].axes[2]) * 1e6;
  EXPECT_TRUE(fails_with("see none of the splats", [&] { return encode(cloud, options); }));
  options.part_memory = 400'000;
  EXPECT_TRUE(fails_with("see none of the splats", [&] { return encode(cloud, options); }));
}

TEST(Scene, IsTheSameForEveryThreadCountAndDecodesAlikeWithoutWideVectors) {
  const Cloud cloud = sample_scene(75'000);  // Two tiles.
  const EncodeOptions options = through_one_camera(cloud);
  const Bytes file = encode(cloud, options).file;
  const Cloud decoded = decode(file);
  avoid_wide_vectors = true;
  with_threads(1, [&] {
    EXPECT_TRUE(encode(cloud, options).file == file);
    EXPECT_TRUE(decode(file) == decoded);
  });
  avoid_wide_vectors = false;
}

TEST(Scene, MeetsItsTargets) {
  const Cloud cloud = sample_scene(3000);
  EncodeOptions options = through_one_camera(cloud);
  for (const double target : {32.0, 52.0}) {
    options.target_psnr = target;
    const double psnr = psnr_between(cloud, decode(encode(cloud, options).file), options.cameras);
    EXPECT_GE(psnr, target);
    EXPECT_LT(psnr, target + 0.5);
  }
  options.target_psnr = 190;
  options.keep_order = true;
  EXPECT_TRUE(decode(encode(cloud, options).file) == cloud);

  options = through_one_camera(cloud);
  for (const uint64_t target : {14'000, 30'000, 150'000}) {
    options.target_size = target;
    const size_t size = encode(cloud, options).file.size();
    EXPECT_LE(size, target);
    EXPECT_GE(size, 0.98 * target);
  }
  options.target_size = 100;
  EXPECT_TRUE(fails_with("cannot hold all 3000 splats", [&] { return encode(cloud, options); }));
  options.target_size = 10'000'000;
  EXPECT_FALSE(encode(cloud, options).check.has_value());
}

TEST(Scene, IsSmallerForTheSamePictureWhenThorough) {
  const Cloud cloud = sample_scene(3000);
  EncodeOptions options = through_one_camera(cloud);
  options.target_psnr = 38;
  const size_t quick = encode(cloud, options).file.size();
  options.thorough = true;
  const Bytes file = encode(cloud, options).file;
  EXPECT_LT(file.size(), 0.97 * quick);
  EXPECT_GE(psnr_between(cloud, decode(file), options.cameras), 38);
}

TEST(Scene, WithAVoxelSizeLiesOnThatGrid) {
  Cloud cloud = sample_scene(1500);
  EncodeOptions options = through_one_camera(cloud);
  options.voxel_size = 0.05;
  const Encoded encoded = encode(cloud, options);
  Cloud decoded = decode(encoded.file);
  for (const char* axis : {"x", "y", "z"}) {
    for (float& value : values(cloud, axis))
      value = static_cast<float>(std::rint(value / 0.05) * 0.05);
    EXPECT_TRUE(std::ranges::equal(cloud.find(axis)->gather(encoded.order).values<float>(),
                                   values(decoded, axis)));
  }
  EXPECT_GT(psnr_between(cloud, decoded, options.cameras), 42);
}

TEST(Scene, LosslessIsEqualInEveryBitAndRow) {
  Cloud cloud = sample_scene(3000);
  values(cloud, "y")[5] = values(cloud, "f_dc_0")[6] = NAN;
  EXPECT_TRUE(decode(encode(cloud, {.lossless = true}).file) == cloud);
}

TEST(Scene, OptionsThatContradictEachOtherOrTheCloudAreRefused) {
  Cloud cloud = sample_scene(10);
  const auto refused = [&](const char* part, const EncodeOptions& options) {
    EXPECT_TRUE(fails_with(part, [&] { return encode(cloud, options); }));
  };
  refused("choose one", {.lossless = true, .quality = 5});
  refused("cameras guide a lossy scene", {.lossless = true, .cameras = {Camera()}});
  refused("cameras guide a lossy scene", {.positions_only = true, .cameras = {Camera()}});
  refused("from 1 to 100", {.quality = 101});
  refused("positive", {.target_psnr = NAN});
  refused("lossless", {.voxel_size = 1, .lossless = true});
  refused("positions alone", {.positions_only = true, .target_size = 5});
  cloud.columns.resize(3);
  refused("not a splat scene", {.quality = 50});
  refused("no use for cameras", {.cameras = {Camera()}});
}

// Past the checksums, which would stop all of these.
TEST(Scene, DamagedStreamsAreRefusedOrDecodeToAsManyRows) {
  Cloud cloud = sample_scene(400);
  values(cloud, "x")[0] = NAN;
  const Bytes file = encode(cloud, through_one_camera(cloud)).file;
  const Header sound_header = read_header(file);
  std::mt19937 random(5);
  for (int trial = 0; trial < 300; ++trial) {
    Header header = sound_header;
    Bytes tiles;
    for (size_t i = 0; i < header.tiles.size(); ++i) {
      std::map<Stream, Bytes> streams;
      const TileStreams sound(ByteSpan(file).subspan(header.tiles[i].offset, header.tiles[i].size));
      for (const auto& [tag, bytes] : sound.all()) {
        Bytes& stream = streams[tag] = Bytes(bytes.begin(), bytes.end());
        if (tag < Stream::kLevels || random() % 3 != 0) continue;
        stream[random() % stream.size()] = static_cast<uint8_t>(random());
        if (random() % 4 == 0) stream.resize(random() % stream.size());
      }
      const Bytes tile = join_streams(streams);
      header.tiles[i].size = tile.size();
      header.tiles[i].checksum = checksum(tile);
      tiles.insert(tiles.end(), tile.begin(), tile.end());
    }
    Bytes damaged = write_header(header);
    damaged.insert(damaged.end(), tiles.begin(), tiles.end());
    try {
      EXPECT_EQ(decode(damaged).rows, cloud.rows);
    } catch (const Error& error) {
      EXPECT_EQ(error.kind(), ErrorKind::kBadData);
    }
  }
}

TEST(RateSearch, LandsOnAStaircaseAndStopsAtTheEndsOfItsRange) {
  const auto last_measure = [](double low) {
    RateSearch search(
        {.first = 0, .least = -10, .most = 10, .slope = 5, .low = low, .high = low + 0.5});
    double measure = NAN;
    while (const auto setting = search.next())
      search.report(measure = std::floor(*setting * 4) / 4);
    return measure;
  };
  EXPECT_NEAR(last_measure(7), 7.25, 0.25);
  EXPECT_EQ(last_measure(50), 10);
  EXPECT_EQ(last_measure(-50), -10);
}

// The bounds are a half of SOG's size and a third of SPZ's, at the PSNR of each.
TEST(Scene, ARealOneBeatsSogAndSpzFromCamerasThatTheEncoderNeverSaw) {
  const std::string stem = testing::data_path("scenes/fox");
  SKIP_WITHOUT(stem + ".ply");
  const Cloud cloud = read_cloud(stem + ".ply");
  const std::vector<Camera> cameras = read_cameras(stem + ".cameras.json");
  for (const auto& [bytes, psnr] : {std::pair{2'282'553 / 2, 43.84}, {1'523'419 / 3, 35.08}}) {
    const Bytes file = encode(cloud, {.target_size = bytes}).file;
    EXPECT_GT(psnr_between(cloud, decode(file), cameras), psnr);
  }
}

}  // namespace
}  // namespace gauspcc
