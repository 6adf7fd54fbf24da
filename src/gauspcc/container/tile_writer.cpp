#include "gauspcc/container/tile_writer.h"

#include "gauspcc/attributes/exact_columns.h"
#include "gauspcc/container/tile_memory.h"
#include "gauspcc/core/checksum.h"
#include "gauspcc/core/throttled.h"
#include "gauspcc/geometry/cell_codec.h"
#include "gauspcc/geometry/exact_values.h"

namespace gauspcc {

const Model& model_of(const EncodeOptions& options, bool is_lossy_scene) {
  if (options.model != nullptr) return *options.model;
  // A lossy scene's octree is too small a part of it to repay a viewer's fetching a larger model.
  return options.thorough && !is_lossy_scene ? best_model() : fast_model();
}

Header header_for(const Parts& parts, const Grid& grid,
                  const std::optional<ShapeLattice>& lattice) {
  return header_for(parts.table.outline, parts.options, parts.cell_bounds(), grid, lattice);
}

Header header_for(const Cloud& outline, const EncodeOptions& options,
                  const std::optional<CellBox>& bounds, const Grid& grid,
                  const std::optional<ShapeLattice>& lattice) {
  Header header;
  header.model = model_of(options, lattice.has_value()).identity();
  header.position_mode = options.voxel_size ? PositionMode::kRounded
                         : lattice          ? PositionMode::kBySplat
                                            : PositionMode::kExact;
  header.keeps_order = options.keep_order || options.lossless;
  header.grid = grid;
  header.lattice = lattice;
  header.comments = outline.comments;
  for (const Attachment& attachment : outline.attachments) {
    if (options.positions_only) break;
    header.attachments.push_back({attachment.name, attachment.refers_to_rows,
                                  attachment.bytes.size(), checksum(attachment.bytes)});
    header.keeps_order = header.keeps_order || attachment.refers_to_rows;
  }
  for (const Column& column : kept_columns(outline, options).columns) {
    const size_t axis = std::ranges::find(kPositionNames, column.name) - kPositionNames.begin();
    header.columns.push_back({column.name, bounds && axis < 3
                                               ? type_for_points(column.type, grid, axis, *bounds)
                                               : column.type});
  }
  static_cast<void>(write_header(header));  // One past a limit is refused before the work.
  return header;
}

size_t tile_rows(const Header& header, size_t wanted) {
  return std::min<size_t>(wanted, kMaxDecodedTileBytes / header.row_bytes());
}

TileWriter::TileWriter(const Parts& parts, Header header)
    : parts_(parts),
      meter_(parts.meter("encoding")),
      draft_{std::move(header), {Scratch::Item()}, {}} {
  for (const size_t i : exact_columns(draft_.header))
    exact_names_.push_back(draft_.header.columns[i].name);
}

bool TileWriter::needs(const std::string& column) const {
  return !draft_.header.lattice || std::ranges::count(exact_names_, column) != 0;
}

void TileWriter::add_tiles(const Part& part, size_t count, size_t most_rows,
                           const std::function<PlannedTile(size_t)>& plan) {
  Header& header = draft_.header;
  const size_t first = header.tiles.size();
  header.tiles.resize(first + count);
  draft_.pieces.resize(1 + first + count);
  if (parts_.table.whole && !header.keeps_order) draft_.order.resize(first + count);
  const uint64_t each = tile_memory(header, most_rows) + 3 * most_rows * header.row_bytes();
  throttled_for(count, std::max<uint64_t>(kMostTileMemory / each, 1),
                [&](size_t i) { encode_tile(part, plan(i), first + i); });
}

void TileWriter::encode_tile(const Part& part, PlannedTile tile, size_t index) {
  const Header& header = draft_.header;
  const Cloud& cloud = *part.cloud;
  const size_t count = tile.rows.size();

  std::map<Stream, Bytes> streams;
  const TileStreams made(tile.streams);
  for (const auto& [tag, bytes] : made.all()) streams[tag].assign(bytes.begin(), bytes.end());
  CellStreams geometry =
      encode_cells(tile.cells, tile.base, model_of(parts_.options, header.lattice.has_value()),
                   parts_.options.device);
  streams[Stream::kOctree] = std::move(geometry.octree);
  streams[Stream::kDuplicates] = std::move(geometry.duplicates);
  if (!header.lattice) {
    const Cloud decoded = decoded_positions(cloud, tile);
    if (header.position_mode == PositionMode::kExact)
      streams[Stream::kExactPositions] =
          encode_exact_values(decoded.positions(), tile.cells, header.grid);
    tile.content.add(header, decoded, 0, count);
  }

  Cloud exact{count, std::vector<Column>(exact_names_.size()), {}, {}};
  parallel_for(exact_names_.size(), [&](size_t i) {
    exact.columns[i] = cloud.find(exact_names_[i])->gather(tile.rows);
  });
  streams[Stream::kExactColumns] = encode_exact_columns(exact.columns);
  tile.content.add(header, exact, 0, count);

  if (!part.source_rows.empty() && (header.keeps_order || !draft_.order.empty())) {
    for (Row& row : tile.rows) row = part.source_rows[row];
  }
  if (header.keeps_order) {
    const Column source_rows =
        Column::from_strided("", scalar_type_of<Row>(), count, tile.rows.data(), sizeof(Row));
    streams[Stream::kSourceRows] = encode_exact_columns({&source_rows, 1});
    tile.content.add_source_rows(tile.rows);
  }
  if (!draft_.order.empty()) draft_.order[index] = parts_.scratch.put(bytes_of(tile.rows));

  const Bytes bytes = join_streams(streams);
  draft_.header.tiles[index] = {count, bytes.size(), tile.content.bounds, checksum(bytes),
                                tile.content.checksum()};
  draft_.pieces[1 + index] = parts_.scratch.put(bytes);
  meter_.add(count);
}

Cloud TileWriter::decoded_positions(const Cloud& cloud, const PlannedTile& tile) const {
  const Header& header = draft_.header;
  Cloud decoded{tile.rows.size(), {}, {}, {}};
  for (size_t axis = 0; axis < 3; ++axis) {
    if (header.position_mode == PositionMode::kExact) {
      decoded.columns.push_back(cloud.positions()[axis]->gather(tile.rows));
      continue;
    }
    const auto info = std::ranges::find(header.columns, kPositionNames[axis], &ColumnInfo::name);
    write_points(tile.cells, header.grid, axis,
                 decoded.columns.emplace_back(info->name, info->type, decoded.rows), 0);
  }
  return decoded;
}

Draft TileWriter::finish() {
  Scratch& scratch = parts_.scratch;
  const Bytes front = write_header(draft_.header);
  draft_.header = read_header(front);
  draft_.pieces[0] = scratch.put(front);
  for (size_t i = 0; i < draft_.header.attachments.size(); ++i)
    draft_.pieces.push_back(scratch.put(parts_.table.outline.attachments[i].bytes));
  draft_.pieces.push_back(scratch.put(Bytes(draft_.header.file_size - draft_.header.data_end, 0)));
  return std::move(draft_);
}

}  // namespace gauspcc
