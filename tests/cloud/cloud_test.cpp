#include "gauspcc/cloud/position_array.h"
#include "gauspcc/cloud/splat_view.h"
#include "gauspcc/cloud/table.h"
#include "support/testing.h"

namespace gauspcc {
namespace {

Cloud splats(int scales, int rest) {
  Cloud cloud;
  for (const char* name : {"x", "y", "z", "opacity"}) cloud.add<float>(name);
  for (const auto& [prefix, count] :
       {std::pair{"f_dc_", 3}, {"rot_", 4}, {"scale_", scales}, {"f_rest_", rest}}) {
    for (int i = 0; i < count; ++i) cloud.add<float>(prefix + std::to_string(i));
  }
  return cloud;
}

TEST(SplatView, NeedsWholeBands) {
  for (int degree = 0; degree <= kMaxShDegree; ++degree) {
    EXPECT_EQ(splat_view(splats(3, 3 * sh_rest_count(degree))).value().sh_degree, degree);
  }
  EXPECT_EQ(kind_of(splats(3, 10)), CloudKind::kPoints);
  EXPECT_TRUE(splat_view(splats(2, 0)).value().flat);
}

TEST(SplatView, TheLastAntialiasingCommentWins) {
  Cloud cloud = splats(3, 0);
  cloud.comments = {"antialiased 0", "SplatRenderMode: mip"};
  EXPECT_TRUE(splat_view(cloud).value().antialiased);
  cloud.comments.emplace_back("postshot.anti_aliasing=0");
  EXPECT_FALSE(splat_view(cloud).value().antialiased);
}

TEST(CloudStream, BlocksAreTakenInOrderUntilOneFails) {
  CloudStream stream{{}, 0, [](size_t i) {
                       if (i == 5) bad_data("five");
                       return std::make_shared<const Cloud>(Cloud{i, {}, {}, {}});
                     }};
  std::vector<size_t> taken, forgotten;
  stream.forget = [&](size_t i) { forgotten.push_back(i); };
  const auto take_all = [&] {
    for_each_block(stream, [&](const Cloud& block) { taken.push_back(block.rows); });
  };
  for (const size_t blocks : {0, 1, 5}) {
    stream.blocks = blocks;
    take_all();
  }
  EXPECT_EQ(taken, (std::vector<size_t>{0, 0, 1, 2, 3, 4}));
  EXPECT_EQ(forgotten, taken);
  stream.blocks = 9;
  EXPECT_TRUE(testing::fails_with("five", take_all));
}

TEST(PositionArray, MixedTypesAreNeverRounded) {
  Cloud cloud;
  cloud.rows = 1;
  cloud.add<int32_t>("x")[0] = 1;
  cloud.add<float>("y")[0] = 2;
  int64_t& z = cloud.add<int64_t>("z")[0];
  z = INT64_MIN;
  EXPECT_EQ(position_array_type(cloud), ScalarType::kFloat64);
  for (const int64_t value : {(int64_t{1} << 53) + 1, INT64_MAX}) {
    z = value;
    EXPECT_TRUE(
        testing::fails_with("cannot hold every z", [&] { return position_array_type(cloud); }));
  }
}

}  // namespace
}  // namespace gauspcc
