#include "gauspcc/cloud/table.h"

#include <numeric>
#include <utility>

#include "gauspcc/core/parallel.h"

namespace gauspcc {
namespace {

void change_outline(Cloud& outline, const Change& change) {
  const size_t rows = std::exchange(outline.rows, 0);
  change(outline);
  outline.rows = rows;
}

Cloud after(const Change& change, Cloud cloud) {
  change(cloud);
  return cloud;
}

}  // namespace

void for_each_block(const CloudStream& stream, const std::function<void(const Cloud&)>& take) {
  if (stream.blocks == 0) return;
  SharedCloud next;
  const auto make = [&](size_t i) {
    next = stream.block(i);
    stream.forget(i);
  };
  make(0);
  for (size_t i = 1; i < stream.blocks; ++i) {
    const SharedCloud ready = std::exchange(next, nullptr);
    // The caller starts with task 0, and cannot help the other once it waits. So 0 is the longer.
    parallel_for(2, [&](size_t task) {
      if (task == 0) make(i);
      if (task == 1) take(*ready);
    });
  }
  take(*next);
}

Table table_of(const SharedCloud& cloud) {
  const auto gather = [cloud](std::span<const Row> rows) { return cloud->gather(rows); };
  const auto read = [gather](size_t first, size_t count) {
    Buffer<Row> rows(count);
    std::iota(rows.begin(), rows.end(), static_cast<Row>(first));
    return gather(rows);
  };
  return {outline_of(*cloud), read, gather, cloud};
}

CloudStream stream_of(const Table& table, size_t most_rows) {
  constexpr size_t kBlockBytes = size_t{64} << 20;
  const size_t rows = table.outline.rows;
  const size_t step = std::min(most_rows, kBlockBytes / row_bytes(table.outline));
  return {
      outline_of(table.outline), (rows + step - 1) / step, [&table, rows, step](size_t i) {
        return std::make_shared<const Cloud>(table.read(i * step, std::min(step, rows - i * step)));
      }};
}

Table changed(Table table, const Change& change) {
  change_outline(table.outline, change);
  return {std::move(table.outline),
          [change, read = table.read](size_t first, size_t count) {
            return after(change, read(first, count));
          },
          [change, gather = table.gather](std::span<const Row> rows) {
            return after(change, gather(rows));
          }};
}

CloudStream changed(CloudStream stream, const Change& change) {
  change_outline(stream.outline, change);
  stream.block = [change, block = stream.block](size_t i) {
    return std::make_shared<const Cloud>(after(change, *block(i)));
  };
  return stream;
}

}  // namespace gauspcc
