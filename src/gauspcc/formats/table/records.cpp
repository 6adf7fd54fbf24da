#include "gauspcc/formats/table/records.h"

#include <algorithm>
#include <cstring>
#include <limits>

#include "gauspcc/core/parallel.h"
#include "gauspcc/formats/text/tokens.h"

namespace gauspcc::formats {
namespace {

constexpr size_t kBlockBytes = size_t{256} << 10;
constexpr size_t kBlocksPerTask = 8;  // They share one buffer.

size_t record_size(const ColumnList& columns) {
  size_t size = 0;
  for (const Column* column : columns) size += size_of(column->type);
  return size;
}

size_t rows_per_block(size_t row_bytes) { return std::max<size_t>(16, kBlockBytes / row_bytes); }

// Calls `task(first_row, row_count, block)` for consecutive runs of rows.
template <class Task>
void for_each_run(size_t rows, size_t stride, const Task& task) {
  const size_t step = rows_per_block(stride);
  parallel_ranges(rows, step * kBlocksPerTask, [&](size_t begin, size_t end) {
    Bytes buffer(std::min(step, end - begin) * stride);
    for (size_t first = begin; first < end; first += step) {
      const size_t count = std::min(step, end - first);
      task(first, count, std::span(buffer).first(count * stride));
    }
  });
}

void copy_strided(ScalarType type, size_t count, const uint8_t* from, size_t from_stride,
                  uint8_t* to, size_t to_stride) {
  visit_type(type, [=]<class T>(T) {
#pragma GCC unroll 4
    for (size_t i = 0; i < count; ++i) {
      std::memcpy(to + i * to_stride, from + i * from_stride, sizeof(T));
    }
  });
}

}  // namespace

ColumnList columns_of(std::span<const Column> columns) {
  ColumnList list;
  for (const Column& column : columns) list.push_back(&column);
  return list;
}

uint64_t read_records(const InputFile& file, uint64_t offset, std::endian order,
                      std::span<Column> columns) {
  const size_t stride = record_size(columns_of(columns));
  const size_t rows = columns[0].size();
  for_each_run(rows, stride, [&](size_t first, size_t count, std::span<uint8_t> block) {
    file.read_at(offset + first * stride, block);
    const uint8_t* field = block.data();
    for (Column& column : columns) {
      const size_t size = size_of(column.type);
      uint8_t* values = column.bytes.data() + first * size;
      copy_strided(column.type, count, field, stride, values, size);
      for (size_t i = 0; order != std::endian::native && i < count; ++i) {
        std::reverse(values + i * size, values + (i + 1) * size);
      }
      field += size;
    }
  });
  return offset + rows * stride;
}

void append_records(const Output& output, const ColumnList& columns) {
  const uint64_t offset = output.report.bytes;
  const size_t stride = record_size(columns);
  const size_t rows = columns[0]->size();
  for_each_run(rows, stride, [&](size_t first, size_t count, std::span<uint8_t> block) {
    uint8_t* field = block.data();
    for (const Column* column : columns) {
      const size_t size = size_of(column->type);
      copy_strided(column->type, count, column->bytes.data() + first * size, size, field, stride);
      field += size;
    }
    output.file.write_at(offset + first * stride, block);
  });
  output.report.bytes += rows * stride;
}

void append_lines(const Output& output, const ColumnList& columns, char separator) {
  const size_t rows = columns[0]->size();
  const size_t longest_line = columns.size() * (kMaxValueLength + 1);
  const size_t step = rows_per_block(longest_line);
  // A block's place is known only once those before it are printed, so work goes in waves.
  std::vector<Bytes> blocks(thread_count() * kBlocksPerTask);
  for (size_t wave = 0; wave < rows; wave += step * blocks.size()) {
    const size_t count = std::min(rows - wave, step * blocks.size());
    parallel_ranges(count, step, [&](size_t begin, size_t end) {
      Bytes& block = blocks[begin / step];
      block.resize((end - begin) * longest_line);
      char* const start = reinterpret_cast<char*>(block.data());
      char* out = start;
      for (size_t row = wave + begin; row < wave + end; ++row) {
        for (const Column* column : columns) {
          out = print_value(out, column->type, &column->bytes[row * size_of(column->type)]);
          *out++ = separator;
        }
        out[-1] = '\n';
      }
      block.resize(out - start);
    });
    for (size_t i = 0; i * step < count; ++i) output.append(blocks[i]);
  }
}

Column converted(const Column& column, ScalarType type, size_t& changed) {
  // Long double holds every value of every type, where the platform has one wider than double.
  constexpr size_t kStep = 512;
  std::array<long double, kStep> exact{};
  Column result(column.name, type, column.size());
  for (size_t first = 0; first < column.size(); first += kStep) {
    const size_t count = std::min(kStep, column.size() - first);
    column.visit([&](auto from) { std::copy_n(&from[first], count, exact.begin()); });
    result.visit([&]<class T>(std::span<T> to) {
      for (size_t i = 0; i < count; ++i) {
        using Limits = std::numeric_limits<T>;
        to[first + i] = static_cast<T>(
            Limits::is_integer ? std::clamp<long double>(exact[i], Limits::min(), Limits::max())
                               : exact[i]);
        changed += to[first + i] < exact[i] || to[first + i] > exact[i];
      }
    });
  }
  return result;
}

}  // namespace gauspcc::formats
