#include "gauspcc/container/parts.h"

#include <numeric>

#include "gauspcc/core/parallel.h"
#include "gauspcc/geometry/box_tree.h"
#include "gauspcc/geometry/sample.h"

namespace gauspcc {
namespace {

constexpr size_t kSampleRows = size_t{1} << 18;

// A box that holds more rows than a part may, as equal points can make it, goes on in a new bin.
class Overflow {
 public:
  Overflow(size_t boxes, size_t most_rows) : most_rows_(most_rows), bins_(boxes), rows_(boxes) {
    for (size_t box = 0; box < boxes; ++box) bins_[box] = {bin_count_++};
  }

  uint32_t bin_for(uint32_t box) {
    if (rows_[box]++ == most_rows_) {
      rows_[box] = 1;
      bins_[box].push_back(bin_count_++);
    }
    return bins_[box].back();
  }

  [[nodiscard]] std::vector<size_t> bins_in_use() const {
    std::vector<size_t> all;
    for (size_t box = 0; box < bins_.size(); ++box) {
      if (rows_[box] > 0) all.insert(all.end(), bins_[box].begin(), bins_[box].end());
    }
    return all;
  }

 private:
  size_t most_rows_;
  std::vector<std::vector<uint32_t>> bins_;  // Of each box.
  std::vector<size_t> rows_;                 // In the last of them.
  uint32_t bin_count_ = 0;
};

}  // namespace

std::vector<BoxTree::Point> points_of(const Cloud& cloud, size_t begin, size_t end) {
  std::vector<BoxTree::Point> points(end - begin);
  for (size_t axis = 0; axis < 3; ++axis) {
    cloud.positions()[axis]->visit([&](auto values) {
      for (size_t row = begin; row < end; ++row)
        points[row - begin][axis] = static_cast<double>(values[row]);
    });
  }
  return points;
}

Cloud kept_columns(const Cloud& cloud, const EncodeOptions& options) {
  Cloud kept = blank_like(cloud, 0);
  std::erase_if(kept.columns, [&](const Column& column) {
    return options.positions_only && std::ranges::count(kPositionNames, column.name) == 0;
  });
  return kept;
}

Parts::Parts(const Table& source, const EncodeOptions& chosen, Scratch& room, size_t row_memory)
    : table(source),
      options(chosen),
      scratch(room),
      most_rows_(std::max<size_t>(options.part_memory / row_memory, 16)),
      bins_(kept_columns(table.outline, options), scratch) {
  // Columns that are left out may be too many to read at once.
  const bool can_hold = table.whole || rows() * row_bytes(table.outline) <= options.part_memory / 2;
  if (rows() <= most_rows_ && can_hold) {
    whole_ = table.whole ? table.whole : std::make_shared<const Cloud>(table.read(0, rows()));
    check_cells(*whole_, 0);
    return;
  }
  deal_rows();
  if (size() == 1) whole_ = load(0).cloud;
}

void Parts::deal_rows() {
  const size_t sample_limit =
      std::max<size_t>(options.part_memory / 8 / row_bytes(table.outline), 16);
  sample_ = table.gather(sample_rows(rows(), std::min(kSampleRows, sample_limit)));
  const BoxTree tree(points_of(sample_, 0, sample_.rows),
                     rows() <= most_rows_ ? 1 : BoxTree::boxes_for(rows(), most_rows_));
  Overflow overflow(tree.size(), most_rows_);

  Meter done = meter("sorting");
  const CloudStream stream = stream_of(table, most_rows_);
  for (size_t i = 0, first = 0; i < stream.blocks; ++i) {
    const SharedCloud block = stream.block(i);
    check_cells(*block, first);
    Buffer<uint32_t> bins(block->rows);
    parallel_ranges(block->rows, 8192, [&](size_t begin, size_t end) {
      const std::vector<BoxTree::Point> points = points_of(*block, begin, end);
      std::ranges::copy(tree.boxes_of(points.size(), [&](size_t row) { return points[row]; }),
                        &bins[begin]);
    });
    for (uint32_t& bin : bins) bin = overflow.bin_for(bin);
    Buffer<Row> source_rows(block->rows);
    std::iota(source_rows.begin(), source_rows.end(), static_cast<Row>(first));
    bins_.add(*block, source_rows, bins);
    first += block->rows;
    done.add(block->rows);
  }
  bins_in_use_ = overflow.bins_in_use();
}

void Parts::check_cells(const Cloud& block, size_t first_row) {
  if (!options.voxel_size || block.rows == 0) return;
  const Grid grid{*options.voxel_size, {}};
  require_on_grid(block.positions(), grid, first_row);
  const CellBox box = bounds_of(block.positions(), grid, 0, block.rows);
  const CellBox before = cell_bounds_.value_or(box);
  cell_bounds_ = bounds_of(std::array{box.min, box.max, before.min, before.max});
}

Part Parts::load(size_t part, const RowBins::Wanted& wanted) const {
  if (whole_) return {whole_, {}};
  RowBins::Rows loaded = bins_.load(bins_in_use_[part], wanted);
  return {std::make_shared<const Cloud>(std::move(loaded.cloud)), std::move(loaded.source_rows)};
}

}  // namespace gauspcc
