#include "frozen/writer/samples.h"

#include <bit>
#include <deque>

#include "frozen/manifest.h"
#include "gauspcc/cloud/sample_scene.h"
#include "gauspcc/formats/ply/extras.h"
#include "gauspcc/nn/model_file.h"
#include "gauspcc/render/viewpoints.h"
#include "geometry/clouds.h"

namespace gauspcc::testing {
namespace {

using Samples = std::vector<Sample>;
using Cells = Buffer<Cell>;

// A wavy sheet, with half of its cells on multiples of `lattice`.
Cells sheet(size_t count, int64_t lattice = 1) {
  const auto side = static_cast<int64_t>(3 * std::sqrt(count)) * lattice;
  Cells cells = uniform_cells(count, side);
  for (size_t i = 0; Cell & cell : cells) {
    cell[2] = std::lround(0.1 * side * std::sin(5.0 * cell[0] / side)) + cell[2] % 3;
    for (int64_t& coordinate : cell) coordinate &= i % 2 == 0 ? -lattice : -1;
    ++i;
  }
  return cells;
}

// A full box, whose order costs next to nothing.
Cells box(int64_t width, int64_t depth, int64_t height, int64_t spacing = 1) {
  Cells cells;
  for (int64_t i = 0; i < width * depth * height; ++i) {
    cells.push_back(
        {i % width * spacing, i / width % depth * spacing, i / width / depth * spacing});
  }
  return cells;
}

template <class T = int32_t>
Cloud points(const Cells& cells) {
  return cloud_of<T>(cells, [](int64_t cell, size_t /*row*/) { return cell; });
}

template <class T, class Value>
void add(Cloud& cloud, const std::string& name, Value value) {
  for (size_t row = 0; T & place : cloud.add<T>(name)) place = static_cast<T>(value(row++));
}

// Bit patterns that arithmetic would spoil, a signalling NaN among them.
template <class T>
void put_special_values(std::span<T> values) {
  using Limits = std::numeric_limits<T>;
  if constexpr (Limits::is_integer) {
    std::ranges::copy(std::array{Limits::min(), Limits::max()}, values.begin());
  } else {
    std::ranges::copy(
        std::array{Limits::signaling_NaN(), -Limits::quiet_NaN(), Limits::infinity(),
                   -Limits::infinity(), -T{0}, Limits::denorm_min(), Limits::min(), Limits::max()},
        values.begin());
  }
}

// Each shipped model, on each kind of lattice, and so with each expert.
void add_models(Samples& samples) {
  static std::deque<std::unique_ptr<Model>> models;
  for (const auto& entry : std::filesystem::directory_iterator(GAUSPCC_SOURCE_DIR "/models")) {
    if (entry.path().extension() != ".gspm") continue;
    const Bytes file = read_file(entry.path());
    const EncodeOptions options{.model = models.emplace_back(load_model(file)).get()};
    const std::string name = entry.path().stem();
    samples.push_back({name + "-few", points(sheet(100)), options});
    if (nn::read_model_file(file).architecture == "fop") continue;  // It treats all cells alike.
    samples.push_back({name + "-surface", points(sheet(8000)), options});
    samples.push_back({name + "-lattice-2", points(sheet(4000, 2)), options});
    samples.push_back({name + "-lattice-4", points(sheet(5000, 16)), options});
    // Levels of noise, in two groups of lanes.
    samples.push_back({name + "-noise", points(uniform_cells(5000, 1 << 12)), options});
  }
  // Many lone nodes that are no noise, in four groups of lanes.
  samples.push_back({"fast-scan", points(box(32, 32, 20, 1237)), {.voxel_size = 1}});
  samples.push_back({"custom-few", points(sheet(100)), {.model = &custom_model()}});
  samples.push_back(
      {"custom-lanes", points(uniform_cells(3000, 1 << 15)), {.model = &custom_model()}});
  // The other setting of each choice that the paper's architecture has.
  samples.push_back({"bare-few", points(sheet(100)), {.model = &bare_model()}});
}

void add_layouts(Samples& samples) {
  samples.push_back({"empty", points({})});
  samples.push_back({"one-point", points({{3, -4, 5}})});
  Cells repeated = sheet(200, 4);
  for (size_t i = 0; i < 400; ++i) repeated.push_back(repeated[i * i % 61]);
  samples.push_back({"duplicates", points(repeated)});
  samples.push_back({"keep-order", points(repeated), {.keep_order = true}});
  Cells far = sheet(100);
  far.insert(far.end(), {{kMaxCell, -kMaxCell, 0}, {-kMaxCell, kMaxCell, 1 << 30}});
  samples.push_back({"outliers", points<int64_t>(far), {.keep_order = true}});
  // Two tiles, each with several chunks of an exact column.
  Cloud large = points<int16_t>(box(72, 64, 64));
  add<uint8_t>(large, "floor", [](size_t row) { return row / (size_t{72} * 64 * 16); });
  samples.push_back({"tiles", large});
  // Cut into boxes, as a cloud larger than memory is.
  samples.push_back({"parts", points(sheet(400)), {.keep_order = true, .part_memory = 16'000}});
  // So much from so little that the file is padded.
  samples.push_back({"padding", points<double>(Cells(1'450'000, Cell{1, 2, 3}))});

  Cloud mesh = points<float>(sheet(20));
  mesh.comments = {"made up", "", "höhe\tin m"};
  formats::ply::Extras extras;
  extras.object_info = {"a triangle"};
  extras.after.push_back(
      {{"face", 1, {{"vertex_indices", ScalarType::kUInt8, true, ScalarType::kUInt8}}},
       {3, 0, 1, 2}});
  attach(extras, mesh);
  mesh.attachments.push_back({"notes", {0, 255, 128}, false});
  samples.push_back({"attachments", mesh});

  Cloud listed = points<float>({{0, 0, 0}, {1, 2, 3}});
  formats::ply::Extras lists;
  lists.before.push_back({{"camera", 1, {{"zoom", ScalarType::kInt16}}}, {7, 1}});
  lists.vertex_lists = {{"vertex", 2, {{"seen_by", ScalarType::kUInt8, true, ScalarType::kUInt16}}},
                        {0, 0, 2, 0, 8, 9}};
  lists.list_places = {1};
  attach(lists, listed);
  samples.push_back({"vertex-lists", listed});
}

void add_position_values(Samples& samples) {
  const Cells cells = sheet(300, 16);
  std::mt19937 random(1);
  const auto jittered = [&](int64_t cell, size_t /*row*/) {
    return (static_cast<double>(cell) + random() * 0x1p-32) * 0.01;
  };
  // The two formulas that training code uses, and values a last place or two away from them.
  Cloud anchors = cloud_of<float>(cells, [](int64_t cell, size_t row) {
    const float value = row % 2 == 0 ? static_cast<float>(cell) * 0.001F
                                     : static_cast<float>(static_cast<double>(cell) * 0.001);
    return row % 50 == 7 ? std::nextafter(value, 9.0F) : value;
  });
  anchors.columns[0].values<float>()[0] = -0.0F;
  samples.push_back({"floats-on-grid", anchors});
  samples.push_back({"decimals", cloud_of<double>(cells, [](int64_t cell, size_t /*row*/) {
                       return static_cast<double>(cell + 4'500'000'000) / 1000;
                     })});
  samples.push_back({"grid-with-origin", cloud_of<double>(cells, [](int64_t cell, size_t /*row*/) {
                       return static_cast<double>(cell) * 0.25 + 0.1;
                     })});
  Cloud floats = cloud_of<float>(cells, jittered);
  put_special_values(floats.columns[1].values<float>());
  std::ranges::fill(floats.columns[2].values<float>().last(150), 0.1234F);
  samples.push_back({"floats-off-grid", floats});
  Cloud doubles = cloud_of<double>(sheet(100), jittered);
  put_special_values(doubles.columns[1].values<double>());
  for (double& value : doubles.columns[2].values<double>()) value = static_cast<float>(value);
  samples.push_back({"doubles-off-grid", doubles});
  // These decode wrongly where denormals are flushed to zero.
  samples.push_back({"denormals", cloud_of<float>(sheet(100), [](int64_t cell, size_t /*row*/) {
                       return static_cast<double>(cell) * 0x1p-140;
                     })});
  samples.push_back({"voxels", cloud_of<float>(cells, jittered), {.voxel_size = 0.03}});
  Cloud mixed = points<int8_t>(sheet(100));
  mixed.columns[1] = points<uint16_t>(sheet(100)).columns[1];
  mixed.columns[2] = cloud_of<uint64_t>(sheet(100), [&](int64_t cell, size_t /*row*/) {
                       return (uint64_t{1} << 63) + cell * 4096 + random() % 5;
                     }).columns[2];
  samples.push_back({"integer-positions", mixed});
  samples.push_back({"integer-voxels", points<int16_t>(cells), {.voxel_size = 3}});
}

void add_columns(Samples& samples) {
  std::mt19937 random(2);
  const auto noise = [&] { return static_cast<double>(random()) * 0x1p-32; };
  Cloud types = points(box(5, 5, 4));
  for (int i = 0; i <= static_cast<int>(ScalarType::kFloat64); ++i) {
    const auto type = static_cast<ScalarType>(i);
    visit_type(type, [&]<class T>(T) {
      add<T>(types, std::string(name_of(type)), [&](size_t row) { return row + 20 * noise(); });
      put_special_values(types.columns.back().values<T>());
    });
  }
  samples.push_back({"column-types", types});

  const auto with_plans = [&](Cloud cloud) {
    add<float>(cloud, "noise", [&](size_t /*row*/) { return std::log(noise() + 1e-9) + 1; });
    const Column first = cloud.columns.back();
    add<float>(cloud, "follower", [&](size_t row) { return 2 * first.at(row) + noise() / 100; });
    add<double>(cloud, "constant", [](size_t /*row*/) { return 0.1; });
    add<float>(cloud, "palette", [&](size_t /*row*/) { return random() % 5 * 0.3; });
    add<float>(cloud, "favourite", [&](size_t /*row*/) { return std::max(noise(), 0.6); });
    add<uint32_t>(cloud, "runs", [](size_t row) { return row / 2 * 2654435761U; });
    add<uint16_t>(cloud, "idle-bits", [&](size_t /*row*/) { return random() % 999 * 64; });
    add<double>(cloud, "smooth", [](size_t row) { return std::sin(row * 0.01); });
    return cloud;
  };
  samples.push_back({"column-plans", with_plans(points(box(200, 1, 1)))});
  // Past 4096 rows the coder restarts after each column.
  Cloud longer = points(box(4200, 1, 1));
  add<uint8_t>(longer, "grey", [&](size_t row) { return row / 20 + random() % 4; });
  add<int16_t>(longer, "follower", [&](size_t row) { return -3 * longer.columns[3].at(row); });
  samples.push_back({"column-restarts", longer});
  // More columns than one can look back over.
  Cloud wide = points(box(24, 1, 1));
  for (int i = 0; i < 70; ++i) {
    add<uint8_t>(wide, fmt::format("c{}", i), [&](size_t row) { return row * 9 + random() % 8; });
  }
  samples.push_back({"column-reach", wide});
}

Cloud scene(size_t splats, int sh_degree) {
  const Cloud source = sample_scene(splats);
  Cloud cloud = source;
  std::erase_if(cloud.columns, [](const Column& column) {
    return column.name.starts_with("f_rest") || column.name.starts_with('n');
  });
  for (int i = 0; i < 3 * sh_rest_count(sh_degree); ++i) {
    cloud.columns.push_back(*source.find(fmt::format("f_rest_{}", i % 45)));
    cloud.columns.back().name = fmt::format("f_rest_{}", i);
  }
  return cloud;
}

void add_scenes(Samples& samples) {
  const auto add_lossy = [&](const std::string& name, const Cloud& cloud,
                             EncodeOptions options = {}) {
    options.cameras = {invent_views(Gaussians(require_splats(cloud)), 1)[0].reduced(4)};
    samples.push_back({name, cloud, options, true});
  };
  for (int degree = 0; degree <= kMaxShDegree; ++degree) {
    add_lossy(fmt::format("scene-degree-{}", degree), scene(150, degree));
  }
  add_lossy("scene-coarse", scene(150, 1), {.quality = 1});
  add_lossy("scene-fine", scene(100, 1), {.target_psnr = 80});
  add_lossy("scene-voxels", scene(150, 0), {.voxel_size = 0.02, .keep_order = true});
  // Two blocks of colour, and enough splats for the regression to thin out its records.
  add_lossy("scene-blocks", scene(6200, 1), {.quality = 20});

  Cloud flat = scene(150, 0);
  std::erase_if(flat.columns, [](const Column& column) { return column.name == "scale_2"; });
  add_lossy("scene-flat", flat);

  // Irregular rows, a tile of outliers, float64 positions and columns that stay exact.
  Cloud odd = scene(150, 1);
  odd.comments = {"SplatRenderMode: mip"};
  odd.columns[0] = points<double>(Cells(odd.rows)).columns[0];
  std::ranges::copy(scene(150, 1).columns[0].values<float>(),
                    odd.columns[0].values<double>().begin());
  odd.columns[0].values<double>()[20] = 1e5;
  put_special_values(odd.find("f_dc_1")->values<float>());
  put_special_values(odd.find("y")->values<float>().subspan(10));
  add<float>(odd, "filter_3D", [](size_t row) { return 0.001 + 1e-6 * row; });
  add<uint8_t>(odd, "label", [](size_t row) { return row % 7; });
  add_lossy("scene-irregular", odd);
  Cloud odd_on_grid = scene(100, 0);
  put_special_values(odd_on_grid.find("rot_1")->values<float>());
  add_lossy("scene-irregular-voxels", odd_on_grid, {.voxel_size = 0.02});

  samples.push_back({"scene-lossless", scene(40, 1), {.lossless = true}});
}

}  // namespace

std::vector<Sample> frozen_samples() {
  Samples samples;
  for (const auto more : {add_models, add_layouts, add_position_values, add_columns, add_scenes}) {
    more(samples);
  }
  return samples;
}

}  // namespace gauspcc::testing
