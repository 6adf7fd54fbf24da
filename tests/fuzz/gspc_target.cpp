// The .gspc decoder. An input is a file whose checksums, and the size of whose last tile, are put
// right before it is decoded.

#include "frozen/manifest.h"
#include "fuzz/target.h"
#include "gauspcc/container/content.h"
#include "gauspcc/container/tile_decoder.h"
#include "gauspcc/core/byte_io.h"
#include "gauspcc/core/checksum.h"
#include "geometry/clouds.h"
#include "geometry/untrained_best.h"

namespace gauspcc::fuzz {
namespace {

// A few bytes may rightly stand for millions of values, which would only slow the search.
constexpr uint64_t kMostValues = 30'000;

bool is_small(const Header& header) {
  return header.rows() * header.columns.size() <= kMostValues && header.tiles.size() <= 4;
}

const Model& untrained_model() {
  static const std::unique_ptr<Model> model = testing::untrained_best(12);
  return *model;
}

const Model& model_for(const Header& header) {
  if (const Model* built_in = built_in_model(header.model)) return *built_in;
  return header.model == untrained_model().identity() ? untrained_model()
                                                      : testing::frozen_model_for(header);
}

// With every checksum but those of the decoded values.
struct File {
  explicit File(ByteSpan input) {
    ByteReader reader(input);
    const ByteSpan front = reader.raw(header_size(input));
    ByteWriter sealed;
    sealed.raw(front.first(front.size() - sizeof(uint32_t)));
    sealed.fixed(checksum(sealed.view()));
    header = read_header(sealed.view());

    body = reader.rest();
    reader = ByteReader(body);
    if (header.attachments.empty() && !header.tiles.empty()) header.tiles.back().size = UINT64_MAX;
    const auto seal = [&](auto& entry) {
      entry.size = std::min<uint64_t>(entry.size, reader.remaining());
      parts.push_back(reader.raw(entry.size));
      entry.checksum = checksum(parts.back());
    };
    std::ranges::for_each(header.tiles, seal);
    std::ranges::for_each(header.attachments, seal);
  }

  // The decoder tests these last, so it leaves behind the values that they should be of.
  void seal_contents() {
    const TileDecoder decoder(header, model_for(header));
    for (size_t tile = 0; tile < header.tiles.size(); ++tile) {
      TileEntry& entry = header.tiles[tile];
      Cloud cloud = blank_columns(header, entry.rows);
      for (Column& column : cloud.columns) std::ranges::fill(column.bytes, 0);
      Buffer<Row> source_rows(entry.rows, 0);
      refuses([&] { decoder.decode_into(tile, parts[tile], {cloud, 0}, source_rows); });
      TileContent content(header);
      content.add(header, cloud, 0, entry.rows);
      if (header.keeps_order) content.add_source_rows(source_rows);
      entry.content_checksum = content.checksum();
      entry.bounds = content.bounds;
    }
  }

  [[nodiscard]] Bytes bytes() const {
    ByteWriter writer;
    writer.raw(write_header(header));
    writer.raw(body);
    return writer.take();
  }

  Header header;
  ByteSpan body;
  std::vector<ByteSpan> parts;  ///< The tiles, then the attachments.
};

// In the least memory that will do, so that rows come in waves.
size_t count_streamed_rows(const CodedFile& file, DecodeOptions options) {
  for (options.memory_limit = 2 << 20;; options.memory_limit += 8 << 10) {
    try {
      const CloudStream stream =
          decode_stream(file, options, std::filesystem::temp_directory_path());
      size_t rows = 0;
      for (size_t block = 0; block < stream.blocks; ++block) rows += stream.block(block)->rows;
      require(rows == stream.outline.rows, "a stream has the rows that it announces");
      return rows;
    } catch (const Error& error) {
      if (error.kind() != ErrorKind::kLimit || options.memory_limit > 64 << 20) throw;
    }
  }
}

// The other ways to read a file must agree with decode().
void read_in_other_ways(const CodedFile& file, DecodeOptions options) {
  size_t rows = 0;
  const auto decode_whole = [&] { rows = decode(file, options).rows; };
  refuses([&] { static_cast<void>(summarize(file)); });
  require(refuses([&] { verify(file, options); }) == refuses(decode_whole), "verify() agrees");
  size_t streamed = 0;
  const auto stream = [&] { streamed = count_streamed_rows(file, options); };
  refuses(stream);
  require(streamed == rows, "a stream agrees");
  options.box = {{-5, -5, -1e300}, {1e300, 20, 5}};
  if (refuses(decode_whole)) return;
  require(!refuses(stream) && streamed == rows, "a stream of a box agrees");
}

void run_gspc(ByteSpan input) {
  refuses([&] { static_cast<void>(read_header(input)); });
  File file(input);
  if (!is_small(file.header)) return;
  // These multiply the work, so they are for some inputs only.
  const uint32_t choice = checksum(input);
  if (choice % 4 == 0) file.seal_contents();
  const Bytes bytes = file.bytes();
  const DecodeOptions options{.model = &model_for(file.header)};
  if (choice % 32 == 0) read_in_other_ways(CodedFile(bytes), options);
  const Cloud cloud = decode(bytes, options);
  require_well_formed(cloud);
  require(cloud.rows == file.header.rows(), "every row is decoded");
  // Choice 0 is the PLY writer, which parses attachments.
  convert(cloud, cloud.attachments.empty() ? choice / 4 : 0);
}

std::vector<Bytes> gspc_seeds() {
  std::vector<Bytes> seeds;
  for (const std::string& name : testing::frozen_names()) {
    Bytes file = read_file(testing::frozen_path(name));
    if (file.size() <= 8192 && is_small(read_header(file))) seeds.push_back(std::move(file));
  }
  for (const int64_t lattice : {1, 2, 4}) {
    const Cloud cloud = testing::cloud_of<int32_t>(
        testing::uniform_cells(40, 32),
        [&](int64_t cell, size_t row) { return row % 2 == 0 ? cell & -lattice : cell; });
    seeds.push_back(encode(cloud, {.model = &untrained_model()}).file);
  }
  return seeds;
}

}  // namespace

Target gspc_target() { return {"gspc", run_gspc, gspc_seeds}; }

}  // namespace gauspcc::fuzz
