#include "gauspcc/geometry/morton.h"

#include <algorithm>

#include "gauspcc/core/parallel.h"

namespace gauspcc {
namespace {

constexpr int kMaxDigitBits = 11;
constexpr size_t kInsertionLimit = 24;
constexpr size_t kItemsPerTask = 1 << 15;
constexpr size_t kLookAhead = 32;

struct [[gnu::packed, gnu::aligned(4)]] Item {
  uint64_t key;
  Row row;
};

void insertion_sort(const Item* from, size_t count, Item* to) {
  for (size_t i = 0; i < count; ++i) {
    const Item item = from[i];
    size_t place = i;
    for (; place > 0 && to[place - 1].key > item.key; --place) to[place] = to[place - 1];
    to[place] = item;
  }
}

// A stable radix sort from the highest digit down, as points cluster: most runs are short long
// before the key's bits are used up. Keys differ only below bit `bits`. `home` is `items` or
// `spare`, and receives the result.
void radix_sort(Item* items, Item* spare, Item* home, size_t count, int bits) {
  if (count <= kInsertionLimit || bits == 0) return insertion_sort(items, count, home);
  const int digit_bits =
      std::min({bits, kMaxDigitBits, static_cast<int>(std::bit_width(count)) - 1});
  const int shift = bits - digit_bits;
  const size_t digits = size_t{1} << digit_bits;
  const auto digit_of = [=](const Item& item) { return (item.key >> shift) & (digits - 1); };

  const size_t tasks = (count + kItemsPerTask - 1) / kItemsPerTask;
  std::vector<Row> places(tasks * digits);
  const auto for_items = [&](auto action) {
    parallel_ranges(count, kItemsPerTask, [&](size_t begin, size_t end) {
      Row* own = &places[begin / kItemsPerTask * digits];
      for (size_t i = begin; i < end; ++i) action(items[i], own[digit_of(items[i])]);
    });
  };
  for_items([](const Item& /*item*/, Row& place) { ++place; });
  Row next = 0;
  for (size_t digit = 0; digit < digits; ++digit) {
    for (size_t task = 0; task < tasks; ++task) {
      next += std::exchange(places[task * digits + digit], next);
    }
  }
  for_items([=](const Item& item, Row& place) { spare[place++] = item; });

  const Row* ends = &places[(tasks - 1) * digits];
  parallel_ranges(digits, tasks > 1 ? 8 : digits, [&](size_t first, size_t last) {
    for (size_t digit = first; digit < last; ++digit) {
      const Row begin = digit == 0 ? 0 : ends[digit - 1];
      if (begin == ends[digit]) continue;
      radix_sort(spare + begin, items + begin, home + begin, ends[digit] - begin, shift);
    }
  });
}

}  // namespace

void sort_morton(std::span<const Cell> cells, const Cell& base, std::span<Row> rows) {
  if (rows.size() < 2) return;
  // Reaching scattered cells is slow, so one pass both measures them and makes the likely keys.
  Buffer<Item> items(rows.size());
  const auto make_keys = [&](int levels_below) {
    std::vector<int> heights((rows.size() + kItemsPerTask - 1) / kItemsPerTask);
    parallel_ranges(rows.size(), kItemsPerTask, [&](size_t begin, size_t end) {
      const Cell first = cells[rows[0]];
      int height = 0;
      for (size_t i = begin; i < end; ++i) {
        __builtin_prefetch(&cells[rows[std::min(i + kLookAhead, end - 1)]]);
        const Cell& cell = cells[rows[i]];
        height = std::max(height, meeting_height(first, cell, base));
        items[i] = {morton_key(cell, base, levels_below), rows[i]};
      }
      heights[begin / kItemsPerTask] = height;
    });
    return std::ranges::max(heights);
  };
  const int height = make_keys(0);
  const int levels_below_key = std::max(height - kLevelsPerKey, 0);
  if (levels_below_key > 0) make_keys(levels_below_key);

  radix_sort(items.data(), Buffer<Item>(rows.size()).data(), items.data(), items.size(),
             3 * (height - levels_below_key));
  std::transform(items.begin(), items.end(), rows.begin(), [](const Item& i) { return i.row; });

  if (levels_below_key == 0) return;
  for (size_t begin = 0, end = 0; begin < items.size(); begin = end) {
    while (end < items.size() && items[end].key == items[begin].key) ++end;
    sort_morton(cells, base, rows.subspan(begin, end - begin));
  }
}

}  // namespace gauspcc
