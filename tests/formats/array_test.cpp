#include "formats/fixtures.h"

namespace gauspcc::testing {
namespace {

using Npy = FileTest;
using LidarScan = FileTest;

std::string npy(const std::string& type, bool fortran, const std::string& shape,
                const std::string& data) {
  const std::string text = fmt::format("{{'descr': {}, 'fortran_order': {}, 'shape': {}, }}\n",
                                       type, fortran ? "True" : "False", shape);
  return "\x93NUMPY" + packed(uint16_t{1}, static_cast<uint16_t>(text.size())) + text + data;
}

TEST_F(Npy, ReadsEitherOrderOfValuesAndOfBytes) {
  const Cloud cloud = read("a.npy", npy("'|u1'", false, "(2, 4)", "\1\2\3\4\5\6\7\10"));
  EXPECT_EQ(names_of(cloud), "x y z column_4");
  EXPECT_EQ(values_of(cloud, "y"), (Numbers{2, 6}));
  EXPECT_EQ(read("a.npy", npy("'|u1'", true, "(2, 4)", "\1\5\2\6\3\7\4\10")), cloud);
  EXPECT_EQ(values_of(read("a.npy", npy("'>i2'", false, "(1, 3)", "\1\2\3\4\5\6")), "x"),
            Numbers{258});
}

TEST_F(Npy, WritesAMatrixUnlessNamesOrTypesWouldBeLost) {
  Cloud cloud = read("a.xyz", "1 2 3\n4 5 6");
  EXPECT_EQ(through(cloud, "a.npy"), cloud);
  EXPECT_NE(get("a.npy").find("'descr': '<f4', 'fortran_order': False, 'shape': (2, 3)"),
            std::string::npos);
  EXPECT_EQ(report.bytes, 128 + 24);
  std::ranges::fill(cloud.add<int64_t>("it's \\ höhe"), INT64_MIN);
  EXPECT_EQ(through(cloud, "a.npy"), cloud);
}

TEST_F(Npy, ReadsTheNamesOfVersionOneAsLatin1) {
  const std::string fields = "[('x', '|u1'), ('y', '|u1'), ('z', '|u1'), ('h\xf6he \xb0', '|u1')]";
  EXPECT_EQ(names_of(read("a.npy", npy(fields, false, "(1,)", "1234"))), "x y z höhe °");
}

TEST_F(Npy, NamesTheCause) {
  EXPECT_TRUE(rejects("a.npy", npy("'|O'", false, "(1, 3)", ""), "holds the type '|O'"));
  EXPECT_TRUE(rejects("a.npy", npy("'<f4'", false, "(3, 9000)", ""), "has the shape (3, 9000)"));
  EXPECT_TRUE(rejects("a.npy", npy("'<f8'", false, "(3000000000, 3)", ""), "3000000000 rows need"));
}

TEST_F(LidarScan, TellsKittiFromNuScenes) {
  std::string kitti, nuscenes;
  for (int i = 0; i < 100; ++i) {
    kitti += packed(i + 0.5F, -2.25F, 3.5F, 0.25F);
    nuscenes += packed(i + 0.5F, -2.25F, 3.5F, 40.0F, static_cast<float>(i % 32));
  }
  const Cloud four = read("a.bin", kitti);
  const Cloud five = read("a.bin", nuscenes);
  EXPECT_EQ(names_of(four), "x y z intensity");
  EXPECT_EQ(names_of(five), "x y z intensity ring");
  EXPECT_EQ(values_of(four, "x").at(99), 99.5);
  EXPECT_EQ(values_of(five, "x"), values_of(four, "x"));
  EXPECT_TRUE(rejects("a.bin", kitti.substr(4), "not a multiple of 16"));
  EXPECT_TRUE(rejects("a.bin", "this is not scan", "is not a LiDAR scan"));
}

TEST_F(LidarScan, DoesNotTakeVoxelsForLaserNumbers) {
  std::string voxels;
  for (int i = 0; i < 100; ++i) voxels += packed(static_cast<float>(i), 2.0F, 3.0F, 0.0F);
  EXPECT_EQ(values_of(read("a.bin", voxels), "y"), Numbers(100, 2));
}

TEST_F(LidarScan, RefusesRecordsOfAnotherWidth) {
  for (const size_t width : {3, 4, 5, 6, 7}) {
    std::string scan;
    for (int i = 0; i < 400; ++i) {
      const float angle = 0.01F * static_cast<float>(i);
      scan += packed(20 * std::cos(angle), 20 * std::sin(angle), -1.7F, 0.3F, 0.1F, 0.2F, 0.4F)
                  .substr(0, width * sizeof(float));
    }
    if (width == 4) {
      EXPECT_EQ(read("a.bin", scan).rows, 400);
    } else {
      EXPECT_TRUE(rejects("a.bin", scan, fmt::format("have {} floats a point", width)));
    }
  }
}

}  // namespace
}  // namespace gauspcc::testing
