#include "gauspcc/formats/spz/container.h"

#include <libdeflate.h>
#include <zstd.h>

#include <algorithm>
#include <memory>

#include "gauspcc/cloud/splat_view.h"
#include "gauspcc/core/byte_io.h"
#include "gauspcc/core/parallel.h"
#include "gauspcc/formats/splat/imported_splats.h"
#include "gauspcc/formats/text/tokens.h"

namespace gauspcc::formats::spz {
namespace {

constexpr uint32_t kMagic = 0x5053474e;  // "NGSP"
constexpr uint8_t kAntialiasedFlag = 1;
constexpr uint8_t kExtensionsFlag = 2;
constexpr uint32_t kFrameExtension = 0xadbe0003;
constexpr size_t kVersion4HeaderBytes = 32;
constexpr int kDeflateLevel = 4;
constexpr int kZstdLevel = 5;

// The most that a byte of each can expand to.
constexpr uint64_t kDeflateRatio = 1032;
constexpr uint64_t kZstdRatio = 32768;

// The extension's codes, from 1.
constexpr std::string_view kFrames[] = {"LDB", "RDB", "LUB", "RUB", "LDF", "RDF", "LUF", "RUF",
                                        "LFD", "RFD", "LFU", "RFU", "LBD", "RBD", "LBU", "RBU"};

struct Header {
  uint32_t magic;
  uint32_t version;
  uint32_t count;
  uint8_t sh_degree;
  uint8_t fractional_bits;
  uint8_t flags;
  uint8_t streams;  ///< Zero before version 4.
};
static_assert(sizeof(Header) == 16);

Header read_header(ByteReader& reader, uint32_t first_version, uint32_t last_version,
                   Packed& packed) {
  const auto header = reader.fixed<Header>();
  if (header.magic != kMagic) bad_data("is a gzip file, but does not hold an SPZ scene");
  if (header.version < first_version || header.version > last_version) {
    fail(ErrorKind::kUnsupported, "is SPZ version {}; versions 2 to 4 can be read", header.version);
  }
  if (header.sh_degree > kMaxShDegree) bad_data("the header's SH degree is {}", header.sh_degree);
  if (header.fractional_bits > kMostFractionalBits) {
    bad_data("the header gives positions {} fractional bits", header.fractional_bits);
  }
  packed.version = header.version;
  packed.count = header.count;
  packed.sh_degree = header.sh_degree;
  packed.fractional_bits = header.fractional_bits;
  packed.antialiased = (header.flags & kAntialiasedFlag) != 0;
  return header;
}

Bytes gunzip(ByteSpan file) {
  const std::unique_ptr<libdeflate_decompressor, decltype(&libdeflate_free_decompressor)> inflater(
      libdeflate_alloc_decompressor(), libdeflate_free_decompressor);
  if (!inflater) throw std::bad_alloc();
  // The last four bytes give the size, modulo 2^32.
  uint64_t size = ByteReader(file.last(std::min<size_t>(4, file.size()))).fixed<uint32_t>();
  for (; size <= file.size() * kDeflateRatio; size += uint64_t{1} << 32) {
    Bytes bytes(size);
    const libdeflate_result result = libdeflate_gzip_decompress(
        inflater.get(), file.data(), file.size(), bytes.data(), bytes.size(), nullptr);
    if (result == LIBDEFLATE_SUCCESS) return bytes;
    if (result != LIBDEFLATE_INSUFFICIENT_SPACE) break;
  }
  bad_data("its gzip stream is truncated or damaged");
}

Bytes gzip(ByteSpan bytes) {
  const std::unique_ptr<libdeflate_compressor, decltype(&libdeflate_free_compressor)> deflater(
      libdeflate_alloc_compressor(kDeflateLevel), libdeflate_free_compressor);
  if (!deflater) throw std::bad_alloc();
  Bytes file(libdeflate_gzip_compress_bound(deflater.get(), bytes.size()));
  file.resize(libdeflate_gzip_compress(deflater.get(), bytes.data(), bytes.size(), file.data(),
                                       file.size()));
  return file;
}

Bytes zstd_frame(ByteSpan bytes) {
  Bytes frame(ZSTD_compressBound(bytes.size()));
  const size_t size =
      ZSTD_compress(frame.data(), frame.size(), bytes.data(), bytes.size(), kZstdLevel);
  if (ZSTD_isError(size) != 0)
    throw std::bad_alloc();  // With room for the worst, nothing else fails.
  frame.resize(size);
  return frame;
}

}  // namespace

bool has_code(Frame frame) { return std::ranges::count(kFrames, frame.name()) != 0; }

size_t Packed::width(Array array) const {
  const int widths[] = {9, 1, 3, 3, version >= 3 ? 4 : 3, 3 * sh_rest_count(sh_degree)};
  return widths[array];
}

size_t Packed::offset(Array array) const {
  size_t bytes = sizeof(Header);
  for (size_t i = 0; i < array; ++i) bytes += count * width(static_cast<Array>(i));
  return bytes;
}

void Packed::allocate() { bytes_.resize(offset(kArrayCount) + extensions().size()); }

std::span<uint8_t> Packed::operator[](Array array) {
  return std::span(bytes_).subspan(offset(array), count * width(array));
}

Packed Packed::from_file(ByteSpan file) {
  Packed packed;
  if (text_of(file).starts_with("\x1f\x8b")) {
    packed.read_gzip(file);
  } else if (text_of(file).starts_with("NGSP")) {
    packed.read_streams(file);
  } else {
    bad_data("is not an SPZ file: it starts with {}", excerpt(text_of(file).substr(0, 8)));
  }
  return packed;
}

void Packed::read_gzip(ByteSpan file) {
  bytes_ = gunzip(file);
  ByteReader reader(bytes_);
  const Header header = read_header(reader, 2, 3, *this);
  const size_t end = offset(kArrayCount);
  const bool extended = (header.flags & kExtensionsFlag) != 0;
  if (bytes_.size() < end || (bytes_.size() > end && !extended)) {
    bad_data("holds {} bytes, but its header's {} splats need {}", bytes_.size(), count, end);
  }
  read_extensions(ByteSpan(bytes_).subspan(end));
}

void Packed::read_streams(ByteSpan file) {
  ByteReader reader(file);
  const Header header = read_header(reader, 4, 4, *this);
  const auto table_offset = reader.fixed<uint32_t>();
  if (table_offset < kVersion4HeaderBytes) bad_data("its table of streams overlaps its header");
  reader.raw(kVersion4HeaderBytes - reader.position());
  const ByteSpan records = reader.raw(table_offset - kVersion4HeaderBytes);
  if ((header.flags & kExtensionsFlag) != 0) read_extensions(records);

  std::vector<ByteSpan> frames(sh_degree == 0 ? kSh : kArrayCount);
  if (header.streams != frames.size()) {
    bad_data("has {} streams where {} belong", header.streams, frames.size());
  }
  ByteReader table(reader.raw(frames.size() * 2 * sizeof(uint64_t)));
  for (size_t i = 0; i < frames.size(); ++i) {
    frames[i] = reader.raw(table.fixed<uint64_t>());
    const auto size = table.fixed<uint64_t>();
    if (size != count * width(static_cast<Array>(i)) || size > frames[i].size() * kZstdRatio) {
      bad_data("stream {} cannot hold the header's {} splats", i + 1, count);
    }
  }
  if (reader.remaining() != 0) bad_data("has {} bytes after its last stream", reader.remaining());
  require_least_file_bytes(count, sh_degree, file.size());
  allocate();
  parallel_for(frames.size(), [&](size_t i) {
    const std::span<uint8_t> array = (*this)[static_cast<Array>(i)];
    if (ZSTD_decompress(array.data(), array.size(), frames[i].data(), frames[i].size()) !=
        array.size()) {
      bad_data("stream {} is damaged", i + 1);
    }
  });
}

void Packed::read_extensions(ByteSpan records) {
  at_place("its extensions", [&] {
    for (ByteReader reader(records); reader.remaining() != 0;) {
      const auto type = reader.fixed<uint32_t>();
      ByteReader payload(reader.raw(reader.fixed<uint32_t>()));
      if (type != kFrameExtension) {
        skipped_extensions.push_back(type);
      } else if (const auto code = payload.fixed<uint32_t>(); code > std::size(kFrames)) {
        bad_data("{} is not a known frame", code);
      } else if (code != 0) {
        frame = Frame::named(kFrames[code - 1]);
      }
    }
  });
}

Bytes Packed::extensions() const {
  ByteWriter records;
  if (frame) {
    records.fixed(kFrameExtension);
    records.fixed<uint32_t>(sizeof(uint32_t));
    records.fixed<uint32_t>(std::ranges::find(kFrames, frame->name()) - kFrames + 1);
  }
  return records.take();
}

Bytes Packed::to_file() {
  const Bytes records = extensions();
  Header header{kMagic, version, count, sh_degree, fractional_bits, 0, 0};
  header.flags = (antialiased ? kAntialiasedFlag : 0) | (records.empty() ? 0 : kExtensionsFlag);
  if (version < 4) {
    std::memcpy(bytes_.data(), &header, sizeof(header));
    std::ranges::copy(records, bytes_.begin() + offset(kArrayCount));
    return gzip(bytes_);
  }
  std::vector<Bytes> frames(sh_degree == 0 ? kSh : kArrayCount);
  parallel_for(frames.size(),
               [&](size_t i) { frames[i] = zstd_frame((*this)[static_cast<Array>(i)]); });
  header.streams = frames.size();
  ByteWriter file;
  file.fixed(header);
  file.fixed(std::array<uint32_t, 4>{static_cast<uint32_t>(kVersion4HeaderBytes + records.size())});
  file.raw(records);
  for (size_t i = 0; i < frames.size(); ++i) {
    file.fixed<uint64_t>(frames[i].size());
    file.fixed<uint64_t>(count * width(static_cast<Array>(i)));
  }
  for (const Bytes& stream : frames) file.raw(stream);
  if (file.size() < least_file_bytes(count, sh_degree)) {
    fail(ErrorKind::kLimit,
         "{} splats this alike would take only {} bytes as SPZ 4, too few to be read back; write "
         "version 3",
         count, file.size());
  }
  return file.take();
}

}  // namespace gauspcc::formats::spz
