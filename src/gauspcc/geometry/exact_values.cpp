#include "gauspcc/geometry/exact_values.h"

#include "gauspcc/core/byte_io.h"
#include "gauspcc/entropy/adaptive.h"
#include "gauspcc/geometry/float_bits.h"
#include "gauspcc/geometry/octree.h"

namespace gauspcc {
namespace {

// Numbers the values of T in order, modulo 2^64, so that near values have near ranks. Every bit
// pattern has its own, NaNs and -0 too; the `unused` low bits of floats are left out.
template <class T>
struct Ranks {
  int unused;

  [[nodiscard]] uint64_t of(T value) const {
    if constexpr (std::is_floating_point_v<T>) {
      const uint64_t bits = std::bit_cast<BitsOf<T>>(value);
      const uint64_t size = ((bits & ~kSign) + (uint64_t{1} << unused >> 1)) >> unused;
      return (bits & kSign) != 0 ? ~size : size;
    } else {
      return static_cast<uint64_t>(value);
    }
  }

  [[nodiscard]] T value(uint64_t rank) const {
    if constexpr (std::is_floating_point_v<T>) {
      const uint64_t bits = rank >> 63 != 0 ? ~rank << unused | kSign : rank << unused;
      return std::bit_cast<T>(static_cast<BitsOf<T>>(bits));
    } else {
      return static_cast<T>(rank);
    }
  }

 private:
  static constexpr uint64_t kSign = uint64_t{1} << (8 * sizeof(T) - 1);
};

// What the earlier axes of a row have shown: programs make a whole row in one way.
enum Habit : uint8_t { kUnknown, kPlain, kOther, kOffGrid, kRepeatedCell, kHabits };

// How the last value in the same plane of cells compares with the two formulas.
enum Memory : uint8_t { kNone, kWasPlain, kWasOther, kWasOffGrid, kMemories };

struct Guesses {
  uint64_t plain;
  uint64_t other;
  uint64_t remembered;
  Memory memory;
  int lattice;  // 0 to 2, for multiples of 1, 4 and 16: Scaffold-GS's formula goes with it.
};

class ValueModel {
 public:
  template <class Coder, class CellWidth>
  uint64_t code(Coder& coder, uint64_t rank, const Guesses& guess, Habit& habit,
                CellWidth cell_width) {
    Flags& flags = flags_[habit][guess.memory][guess.lattice];
    const bool two_formulas = guess.plain != guess.other;
    if (guess.memory == kWasOffGrid && flags.remembered.code(coder, rank == guess.remembered)) {
      return guess.remembered;
    }
    if (flags.plain[two_formulas ? 1 : 0].code(coder, rank == guess.plain)) {
      if (two_formulas) habit = kPlain;
      return guess.plain;
    }
    if (two_formulas && flags.other.code(coder, rank == guess.other)) {
      habit = kOther;
      return guess.other;
    }

    const uint64_t distance = zigzag(static_cast<int64_t>(rank - guess.plain)) - 1;
    const int at_zero = guess.plain == 0 ? 1 : 0;
    if (is_near_[at_zero].code(coder, distance < kNear)) {
      return guess.plain + unzigzag(near_[at_zero].code(coder, distance) + 1);
    }
    habit = kOffGrid;
    return guess.plain + unzigzag(far_[at_zero].code(coder, distance, cell_width()) + 1);
  }

 private:
  static constexpr uint64_t kNear = 16;

  struct Flags {
    AdaptiveBit remembered;
    std::array<AdaptiveBit, 2> plain;
    AdaptiveBit other;
  };

  std::array<std::array<std::array<Flags, 3>, kMemories>, kHabits> flags_;
  std::array<AdaptiveBit, 2> is_near_;
  std::array<AdaptiveNumber, 2> near_;
  std::array<AdaptiveNumber, 2> far_;
};

template <class Coder>
class TileValues {
 public:
  TileValues(Coder& coder, std::span<const Cell> cells, const Grid& grid)
      : coder_(coder), cells_(cells), grid_(grid), habits_(cells.size(), kUnknown) {
    for (size_t i = 1; i < cells.size(); ++i) {
      if (cells[i] == cells[i - 1]) habits_[i] = kRepeatedCell;
    }
  }

  // An encoder reads `values`; a decoder fills them.
  template <class Value, class T = std::remove_const_t<Value>>
  void code_axis(size_t axis, std::span<Value> values) {
    const uint32_t unused = Coder::kDecodes ? 0 : unused_mantissa_bits<T>(values);
    const Ranks<T> ranks{static_cast<int>(coder_.code_bits(unused, 6))};
    const bool single_precision = std::numeric_limits<T>::digits - ranks.unused <= 24;
    Buffer<Seen> planes(std::bit_ceil(std::min<size_t>(2 * cells_.size(), 1 << 15)), Seen{});

    for (size_t i = 0; i < cells_.size(); ++i) {
      const int64_t cell = cells_[i][axis];
      const double point = grid_.point(axis, cell);
      Seen& seen = planes[cell & (planes.size() - 1)];
      Guesses guess{ranks.of(nearest<T>(point)),
                    ranks.of(nearest<T>(
                        other_formula(grid_.step, grid_.origin[axis], cell, single_precision))),
                    seen.rank, kNone, lattice_of(cells_[i], {}, 4) / 2};
      if (seen.cell == cell) {
        guess.memory = seen.rank == guess.plain   ? kWasPlain
                       : seen.rank == guess.other ? kWasOther
                                                  : kWasOffGrid;
      }
      const auto cell_width = [&] {
        const uint64_t low = ranks.of(nearest<T>(point - grid_.step / 2));
        return static_cast<int>(
            std::bit_width(ranks.of(nearest<T>(point + grid_.step / 2)) - low - 1));
      };
      const uint64_t rank = Coder::kDecodes ? 0 : ranks.of(values[i]);
      seen = {cell, model_.code(coder_, rank, guess, habits_[i], cell_width)};
      if constexpr (Coder::kDecodes) values[i] = ranks.value(seen.rank);
    }
  }

 private:
  struct Seen {
    int64_t cell = INT64_MIN;
    uint64_t rank = 0;
  };

  Coder& coder_;
  std::span<const Cell> cells_;
  const Grid& grid_;
  Buffer<Habit> habits_;
  ValueModel model_;
};

}  // namespace

Bytes encode_exact_values(const Positions& positions, std::span<const Cell> cells,
                          const Grid& grid) {
  bool plain = true;
  for (size_t axis = 0; plain && axis < 3; ++axis) {
    Column points(positions[axis]->name, positions[axis]->type, cells.size());
    write_points(cells, grid, axis, points, 0);
    plain = points == *positions[axis];
  }
  if (plain) return {};

  RangeEncoder encoder;
  TileValues tile(encoder, cells, grid);
  for (size_t axis = 0; axis < 3; ++axis) {
    positions[axis]->visit([&](auto all) { tile.code_axis(axis, all); });
  }
  Bytes stream = encoder.finish();
  if (stream.empty()) stream.push_back(0);
  return stream;
}

void decode_exact_values(ByteSpan stream, std::span<const Cell> cells, const Grid& grid,
                         const std::array<Column*, 3>& columns, size_t first_row) {
  if (stream.empty()) {
    for (size_t axis = 0; axis < 3; ++axis)
      write_points(cells, grid, axis, *columns[axis], first_row);
    return;
  }
  RangeDecoder decoder(stream);
  TileValues tile(decoder, cells, grid);
  for (size_t axis = 0; axis < 3; ++axis) {
    columns[axis]->visit(
        [&](auto all) { tile.code_axis(axis, all.subspan(first_row, cells.size())); });
  }
}

}  // namespace gauspcc
