#include <atomic>

#include "gauspcc/core/error.h"
#include "gauspcc/core/parallel.h"
#include "gauspcc/formats/format.h"
#include "gauspcc/formats/sog/image.h"
#include "gauspcc/formats/sog/meta.h"
#include "gauspcc/formats/sog/zip.h"
#include "gauspcc/formats/splat/imported_splats.h"
#include "gauspcc/formats/text/tokens.h"

namespace gauspcc::formats {
namespace {

using namespace sog;
using Load = std::function<Bytes(const std::string& name)>;

std::vector<Bytes> load_files(const Meta& meta, const Load& load) {
  std::vector<Bytes> files(meta.files.size());
  for (size_t role = 0; role < files.size(); ++role) {
    files[role] = at_place(meta.files[role], [&] { return load(meta.files[role]); });
  }
  return files;
}

std::vector<Image> decode_images(const Meta& meta, std::vector<Bytes> files, uint64_t disk_bytes) {
  constexpr uint64_t kPixelsAlwaysAllowed = 4 << 20;
  const bool degree_unstated = files.size() > kPalette && meta.sh_degree == 0;
  require_least_file_bytes(meta.count, degree_unstated ? kMaxShDegree : meta.sh_degree, disk_bytes);
  std::vector<Image> images(files.size());
  parallel_for(files.size(), [&](size_t role) {
    const uint64_t needed = role == kPalette ? 0 : meta.count;
    images[role] = at_place(meta.files[role], [&] {
      return decode_webp(files[role], needed, std::max(4 * needed, kPixelsAlwaysAllowed));
    });
  });
  return images;
}

int palette_degree(const Meta& meta, const Image& palette) {
  return at_place(meta.files[kPalette], [&] {
    const int degree = sh_degree_with(static_cast<double>(palette.width) / kPaletteEntriesPerLine);
    if (meta.sh_degree != 0 && degree != meta.sh_degree) {
      bad_data("has {} SH bands, but meta.json says {}", degree, meta.sh_degree);
    }
    return degree;
  });
}

void unpack_means(const Meta& meta, const std::vector<Image>& images,
                  const ImportedSplats& splats) {
  parallel_for(3, [&](size_t axis) {
    Buffer<float> means(kLastMean + 1);
    for (uint32_t code = 0; code <= kLastMean; ++code) means[code] = meta.mean(axis, code);
    for (size_t row = 0; row < meta.count; ++row) {
      splats.position[axis][row] =
          means[images[kMeansLow].pixels[row][axis] | images[kMeansHigh].pixels[row][axis] << 8];
    }
  });
}

bool is_rotation(const Pixel& pixel) { return pixel[3] >= kFirstRotationMode; }

Quaternion rotation_of(const Pixel& pixel) {
  if (!is_rotation(pixel)) return {1, 0, 0, 0};
  SmallestThree small{static_cast<uint32_t>(pixel[3] - kFirstRotationMode)};
  for (size_t i = 0; i < 3; ++i) small.others[i] = component_of(pixel[i], 255);
  return small.whole();
}

// Returns how many labels are past the palette. They stand for zeros.
size_t unpack_sh(const Meta& meta, const std::vector<Image>& images, size_t begin, size_t end,
                 const ImportedSplats& splats) {
  const size_t per_channel = splats.rest.size() / 3;
  const Buffer<Pixel>& palette = images[kPalette].pixels;
  const size_t entries = std::min<size_t>(meta.palette_entries, palette.size() / per_channel);
  Buffer<Pixel> block((end - begin) * per_channel, Pixel{});
  std::vector<size_t> unlisted;
  for (size_t row = begin; row < end; ++row) {
    const size_t label = images[kLabels].pixels[row][0] | images[kLabels].pixels[row][1] << 8;
    if (label < entries) {
      std::copy_n(&palette[label * per_channel], per_channel, &block[(row - begin) * per_channel]);
    } else {
      unlisted.push_back(row);
    }
  }
  for (size_t i = 0; i < splats.rest.size(); ++i) {
    look_up(meta.sh, &block[i % per_channel][i / per_channel], per_channel * sizeof(Pixel), 0,
            end - begin, splats.rest[i].subspan(begin));
    for (const size_t row : unlisted) splats.rest[i][row] = 0;
  }
  return unlisted.size();
}

// A 2DGS scene was given a third scale only because the format needs one.
void restore_model(const Meta& meta, const ImportedSplats& splats, Cloud& cloud) {
  if (meta.model == "antialiased") cloud.comments.emplace_back(kAntialiasedComment);
  if (meta.model != "2dgs") return;
  cloud.comments.emplace_back(kFlatComment);
  if (std::ranges::adjacent_find(splats.scale[2], std::not_equal_to()) == splats.scale[2].end()) {
    std::erase_if(cloud.columns, [](const Column& column) { return column.name == "scale_2"; });
  }
}

Source read_scene(const Meta& meta, const std::vector<Image>& images) {
  const int degree = images.size() > kPalette ? palette_degree(meta, images[kPalette]) : 0;
  Source source{{}, fmt::format("SOG v{}", meta.version)};
  for (size_t role = 0; role < images.size(); ++role) {
    if (!images[role].lossy) continue;
    source.warnings.push_back(fmt::format("{} was saved as lossy WebP, which spoils its data",
                                          excerpt(meta.files[role])));
  }
  const ImportedSplats splats(source.cloud, meta.count, degree);
  unpack_means(meta, images, splats);
  std::atomic<size_t> unrotated = 0, unlisted = 0;
  parallel_ranges(meta.count, kSplatsPerTask, [&](size_t begin, size_t end) {
    const auto unpack = [&](const ByteTable& table, Role role, size_t channel, auto values) {
      look_up(table, images[role].channel(channel), sizeof(Pixel), begin, end, values);
    };
    for (size_t i = 0; i < 3; ++i) {
      unpack(meta.scales[i], kScales, i, splats.scale[i]);
      unpack(meta.colours[i], kColours, i, splats.dc[i]);
    }
    unpack(meta.opacities, kColours, 3, splats.opacity);
    for (size_t row = begin; row < end; ++row) {
      splats.set_rotation(row, rotation_of(images[kRotations].pixels[row]));
    }
    unrotated += std::ranges::count(
        std::span(images[kRotations].pixels).subspan(begin, end - begin), false, is_rotation);
    if (degree > 0) unlisted += unpack_sh(meta, images, begin, end, splats);
  });
  const auto warn = [&](size_t count, Role role, std::string_view what) {
    if (count > 0)
      source.warnings.push_back(fmt::format("{}: {}: {}", excerpt(meta.files[role]), what, count));
  };
  warn(unrotated, kRotations, "pixels that hold no rotation, read as none");
  warn(unlisted, kLabels, "labels past the palette, read as zeros");
  restore_model(meta, splats, source.cloud);
  return source;
}

}  // namespace

Source read_sog_bundle(const Input& input) {
  const Bytes bytes = input.bytes();
  const ZipReader archive(bytes);
  const std::string folder = archive.folder_of(kMetaName);
  const Load load = [&](const std::string& name) { return archive.read(folder + name); };
  const Meta meta = at_place(kMetaName, [&] { return parse_meta(text_of(load(kMetaName))); });
  const std::vector<Image> images = decode_images(meta, load_files(meta, load), bytes.size());
  return read_scene(meta, images);
}

Source read_sog_folder(const Input& input) {
  uint64_t image_bytes = 0;
  const Meta meta = parse_meta(text_of(input.bytes()));
  std::vector<Bytes> files = load_files(meta, [&](const std::string& name) {
    const std::filesystem::path relative(name);
    if (relative.has_root_path() || std::ranges::count(relative, "..") != 0) {
      bad_data("lies outside the scene's folder");
    }
    Bytes bytes = read_file(input.path.parent_path() / relative);
    image_bytes += bytes.size();
    return bytes;
  });
  const std::vector<Image> images =
      decode_images(meta, std::move(files), input.file.size() + image_bytes);
  Source source = read_scene(meta, images);
  source.bytes = image_bytes;
  return source;
}

}  // namespace gauspcc::formats
