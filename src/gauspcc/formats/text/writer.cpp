#include <algorithm>
#include <set>

#include "gauspcc/core/error.h"
#include "gauspcc/formats/format.h"
#include "gauspcc/formats/table/losses.h"
#include "gauspcc/formats/table/records.h"
#include "gauspcc/formats/text/tokens.h"

namespace gauspcc::formats {
namespace {

// A name that reads back as it is written, and that a spreadsheet never runs as a formula. If it
// has to change, it keeps clear of those `taken`.
std::string safe_name(const std::string& name, std::set<std::string>& taken) {
  std::string text = printable(trimmed(name));
  if (text.empty()) text = "unnamed";
  if (text.find_first_of("=+-@") == 0) text.insert(0, 1, '\'');
  while (text != name && !taken.insert(text).second) text += '_';
  return text;
}

std::string header_cell(const std::string& text) {
  if (text.find_first_of(",;| \"#/") == std::string::npos) return text;
  std::string quoted = "\"";
  for (const char c : text) quoted.append(c == '"' ? 2 : 1, c);
  return quoted + '"';
}

std::string header_line(const ColumnList& columns, char separator, const Output& output) {
  std::set<std::string> taken;
  for (const Column* column : columns) taken.insert(column->name);
  std::string line;
  for (const Column* column : columns) {
    const std::string name = safe_name(column->name, taken);
    if (name != column->name) {
      output.warn(fmt::format("column {} is written as {}", excerpt(column->name), excerpt(name)));
    }
    line += header_cell(name) + separator;
  }
  line.back() = '\n';
  return line;
}

}  // namespace

void write_csv(const Cloud& cloud, const Output& output) {
  output.report.format = "CSV";
  report_left_out(cloud, {}, cloud.comments.size(), output);
  const ColumnList columns = columns_of(cloud.columns);
  output.append(bytes_of(header_line(columns, ',', output)));
  append_lines(output, columns, ',');
}

// Most readers take the first three columns as the position, and some take no header at all, so
// there is none where convention says what the columns are.
void write_xyz(const Cloud& cloud, const Output& output) {
  output.report.format = "text";
  report_left_out(cloud, {}, cloud.comments.size(), output);
  const std::array positions = cloud.positions();
  ColumnList columns(positions.begin(), positions.end());
  for (const Column& column : cloud.columns) {
    if (std::ranges::count(positions, &column) == 0) columns.push_back(&column);
  }
  const std::string header = header_line(columns, ' ', output);
  const bool in_bytes = std::all_of(columns.begin() + 3, columns.end(), [](const Column* column) {
    return column->type == ScalarType::kUInt8;
  });
  const bool conventional = header == "x y z\n" || (header == "x y z red green blue\n" && in_bytes);
  if (!conventional || cloud.rows == 0) output.append(bytes_of("# " + header));
  append_lines(output, columns, ' ');
}

}  // namespace gauspcc::formats
