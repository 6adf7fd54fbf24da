#include "gauspcc/device/device.h"

#include <cstdlib>

#include "gauspcc/core/error.h"
#include "gauspcc/device/cuda/cuda.h"
#include "gauspcc/device/emulator.h"
#include "gauspcc/device/tile_codec.h"

namespace gauspcc::device {

void require_agreement(bool same) {
  if (!same)
    fail(ErrorKind::kUnsupported, "the GPU gives other bytes than the processor: use --device cpu");
}

CellStreams Device::encode(std::span<const Cell> cells, const Cell& base,
                           const Model& model) const {
  const std::unique_ptr<Executor> on = executor();
  Memory memory(*on);
  const size_t depth = meeting_height(cells.front(), cells.back(), base);
  CellStreams streams = std::move(
      encode_tiles(*on, memory.copy_of(cells), std::array{cells.size()}, base, depth, model)[0]);
  if (!is_trusted()) {
    const CellStreams expected = encode_cells(cells, base, model);
    require_agreement(streams.octree == expected.octree &&
                      streams.duplicates == expected.duplicates);
  }
  return streams;
}

Buffer<Cell> Device::decode(ByteSpan octree, ByteSpan duplicates, size_t rows,
                            const Model& model) const {
  const std::unique_ptr<Executor> on = executor();
  Memory memory(*on);
  Cell* const cells = memory.take<Cell>(rows);
  decode_tiles(*on, std::array{CodedCells{octree, duplicates, rows}}, model, cells);
  return download(*on, cells, rows);
}

std::shared_ptr<const Device> open_device(std::string_view name, StreamHandle stream) {
  if (name == "cpu") return nullptr;
  const char* const trust = std::getenv("GAUSPCC_TRUST_GPU");
  const Trusted trusted{trust != nullptr && std::string_view(trust) == "1"};
  if (name == "cuda") return std::make_shared<Device>(open_cuda(stream), trusted);
  if (name == "emulated")
    return std::make_shared<Device>([] { return make_emulator({}); }, trusted);
  fail(ErrorKind::kBadArgument, "the device must be cpu or cuda, not '{}'", printable(name));
}

}  // namespace gauspcc::device
