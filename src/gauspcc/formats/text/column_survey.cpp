#include "gauspcc/formats/text/column_survey.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "gauspcc/formats/text/tokens.h"

namespace gauspcc::formats {
namespace {

// Half a unit of the last digit that `text` gives, trailing zeros after the point aside.
double half_last_digit(std::string_view text) {
  static constexpr int kReach = 64;  // Past the range of float32.
  static const auto halves = [] {
    std::array<double, 2 * kReach + 1> table{};
    for (int i = 0; i <= 2 * kReach; ++i) table[i] = 0.500001 * std::pow(10.0, i - kReach);
    return table;
  }();
  const auto mark = std::ranges::find_if(text, [](char c) { return c == 'e' || c == 'E'; });
  int16_t exponent = 0;
  if (mark != text.end() && !parse_value({mark + 1, text.end()}, exponent)) return 0;
  const auto point = std::find(text.begin(), mark, '.');
  auto end = mark;
  while (end > point && end[-1] == '0') --end;
  const ptrdiff_t decimals = point == mark ? 0 : end - point - 1;
  const ptrdiff_t place = std::min<ptrdiff_t>(exponent - decimals, kReach);
  return place < -kReach ? 0 : halves[place + kReach];
}

}  // namespace

bool ColumnSurvey::add(std::string_view text) {
  double value = 0;
  if (!parse_value(text, value)) return false;
  if (whole_) {
    uint64_t magnitude = 0;
    const bool minus = text.starts_with('-');
    whole_ = parse_value(text.substr(minus ? 1 : 0), magnitude) && !(minus && magnitude == 0);
    negative_ |= minus;
    largest_ = std::max(largest_, magnitude - (minus ? 1 : 0));
  }
  if (const auto rounded = static_cast<float>(value); single_ && rounded != value) {
    single_ = std::isnan(value) || std::abs(rounded - value) <= half_last_digit(text);
  }
  return true;
}

void ColumnSurvey::merge(const ColumnSurvey& other) {
  whole_ &= other.whole_;
  negative_ |= other.negative_;
  single_ &= other.single_;
  largest_ = std::max(largest_, other.largest_);
}

ScalarType ColumnSurvey::float_type() const {
  return single_ ? ScalarType::kFloat32 : ScalarType::kFloat64;
}

ScalarType ColumnSurvey::type() const {
  if (!whole_) return float_type();
  if (largest_ <= INT32_MAX) return ScalarType::kInt32;
  if (largest_ <= INT64_MAX) return ScalarType::kInt64;
  return negative_ ? ScalarType::kFloat64 : ScalarType::kUInt64;
}

}  // namespace gauspcc::formats
