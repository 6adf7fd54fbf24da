#include "gauspcc/core/parallel.h"
#include "gauspcc/formats/ply/contents.h"
#include "gauspcc/formats/table/records.h"
#include "gauspcc/formats/text/tokens.h"

namespace gauspcc::formats::ply {
namespace {

using Value = std::array<uint8_t, 8>;

// Reads one row through `next(type)`. With a `table`, the scalars go to its columns; whatever is
// left goes to `kept`.
template <class Next>
void read_row(const Element& element, size_t row, Next&& next, Cloud* table, ByteWriter& kept) {
  size_t column = 0;
  for (const Property& property : element.properties) {
    if (table != nullptr && !property.is_list) {
      const size_t size = size_of(property.type);
      std::memcpy(&table->columns[column++].bytes[row * size], next(property.type), size);
      continue;
    }
    walk_property(property, [&](ScalarType type) {
      const uint8_t* value = next(type);
      kept.raw({value, size_of(type)});
      return value;
    });
  }
}

[[noreturn]] void fail_truncated(const Element& element, uint64_t room) {
  bad_data("truncated: the header promises {} rows of {}, but there is room for {}", element.count,
           excerpt(element.name), room);
}

class BinaryBody {
 public:
  BinaryBody(const InputFile& file, const Header& header)
      : file_(file),
        order_(header.encoding == Encoding::kBigEndian ? std::endian::big : std::endian::little),
        offset_(header.size) {}

  void require_room(const Element& element) const {
    const uint64_t room = (file_.size() - offset_) / element.least_row_size();
    if (element.count > room) fail_truncated(element, room);
  }

  Bytes read(const Element& element, Cloud* table) {
    if (element.has_lists() || (table == nullptr && order_ != std::endian::native)) {
      return read_by_value(element, table);
    }
    if (table != nullptr) {
      offset_ = read_records(file_, offset_, order_, table->columns);
      return {};
    }
    return take(element.count * element.least_row_size());
  }

  // Steps over rows that can be read later, and returns where they are.
  std::optional<uint64_t> skip(const Element& element) {
    if (element.has_lists()) return std::nullopt;
    return std::exchange(offset_, offset_ + element.count * element.least_row_size());
  }

  // Extra bytes mean a wrong count or a copy made in text mode, unless they are a last line end.
  void require_end() {
    const uint64_t extra = file_.size() - offset_;
    if (extra > 2 || !filled_lines(text_of(take(extra))).empty()) {
      bad_data("has {} bytes more than its header accounts for", extra);
    }
  }

 private:
  Bytes take(uint64_t size) {
    Bytes bytes(size);
    file_.read_at(offset_, bytes);
    offset_ += size;
    return bytes;
  }

  Bytes read_by_value(const Element& element, Cloud* table) {
    constexpr uint64_t kWindowBytes = 64 << 10;
    Bytes window;
    size_t used = 0;
    size_t row = 0;
    const auto next = [&](ScalarType type) {
      const size_t size = size_of(type);
      if (used + size > window.size()) {
        offset_ -= window.size() - std::exchange(used, 0);
        window = take(std::min(kWindowBytes, file_.size() - offset_));
        if (size > window.size()) fail_truncated(element, row);
      }
      uint8_t* value = &window[std::exchange(used, used + size)];
      if (order_ != std::endian::native) std::reverse(value, value + size);
      return value;
    };
    ByteWriter kept;
    for (; row < element.count; ++row) read_row(element, row, next, table, kept);
    offset_ -= window.size() - used;
    return kept.take();
  }

  const InputFile& file_;
  std::endian order_;
  uint64_t offset_;
};

class AsciiBody {
 public:
  AsciiBody(const InputFile& file, const Header& header) : bytes_(file.size()) {
    file.read_at(0, bytes_);
    lines_ = filled_lines(text_of(bytes_).substr(header.size));
  }

  void require_room(const Element& element) const {
    const uint64_t room = lines_.size() - next_line_;
    if (element.count > room) fail_truncated(element, room);
    // A value takes a byte or more. If that cannot be, the shortest line says what is wrong.
    if (element.count * element.properties.size() > bytes_.size()) {
      const auto rows = std::span(lines_).subspan(next_line_, element.count);
      ByteWriter unused;
      report(read_line(element, std::ranges::min(rows, {}, &std::string_view::size), 0, nullptr,
                       unused));
    }
  }

  Bytes read(const Element& element, Cloud* table) {
    constexpr size_t kRowsPerTask = 2048;
    std::vector<ByteWriter> parts((element.count + kRowsPerTask - 1) / kRowsPerTask);
    std::vector<std::optional<Fault>> faults(parts.size());
    parallel_ranges(element.count, kRowsPerTask, [&](size_t begin, size_t end) {
      const size_t part = begin / kRowsPerTask;
      for (size_t row = begin; row < end && !faults[part]; ++row) {
        faults[part] = read_line(element, lines_[next_line_ + row], row, table, parts[part]);
      }
    });
    for (const std::optional<Fault>& fault : faults) report(fault);
    next_line_ += element.count;
    ByteWriter kept;
    for (ByteWriter& part : parts) kept.raw(part.take());
    return kept.take();
  }

  static std::optional<uint64_t> skip(const Element& /*element*/) { return std::nullopt; }

  void require_end() const {
    if (next_line_ == lines_.size()) return;
    bad_data("{}: there are more rows than the header declares",
             line_of(lines_[next_line_], text_of(bytes_)));
  }

 private:
  // Held back until every task has ended, so that the first in the file is the one reported.
  struct Fault {
    std::string_view line;
    std::string cause;
  };

  void report(const std::optional<Fault>& fault) const {
    if (fault) bad_data("{}: {}", line_of(fault->line, text_of(bytes_)), fault->cause);
  }

  static std::optional<Fault> read_line(const Element& element, std::string_view line, size_t row,
                                        Cloud* table, ByteWriter& kept) {
    std::string_view rest = line;
    Value value{};
    const auto miscounted = [&](std::string_view fewer_or_more) {
      bad_data("this row of {} has {} values than the header declares", excerpt(element.name),
               fewer_or_more);
    };
    const auto next = [&](ScalarType type) {
      const std::string_view word = take_word(rest);
      if (word.empty()) miscounted("fewer");
      if (!parse_value(word, type, value.data())) {
        bad_data("{} is not a number of type {}", excerpt(word), name_of(type));
      }
      return value.data();
    };
    try {
      read_row(element, row, next, table, kept);
      if (!rest.empty()) miscounted("more");
    } catch (const Error& error) {
      return Fault{line, error.what()};
    }
    return std::nullopt;
  }

  Bytes bytes_;
  std::vector<std::string_view> lines_;
  size_t next_line_ = 0;
};

void make_room_for_vertices(const Element& element, Contents& contents) {
  require_within_limits(element.count, element.properties.size());
  contents.vertices.rows = element.count;
  for (uint32_t i = 0; i < element.properties.size(); ++i) {
    const Property& property = element.properties[i];
    if (property.is_list) {
      contents.extras.vertex_lists.element.count = element.count;
      contents.extras.vertex_lists.element.properties.push_back(property);
      contents.extras.list_places.push_back(i);
    } else {
      contents.vertices.columns.emplace_back(property.name, property.type,
                                             contents.vertex_offset ? 0 : element.count);
    }
  }
}

template <class Body>
void read_elements(Body body, const Header& header, Vertices vertices, Contents& contents) {
  std::vector<StoredElement>* others = &contents.extras.before;
  for (const Element& element : header.elements) {
    const bool has_data = !element.properties.empty();
    if (has_data) body.require_room(element);
    if (element.name == kVertex) {
      if (has_data && vertices == Vertices::kLeaveIfPossible)
        contents.vertex_offset = body.skip(element);
      make_room_for_vertices(element, contents);
      if (has_data && !contents.vertex_offset)
        contents.extras.vertex_lists.rows = body.read(element, &contents.vertices);
      others = &contents.extras.after;
    } else {
      others->push_back({element, has_data ? body.read(element, nullptr) : Bytes()});
    }
  }
  body.require_end();
}

}  // namespace

Contents read_contents(const InputFile& file, Vertices vertices) {
  Header header = read_header(file);
  const auto vertex_elements = std::ranges::count(header.elements, kVertex, &Element::name);
  if (vertex_elements != 1) bad_data("has {} 'vertex' elements; it needs one", vertex_elements);
  Contents contents;
  contents.encoding = header.encoding;
  contents.vertices.comments = std::move(header.comments);
  contents.extras.object_info = std::move(header.object_info);
  if (header.encoding == Encoding::kAscii) {
    read_elements(AsciiBody(file, header), header, vertices, contents);
  } else {
    read_elements(BinaryBody(file, header), header, vertices, contents);
  }
  return contents;
}

}  // namespace gauspcc::formats::ply
