#pragma once

#include "gauspcc/core/parallel.h"
#include "gauspcc/geometry/context/schedule.h"

// What the walks of `fast` and `best` do alike on the processor.

namespace gauspcc::context {

/// `nodes` in the order of interleave(), kept in `room`.
inline std::span<const uint32_t> interleave_into(Buffer<uint32_t>& room,
                                                 std::span<const uint32_t> nodes) {
  room.resize(nodes.size());
  interleave(nodes.size(), [&](size_t from, size_t to, size_t count) {
    for (size_t i = 0; i < count; ++i) room[to + i] = nodes[from + 8 * i];
  });
  return room;
}

/// The LocalPlanes of one level after another.
class LocalCounts {
 public:
  /// Growing with the levels would take fresh pages for each.
  explicit LocalCounts(size_t max_nodes) { bytes_.reserve(LocalPlanes::bytes_for(max_nodes)); }

  const LocalPlanes* start_level(size_t nodes) {
    bytes_.assign(LocalPlanes::bytes_for(nodes), 0);
    planes_ = LocalPlanes(bytes_.data(), nodes);
    return &planes_;
  }

  void add(const Level& level, std::span<const uint32_t> nodes, ByteSpan codes) {
    const LocalPlanes planes = planes_;
    for (const uint32_t index : nodes) {
      const Node node = level.node(index);
      planes.add(index, node, codes[index], [](uint8_t& byte, auto rule) { byte = rule(byte); });
    }
  }

 private:
  Bytes bytes_;
  LocalPlanes planes_;
};

/// Gives each thread whole runs of a batch: `task(thread, begin, end)`, in nodes.
template <class Task>
void share_runs(size_t batch_size, size_t run, size_t threads, const Task& task) {
  const size_t runs = (batch_size + run - 1) / run;
  parallel_for(threads, [&](size_t thread) {
    task(thread, thread * runs / threads * run,
         std::min((thread + 1) * runs / threads * run, batch_size));
  });
}

}  // namespace gauspcc::context
