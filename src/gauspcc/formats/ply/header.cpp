#include "gauspcc/formats/ply/header.h"

#include <algorithm>

#include "gauspcc/core/error.h"
#include "gauspcc/formats/text/tokens.h"

namespace gauspcc::formats::ply {
namespace {

constexpr size_t kFirstReadBytes = size_t{16} << 10;
constexpr size_t kMaxHeaderBytes = size_t{16} << 20;

// In the order of Encoding and of ScalarType.
constexpr std::string_view kEncodingNames[] = {"ascii", "binary_little_endian",
                                               "binary_big_endian"};
constexpr std::string_view kTypeNames[] = {"char", "uchar", "short",  "ushort", "int",
                                           "uint", "int64", "uint64", "float",  "double"};

std::string_view type_name(ScalarType type) { return kTypeNames[static_cast<size_t>(type)]; }

ScalarType parse_type(std::string_view word) {
  const std::string name = lower_case(word);
  if (name == "bool") return ScalarType::kUInt8;
  for (size_t i = 0; i < std::size(kTypeNames); ++i) {
    const auto type = static_cast<ScalarType>(i);
    if (name == type_name(type) || name == name_of(type)) return type;
  }
  bad_data("unknown type {}", excerpt(word));
}

Encoding parse_encoding(std::string_view word) {
  const auto found = std::ranges::find(kEncodingNames, lower_case(word));
  if (found == std::end(kEncodingNames)) bad_data("unknown format {}", excerpt(word));
  return static_cast<Encoding>(found - std::begin(kEncodingNames));
}

Element parse_element(std::string_view words) {
  Element element;
  element.name = take_word(words);
  if (lower_case(element.name) == kVertex) element.name = kVertex;
  if (!parse_value(trimmed(words), element.count)) {
    bad_data("{} is not a count of rows", excerpt(trimmed(words)));
  }
  return element;
}

Property parse_property(std::string_view words) {
  Property property;
  std::string_view type = take_word(words);
  if (lower_case(type) == "list") {
    property.is_list = true;
    property.length_type = parse_type(take_word(words));
    if (is_float(property.length_type)) bad_data("a list's length must be an integer");
    type = take_word(words);
  }
  property.type = parse_type(type);
  property.name = trimmed(words);
  if (property.name.empty()) bad_data("a property has no name");
  return property;
}

// Takes the header line by line.
class Parser {
 public:
  // False once the header has ended.
  bool take(std::string_view line) {
    const std::string_view word = take_word(line);
    const std::string keyword = lower_case(word);
    const std::string_view text = line.substr(std::min<size_t>(1, line.size()));
    if (keyword == "format") {
      header.encoding = parse_encoding(take_word(line));
      has_format_ = true;
    } else if (keyword == "comment") {
      header.comments.emplace_back(text);
    } else if (keyword == "obj_info") {
      header.object_info.emplace_back(text);
    } else if (keyword == "element") {
      header.elements.push_back(parse_element(line));
    } else if (keyword == "property") {
      if (header.elements.empty()) bad_data("a property comes before any element");
      header.elements.back().properties.push_back(parse_property(line));
    } else if (keyword == "end_header") {
      if (!has_format_) bad_data("the header ends without a 'format' line");
      return false;
    } else if (!keyword.empty()) {
      bad_data("{} is not a PLY keyword", excerpt(word));
    }
    return true;
  }

  Header header;

 private:
  bool has_format_ = false;
};

// Nothing if the header does not end within `start`, the first bytes of the file.
std::optional<Header> parse_header(std::string_view start, bool whole_file) {
  std::string_view rest = without_byte_order_mark(start);
  rest.remove_prefix(std::min(rest.size(), rest.find_first_not_of(" \t\r\n")));
  const std::string_view magic = take_line(rest);
  if (lower_case(trimmed(magic)) != "ply") {
    bad_data("is not a PLY file: it starts with {}", excerpt(start.substr(0, 8)));
  }
  const bool lines_end_in_cr = rest.data()[-1] == '\r';
  Parser parser;
  while (!rest.empty()) {
    const std::string_view line = take_line(rest);
    if (rest.empty() && !whole_file) break;
    try {
      if (parser.take(line)) continue;
    } catch (const Error& error) {
      bad_data("{}: {}", line_of(line, start), error.what());
    }
    // After a lone CR, a byte that looks like LF is already data.
    const char* body =
        lines_end_in_cr ? std::min(rest.data(), line.data() + line.size() + 1) : rest.data();
    parser.header.size = body - start.data();
    return std::move(parser.header);
  }
  return std::nullopt;
}

bool is_control(char c) { return static_cast<unsigned char>(c) < ' ' || c == '\x7f'; }

std::string one_line(std::string text) {
  std::ranges::replace_if(
      text, [](char c) { return is_control(c) && c != '\t'; }, ' ');
  return text;
}

}  // namespace

bool Element::has_lists() const { return std::ranges::any_of(properties, &Property::is_list); }

size_t Element::least_row_size() const {
  size_t size = 0;
  for (const Property& property : properties) {
    size += size_of(property.is_list ? property.length_type : property.type);
  }
  return size;
}

Header read_header(const InputFile& file) {
  for (size_t size = kFirstReadBytes; size <= kMaxHeaderBytes; size *= 4) {
    Bytes start(std::min<uint64_t>(size, file.size()));
    file.read_at(0, start);
    const bool whole_file = start.size() == file.size();
    if (auto header = parse_header(text_of(start), whole_file)) return std::move(*header);
    if (whole_file) bad_data("truncated: the header has no 'end_header' line");
  }
  fail(ErrorKind::kLimit, "the header is longer than {} bytes", kMaxHeaderBytes);
}

std::string one_word(std::string_view name) {
  std::string word(name.empty() ? "_" : name);
  std::ranges::replace_if(
      word, [](char c) { return is_control(c) || c == ' '; }, '_');
  return word;
}

std::string header_text(const Header& header) {
  std::string text =
      fmt::format("ply\nformat {} 1.0\n", kEncodingNames[static_cast<size_t>(header.encoding)]);
  for (const std::string& comment : header.comments) text += "comment " + one_line(comment) + '\n';
  for (const std::string& info : header.object_info) text += "obj_info " + one_line(info) + '\n';
  for (const Element& element : header.elements) {
    text += fmt::format("element {} {}\n", one_word(element.name), element.count);
    for (const Property& property : element.properties) {
      text += "property ";
      if (property.is_list) text += fmt::format("list {} ", type_name(property.length_type));
      text += fmt::format("{} {}\n", type_name(property.type), one_word(property.name));
    }
  }
  text += "end_header\n";
  if (text.size() > kMaxHeaderBytes) {
    fail(ErrorKind::kLimit, "its comments and names would make a header longer than {} bytes",
         kMaxHeaderBytes);
  }
  return text;
}

}  // namespace gauspcc::formats::ply
