#include <bit>

#include "gauspcc/core/error.h"
#include "gauspcc/core/parallel.h"
#include "gauspcc/formats/sog/codebook.h"
#include "gauspcc/formats/sog/image.h"
#include "gauspcc/formats/sog/meta.h"
#include "gauspcc/formats/sog/palette.h"
#include "gauspcc/formats/sog/zip.h"
#include "gauspcc/formats/splat/spatial_order.h"
#include "gauspcc/formats/table/losses.h"

namespace gauspcc::formats {
namespace {

using namespace sog;

// By Role.
constexpr const char* kFileNames[] = {"means_l.webp",   "means_u.webp", "quats.webp",
                                      "scales.webp",    "sh0.webp",     "shN_centroids.webp",
                                      "shN_labels.webp"};

size_t round_up(size_t value, size_t multiple) {
  return (value + multiple - 1) / multiple * multiple;
}

float median_of(std::span<const float> values) {
  std::vector<float> copy(values.begin(), values.end());
  std::ranges::nth_element(copy, copy.begin() + copy.size() / 2);
  return copy[copy.size() / 2];
}

// How much an error in each splat would show, with no cameras to ask: it grows with the splat's
// opacity and with its area as seen from around the middle of the scene. The median is 1.
Buffer<float> importance_of(const ExportedSplats& splats) {
  constexpr double kAreaPower = 0.7;
  constexpr double kLogRange = 7;  // No splat counts for nothing, or for everything.
  Buffer<float> distances(splats.count, 0.0F);
  for (const auto axis : splats.position) {
    const float middle = median_of(axis);
    for (size_t row = 0; row < splats.count; ++row) {
      distances[row] = std::hypot(distances[row], axis[row] - middle);
    }
  }
  const double near = median_of(distances);
  Buffer<float> weights(splats.count);
  parallel_ranges(splats.count, kSplatsPerTask, [&](size_t begin, size_t end) {
    for (size_t row = begin; row < end; ++row) {
      const double a = splats.scale[0][row], b = splats.scale[1][row], c = splats.scale[2][row];
      const double log_area = std::max({a + b, b + c, a + c, -1e3});
      const double range = std::clamp(std::hypot(near, distances[row]), 1e-30, 1e30);
      const double alpha = std::max(sigmoid(splats.opacity[row]), 1e-6F);
      weights[row] =
          static_cast<float>(std::log(alpha) + kAreaPower * (log_area - 2 * std::log(range)));
    }
  });
  const double middle = median_of(weights);
  for (float& weight : weights) {
    weight = static_cast<float>(std::exp(std::clamp(weight - middle, -kLogRange, kLogRange)));
  }
  return weights;
}

// Fills in `meta` and the images, a part at a time. Different parts may run at once.
class SceneEncoder {
 public:
  explicit SceneEncoder(const ExportedSplats& splats)
      : splats_(splats), order_(spatial_order(splats, 1)), weights_(importance_of(splats)) {
    meta_.count = splats.count;
    meta_.model = splats.flat ? "2dgs" : splats.antialiased ? "antialiased" : "";
    meta_.sh_degree = splats.sh_degree;
    meta_.files.assign(kFileNames, kFileNames + (splats.sh_degree > 0 ? kRoleCount : kPalette));
    for (const std::string& name : meta_.files) entries_.push_back({name, {}});
  }

  // Returns the largest error.
  double encode_means() {
    const auto log_of = [](double value) {
      return std::copysign(std::log1p(std::abs(value)), value);
    };
    Buffer<std::array<uint16_t, 3>> codes(splats_.count);
    double error = 0;
    for (size_t axis = 0; axis < 3; ++axis) {
      const auto [low, high] = std::ranges::minmax(splats_.position[axis]);
      meta_.mins[axis] = log_of(low);
      meta_.maxs[axis] = log_of(high);
      const double span = meta_.maxs[axis] - meta_.mins[axis];
      for (size_t row = 0; row < splats_.count; ++row) {
        const double value = splats_.position[axis][row];
        codes[row][axis] =
            span > 0 ? std::lround((log_of(value) - meta_.mins[axis]) / span * kLastMean) : 0;
        error = std::max(error, std::abs(meta_.mean(axis, codes[row][axis]) - value));
      }
    }
    for (const int shift : {0, 8}) {
      store(shift == 0 ? kMeansLow : kMeansHigh, [&](Row row) {
        return opaque([&](size_t axis) { return codes[row][axis] >> shift; });
      });
    }
    return error;
  }

  void encode_rotations() {
    store(kRotations, [&](Row row) {
      const SmallestThree small = SmallestThree::of(splats_.unit_rotation(row));
      Pixel pixel = opaque([&](size_t i) { return component_code(small.others[i], 255); });
      pixel[3] = kFirstRotationMode + small.largest;
      return pixel;
    });
  }

  void encode_scales() {
    const Codebook codebook(splats_.scale, weights_);
    meta_.scales.fill(codebook.levels());
    store(kScales, [&](Row row) {
      return opaque([&](size_t i) { return codebook.nearest(splats_.scale[i][row]); });
    });
  }

  void encode_colours() {
    const Codebook codebook(splats_.dc, weights_);
    meta_.colours.fill(codebook.levels());
    store(kColours, [&](Row row) {
      Pixel pixel = opaque([&](size_t i) { return codebook.nearest(splats_.dc[i][row]); });
      pixel[3] = alpha_byte(splats_.opacity[row]);
      return pixel;
    });
  }

  void encode_sh(ClipCount& clipped) {
    if (splats_.sh_degree == 0) return;
    const size_t entries = std::min<size_t>(kMaxPaletteEntries, std::bit_floor(splats_.count));
    const Palette palette = find_palette(sh_points(clipped), entries);
    meta_.palette_entries = palette.centres.size();
    parallel_for(2, [&](size_t part) {
      if (part == 0) return store_palette(palette.centres);
      store(kLabels, [&](Row row) {
        return opaque([&](size_t i) { return palette.labels[row] >> 8 * i; });
      });
    });
  }

  Bytes bundle() {
    std::string text = meta_text(meta_);
    // Millions of identical splats would otherwise make a file too small to be read.
    const uint64_t least = least_file_bytes(meta_.count, meta_.sh_degree);
    uint64_t size = text.size();
    for (const ZipEntry& entry : entries_) size += entry.bytes.size();
    if (size < least) text.append(least - size, ' ');
    entries_.push_back({kMetaName, Bytes(text.begin(), text.end())});
    return zipped(entries_);
  }

 private:
  template <class Channel>
  static Pixel opaque(const Channel& channel) {
    return {static_cast<uint8_t>(channel(0)), static_cast<uint8_t>(channel(1)),
            static_cast<uint8_t>(channel(2)), 255};
  }

  // Makes the image that has `pixel(row)` for each splat.
  template <class PixelOf>
  void store(Role role, const PixelOf& pixel) {
    const size_t width = round_up(static_cast<size_t>(std::ceil(std::sqrt(splats_.count))), 4);
    Image image{width, Buffer<Pixel>(round_up(splats_.count, 4 * width), Pixel{0, 0, 0, 255})};
    std::ranges::transform(order_, image.pixels.begin(), pixel);
    entries_[role].bytes = encode_webp(image);
  }

  PointSet sh_points(ClipCount& clipped) const {
    constexpr float kLimit = 1e4;  // Keeps sums of weighted squares within float32.
    const size_t dimensions = round_up(splats_.rest.size(), PointSet::kDimensionMultiple);
    PointSet points{dimensions, Buffer<float>(splats_.count * dimensions), weights_};
    parallel_ranges(splats_.count, kSplatsPerTask / 4, [&](size_t begin, size_t end) {
      for (size_t d = 0; d < dimensions; ++d) {
        for (size_t row = begin; row < end; ++row) {
          const float value = d < splats_.rest.size() ? splats_.rest[d][row] : 0;
          if (std::abs(value) > kLimit) clipped.add(1);
          points[row][d] = std::clamp(value, -kLimit, kLimit);
        }
      }
    });
    return points;
  }

  void store_palette(const PointSet& centres) {
    // Sharing a centre errs far more than this rounding, so finer levels would only add bytes.
    constexpr size_t kLevels = 128;
    const size_t per_channel = sh_rest_count(splats_.sh_degree);
    std::vector<Buffer<float>> columns(splats_.rest.size(), Buffer<float>(centres.size()));
    for (size_t c = 0; c < centres.size(); ++c) {
      for (size_t d = 0; d < columns.size(); ++d) columns[d][c] = centres[c][d];
    }
    const Codebook codebook(std::vector<std::span<const float>>(columns.begin(), columns.end()),
                            centres.weights, kLevels);
    meta_.sh = codebook.levels();
    Image image{kPaletteEntriesPerLine * per_channel,
                Buffer<Pixel>(round_up(centres.size(), kPaletteEntriesPerLine) * per_channel,
                              Pixel{0, 0, 0, 255})};
    for (size_t i = 0; i < centres.size() * per_channel; ++i) {
      const float* coefficient = centres[i / per_channel] + i % per_channel;
      image.pixels[i] = opaque(
          [&](size_t channel) { return codebook.nearest(coefficient[channel * per_channel]); });
    }
    entries_[kPalette].bytes = encode_webp(image);
  }

  const ExportedSplats& splats_;
  Buffer<Row> order_;
  Buffer<float> weights_;
  Meta meta_;
  std::vector<ZipEntry> entries_;  ///< By Role.
};

}  // namespace

void write_sog(const Cloud& cloud, const Output& output) {
  constexpr size_t kLongestSide = kMaxImageSide / 4 * 4;
  output.report.format = "SOG v2";
  const ExportedSplats splats(cloud, {.marks_antialiasing = true}, output);
  if (splats.count > kLongestSide * kLongestSide) {
    fail(ErrorKind::kLimit, "SOG holds at most {} splats", kLongestSide * kLongestSide);
  }
  SceneEncoder encoder(splats);
  ClipCount clipped;
  double position_error = 0;
  const std::function<void()> parts[] = {
      [&] { encoder.encode_sh(clipped); }, [&] { position_error = encoder.encode_means(); },
      [&] { encoder.encode_rotations(); }, [&] { encoder.encode_scales(); },
      [&] { encoder.encode_colours(); }};
  parallel_for(std::size(parts), [&](size_t i) { parts[i](); });
  clipped.report("SH values to the range -10000 to 10000", output);
  splats.report_position_error(position_error, output);
  const Bytes bundle = encoder.bundle();
  if (bundle.size() > UINT32_MAX) output.warn("passes 4 GiB, which most SOG readers cannot open");
  output.append(bundle);
}

}  // namespace gauspcc::formats
