#pragma once

#include "gauspcc/container/codec.h"
#include "gauspcc/device/device.h"

// Bare positions to a whole .gspc file and back, with all work on their rows done on the device.
// Anything else goes through encode() and decode(), which can code their octrees there.

namespace gauspcc::device {

/// Rows of x, y and z, end to end, in the host's memory or the device's.
struct PointArray {
  void* values;
  ScalarType type;
  size_t rows;
  bool on_device;
};

/// The bytes of encode(). `order`, unless null, receives Encoded::order, in the same kind of memory
/// as the points. Gives nothing if the file would need work on the host, or is an error.
/// Unless the device is trusted, the processor encodes the points too: see require_agreement().
[[nodiscard]] std::optional<Bytes> encode_array(const Device& device, const PointArray& points,
                                                const std::vector<std::string>& comments,
                                                const EncodeOptions& options,
                                                int64_t* order = nullptr);

/// The type and rows that decode_array() needs room for, or nothing if it is not for this file.
[[nodiscard]] std::optional<PointArray> array_for(const Header& header,
                                                  const DecodeOptions& options);

/// Fills `points` with the positions of decode(). Accepts untrusted bytes. False if the file needs
/// work on the host, or is damaged in a way that decode() will name.
[[nodiscard]] bool decode_array(const Device& device, ByteSpan bytes, const DecodeOptions& options,
                                const PointArray& points);

}  // namespace gauspcc::device
