#include <numeric>

#include "gauspcc/cloud/splat_view.h"
#include "gauspcc/container/codec.h"
#include "gauspcc/container/scene_encoder.h"
#include "gauspcc/container/tile_writer.h"
#include "gauspcc/core/float_mode.h"
#include "gauspcc/geometry/find_grid.h"
#include "gauspcc/geometry/tiling.h"

namespace gauspcc {
namespace {

template <class... Args>
void require(bool holds, fmt::format_string<Args...> format, Args&&... args) {
  if (!holds) fail(ErrorKind::kBadArgument, format, std::forward<Args>(args)...);
}

int count_lossy_targets(const EncodeOptions& options) {
  return (options.quality ? 1 : 0) + (options.target_size ? 1 : 0) + (options.target_psnr ? 1 : 0);
}

Grid grid_for(const Parts& parts) {
  if (const auto size = parts.options.voxel_size) return {*size, {}};
  const Positions positions = parts.sample().positions();
  const std::optional<Grid> found = find_grid(positions);
  return found ? *found : separating_grid(positions, parts.rows());
}

Draft encode_exactly(const Parts& parts) {
  const Header header = header_for(parts, grid_for(parts), std::nullopt);
  const size_t most_rows = tile_rows(header, kPointsPerTile);
  TileWriter writer(parts, header);
  for (size_t i = 0; i < parts.size(); ++i) {
    const Part part = parts.load(i);
    const Buffer<Cell> cells = voxelize(part.cloud->positions(), header.grid, OffGrid::kClamp);
    const Tiling tiling = make_tiles(cells, most_rows);
    writer.add_tiles(part, tiling.ends.size(), most_rows, [&](size_t tile) {
      const std::span<const Row> rows = tiling.rows_of(tile);
      return PlannedTile{
          {rows.begin(), rows.end()}, gather_cells(cells, rows), tiling.base, TileContent(header)};
    });
  }
  return writer.finish();
}

Draft encode_parts(const Table& table, const EncodeOptions& options, Scratch& scratch) {
  const bool is_scene = splat_view(table.outline).has_value();
  require(is_scene || count_lossy_targets(options) == 0,
          "is not a splat scene, so it is stored exactly and has no quality, size or PSNR to set");
  require(is_scene || options.cameras.empty(),
          "is not a splat scene, so it is stored exactly and has no use for cameras");
  const size_t width = row_bytes(kept_columns(table.outline, options));
  if (!is_scene || options.lossless || options.positions_only)
    return encode_exactly(Parts(table, options, scratch, exact_row_memory(width)));
  // A lossy scene is held three times over, and drawn.
  const Parts parts(table, options, scratch, 3 * width + 320);
  return encode_scene(parts, [&] { return encode_exactly(parts); });
}

// `draft` must outlive it.
CodedFile file_of(const Draft& draft) {
  std::vector<uint64_t> starts = {0};
  for (const Scratch::Item& piece : draft.pieces) starts.push_back(starts.back() + piece.size());
  return {starts.back(), [&draft, starts](uint64_t offset, std::span<uint8_t> into) {
            while (!into.empty()) {
              const size_t i = std::ranges::upper_bound(starts, offset) - starts.begin() - 1;
              const size_t count = std::min<uint64_t>(into.size(), starts[i + 1] - offset);
              draft.pieces[i].read_at(offset - starts[i], into.first(count));
              offset += count;
              into = into.subspan(count);
            }
          }};
}

template <class T>
Buffer<T> joined(std::span<const Scratch::Item> items, size_t count) {
  Buffer<T> all(count);
  auto* place = reinterpret_cast<uint8_t*>(all.data());
  for (const Scratch::Item& item : items)
    item.read_at(0, {std::exchange(place, place + item.size()), item.size()});
  return all;
}

}  // namespace

void check_options(const EncodeOptions& options) {
  if (const auto size = options.voxel_size) {
    require(std::isnormal(*size) && *size > 0, "the voxel size must be a positive number, not {}",
            *size);
    require(!options.lossless, "a lossless file cannot have its positions rounded to a voxel size");
  }
  require(count_lossy_targets(options) + (options.lossless ? 1 : 0) <= 1,
          "choose one of lossless, a quality, a target size and a target PSNR");
  require(count_lossy_targets(options) == 0 || !options.positions_only,
          "positions alone take a voxel size, not a quality, a target size or a target PSNR");
  require(options.cameras.empty() || !(options.lossless || options.positions_only),
          "cameras guide a lossy scene, and have no say in a lossless file or in positions alone");
  if (const auto quality = options.quality) {
    require(*quality >= 1 && *quality <= 100, "the quality must be from 1 to 100, not {}",
            *quality);
  }
  if (const auto psnr = options.target_psnr) {
    require(std::isfinite(*psnr) && *psnr > 0, "the target PSNR must be a positive number, not {}",
            *psnr);
  }
}

Draft encode(const Table& table, const EncodeOptions& options, Scratch& scratch) {
  check_options(options);
  require_within_limits(table.outline.rows, table.outline.columns.size());
  static_cast<void>(table.outline.positions());
  const DefaultFloatMode mode;
  Draft draft = encode_parts(table, options, scratch);
  if (options.verify) {
    at_place("the result does not decode", [&] {
      verify(file_of(draft), {.model = options.model, .progress = options.progress});
    });
  }
  return draft;
}

Encoded encode(const Cloud& cloud, const EncodeOptions& options) {
  for (const Column& column : cloud.columns) {
    require(column.size() == cloud.rows, "column '{}' has {} values for {} rows",
            printable(column.name), column.size(), cloud.rows);
  }
  Scratch scratch(std::nullopt);
  const Draft draft = encode(table_of(borrowed(cloud)), options, scratch);
  Encoded encoded{joined<uint8_t>(draft.pieces, draft.header.file_size),
                  joined<Row>(draft.order, cloud.rows), draft.check};
  if (draft.header.keeps_order) std::iota(encoded.order.begin(), encoded.order.end(), 0);
  return encoded;
}

}  // namespace gauspcc
