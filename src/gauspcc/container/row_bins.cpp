#include "gauspcc/container/row_bins.h"

#include <cstring>

#include "gauspcc/core/parallel.h"
#include "gauspcc/geometry/groups.h"

namespace gauspcc {
namespace {

template <class T>
void gather_to(std::span<const T> values, std::span<const Row> rows, uint8_t* out) {
  for (size_t i = 0; i < rows.size(); ++i)
    std::memcpy(out + i * sizeof(T), &values[rows[i]], sizeof(T));
}

}  // namespace

void RowBins::add(const Cloud& block, std::span<const Row> source_rows,
                  std::span<const uint32_t> bins) {
  if (bins.empty()) return;
  const Groups groups(bins, std::ranges::max(bins) + size_t{1});
  std::vector<size_t> used;
  for (size_t bin = 0; bin + 1 < groups.starts.size(); ++bin) {
    if (!groups[bin].empty()) used.push_back(bin);
  }
  const size_t width = sizeof(Row) + row_bytes(blank_);
  std::vector<size_t> offsets = {sizeof(Row)};
  for (const Column& column : blank_.columns)
    offsets.push_back(offsets.back() + size_of(column.type));

  // Column by column, so that the one being dealt stays in the cache.
  Bytes dealt(block.rows * width);
  const auto deal = [&](auto values, size_t offset) {
    for (const size_t bin : used)
      gather_to(values, groups[bin],
                dealt.data() + groups.starts[bin] * width + groups[bin].size() * offset);
  };
  deal(source_rows, 0);
  parallel_for(blank_.columns.size(), [&](size_t i) {
    block.find(blank_.columns[i].name)->visit([&](auto values) { deal(values, offsets[i]); });
  });
  for (const size_t bin : used) {
    Scratch::Item item = scratch_.put(
        ByteSpan(dealt).subspan(groups.starts[bin] * width, groups[bin].size() * width));
    const std::scoped_lock lock(mutex_);
    bins_.resize(std::max(bins_.size(), bin + 1));
    bins_[bin].push_back(std::move(item));
  }
}

size_t RowBins::rows(size_t bin) const {
  size_t bytes = 0;
  for (const Scratch::Item& item : bins_[bin]) bytes += item.size();
  return bytes / (sizeof(Row) + row_bytes(blank_));
}

RowBins::Rows RowBins::load(size_t bin, const Wanted& wanted) const {
  const size_t count = rows(bin);
  Rows result{{count, {}, blank_.comments, {}}, Buffer<Row>(count)};
  struct Field {
    size_t offset;
    size_t size;
    uint8_t* values;
  };
  std::vector<Field> fields = {
      {0, sizeof(Row), reinterpret_cast<uint8_t*>(result.source_rows.data())}};
  size_t width = sizeof(Row);
  for (const Column& column : blank_.columns) {
    if (!wanted || wanted(column.name)) {
      fields.push_back(
          {width, size_of(column.type),
           result.cloud.columns.emplace_back(column.name, column.type, count).bytes.data()});
    }
    width += size_of(column.type);
  }
  const std::vector<Scratch::Item>& items = bins_[bin];
  std::vector<size_t> firsts = {0};
  for (const Scratch::Item& item : items) firsts.push_back(firsts.back() + item.size() / width);
  parallel_for(items.size(), [&](size_t i) {
    // One read an item, as its columns may each be far less than a read is worth.
    const size_t held = firsts[i + 1] - firsts[i];
    Bytes bytes(held * (fields.back().offset + fields.back().size));
    items[i].read_at(0, bytes);
    for (const Field& field : fields)
      std::memcpy(field.values + firsts[i] * field.size, &bytes[held * field.offset],
                  held * field.size);
  });
  return result;
}

}  // namespace gauspcc
