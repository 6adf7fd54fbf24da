#include <deque>
#include <map>
#include <set>
#include <utility>

#include "gauspcc/formats/ply/contents.h"
#include "gauspcc/formats/table/records.h"
#include "gauspcc/formats/text/tokens.h"

namespace gauspcc::formats::ply {
namespace {

// Appends elements' rows to the file.
class Appender {
 public:
  explicit Appender(const Output& output) : output_(output), ascii_(output.options.ascii) {}

  void table(const ColumnList& columns) {
    ascii_ ? append_lines(output_, columns, ' ') : append_records(output_, columns);
  }

  // Writes rows value by value: scalars from `columns` if there are any, the rest from `reader`.
  void rows(const Element& element, const ColumnList& columns, ByteReader& reader) {
    constexpr size_t kFlushBytes = 256 << 10;
    for (uint64_t row = 0; row < element.count && !element.properties.empty(); ++row) {
      size_t column = 0;
      for (const Property& property : element.properties) {
        const bool in_column = !columns.empty() && !property.is_list;
        walk_property(property, [&](ScalarType type) {
          return value(type, in_column ? &columns[column++]->bytes[row * size_of(type)]
                                       : reader.raw(size_of(type)).data());
        });
      }
      if (ascii_) pending_.back() = '\n';
      if (pending_.size() >= kFlushBytes || row + 1 == element.count) {
        output_.append(bytes_of(pending_));
        pending_.clear();
      }
    }
  }

  void element(const StoredElement& stored) {
    ByteReader reader(stored.rows);
    ascii_ ? rows(stored.element, {}, reader) : output_.append(stored.rows);
  }

 private:
  const uint8_t* value(ScalarType type, const uint8_t* stored) {
    if (ascii_) {
      char text[kMaxValueLength];
      pending_.append(text, print_value(text, type, stored)).push_back(' ');
    } else {
      pending_ += text_of({stored, size_of(type)});
    }
    return stored;
  }

  const Output& output_;
  bool ascii_;
  std::string pending_;
};

// PLY has no 64-bit integers, and few readers take them. They are written only where nothing else
// would hold the values.
Cloud in_portable_types(const CloudStream& vertices, WriteReport& report) {
  Cloud portable = blank_like(vertices.outline, 0);
  std::map<size_t, std::vector<ScalarType>> choices;
  for (size_t i = 0; i < portable.columns.size(); ++i) {
    const ScalarType type = portable.columns[i].type;
    if (!is_float(type) && size_of(type) == 8)
      choices[i] = {ScalarType::kInt32, ScalarType::kUInt32, ScalarType::kFloat64};
  }
  for (size_t i = 0; i < vertices.blocks && !choices.empty(); ++i) {
    const SharedCloud block = vertices.block(i);
    for (auto& choice : choices) {
      std::erase_if(choice.second, [&](ScalarType type) {
        size_t changes = 0;
        static_cast<void>(converted(block->columns[choice.first], type, changes));
        return changes != 0;
      });
    }
  }
  for (const auto& [i, types] : choices) {
    Column& column = portable.columns[i];
    if (!types.empty()) {
      column.type = types[0];
      continue;
    }
    report.warnings.push_back(fmt::format("column {} needs the type {}, which few PLY readers know",
                                          excerpt(column.name), name_of(column.type)));
  }
  return portable;
}

Element vertex_element(size_t rows, const ColumnList& columns, const Extras& extras,
                       WriteReport& report) {
  Element element{std::string(kVertex), rows, {}};
  std::vector<Property>& properties = element.properties;
  for (const Column* column : columns) properties.push_back({column->name, column->type});
  for (size_t i = 0; i < extras.list_places.size(); ++i) {
    const size_t place = std::min<size_t>(extras.list_places[i], properties.size());
    properties.insert(properties.begin() + place, extras.vertex_lists.element.properties[i]);
  }
  std::set<std::string> taken;
  for (Property& property : properties) {
    std::string word = one_word(property.name);
    while (!taken.insert(word).second) word += '_';
    if (word == property.name) continue;
    report.warnings.push_back(
        fmt::format("column {} is written as {}", excerpt(property.name), excerpt(word)));
    property.name = std::move(word);
  }
  return element;
}

}  // namespace

void write_contents(const CloudStream& vertices, const Extras& extras, const Output& output) {
  const Cloud portable = in_portable_types(vertices, output.report);
  Element vertex =
      vertex_element(vertices.outline.rows, columns_of(portable.columns), extras, output.report);

  Header header{output.options.ascii ? Encoding::kAscii : Encoding::kLittleEndian,
                portable.comments,
                extras.object_info,
                {}};
  for (const StoredElement& stored : extras.before) header.elements.push_back(stored.element);
  header.elements.push_back(vertex);
  for (const StoredElement& stored : extras.after) header.elements.push_back(stored.element);

  output.append(bytes_of(header_text(header)));
  Appender out(output);
  for (const StoredElement& stored : extras.before) out.element(stored);
  ByteReader lists(extras.vertex_lists.rows);
  for_each_block(vertices, [&](const Cloud& block) {
    ColumnList columns = columns_of(block.columns);
    std::deque<Column> narrowed;
    for (size_t k = 0, changes = 0; k < columns.size(); ++k) {
      const ScalarType type = portable.columns[k].type;
      if (type != columns[k]->type)
        columns[k] = &narrowed.emplace_back(converted(*columns[k], type, changes));
    }
    vertex.count = block.rows;
    vertex.has_lists() ? out.rows(vertex, columns, lists) : out.table(columns);
  });
  for (const StoredElement& stored : extras.after) out.element(stored);
}

}  // namespace gauspcc::formats::ply
