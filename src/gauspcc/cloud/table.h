#pragma once

#include <algorithm>
#include <functional>
#include <memory>

#include "gauspcc/cloud/cloud.h"

// Clouds that need not fit in memory. The outline of one has its row count, comments and
// attachments, and its columns without their values.

namespace gauspcc {

using SharedCloud = std::shared_ptr<const Cloud>;

/// `cloud` must outlive the pointer.
[[nodiscard]] inline SharedCloud borrowed(const Cloud& cloud) { return {SharedCloud(), &cloud}; }

/// The columns and comments of `cloud`, with `rows` unset values in each column.
[[nodiscard]] inline Cloud blank_like(const Cloud& cloud, size_t rows) {
  Cloud blank{rows, {}, cloud.comments, {}};
  for (const Column& column : cloud.columns)
    blank.columns.emplace_back(column.name, column.type, rows);
  return blank;
}

[[nodiscard]] inline Cloud outline_of(const Cloud& cloud) {
  Cloud outline = blank_like(cloud, 0);
  outline.rows = cloud.rows;
  outline.attachments = cloud.attachments;
  return outline;
}

[[nodiscard]] inline size_t row_bytes(const Cloud& cloud) {
  size_t total = 0;
  for (const Column& column : cloud.columns) total += size_of(column.type);
  return total;
}

/// Rows that come a block at a time, in order. A block may be asked for again.
struct CloudStream {
  Cloud outline;
  size_t blocks = 0;
  std::function<SharedCloud(size_t)> block;
  /// Hears that a block will not be asked for again.
  std::function<void(size_t)> forget = [](size_t /*block*/) {};
};

[[nodiscard]] inline CloudStream stream_of(const SharedCloud& cloud) {
  return {outline_of(*cloud), 1, [cloud](size_t) { return cloud; }};
}

/// Calls `take` for each block in order, on any thread, while the next block is made. This is the
/// last pass over `stream`.
void for_each_block(const CloudStream& stream, const std::function<void(const Cloud&)>& take);

/// Rows that can be read in any order. What is read has the comments, but no attachments.
struct Table {
  Cloud outline;
  std::function<Cloud(size_t first, size_t count)> read;
  std::function<Cloud(std::span<const Row>)> gather;
  SharedCloud whole{};  ///< If it is in memory already.
};

[[nodiscard]] Table table_of(const SharedCloud& cloud);

/// In blocks of a size that suits memory, or of `most_rows` if that is less. `table` must outlive
/// it.
[[nodiscard]] CloudStream stream_of(const Table& table, size_t most_rows = SIZE_MAX);

/// Something done to each row alone. It may change names, types and comments, alike for all rows.
using Change = std::function<void(Cloud&)>;

[[nodiscard]] Table changed(Table table, const Change& change);
[[nodiscard]] CloudStream changed(CloudStream stream, const Change& change);

}  // namespace gauspcc
