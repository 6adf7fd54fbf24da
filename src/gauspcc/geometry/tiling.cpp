#include "gauspcc/geometry/tiling.h"

#include <algorithm>

#include "gauspcc/core/parallel.h"
#include "gauspcc/geometry/groups.h"
#include "gauspcc/geometry/morton.h"
#include "gauspcc/geometry/sample.h"

namespace gauspcc {
namespace {

constexpr int kLatticeBits = 8;

// Outside this box a cell is a far outlier: 64 times the size of the middle 90% away from them.
CellBox main_box(std::span<const Cell> sample) {
  CellBox box;
  int64_t size = 1 << kLatticeBits;
  std::vector<int64_t> values(sample.size());
  for (size_t axis = 0; axis < 3; ++axis) {
    std::transform(sample.begin(), sample.end(), values.begin(),
                   [&](const Cell& cell) { return cell[axis]; });
    box.min[axis] = quantile(values, 0.05);
    box.max[axis] = quantile(values, 0.95);
    size = std::max(size, box.max[axis] - box.min[axis]);
  }
  const int64_t margin = std::min(size, kMaxCell / 64) * 64;
  for (size_t axis = 0; axis < 3; ++axis) {
    box.min[axis] -= margin;
    box.max[axis] += margin;
  }
  return box;
}

// Anchors favour nested lattices, and the predictor expects those to meet at the octree's corner.
// Bit by bit, this follows the residue that clearly holds the most cells along one axis.
int64_t lattice_phase(std::span<const Cell> sample, size_t axis) {
  int64_t phase = 0;
  for (int bit = 0; bit < kLatticeBits; ++bit) {
    int64_t on_lattice = 0;
    int64_t excess = 0;
    for (const Cell& cell : sample) {
      const int64_t offset = cell[axis] - phase;
      const int64_t on = (offset & ((1 << bit) - 1)) == 0 ? 1 : 0;
      on_lattice += on;
      excess += on * (2 * (offset >> bit & 1) - 1);
    }
    if (excess > on_lattice / 10 && excess * excess > 16 * on_lattice) phase += 1 << bit;
  }
  return phase;
}

// Puts `rows` box by box, and returns where each starts, and the end.
std::vector<size_t> group_in_boxes(std::span<const Cell> cells, std::span<Row> rows,
                                   size_t max_rows) {
  const BoxTree tree = boxes_for_tiles(rows.size(), max_rows, [&](Buffer<Row> places) {
    for (Row& place : places) place = rows[place];
    return gather_cells(cells, places);
  });
  if (tree.size() == 1) return {0, rows.size()};

  Buffer<uint32_t> boxes =
      tree.boxes_of(rows.size(), [&](size_t i) { return point_of(cells[rows[i]]); });
  const Groups groups(boxes, tree.size());
  std::ranges::transform(groups.members, boxes.begin(), [&](Row i) { return rows[i]; });
  std::ranges::copy(boxes, rows.begin());
  return groups.starts;
}

}  // namespace

TilePlan::TilePlan(std::span<const Cell> sample) : main(main_box(sample)) {
  for (size_t axis = 0; axis < 3; ++axis) phase[axis] = lattice_phase(sample, axis);
}

Cell TilePlan::base_below(const Cell& lowest) const {
  Cell base;
  for (size_t axis = 0; axis < 3; ++axis) {
    base[axis] = ((lowest[axis] - phase[axis]) & -(int64_t{1} << kLatticeBits)) + phase[axis];
  }
  return base;
}

BoxTree boxes_for_tiles(size_t rows, size_t max_rows,
                        const std::function<Buffer<Cell>(Buffer<Row>)>& cells_at) {
  constexpr size_t kMostRuns = 8;
  if (rows <= kMostRuns * max_rows) return {{}, 1};
  const size_t wanted = BoxTree::boxes_for(rows, max_rows);
  std::vector<BoxTree::Point> sample;
  for (const Cell& cell : cells_at(sample_rows(rows, BoxTree::sample_for(wanted))))
    sample.push_back(point_of(cell));
  return {std::move(sample), wanted};
}

void cut_into_tiles(size_t begin, size_t end, size_t max_rows, const MeetingHeights& heights_of,
                    std::vector<size_t>& ends) {
  while (begin < end) {
    const size_t tiles = (end - begin + max_rows - 1) / max_rows;
    size_t cut = begin + (end - begin) / tiles;
    if (tiles > 1) {
      const size_t slack = (cut - begin) / 64;
      const size_t first = std::max(cut - slack, end - (tiles - 1) * max_rows);
      const size_t last = std::min(cut + slack, begin + max_rows);
      const Bytes heights = heights_of(first, last + 1 - first);
      cut = first + (std::ranges::max_element(heights) - heights.begin());
    }
    ends.push_back(begin = cut);
  }
}

Tiling make_tiles(std::span<const Cell> cells, size_t max_rows) {
  Tiling tiling;
  if (cells.empty()) return tiling;
  const TilePlan plan(gather_cells(cells, sample_rows(cells.size(), kTilingSample)));

  tiling.order.resize(cells.size());
  std::vector<Row> outliers;
  size_t main_rows = 0;
  Cell lowest = plan.main.max;
  for (size_t row = 0; row < cells.size(); ++row) {
    const Cell& cell = cells[row];
    if (plan.main.holds(cell)) {
      tiling.order[main_rows++] = static_cast<Row>(row);
      for (size_t axis = 0; axis < 3; ++axis) lowest[axis] = std::min(lowest[axis], cell[axis]);
    } else {
      outliers.push_back(static_cast<Row>(row));
    }
  }
  std::copy(outliers.begin(), outliers.end(), tiling.order.begin() + main_rows);

  tiling.base = plan.base_below(lowest);
  std::vector<size_t> starts =
      group_in_boxes(cells, std::span(tiling.order).first(main_rows), max_rows);
  starts.push_back(cells.size());
  parallel_for(starts.size() - 1, [&](size_t i) {
    sort_morton(cells, tiling.base,
                std::span(tiling.order).subspan(starts[i], starts[i + 1] - starts[i]));
  });
  const auto heights_of = [&](size_t first, size_t count) {
    const Row* rows = &tiling.order[first];
    Bytes heights(count);
    std::transform(rows, rows + count, rows - 1, heights.begin(), [&](Row row, Row before) {
      return meeting_height(cells[before], cells[row], tiling.base);
    });
    return heights;
  };
  for (size_t i = 0; i + 1 < starts.size(); ++i)
    cut_into_tiles(starts[i], starts[i + 1], max_rows, heights_of, tiling.ends);
  return tiling;
}

Buffer<Cell> gather_cells(std::span<const Cell> cells, std::span<const Row> rows) {
  Buffer<Cell> picked(rows.size());
  std::transform(rows.begin(), rows.end(), picked.begin(), [&](Row row) { return cells[row]; });
  return picked;
}

}  // namespace gauspcc
