#include <algorithm>
#include <charconv>

#include "gauspcc/core/byte_io.h"
#include "gauspcc/formats/format.h"
#include "gauspcc/formats/table/column_names.h"
#include "gauspcc/formats/table/losses.h"
#include "gauspcc/formats/table/records.h"
#include "gauspcc/formats/text/tokens.h"

// NumPy's .npy: a Python dictionary as text, then one array. Nothing is ever unpickled.

namespace gauspcc::formats {
namespace {

constexpr std::string_view kMagic = "\x93NUMPY";
// In the order of ScalarType.
constexpr std::string_view kTypeCodes[] = {"i1", "u1", "i2", "u2", "i4",
                                           "u4", "i8", "u8", "f4", "f8"};

struct Field {
  std::string name;
  ScalarType type;
};

struct ArrayHeader {
  std::vector<Field> fields;  ///< One without a name, unless the array is structured.
  bool structured = false;
  std::optional<std::endian> order;
  bool column_major = false;
  std::vector<uint64_t> shape;
};

// The few Python literals that a header holds.
class HeaderParser {
 public:
  explicit HeaderParser(std::string_view text) : rest_(text) {}

  ArrayHeader parse() {
    sequence("{", "}", [&] {
      const std::string key = string();
      expect(":");
      if (key == "descr") {
        description();
      } else if (key == "shape") {
        sequence("(", ")", [&] { header_.shape.push_back(number()); });
      } else if (key == "fortran_order") {
        header_.column_major = accept("True");
        if (!header_.column_major) expect("False");
      } else {
        bad_data("the header has the unknown key {}", excerpt(key));
      }
    });
    if (header_.fields.empty()) bad_data("the header names no type");
    return header_;
  }

 private:
  bool accept(std::string_view token) {
    rest_ = trimmed(rest_);
    if (!rest_.starts_with(token)) return false;
    rest_.remove_prefix(token.size());
    return true;
  }

  void expect(std::string_view token) {
    if (!accept(token)) bad_data("the header has {} in place of {}", excerpt(rest_), token);
  }

  template <class Item>
  void sequence(std::string_view open, std::string_view close, const Item& item) {
    expect(open);
    while (!accept(close)) {
      item();
      if (!accept(",")) return expect(close);
    }
  }

  std::string string() {
    const char quote = accept("\"") ? '"' : (expect("'"), '\'');
    std::string value;
    for (; !rest_.empty() && rest_[0] != quote; rest_.remove_prefix(1)) {
      if (rest_[0] == '\\' && rest_.size() > 1) rest_.remove_prefix(1);
      value += rest_[0];
    }
    expect({&quote, 1});
    return value;
  }

  uint64_t number() {
    uint64_t value = 0;
    const auto [end, error] = std::from_chars(rest_.begin(), rest_.end(), value);
    if (error != std::errc()) bad_data("the header has {} in place of a size", excerpt(rest_));
    rest_ = {end, rest_.end()};
    accept("L");  // Python 2's long integers.
    return value;
  }

  ScalarType type() {
    const std::string text = string();
    const std::string code = text == "|b1" ? "u1" : text.substr(text.empty() ? 0 : 1);
    const auto found = std::ranges::find(kTypeCodes, code);
    if (found == std::end(kTypeCodes)) {
      fail(ErrorKind::kUnsupported, "holds the type {}; save integers, float32 or float64",
           excerpt(text));
    }
    if (text[0] != '|') {
      const std::endian order = text[0] == '>' ? std::endian::big : std::endian::little;
      if (header_.order.value_or(order) != order)
        fail(ErrorKind::kUnsupported, "mixes byte orders");
      header_.order = order;
    }
    return static_cast<ScalarType>(found - std::begin(kTypeCodes));
  }

  void description() {
    header_.structured = trimmed(rest_).starts_with('[');
    if (!header_.structured) return header_.fields.push_back({"", type()});
    sequence("[", "]", [&] {
      expect("(");
      std::string name = string();
      expect(",");
      header_.fields.push_back({name, type()});
      if (!accept(")")) fail(ErrorKind::kUnsupported, "field {} is not one number", excerpt(name));
    });
  }

  std::string_view rest_;
  ArrayHeader header_;
};

std::string utf8_of_latin1(ByteSpan bytes) {
  std::string text;
  for (const uint8_t byte : bytes) {
    if (byte >= 0x80) text += static_cast<char>(0xc0 | byte >> 6);
    text += static_cast<char>(byte >= 0x80 ? byte & 0xbf : byte);
  }
  return text;
}

std::vector<Field> columns_in(const ArrayHeader& header) {
  if (header.structured && header.shape.size() == 1) return header.fields;
  if (header.structured || header.shape.size() != 2 || header.shape[1] < 3 ||
      header.shape[1] > kMaxColumns) {
    std::vector<std::string> sizes;
    sizes.reserve(header.shape.size());
    for (const uint64_t size : header.shape) sizes.push_back(std::to_string(size));
    bad_data("has the shape ({}); points need a row each, of 3 to {} values", listed(sizes),
             kMaxColumns);
  }
  std::vector<Field> fields(header.shape[1], header.fields[0]);
  for (size_t i = 0; i < fields.size(); ++i) fields[i].name = default_column_name(i);
  return fields;
}

std::string type_text(ScalarType type) {
  return fmt::format("'{}{}'", size_of(type) == 1 ? '|' : '<',
                     kTypeCodes[static_cast<size_t>(type)]);
}

std::string python_string(std::string_view text) {
  std::string literal = "'";
  for (const char c : printable(text)) {
    if (c == '\\' || c == '\'') literal += '\\';
    literal += c;
  }
  return literal + '\'';
}

// A plain matrix where that loses neither a name nor a type; otherwise a structured array.
std::string dictionary_for(const Cloud& cloud) {
  bool plain = true;
  std::string fields;
  for (size_t i = 0; const Column& column : cloud.columns) {
    plain &= column.name == default_column_name(i++) && column.type == cloud.columns[0].type;
    fields += fmt::format("({}, {}), ", python_string(column.name), type_text(column.type));
  }
  return fmt::format("{{'descr': {}, 'fortran_order': False, 'shape': ({},{}), }}",
                     plain ? type_text(cloud.columns[0].type) : '[' + fields + ']', cloud.rows,
                     plain ? fmt::format(" {}", cloud.columns.size()) : "");
}

}  // namespace

Source read_npy(const Input& input) {
  const Bytes start = input.bytes(0, std::min<uint64_t>(12, input.file.size()));
  if (!text_of(start).starts_with(kMagic)) {
    bad_data("is not a NumPy array: it starts with {}", excerpt(text_of(start)));
  }
  ByteReader reader(start);
  const int version = reader.raw(kMagic.size() + 2)[kMagic.size()];
  if (version < 1 || version > 3) fail(ErrorKind::kUnsupported, "is .npy version {}", version);
  const uint64_t length = version == 1 ? reader.fixed<uint16_t>() : reader.fixed<uint32_t>();
  uint64_t offset = reader.position() + length;
  if (offset > input.file.size()) bad_data("truncated: it ends inside its header");
  const Bytes stored = input.bytes(reader.position(), length);
  const std::string text = version < 3 ? utf8_of_latin1(stored) : std::string(text_of(stored));
  const ArrayHeader header = HeaderParser(text).parse();

  const std::vector<Field> fields = columns_in(header);
  Source source{{header.shape[0], {}, {}, {}}, "NumPy array"};
  Cloud& cloud = source.cloud;
  require_within_limits(cloud.rows, fields.size());
  uint64_t expected = offset;
  for (const Field& field : fields) expected += cloud.rows * size_of(field.type);
  if (expected != input.file.size()) {
    bad_data("has {} bytes, but its header's {} rows need {}", input.file.size(), cloud.rows,
             expected);
  }
  const std::endian order = header.order.value_or(std::endian::little);
  const size_t side_by_side = header.column_major && !header.structured ? 1 : fields.size();
  if (input.may_leave_records && side_by_side == fields.size()) source.records = {offset, order};
  for (const Field& field : fields)
    cloud.columns.emplace_back(field.name, field.type, source.records ? 0 : cloud.rows);
  for (size_t i = 0; i < fields.size() && !source.records; i += side_by_side) {
    offset =
        read_records(input.file, offset, order, std::span(cloud.columns).subspan(i, side_by_side));
  }
  if (!header.structured && cloud.rows == 3 && fields.size() > 3) {
    source.warnings.push_back(fmt::format(
        "read as 3 points of {0} values; if it is {0} points, transpose it", fields.size()));
  }
  return source;
}

void write_npy(const Cloud& cloud, const Output& output) {
  constexpr size_t kAlignment = 64;
  output.report.format = "NumPy array";
  report_left_out(cloud, {}, cloud.comments.size(), output);
  std::string text = dictionary_for(cloud);
  // Version 1 is Latin-1 with a 16-bit length; version 3 is UTF-8 with a 32-bit one.
  const bool version_1 = text.size() + kAlignment <= UINT16_MAX &&
                         std::ranges::all_of(text, [](uint8_t c) { return c < 0x80; });
  const size_t lead = kMagic.size() + (version_1 ? 4 : 6);
  text.append(kAlignment - 1 - (lead + text.size()) % kAlignment, ' ').push_back('\n');
  ByteWriter header;
  header.raw(bytes_of(kMagic));
  header.fixed<uint16_t>(version_1 ? 1 : 3);
  version_1 ? header.fixed<uint16_t>(text.size()) : header.fixed<uint32_t>(text.size());
  header.raw(bytes_of(text));
  output.append(header.view());
  append_records(output, columns_of(cloud.columns));
}

}  // namespace gauspcc::formats
