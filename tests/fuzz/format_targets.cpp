// The readers of other programs' files.

#include <libdeflate.h>

#include <fstream>

#include "formats/fixtures.h"
#include "fuzz/target.h"
#include "gauspcc/core/byte_io.h"
#include "gauspcc/core/checksum.h"
#include "gauspcc/formats/sog/zip.h"
#include "gauspcc/formats/text/tokens.h"
#include "gauspcc/render/camera.h"

namespace gauspcc::fuzz {
namespace {

using formats::text_of;
using testing::random_scene;
using Seeds = std::vector<Bytes>;

std::filesystem::path scratch(std::string_view name) {
  static const testing::TempFolder folder;
  return folder.path() / name;
}

Bytes copy_of(std::string_view text) { return {text.begin(), text.end()}; }

Bytes written(const Cloud& cloud, std::string_view name, WriteOptions options = {}) {
  options.overwrite = Overwrite::kYes;
  write_cloud(cloud, scratch(name), options);
  return read_file(scratch(name));
}

void put(std::string_view name, ByteSpan content) {
  std::ofstream(scratch(name), std::ios::binary) << text_of(content);
}

// `encode` leaves packed records in the file, and reads them by range or by row.
void require_same_when_opened(std::string_view name, const Cloud& cloud) {
  require_success("what can be read can be opened", [&] {
    const Table table = open_source(scratch(name)).table;
    std::vector<Row> rows(cloud.rows);
    std::iota(rows.begin(), rows.end(), 0);
    require(table.outline.rows == cloud.rows &&
                table.read(0, cloud.rows).columns == cloud.columns &&
                table.gather(rows).columns == cloud.columns,
            "an opened file has the same values");
  });
}

void read_as(std::string_view name, ByteSpan input) {
  constexpr size_t kMostRowsToConvert = 300;
  put(name, input);
  const bool has_records = name.ends_with(".ply") || name.ends_with(".npy");
  if (has_records) refuses([&] { static_cast<void>(open_source(scratch(name))); });
  const Cloud cloud = read_cloud(scratch(name));
  require_well_formed(cloud);
  if (has_records) require_same_when_opened(name, cloud);
  // The writers meet odd values too, but they are slow, so only from some inputs.
  const uint32_t choice = checksum(input);
  if (choice % 4 == 0 && cloud.rows <= kMostRowsToConvert) convert(cloud, choice / 4);
}

Cloud cloud_of_every_type() {
  Cloud cloud = random_scene(3, 0);
  cloud.columns.resize(3);
  for (int type = 0; type <= static_cast<int>(ScalarType::kFloat64); ++type) {
    Column& column = cloud.columns.emplace_back(fmt::format("c{}", type),
                                                static_cast<ScalarType>(type), cloud.rows);
    column.visit([](auto values) { std::iota(values.begin(), values.end(), 7); });
  }
  cloud.comments = {"made up"};
  return cloud;
}

Seeds ply_seeds() {
  const std::string_view mesh =
      "ply\r\nformat ascii 1.0\r\nobj_info a mesh\r\nelement camera 1\r\nproperty short k\r\n"
      "element vertex 3\r\nproperty float x\r\nproperty float y\r\nproperty double z\r\n"
      "property list uchar int views\r\nelement face 1\r\nproperty list uchar int "
      "vertex_indices\r\n"
      "end_header\r\n5\r\n0 0 0 1 4\r\n1 0 0 0\r\n0 1 0 2 5 6\r\n3 0 1 2\r\n";
  std::ofstream(scratch("a.ply"), std::ios::binary) << mesh;
  const Bytes binary_mesh = written(read_cloud(scratch("a.ply")), "b.ply");
  return {copy_of(mesh),
          binary_mesh,
          copy_of("ply\nformat binary_big_endian 1.0\nelement vertex 1\nproperty short x\n"
                  "property short y\nproperty short z\nend_header\n123456"),
          written(cloud_of_every_type(), "a.ply"),
          written(cloud_of_every_type(), "a.ply", {.ascii = true}),
          written(random_scene(2, 1), "a.ply", {.frame = Frame{{'R', 'U', 'B'}}}),
          written(random_scene(2, 0), "a.ply", {.ascii = true}),
          written(random_scene(3, 0), "a.compressed.ply"),
          written(random_scene(3, 1), "a.compressed.ply")};
}

// An input that starts as the inside of a gzip stream does is wrapped in one, to pass its CRC.
void run_spz(ByteSpan input) {
  if (!text_of(input).starts_with("NGSP") || input.size() < 5 || input[4] > 3) {
    return read_as("a.spz", input);
  }
  static libdeflate_compressor* const deflater = libdeflate_alloc_compressor(1);
  Bytes file(libdeflate_gzip_compress_bound(deflater, input.size()));
  file.resize(
      libdeflate_gzip_compress(deflater, input.data(), input.size(), file.data(), file.size()));
  read_as("a.spz", file);
}

Bytes gunzipped(ByteSpan file) {
  static libdeflate_decompressor* const inflater = libdeflate_alloc_decompressor();
  Bytes bytes(ByteReader(file.last(4)).fixed<uint32_t>());
  require(libdeflate_gzip_decompress(inflater, file.data(), file.size(), bytes.data(), bytes.size(),
                                     nullptr) == LIBDEFLATE_SUCCESS,
          "a written .spz is a gzip stream");
  return bytes;
}

Seeds spz_seeds() {
  Seeds seeds;
  for (const int degree : {0, 1, 4}) {
    const Cloud scene = random_scene(2, degree);
    const std::optional<Frame> frame =
        degree == 1 ? Frame{{'L', 'U', 'F'}} : std::optional<Frame>();
    seeds.push_back(written(scene, "a.spz", {.frame = frame, .spz_version = 4}));
    seeds.push_back(written(scene, "a.spz", {.frame = frame}));
    seeds.push_back(gunzipped(seeds.back()));
  }
  return seeds;
}

constexpr const char* kSogEntries[] = {"meta.json",          "means_l.webp",   "means_u.webp",
                                       "quats.webp",         "scales.webp",    "sh0.webp",
                                       "shN_centroids.webp", "shN_labels.webp"};

// An input that is no ZIP is meta.json and then the images, which are zipped to pass the CRCs,
// or left as a folder.
void run_sog(ByteSpan input) {
  std::string_view rest = text_of(input);
  if (rest.starts_with("PK")) return read_as("a.sog", input);
  std::vector<formats::sog::ZipEntry> entries;
  for (const char* name : kSogEntries) {
    entries.push_back({name, copy_of(rest.substr(0, rest.find("RIFF", 1)))});
    rest.remove_prefix(entries.back().bytes.size());
  }
  if (checksum(input) % 8 != 1) return read_as("a.sog", zipped(entries));
  for (const auto& entry : entries) put(entry.name, entry.bytes);
  require_well_formed(read_cloud(scratch("meta.json")));
}

Seeds sog_seeds() {
  // Whole codebooks would draw most mutations.
  const std::string_view metas[] = {
      R"({"version":2,"count":4,"model":"2dgs","means":{"mins":[-1,0,1],"maxs":[1,2,3],)"
      R"("files":["means_l.webp","means_u.webp"]},"quats":{"files":["quats.webp"]},)"
      R"("scales":{"codebook":[-3,null,1],"files":["scales.webp"]},)"
      R"("sh0":{"codebook":[0.5,1],"files":["sh0.webp"]},"shN":{"count":4,"bands":1,)"
      R"("codebook":[0,0.1],"files":["shN_centroids.webp","shN_labels.webp"]}})",
      R"({"means":{"shape":[4,3],"mins":[-1,0,1],"maxs":[1,2,3],)"
      R"("files":["means_l.webp","means_u.webp"]},"quats":{"files":["quats.webp"]},)"
      R"("scales":{"mins":[-5,-5,-5],"maxs":[0,0,0],"files":["scales.webp"]},)"
      R"("sh0":{"mins":[-1,-1,-1,-4],"maxs":[1,1,1,4],"files":["sh0.webp"]},)"
      R"("shN":{"mins":-1,"maxs":1,"files":["shN_centroids.webp","shN_labels.webp"]}})"};
  const Bytes bundle = written(random_scene(4, 1), "a.sog");
  const formats::sog::ZipReader archive(bundle);
  Seeds seeds = {bundle};
  for (const std::string_view meta : metas) {
    ByteWriter seed;
    seed.raw(bytes_of(meta));
    for (const char* name : std::span(kSogEntries).subspan(1)) seed.raw(archive.read(name));
    seeds.push_back(seed.take());
  }
  return seeds;
}

// The formats that have no header.
void run_records(ByteSpan input) {
  if (refuses([&] { read_as("a.splat", input); })) return read_as("a.bin", input);
  refuses([&] { read_as("a.bin", input); });
}

Seeds records_seeds() {
  std::string long_scan;  // Enough for the width of its records to be judged.
  for (int i = 0; i < 256; ++i) long_scan += testing::packed(1.5F, -2.0F, 3.0F, 0.5F);
  return {copy_of(long_scan), written(random_scene(3, 0), "a.splat"),
          copy_of(testing::packed(1.5F, -2.0F, 3.0F, 0.5F)),
          copy_of(testing::packed(1.5F, -2.0F, 3.0F, 0.5F, 31.0F))};
}

Seeds npy_seeds() {
  Cloud plain = random_scene(2, 0);
  plain.columns.resize(3);
  Cloud foreign_name = plain;
  foreign_name.columns.push_back(plain.columns[0]);
  foreign_name.columns.back().name = "höhe's";
  const std::string header = "{\"descr\": '>i2', 'fortran_order': True, 'shape': (2L, 3L)}";
  return {written(plain, "a.npy"), written(foreign_name, "a.npy"),
          written(cloud_of_every_type(), "a.npy"), written(random_scene(1, 0), "a.npy"),
          copy_of("\x93NUMPY" + testing::packed(uint16_t{1}, static_cast<uint16_t>(header.size())) +
                  header + "123456789012")};
}

Seeds text_seeds() {
  return {written(cloud_of_every_type(), "a.csv"),
          written(random_scene(2, 0), "a.xyz"),
          copy_of("1 2 3 255 0 9\r4e0 .25 -inf 1 2 3\r"),
          copy_of("\xEF\xBB\xBFsep=;\nSite 7;;\n\nEasting (m);Northing (m);Height (m)\n1,5;-2;3\n"),
          copy_of("\"x\",\"y\",\"z\",\"a \"\"b\"\"\"\r\n\"1,5\",\"-2\",\"3\",nan\r\n,,,\r\n"),
          copy_of("//X\tY\tZ\tR\tG\tB\n1\n1.5\t-2\t3\t4\t5\t6\n# a note\n")};
}

void run_cameras(ByteSpan input) {
  for (const Camera& camera : parse_cameras(text_of(input))) {
    const Camera small = camera.reduced(8).cropped(64);
    require(small.width > 0 && small.height > 0 && small.fx > 0, "a camera has a picture");
  }
}

Seeds camera_seeds() {
  return {copy_of(R"([{"id":0,"img_name":"a","width":640,"height":480,"fx":500.5,"fy":5e2,)"
                  R"("position":[0,-1.5,2],"rotation":[[1,0,0],[0,0,-1],[0,1,0]]}])")};
}

}  // namespace

void convert(const Cloud& cloud, uint32_t choice) {
  constexpr std::string_view kNames[] = {
      "b.ply", "b.compressed.ply", "b.spz", "b.sog", "b.splat", "b.glb", "b.npy", "b.csv", "b.xyz"};
  const std::string_view name = kNames[choice % std::size(kNames)];
  const uint32_t variant = choice / std::size(kNames);
  WriteOptions options{.overwrite = Overwrite::kYes};
  options.ascii = name == "b.ply" && (variant & 1) != 0;
  options.original_layout = name == "b.ply" && (variant & 6) == 6;
  if (name == "b.spz" && (variant & 1) != 0) options.spz_version = 4;
  if ((variant & 24) == 24) options.frame = Frame{{'L', 'F', 'U'}};
  WriteReport report;
  refuses([&] { report = write_cloud(cloud, scratch(name), options); });
  if (name == "b.glb" || report.bytes == 0) return;
  require_success("what is written can be read", [&] {
    require(read_cloud(scratch(name)).rows == report.rows, "every written row is read");
  });
}

std::vector<Target> format_targets() {
  return {{"ply", [](ByteSpan input) { read_as("a.ply", input); }, ply_seeds},
          {"spz", run_spz, spz_seeds},
          {"sog", run_sog, sog_seeds},
          {"records", run_records, records_seeds},
          {"npy", [](ByteSpan input) { read_as("a.npy", input); }, npy_seeds},
          {"text", [](ByteSpan input) { read_as("a.csv", input); }, text_seeds},
          {"cameras", run_cameras, camera_seeds}};
}

}  // namespace gauspcc::fuzz
