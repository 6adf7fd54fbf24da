#include "formats/fixtures.h"

namespace gauspcc::testing {
namespace {

using Ply = FileTest;

const std::string kXyz = "property float x\nproperty float y\nproperty float z\n";

std::string ply(const std::string& encoding, const std::string& elements, const std::string& body) {
  return "ply\nformat " + encoding + " 1.0\n" + elements + "end_header\n" + body;
}

std::string binary(const std::string& elements, const std::string& body) {
  return ply("binary_little_endian", elements, body);
}

std::string replaced(std::string text, const std::string& from, const std::string& to) {
  for (size_t at = 0; (at = text.find(from, at)) != std::string::npos; at += to.size()) {
    text.replace(at, from.size(), to);
  }
  return text;
}

const std::string kMesh =
    ply("ascii",
        "comment a mesh\nobj_info scanned\nelement material 1\nproperty double shine\n"
        "element vertex 3\nproperty float x\nproperty list uchar short tags\nproperty float y\n"
        "property float z\nelement face 1\nproperty list uchar int vertex_indices\n",
        "0.5\n0 0 0 0\n1 2 -7 8 0 0\n0 1 9 1 0\n3 0 1 2\n");

TEST_F(Ply, ReadsTheSameValuesFromEveryEncoding) {
  const std::string elements =
      "element vertex 1\nproperty double z\nproperty int16 y\nproperty float32 x\n"
      "property bool flag\nproperty uint id\nproperty char tilt\n";
  const std::array fields = {packed(0.1),        packed(int16_t{-300}), packed(1.5F),
                             packed(uint8_t{1}), packed(4000000000U),   packed(int8_t{-5})};
  std::string little, big;
  for (const std::string& field : fields) {
    little += field;
    big.append(field.rbegin(), field.rend());
  }
  const Cloud cloud = read("a.ply", ply("ascii", elements, "0.1 -300 +1.5 1.0 4000000000 -5"));
  EXPECT_EQ(names_of(cloud), "z y x flag id tilt");
  EXPECT_EQ(values_of(cloud, "z"), Numbers{0.1});
  EXPECT_EQ(values_of(cloud, "y"), Numbers{-300});
  EXPECT_EQ(values_of(cloud, "id"), Numbers{4e9});
  EXPECT_EQ(read("a.ply", binary(elements, little)), cloud);
  EXPECT_EQ(read("a.ply", ply("binary_big_endian", elements, big)), cloud);
}

TEST_F(Ply, ReadsHeadersAsPeopleSaveThem) {
  const std::string header = binary("element vertex 1\n" + kXyz, "");
  // The first byte of the data looks like a line feed.
  const std::string body = packed(0x3f80000aU, 2.0F, 3.0F);
  const Cloud clean = read("a.ply", header + body);
  for (const std::string& variant :
       {replaced(header, "\n", "\r\n"), replaced(header, "\n", "\r"), replaced(header, "\n", " \n"),
        replaced(header, " ", " \t "), replaced(header, "\nproperty", "\n\n  PROPERTY"),
        replaced(header, "float x", "Float X"), replaced(header, "vertex 1", "Vertex 0001  "),
        "\xEF\xBB\xBF" + header}) {
    EXPECT_EQ(read("сцена.PLY", variant + body), clean) << variant;
  }
  EXPECT_EQ(read("misnamed.spz", header + body), clean);
}

TEST_F(Ply, ReadsALongHeader) {
  const std::string comment(100'000, 'c');
  const Cloud cloud =
      read("a.ply", binary("comment " + comment + "\nelement vertex 0\n" + kXyz, ""));
  EXPECT_EQ(cloud.comments, std::vector{comment});
}

TEST_F(Ply, KeepsOtherElementsAndLists) {
  const Cloud mesh = read("a.ply", kMesh);
  ASSERT_EQ(mesh.attachments.size(), 1);
  EXPECT_TRUE(mesh.attachments[0].refers_to_rows);
  write(through(mesh, "b.ply"), "c.ply", {.ascii = true});
  EXPECT_EQ(get("c.ply"), kMesh);
  write(mesh, "a.xyz");
  EXPECT_TRUE(warned("material (1 rows), face (1 rows), tags, obj_info"));
}

TEST_F(Ply, AnEmptyElementLeavesTheRowsFree) {
  const std::string faces = "element face 0\nproperty list uchar int vertex_indices\n";
  const Cloud cloud = read("a.ply", ply("ascii", "element vertex 1\n" + kXyz + faces, "1 2 3\n"));
  EXPECT_FALSE(cloud.attachments.at(0).refers_to_rows);
}

TEST_F(Ply, NeverWritesAnUnsoundFileFromADamagedAttachment) {
  const Cloud mesh = read("a.ply", kMesh);
  Cloud shorter = mesh.gather(std::vector<Row>{0});
  shorter.attachments = mesh.attachments;
  EXPECT_TRUE(fails_with("do not match the vertices", [&] { write(shorter, "b.ply"); }));
  for (size_t i = 0; i < mesh.attachments[0].bytes.size(); ++i) {
    Cloud damaged = mesh;
    damaged.attachments[0].bytes[i] ^= 0x6b;
    if (fails_with("", [&] { write(damaged, "b.ply"); })) continue;
    EXPECT_EQ(read_cloud(folder / "b.ply").columns, mesh.columns) << i;
  }
}

TEST_F(Ply, RestoresEveryBitOfManyBlocks) {
  Cloud scene = random_scene(20'000, 3);
  floats(scene, "opacity")[0] = INFINITY;
  floats(scene, "y")[1] = -0.0F;
  floats(scene, "y")[2] = 1e-45F;
  EXPECT_TRUE(through(scene, "a.ply") == scene);
  EXPECT_TRUE(through(scene, "a.ply", {.ascii = true}) == scene);
  EXPECT_TRUE(report.warnings.empty());
}

TEST_F(Ply, TextCannotBreakOutOfTheHeader) {
  Cloud cloud = read("a.xyz", "1 2 3");
  cloud.comments = {"one\nelement face 9\rend_header"};
  cloud.add<float>("two words\n")[0] = 4;
  const Cloud back = through(cloud, "a.ply");
  EXPECT_EQ(back.comments, std::vector<std::string>{"one element face 9 end_header"});
  EXPECT_EQ(names_of(back), "x y z two_words_");
  EXPECT_TRUE(warned("is written as 'two_words_'"));
}

TEST_F(Ply, Writes64BitIntegersInATypeThatHoldsThem) {
  Cloud cloud = read("a.xyz", "1 2 3");
  cloud.add<int64_t>("small")[0] = -7;
  cloud.add<int64_t>("large")[0] = int64_t{1} << 40;
  cloud.add<uint64_t>("time")[0] = (uint64_t{1} << 60) + 1;
  const Cloud back = through(cloud, "a.ply");
  EXPECT_EQ(back.find("small")->values<int32_t>()[0], -7);
  EXPECT_EQ(back.find("large")->values<double>()[0], 0x1p40);
  EXPECT_EQ(*back.find("time"), *cloud.find("time"));
  EXPECT_TRUE(warned("'time' needs the type uint64"));
}

TEST_F(Ply, PadsToTheOriginalLayout) {
  const Cloud scene = random_scene(10, 1);
  const Cloud padded = through(scene, "a.ply", {.original_layout = true});
  EXPECT_EQ(padded.columns.size(), 62);
  EXPECT_TRUE(names_of(padded).starts_with("x y z nx ny nz f_dc_0 f_dc_1 f_dc_2 f_rest_0 "));
  EXPECT_EQ(values_of(padded, "f_rest_15"), values_of(scene, "f_rest_3"));
  EXPECT_EQ(values_of(padded, "f_rest_3"), Numbers(10));
  EXPECT_EQ(values_of(padded, "rot_3"), values_of(scene, "rot_3"));
}

TEST_F(Ply, NamesThePlaceAndTheCause) {
  const std::string two = "element vertex 2\n" + kXyz;
  const std::string faces = "element face 1\nproperty list int int v\n";
  const std::pair<std::string, std::string> cases[] = {
      {"<html>", "a.ply: is not a PLY file: it starts with '<html>'"},
      {"ply\nformat ascii 1.0\n", "no 'end_header'"},
      {ply("ascii", "element vertex -1\n", ""), "line 3: '-1' is not a count"},
      {ply("ascii", two + "property half w\n", ""), "line 7: unknown type 'half'"},
      {ply("ascii", two, "1 2 3\n4 5\n"), "line 9: this row of 'vertex' has fewer values"},
      {ply("ascii", two, "1 2 3 0\n4 5 6\n"), "line 8: this row of 'vertex' has more values"},
      {ply("ascii", two, "1 2 3\n\n4 5,5 6\n"), "line 10: '5,5' is not a number"},
      {ply("ascii", two, "1 2 3\n4 5 6\n7 8 9\n"), "line 10: there are more rows"},
      {ply("ascii", two + "property uchar r\n", "1 2 3 4\n1 2 3 256"),
       "'256' is not a number of type uint8"},
      {binary("element vertex 3000000000\n" + kXyz, packed(1.0F)), "there is room for 0"},
      {binary(two, std::string(36, 'a')), "has 12 bytes more"},
      {binary("element vertex 0\n" + kXyz + faces, packed(-1)), "negative length"},
      {binary("element vertex 0\n" + kXyz + faces, packed(INT32_MAX)), "truncated"},
      {binary("element vertex 0\n" + kXyz + "property int x\n", ""), "two columns are named 'x'"},
      {binary("element vertex 0\nproperty int x\n", ""), "no column 'y'"}};
  for (const auto& [content, cause] : cases) EXPECT_TRUE(rejects("a.ply", content, cause)) << cause;
}

TEST_F(Ply, NamesTheFirstOfManyBadRows) {
  std::string text = "ply\nformat ascii 1.0\nelement vertex 100000\n";
  text += "property float x\nproperty float y\nproperty float z\nend_header\n";
  for (int row = 0; row < 100'000; ++row) text += row < 45'000 ? "1 2 3\n" : "1 2 q\n";
  EXPECT_TRUE(rejects("a.ply", text, "line 45008: 'q'"));
}

TEST_F(Ply, RefusesToWriteAHeaderTooLongToRead) {
  Cloud cloud = read("a.xyz", "1 2 3");
  cloud.comments.emplace_back(16 << 20, 'a');
  EXPECT_TRUE(fails_with("a header longer than", [&] { write(cloud, "a.ply"); }));
}

}  // namespace
}  // namespace gauspcc::testing
