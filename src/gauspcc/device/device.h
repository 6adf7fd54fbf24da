#pragma once

#include <functional>
#include <optional>
#include <string_view>

#include "gauspcc/device/execution/executor.h"
#include "gauspcc/geometry/cell_codec.h"

namespace gauspcc::device {

/// Whether a device's encodings stand as they are. If not, the processor makes each one too.
/// Nothing less is sound: a kernel that predicts wrongly may do so alike in the device's own
/// decoder.
enum class Trusted : bool { kNo, kYes };

/// Throws kUnsupported unless the device made what the processor did.
void require_agreement(bool same);

/// Runs the position codec, and gives the bytes that the processor would. Threads may share one.
class Device final : public CellCoder {
 public:
  /// Makes an executor for the thread that calls it.
  using Start = std::function<std::unique_ptr<Executor>()>;

  explicit Device(Start start, Trusted trusted = Trusted::kNo)
      : start_(std::move(start)), trusted_(trusted) {}

  [[nodiscard]] std::unique_ptr<Executor> executor() const { return start_(); }
  [[nodiscard]] bool is_trusted() const { return trusted_ == Trusted::kYes; }

  [[nodiscard]] CellStreams encode(std::span<const Cell> cells, const Cell& base,
                                   const Model& model) const override;
  [[nodiscard]] Buffer<Cell> decode(ByteSpan octree, ByteSpan duplicates, size_t rows,
                                    const Model& model) const override;

 private:
  Start start_;
  Trusted trusted_;
};

/// A cudaStream_t, as a number. Without one, each thread has a stream of its own.
using StreamHandle = std::optional<uintptr_t>;

/// Null for "cpu". "cuda" is the calling thread's current GPU, and throws kUnsupported, naming what
/// is missing, if there is none to use. "emulated" runs the same code on the processor, for tests.
/// Either is trusted only if GAUSPCC_TRUST_GPU is 1 in the environment.
[[nodiscard]] std::shared_ptr<const Device> open_device(std::string_view name,
                                                        StreamHandle stream = {});

}  // namespace gauspcc::device
