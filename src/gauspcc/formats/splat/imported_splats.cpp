#include "gauspcc/formats/splat/imported_splats.h"

#include "gauspcc/core/error.h"

namespace gauspcc::formats {

ImportedSplats::ImportedSplats(Cloud& cloud, uint64_t count, int sh_degree)
    : rest(3 * sh_rest_count(sh_degree)) {
  require_within_limits(count, rest.size());
  cloud.rows = count;
  const auto add = [&](std::string_view stem, std::span<Values> group) {
    for (size_t i = 0; i < group.size(); ++i) {
      group[i] = cloud.add<float>(fmt::format("{}_{}", stem, i));
    }
  };
  for (size_t i = 0; i < 3; ++i) position[i] = cloud.add<float>(std::string(kPositionNames[i]));
  add("f_dc", dc);
  add("f_rest", rest);
  opacity = cloud.add<float>("opacity");
  add("scale", scale);
  add("rot", rotation);
}

uint64_t least_file_bytes(uint64_t count, int sh_degree) {
  constexpr uint64_t kAlwaysAllowed = 64 << 20;
  constexpr uint64_t kMostExpansion = 4096;  // Just above what a gzipped SPZ can reach.
  constexpr uint64_t kColumnsAtDegreeZero = 14;
  const uint64_t bytes =
      count * sizeof(float) * (kColumnsAtDegreeZero + 3 * sh_rest_count(sh_degree));
  return (std::max(bytes, kAlwaysAllowed) - kAlwaysAllowed) / kMostExpansion;
}

void require_least_file_bytes(uint64_t count, int sh_degree, uint64_t file_bytes) {
  if (const uint64_t least = least_file_bytes(count, sh_degree); file_bytes < least) {
    fail(ErrorKind::kLimit, "claims {} splats in only {} bytes; so many must take at least {}",
         count, file_bytes, least);
  }
}

int sh_degree_with(double coefficients) {
  for (int degree = 0; degree <= kMaxShDegree; ++degree) {
    if (sh_rest_count(degree) == coefficients) return degree;
  }
  bad_data("has {:.4g} SH coefficients a channel, which is not a whole number of bands",
           coefficients);
}

}  // namespace gauspcc::formats
