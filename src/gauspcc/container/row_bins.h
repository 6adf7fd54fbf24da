#pragma once

#include "gauspcc/cloud/table.h"
#include "gauspcc/core/scratch.h"

namespace gauspcc {

/// Rows dealt into numbered bins that wait in a Scratch, to be taken up a bin at a time.
class RowBins {
 public:
  /// Only the columns of `outline` are kept.
  RowBins(const Cloud& outline, Scratch& scratch)
      : blank_(blank_like(outline, 0)), scratch_(scratch) {}

  /// Row i of `block` goes to the end of bin `bins[i]`, with `source_rows[i]`. Threads may add
  /// at once, to bins whose order does not matter.
  void add(const Cloud& block, std::span<const Row> source_rows, std::span<const uint32_t> bins);

  /// One more than the highest bin that has had a row.
  [[nodiscard]] size_t size() const { return bins_.size(); }
  [[nodiscard]] size_t rows(size_t bin) const;

  void clear(size_t bin) { bins_[bin].clear(); }

  struct Rows {
    Cloud cloud;
    Buffer<Row> source_rows;
  };
  using Wanted = std::function<bool(const std::string& column)>;

  /// With every column, or those that are `wanted`.
  [[nodiscard]] Rows load(size_t bin, const Wanted& wanted = {}) const;

 private:
  Cloud blank_;
  Scratch& scratch_;
  std::mutex mutex_;
  std::vector<std::vector<Scratch::Item>> bins_;  // Each item: source rows, then column by column.
};

}  // namespace gauspcc
