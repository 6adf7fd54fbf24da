#include <atomic>
#include <numeric>

#include "gauspcc/container/codec.h"
#include "gauspcc/container/row_bins.h"
#include "gauspcc/container/tile_decoder.h"
#include "gauspcc/container/tile_memory.h"
#include "gauspcc/core/float_mode.h"
#include "gauspcc/core/throttled.h"

namespace gauspcc {
namespace {

using Rows = RowBins::Rows;
using Tiles = std::span<const size_t>;

[[noreturn]] void fail_order() { bad_data("damaged: the order of the rows is not valid"); }

std::vector<size_t> tiles_in(const Header& header, const std::optional<Box>& box) {
  const DefaultFloatMode mode;
  std::vector<size_t> tiles(header.tiles.size());
  std::iota(tiles.begin(), tiles.end(), 0);
  for (size_t axis = 0; box && axis < 3; ++axis) {
    const int64_t least = nearest_cell(header.grid, axis, box->min[axis]);
    const int64_t greatest = nearest_cell(header.grid, axis, box->max[axis]);
    std::erase_if(tiles, [&](size_t tile) {
      const CellBox& bounds = header.tiles[tile].bounds;
      return bounds.max[axis] < least || bounds.min[axis] > greatest;
    });
  }
  return tiles;
}

void keep_only(Rows& rows, std::span<const Row> kept) {
  rows.cloud.rows = kept.size();
  for (Column& column : rows.cloud.columns) column = column.gather(kept);
  if (rows.source_rows.empty()) return;
  Buffer<Row> source_rows(kept.size());
  std::ranges::transform(kept, source_rows.begin(), [&](Row row) { return rows.source_rows[row]; });
  rows.source_rows = std::move(source_rows);
}

void crop(Rows& rows, const Box& box) {
  Buffer<Row> inside(rows.cloud.rows);
  std::iota(inside.begin(), inside.end(), 0);
  for (size_t axis = 0; axis < 3; ++axis) {
    rows.cloud.positions()[axis]->visit([&](auto values) {
      std::erase_if(inside, [&](Row row) {
        const auto value = static_cast<double>(values[row]);
        return !(value >= box.min[axis] && value <= box.max[axis]);
      });
    });
  }
  keep_only(rows, inside);
}

// For rows that are not all those of a range.
void sort_by_source_row(Rows& rows) {
  Buffer<uint64_t> keys(rows.cloud.rows);
  for (size_t row = 0; row < keys.size(); ++row)
    keys[row] = uint64_t{rows.source_rows[row]} << 32 | row;
  std::ranges::sort(keys);
  Buffer<Row> order(keys.size());
  std::ranges::transform(keys, order.begin(), [](uint64_t key) { return static_cast<Row>(key); });
  keep_only(rows, order);
  if (std::ranges::adjacent_find(rows.source_rows) != rows.source_rows.end()) fail_order();
}

// The tiles that the options ask for, and the memory that there is for them.
class Decoder {
 public:
  Decoder(const CodedFile& file, const DecodeOptions& options, const char* stage)
      : file_(file),
        header_(file.header()),
        options_(options),
        decoder_(header_, model_for(header_, options.model), options.device),
        tiles_(tiles_in(header_, options.box)),
        meter_(options.progress, stage, rows_of(tiles_)) {
    check_options(options);
    for (const size_t tile : tiles_) {
      const TileEntry& entry = header_.tiles[tile];
      most_tile_rows_ = std::max(most_tile_rows_, entry.rows);
      tile_memory_ = std::max(tile_memory_, entry.size + tile_memory(header_, entry.rows));
    }
  }

  [[nodiscard]] const Header& header() const { return header_; }
  [[nodiscard]] const std::optional<Box>& box() const { return options_.box; }
  [[nodiscard]] Tiles tiles() const { return tiles_; }
  [[nodiscard]] uint64_t most_tile_rows() const { return most_tile_rows_; }

  [[nodiscard]] uint64_t rows_of(Tiles tiles) const {
    uint64_t rows = 0;
    for (const size_t tile : tiles) rows += header_.tiles[tile].rows;
    return rows;
  }

  // Whether rows must be moved once they are decoded.
  [[nodiscard]] bool moves_rows() const { return header_.keeps_order || options_.box; }

  // What a row takes while it is held. Moving it takes indices, and one of its values twice.
  [[nodiscard]] uint64_t row_memory() const {
    return header_.row_bytes() + (moves_rows() ? 32 : 0);
  }

  // What the limit leaves when `held` bytes, the attachments and one tile under way are taken out.
  [[nodiscard]] uint64_t spare_memory(uint64_t held) const {
    uint64_t needed = held + tile_memory_;
    for (const AttachmentEntry& entry : header_.attachments)
      needed += wants(entry) ? 3 * entry.size : 0;
    if (needed > options_.memory_limit) {
      fail(ErrorKind::kLimit, "needs {} bytes of memory to decode; the limit is {}", needed,
           options_.memory_limit);
    }
    return options_.memory_limit - needed;
  }

  // Lets more tiles be under way at once, each of which holds `extra` bytes besides.
  void allow_tiles(uint64_t memory, uint64_t extra = 0) {
    at_once_ = 1 + std::min(memory, kMostTileMemory) / (tile_memory_ + extra);
  }

  // Checks what is in no tile, too.
  [[nodiscard]] std::vector<Attachment> attachments() const {
    if (!options_.box) file_.require_zero_padding();
    std::vector<Attachment> found;
    for (const AttachmentEntry& entry : header_.attachments) {
      if (wants(entry)) found.push_back(file_.attachment(entry));
    }
    return found;
  }

  // Their rows that are in the box, in the tiles' order.
  [[nodiscard]] Rows decode(Tiles tiles) {
    std::vector<size_t> firsts = {0};
    for (const size_t tile : tiles) firsts.push_back(firsts.back() + header_.tiles[tile].rows);
    Rows rows{blank_columns(header_, firsts.back()),
              Buffer<Row>(header_.keeps_order ? firsts.back() : 0)};
    for_tiles(tiles, [&](size_t i) {
      decoder_.decode_into(
          tiles[i], file_.tile(tiles[i]), {rows.cloud, firsts[i]},
          std::span(rows.source_rows).subspan(header_.keeps_order ? firsts[i] : 0));
    });
    rows.cloud.comments = header_.comments;
    if (options_.box) crop(rows, *options_.box);
    return rows;
  }

  // The same, a tile at a time and on any thread. `take` is told which of tiles() it is.
  void decode_each(const std::function<void(size_t, Rows)>& take) {
    for_tiles(tiles_, [&](size_t i) {
      DecodedTile tile = decoder_.decode(tiles_[i], file_.tile(tiles_[i]));
      Rows rows{std::move(tile.cloud), std::move(tile.source_rows)};
      if (options_.box) crop(rows, *options_.box);
      take(i, std::move(rows));
    });
  }

  // Without a box, `rows` must be all the source's from `first_row` to some other.
  [[nodiscard]] Cloud in_final_order(Rows rows, uint64_t first_row) const {
    if (header_.keeps_order)
      options_.box ? sort_by_source_row(rows)
                   : restore_order(rows.source_rows, rows.cloud, first_row);
    return std::move(rows.cloud);
  }

  [[nodiscard]] Cloud decode_all() {
    std::vector<Attachment> attached = attachments();
    Cloud cloud = in_final_order(decode(tiles_), 0);
    cloud.attachments = std::move(attached);
    return cloud;
  }

 private:
  [[nodiscard]] bool wants(const AttachmentEntry& entry) const {
    return !options_.box || !entry.refers_to_rows;
  }

  void for_tiles(Tiles tiles, const std::function<void(size_t)>& task) {
    throttled_for(tiles.size(), at_once_, [&](size_t i) {
      task(i);
      meter_.add(header_.tiles[tiles[i]].rows);
    });
  }

  const CodedFile& file_;
  const Header& header_;
  const DecodeOptions& options_;
  TileDecoder decoder_;
  std::vector<size_t> tiles_;
  Meter meter_;
  uint64_t most_tile_rows_ = 0;
  uint64_t tile_memory_ = 1;
  size_t at_once_ = 1;
};

// Runs of tiles with at most `most_rows` rows each.
std::vector<Tiles> waves_of(const Decoder& decoder, uint64_t most_rows) {
  std::vector<Tiles> waves;
  for (Tiles left = decoder.tiles(); !left.empty(); left = left.subspan(waves.back().size())) {
    size_t count = 0;
    for (uint64_t rows = 0;
         count < left.size() && (rows += decoder.rows_of(left.subspan(count, 1))) <= most_rows;)
      ++count;
    waves.push_back(left.first(count));
  }
  return waves;
}

// Rows that wait to be counted or put in order: a bin for each tile, or for each range of
// `most_rows` source rows.
struct WaitingRows {
  WaitingRows(Decoder& decoder, uint64_t most_rows, const std::filesystem::path& folder,
              size_t allowance)
      : scratch(folder, allowance), bins(blank_cloud(decoder.header(), 0), scratch) {
    const uint64_t total = decoder.header().rows();
    decoder.decode_each([&](size_t tile, Rows rows) {
      Buffer<uint32_t> places(rows.cloud.rows, static_cast<uint32_t>(tile));
      for (size_t i = 0; i < rows.source_rows.size(); ++i) {
        if (rows.source_rows[i] >= total) fail_order();
        places[i] = rows.source_rows[i] / static_cast<Row>(most_rows);
      }
      rows.source_rows.resize(rows.cloud.rows, 0);
      bins.add(rows.cloud, rows.source_rows, places);
    });
    for (size_t bin = 0; bin < bins.size(); ++bin) {
      count += bins.rows(bin);
      if (bins.rows(bin) > most_rows) fail_order();
      if (!decoder.box() && bins.rows(bin) != std::min(most_rows, total - bin * most_rows))
        fail_order();
    }
  }

  Scratch scratch;
  RowBins bins;
  uint64_t count = 0;
};

}  // namespace

const Model& model_for(const Header& header, const Model* given) {
  if (given != nullptr && given->identity() == header.model) return *given;
  if (const Model* built_in = built_in_model(header.model)) return *built_in;
  fail(ErrorKind::kUnsupported, "needs model {:08x}, which is {}; name its file with --model",
       header.model, given != nullptr ? "not the one given" : "not built in");
}

void check_options(const DecodeOptions& options) {
  for (size_t axis = 0; options.box && axis < 3; ++axis) {
    if (options.box->min[axis] <= options.box->max[axis]) continue;
    fail(ErrorKind::kBadArgument,
         "the box must give its least corner first, but {} runs from {} to {}",
         kPositionNames[axis], options.box->min[axis], options.box->max[axis]);
  }
}

Cloud decode(ByteSpan file, const DecodeOptions& options) {
  return decode(CodedFile(file), options);
}

Cloud decode(const CodedFile& file, const DecodeOptions& options) {
  Decoder decoder(file, options, "decoding");
  decoder.allow_tiles(
      decoder.spare_memory(decoder.rows_of(decoder.tiles()) * decoder.row_memory()));
  return decoder.decode_all();
}

CloudStream decode_stream(const CodedFile& file, const DecodeOptions& options,
                          const std::filesystem::path& folder) {
  constexpr uint64_t kMostWaveMemory = uint64_t{1} << 30;
  const auto decoder = std::make_shared<Decoder>(file, options, "decoding");
  // One block is written while the next is made, which may take a copy of it.
  const uint64_t row_memory = 3 * decoder->row_memory();
  const uint64_t spare = decoder->spare_memory(decoder->most_tile_rows() * row_memory);
  const uint64_t wave_rows =
      decoder->most_tile_rows() + std::min(spare / 2, kMostWaveMemory) / row_memory;
  decoder->allow_tiles(spare / 8 * 3);
  const uint64_t rows = decoder->rows_of(decoder->tiles());
  if (rows <= wave_rows) return stream_of(std::make_shared<const Cloud>(decoder->decode_all()));

  CloudStream stream{blank_cloud(file.header(), 0), 0, {}};
  stream.outline.attachments = decoder->attachments();
  if (!decoder->moves_rows()) {
    std::vector<Tiles> waves = waves_of(*decoder, wave_rows);
    stream.outline.rows = rows;
    stream.blocks = waves.size();
    stream.block = [decoder, waves = std::move(waves)](size_t i) {
      return std::make_shared<const Cloud>(decoder->decode(waves[i]).cloud);
    };
    return stream;
  }
  // Ranges that fit in the cache are put in order fastest, but each tile leaves a piece in each.
  const uint64_t range_rows = std::clamp(std::max<uint64_t>(1 << 19, file.header().rows() / 256),
                                         decoder->most_tile_rows(), wave_rows);
  decoder->allow_tiles(spare / 8 * 7, decoder->most_tile_rows() * 2 * decoder->row_memory());
  const auto waiting = std::make_shared<WaitingRows>(*decoder, range_rows, folder,
                                                     std::min(spare / 8, kMostWaveMemory));
  const auto meter = std::make_shared<Meter>(options.progress, "writing", waiting->count);
  stream.outline.rows = waiting->count;
  stream.blocks = waiting->bins.size();
  stream.block = [=](size_t i) {
    meter->add(waiting->bins.rows(i));
    return std::make_shared<const Cloud>(
        decoder->in_final_order(waiting->bins.load(i), i * range_rows));
  };
  stream.forget = [waiting](size_t i) { waiting->bins.clear(i); };
  return stream;
}

void verify(const CodedFile& file, const DecodeOptions& options) {
  DecodeOptions all = options;
  all.box.reset();
  Decoder decoder(file, all, "verifying");
  const uint64_t rows = file.header().rows();
  const uint64_t words = file.header().keeps_order ? rows / 64 + 1 : 0;
  const uint64_t tile_values = decoder.most_tile_rows() * decoder.row_memory();
  decoder.allow_tiles(decoder.spare_memory(8 * words + tile_values), tile_values);
  static_cast<void>(decoder.attachments());
  std::vector<std::atomic<uint64_t>> seen(words);
  decoder.decode_each([&](size_t /*tile*/, const Rows& tile) {
    for (const Row row : tile.source_rows) {
      const uint64_t bit = uint64_t{1} << row % 64;
      if (row >= rows || (seen[row / 64].fetch_or(bit) & bit) != 0) fail_order();
    }
  });
}

}  // namespace gauspcc
