// Writes the frozen files that are missing, and adds them to the manifest.

#include <fstream>

#include "frozen/manifest.h"
#include "frozen/writer/samples.h"
#include "support/small_model.h"

namespace gauspcc::testing {
namespace {

void freeze(const Sample& sample) {
  const std::string name = sample.name + ".gspc";
  if (exists(frozen_path(name))) return;
  const Encoded encoded = encode(sample.cloud, sample.options);
  const Cloud decoded = decode(encoded.file, {.model = sample.options.model});
  const bool exact = !sample.lossy && !sample.options.voxel_size;
  if (encoded.check.has_value() != sample.lossy ||
      (exact && decoded.columns != sample.cloud.gather(encoded.order).columns)) {
    bad_data("{} is not coded as its sample intends", name);
  }
  write_file(frozen_path(name), encoded.file, Overwrite::kNo);
  std::ofstream manifest(frozen_path("manifest.txt"), std::ios::app);
  manifest.exceptions(std::ios::failbit | std::ios::badbit);
  manifest << manifest_lines(name, decoded) << std::flush;
  fmt::print("{}: {} rows, {} bytes\n", name, decoded.rows, encoded.file.size());
}

}  // namespace
}  // namespace gauspcc::testing

int main() try {
  using namespace gauspcc;
  using namespace gauspcc::testing;
  create_directories(frozen_path(""));
  const auto freeze_model = [](const std::string& name, const SmallModelShape& shape) {
    if (!exists(frozen_path(name)))
      write_file(frozen_path(name), small_model_file(shape), Overwrite::kNo);
  };
  freeze_model("custom.gspm", {});
  freeze_model("bare.gspm", {.channels = 3,
                             .kernel = 1,
                             .neighbour_prior = false,
                             .low_bits_first = true,
                             .widths = {2, 5, 1}});
  for (const Sample& sample : frozen_samples()) freeze(sample);
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
