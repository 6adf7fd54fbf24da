#pragma once

#include <string_view>

#include "gauspcc/cloud/scalar.h"

namespace gauspcc::formats {

/// Finds a type that holds every number of a text column to its last written digit. The type
/// follows from the values, not their spelling: "7" and "7.00" are the same.
class ColumnSurvey {
 public:
  /// False if `text` is not a number.
  [[nodiscard]] bool add(std::string_view text);
  void merge(const ColumnSurvey& other);

  [[nodiscard]] bool holds_bytes() const { return whole_ && !negative_ && largest_ <= UINT8_MAX; }
  [[nodiscard]] ScalarType float_type() const;
  /// An integer type if every value is whole.
  [[nodiscard]] ScalarType type() const;

 private:
  bool whole_ = true;
  bool negative_ = false;
  bool single_ = true;    ///< float32 is enough.
  uint64_t largest_ = 0;  ///< While all are whole. -n counts as n - 1, as it needs those bits.
};

}  // namespace gauspcc::formats
