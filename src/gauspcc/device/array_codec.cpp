#include "gauspcc/device/array_codec.h"

#include "gauspcc/cloud/position_array.h"
#include "gauspcc/container/tile_decoder.h"
#include "gauspcc/container/tile_writer.h"
#include "gauspcc/core/checksum.h"
#include "gauspcc/core/float_mode.h"
#include "gauspcc/device/item_job.h"
#include "gauspcc/device/points/tiling.h"
#include "gauspcc/device/tile_codec.h"
#include "gauspcc/geometry/find_grid.h"
#include "gauspcc/geometry/sample.h"

namespace gauspcc::device {
namespace {

size_t row_bytes(const PointArray& points) { return 3 * size_of(points.type); }

Cloud cloud_of(const void* values, const PointArray& like, size_t rows) {
  const auto size = static_cast<ptrdiff_t>(size_of(like.type));
  return cloud_from_array(values, like.type, rows, 3 * size, size);
}

std::optional<Grid> grid_of(Executor& executor, const uint8_t* values, const PointArray& points) {
  Memory memory(executor);
  const Buffer<Row> rows = sample_rows(points.rows, kGridSample);
  auto* const sample = memory.take<uint8_t>(rows.size() * row_bytes(points));
  executor.run({Gather<uint8_t>{values, memory.copy_of(rows), row_bytes(points), sample}},
               rows.size());
  const Bytes copy = download(executor, sample, rows.size() * row_bytes(points));
  return find_grid(cloud_of(copy.data(), points, rows.size()).positions());
}

// Of each tile. It writes the points too, unless `values` is null.
std::vector<TileContent> make_points(Executor& executor, const Header& header, const Cell* cells,
                                     const std::vector<size_t>& ends, void* values) {
  Memory memory(executor);
  MakePoints::Content* const sums = memory.copy_of(std::vector<MakePoints::Content>(ends.size()));
  const std::array types = {header.columns[0].type, header.columns[1].type, header.columns[2].type};
  executor.run({MakePoints{cells, memory.copy_of(ends), header.grid, types, values, sums}},
               ends.size() * MakePoints::kItemsPerTile);
  std::vector<TileContent> contents;
  for (const MakePoints::Content& sum : download(executor, sums, ends.size())) {
    TileContent& content = contents.emplace_back(header);
    content.bounds = sum.bounds.box;
    std::ranges::copy(sum.digests, content.digests.begin());
  }
  return contents;
}

Bytes join_file(Header header, const std::vector<size_t>& ends, std::vector<CellStreams> streams,
                const std::vector<TileContent>& contents) {
  ByteWriter tiles;
  for (size_t i = 0, row = 0; i < ends.size(); row = ends[i++]) {
    std::map<Stream, Bytes> tagged;
    tagged[Stream::kOctree] = std::move(streams[i].octree);
    tagged[Stream::kDuplicates] = std::move(streams[i].duplicates);
    const Bytes bytes = join_streams(tagged);
    header.tiles.push_back(
        {ends[i] - row, bytes.size(), contents[i].bounds, checksum(bytes), contents[i].checksum()});
    tiles.raw(bytes);
  }
  ByteWriter file;
  file.raw(write_header(std::move(header)));
  file.raw(tiles.view());
  file.raw(Bytes(read_header(file.view()).file_size - file.size(), 0));
  return file.take();
}

// From the caller's own points, since a tile's checksum covers only the cells that the device made.
void compare_with_processor(Executor& executor, const PointArray& points,
                            const std::vector<std::string>& comments, EncodeOptions options,
                            const Bytes& file, const int64_t* order) {
  const auto on_host = [&]<class T>(const T* values, size_t count, Buffer<T>& copy) {
    if (points.on_device) copy = download(executor, values, count);
    return std::span(points.on_device ? copy.data() : values, count);
  };
  Bytes values_copy;
  const ByteSpan values = on_host(static_cast<const uint8_t*>(points.values),
                                  points.rows * row_bytes(points), values_copy);
  Cloud cloud = cloud_of(values.data(), points, points.rows);
  cloud.comments = comments;
  options.device = nullptr;
  options.verify = false;
  const Encoded expected = encode(cloud, options);
  require_agreement(file == expected.file);
  if (order == nullptr) return;
  Buffer<int64_t> order_copy;
  require_agreement(std::ranges::equal(on_host(order, points.rows, order_copy), expected.order));
}

}  // namespace

std::optional<Bytes> encode_array(const Device& device, const PointArray& points,
                                  const std::vector<std::string>& comments,
                                  const EncodeOptions& options, int64_t* order) {
  check_options(options);
  const bool has_target = options.quality || options.target_size || options.target_psnr;
  if (points.rows == 0 || options.keep_order || options.lossless || has_target ||
      points.rows > options.part_memory / exact_row_memory(row_bytes(points))) {
    return std::nullopt;
  }
  const DefaultFloatMode mode;
  const std::unique_ptr<Executor> executor = device.executor();
  Memory memory(*executor);
  const auto* values = static_cast<const uint8_t*>(points.values);
  if (!points.on_device) values = memory.copy_of(ByteSpan(values, points.rows * row_bytes(points)));

  const std::optional<Grid> grid =
      options.voxel_size ? Grid{*options.voxel_size, {}} : grid_of(*executor, values, points);
  if (!grid) return std::nullopt;
  Cell* const cells = memory.take<Cell>(points.rows);
  Voxelize::Found* const flags = memory.copy_of(std::array<Voxelize::Found, 1>{});
  executor->run({Voxelize{values, points.type, *grid, cells, flags}}, 3 * points.rows);
  const Voxelize::Found found = download(*executor, flags, 1)[0];
  if ((options.voxel_size ? found.off_grid : found.inexact) != 0) return std::nullopt;

  const Tiling tiling = make_tiles(*executor, memory, cells, points.rows, kPointsPerTile);
  Cloud outline = cloud_of(nullptr, points, 0);
  outline.comments = comments;
  const Header header =
      header_for(outline, options, options.voxel_size ? std::optional(tiling.bounds) : std::nullopt,
                 *grid, std::nullopt);
  Bytes file = join_file(header, tiling.ends,
                         encode_tiles(*executor, tiling.cells, tiling.ends, tiling.base,
                                      tiling.depth, model_of(options, false)),
                         make_points(*executor, header, tiling.cells, tiling.ends, nullptr));

  if (order != nullptr) {
    int64_t* const wide = points.on_device ? order : memory.take<int64_t>(points.rows);
    executor->run({Widen{tiling.order, wide}}, points.rows);
    executor->download(order, wide, points.on_device ? 0 : points.rows * sizeof(int64_t));
  }
  if (!device.is_trusted())
    compare_with_processor(*executor, points, comments, options, file, order);
  if (options.verify) verify(CodedFile(file), {.model = options.model});
  return file;
}

std::optional<PointArray> array_for(const Header& header, const DecodeOptions& options) {
  if (header.tiles.empty() || header.lattice || header.keeps_order || !header.attachments.empty() ||
      options.box || !std::ranges::equal(header.columns, kPositionNames, {}, &ColumnInfo::name)) {
    return std::nullopt;
  }
  const PointArray points{nullptr, header.columns[0].type, header.rows(), false};
  const bool fits = points.rows * (sizeof(Cell) + row_bytes(points)) + 2 * header.file_size <=
                    options.memory_limit;
  if (!fits || std::ranges::count(header.columns, points.type, &ColumnInfo::type) != 3)
    return std::nullopt;
  return points;
}

bool decode_array(const Device& device, ByteSpan bytes, const DecodeOptions& options,
                  const PointArray& points) {
  const CodedFile file(bytes);
  const Header& header = file.header();
  const std::optional<PointArray> wanted = array_for(header, options);
  if (!wanted || wanted->type != points.type || wanted->rows != points.rows) return false;
  const Model& model = model_for(header, options.model);
  file.require_zero_padding();

  std::vector<CodedCells> tiles;
  std::vector<size_t> ends;
  for (const TileEntry& entry : header.tiles) {
    const ByteSpan tile = bytes.subspan(entry.offset, entry.size);
    require_intact(header, tiles.size(), tile);
    const TileStreams streams(tile);
    if (streams.all().upper_bound(Stream::kDuplicates) != streams.all().end()) return false;
    tiles.push_back({streams[Stream::kOctree], streams[Stream::kDuplicates], entry.rows});
    ends.push_back(entry.first_row + entry.rows);
  }

  const DefaultFloatMode mode;
  const std::unique_ptr<Executor> executor = device.executor();
  Memory memory(*executor);
  Cell* const cells = memory.take<Cell>(points.rows);
  decode_tiles(*executor, tiles, model, cells);
  const size_t size = points.rows * row_bytes(points);
  void* const values = points.on_device ? points.values : memory.take<uint8_t>(size);
  const std::vector<TileContent> contents = make_points(*executor, header, cells, ends, values);
  if (!points.on_device) executor->download(points.values, values, size);
  return std::ranges::equal(
      contents, header.tiles, [](const TileContent& content, const TileEntry& entry) {
        return content.checksum() == entry.content_checksum && content.bounds == entry.bounds;
      });
}

}  // namespace gauspcc::device
