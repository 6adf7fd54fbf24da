#include "gauspcc/formats/splat/compressed_ply.h"

#include "gauspcc/core/parallel.h"
#include "gauspcc/formats/splat/spatial_order.h"
#include "gauspcc/formats/table/column_names.h"
#include "gauspcc/formats/table/losses.h"

namespace gauspcc::formats {
namespace {

constexpr const char* kFormatName = "compressed PLY";
constexpr size_t kChunkSplats = 256;
constexpr float kScaleLimit = 20;
constexpr float kShStep =
    1.0F / 32;  // A byte spans -4 to 4, and stands for the middle of its step.
constexpr uint32_t kComponentLast = 1023;

// Three values in one word, each a fraction of the way between its chunk's bounds.
struct Triple {
  const char* word;
  std::array<const char*, 3> suffixes;  ///< Of the bounds' names.
  std::array<int, 3> shifts;
  std::array<uint32_t, 3> lasts;
};
enum : size_t { kPosition, kScale, kColour };
constexpr Triple kTriples[] = {
    {"packed_position", {"x", "y", "z"}, {21, 11, 0}, {2047, 1023, 2047}},
    {"packed_scale", {"scale_x", "scale_y", "scale_z"}, {21, 11, 0}, {2047, 1023, 2047}},
    {"packed_color", {"r", "g", "b"}, {24, 16, 8}, {255, 255, 255}}};
constexpr const char* kRotationWord = "packed_rotation";

struct Bounds {
  std::array<float, 3> low{0, 0, 0};
  std::array<float, 3> high{1, 1, 1};
};
using Chunk = std::array<Bounds, 3>;  // As it is written.

std::vector<std::string> bound_names() {
  std::vector<std::string> names;
  for (const Triple& triple : kTriples) {
    for (const char* end : {"min", "max"}) {
      for (const char* suffix : triple.suffixes) names.push_back(fmt::format("{}_{}", end, suffix));
    }
  }
  return names;
}

size_t chunk_count(size_t splats) { return (splats + kChunkSplats - 1) / kChunkSplats; }

double unpacked(const Triple& triple, const Bounds& bounds, size_t axis, uint32_t word) {
  const double fraction =
      (word >> triple.shifts[axis] & triple.lasts[axis]) * (1.0 / triple.lasts[axis]);
  return bounds.low[axis] * (1 - fraction) + bounds.high[axis] * fraction;
}

void require_shape(const ply::Element& element, uint64_t rows, ScalarType type) {
  if (element.count != rows) {
    bad_data("has {} rows of '{}' where {} belong", element.count, element.name, rows);
  }
  if (element.has_lists() || std::ranges::count(element.properties, type, &ply::Property::type) !=
                                 std::ssize(element.properties)) {
    bad_data("every property of '{}' must be {}", element.name, name_of(type));
  }
}

size_t place_of(const ply::Element& element, const std::string& name) {
  const auto found = std::ranges::find(element.properties, name, &ply::Property::name);
  if (found == element.properties.end()) bad_data("'{}' has no property '{}'", element.name, name);
  return found - element.properties.begin();
}

std::vector<Chunk> read_chunks(const ply::Contents& contents) {
  const ply::StoredElement* stored = contents.extras.find("chunk");
  if (stored == nullptr) bad_data("has packed splats but no 'chunk' element");
  const ply::Element& element = stored->element;
  require_shape(element, chunk_count(contents.vertices.rows), ScalarType::kFloat32);
  std::vector<std::string> names = bound_names();
  if (element.properties.size() == 12) names.resize(12);  // Early files have no colour bounds.
  std::vector<Chunk> chunks(element.count);
  for (size_t i = 0; i < names.size(); ++i) {
    const size_t place = place_of(element, names[i]);
    for (size_t row = 0; row < chunks.size(); ++row) {
      Bounds& bounds = chunks[row][i / 6];
      std::memcpy(&(i % 6 < 3 ? bounds.low : bounds.high)[i % 3],
                  &stored->rows[(row * element.properties.size() + place) * sizeof(float)],
                  sizeof(float));
    }
  }
  return chunks;
}

std::span<const uint32_t> words_of(const Cloud& vertices, const char* name) {
  const Column* column = vertices.find(name);
  if (column == nullptr || column->type != ScalarType::kUInt32) {
    bad_data("'vertex' has no uint property '{}'", name);
  }
  return column->values<uint32_t>();
}

void unpack_sh(const ply::StoredElement& sh, const ImportedSplats& splats) {
  const ByteTable table = byte_table([](int byte) {
    return byte == 0 ? -4 : byte == 255 ? 4 : (byte + 0.5) * kShStep - 4;
  });
  std::vector<size_t> places(splats.rest.size());
  for (size_t i = 0; i < places.size(); ++i) {
    places[i] = place_of(sh.element, fmt::format("f_rest_{}", i));
  }
  parallel_ranges(sh.element.count, kSplatsPerTask, [&](size_t begin, size_t end) {
    for (size_t i = 0; i < places.size(); ++i) {
      look_up(table, &sh.rows[places[i]], places.size(), begin, end, splats.rest[i]);
    }
  });
}

// Sets one axis of `bounds` and of each word from `value(i)`, and returns the largest error.
template <class Value>
double pack_axis(const Triple& triple, size_t axis, const Value& value, Bounds& bounds,
                 std::span<uint32_t> words) {
  std::array<float, kChunkSplats> values{};
  for (size_t i = 0; i < words.size(); ++i) values[i] = value(i);
  const auto [low, high] = std::ranges::minmax(std::span(values).first(words.size()));
  bounds.low[axis] = low;
  bounds.high[axis] = high;
  const double codes_per_unit = high > low ? triple.lasts[axis] / (double{high} - low) : 0;
  double error = 0;
  for (size_t i = 0; i < words.size(); ++i) {
    const auto code = static_cast<float>((double{values[i]} - low) * codes_per_unit);
    words[i] |= nearest_code(code, triple.lasts[axis]) << triple.shifts[axis];
    const auto restored = static_cast<float>(unpacked(triple, bounds, axis, words[i]));
    error = std::max(error, std::abs(double{restored} - values[i]));
  }
  return error;
}

uint32_t packed_rotation(const Quaternion& q) {
  const SmallestThree small = SmallestThree::of(q);
  uint32_t word = small.largest;
  for (const float other : small.others) word = word << 10 | component_code(other, kComponentLast);
  return word;
}

ply::StoredElement packed_sh(const ExportedSplats& splats, std::span<const Row> order,
                             const Output& output) {
  const size_t width = splats.rest.size();
  ply::StoredElement sh{{"sh", splats.count, {}}, Bytes(splats.count * width)};
  for (size_t i = 0; i < width; ++i) {
    sh.element.properties.push_back({fmt::format("f_rest_{}", i), ScalarType::kUInt8});
  }
  // Reordering whole rows of bytes misses the cache far less than reordering each column would.
  Buffer<Row> place(splats.count);
  for (Row i = 0; i < splats.count; ++i) place[order[i]] = i;
  ClipCount clipped;
  parallel_ranges(splats.count, kSplatsPerTask, [&](size_t begin, size_t end) {
    Bytes block((end - begin) * width);
    for (size_t i = 0; i < width; ++i) {
      clipped.add(pack_bytes(splats.rest[i].subspan(begin, end - begin), {1 / kShStep, 127.5F},
                             &block[i], width));
    }
    for (size_t row = begin; row < end; ++row) {
      std::memcpy(&sh.rows[place[row] * width], &block[(row - begin) * width], width);
    }
  });
  clipped.report("SH values to the range -4 to 4", output);
  return sh;
}

}  // namespace

bool is_compressed_ply(const ply::Contents& contents) {
  return contents.vertices.find(kTriples[kPosition].word) && !contents.vertices.find("x");
}

Source unpack_compressed_ply(const ply::Contents& contents) {
  const Cloud& packed = contents.vertices;
  const std::vector<Chunk> chunks = read_chunks(contents);
  const ply::StoredElement* sh = contents.extras.find("sh");
  if (sh != nullptr) require_shape(sh->element, packed.rows, ScalarType::kUInt8);
  const std::array words = {words_of(packed, kTriples[kPosition].word),
                            words_of(packed, kTriples[kScale].word),
                            words_of(packed, kTriples[kColour].word)};
  const std::span<const uint32_t> rotations = words_of(packed, kRotationWord);

  Source source{{0, {}, packed.comments, {}}, kFormatName};
  const ImportedSplats splats(
      source.cloud, packed.rows,
      sh != nullptr ? sh_degree_with(sh->element.properties.size() / 3.0) : 0);
  const ByteTable opacities = opacity_table();
  parallel_ranges(packed.rows, kSplatsPerTask, [&](size_t begin, size_t end) {
    for (size_t row = begin; row < end; ++row) {
      const auto value = [&](size_t triple, size_t axis) {
        return unpacked(kTriples[triple], chunks[row / kChunkSplats][triple], axis,
                        words[triple][row]);
      };
      SmallestThree small{rotations[row] >> 30};
      for (size_t i = 0; i < 3; ++i) {
        splats.position[i][row] = static_cast<float>(value(kPosition, i));
        splats.scale[i][row] = static_cast<float>(value(kScale, i));
        splats.dc[i][row] = static_cast<float>(dc_of(value(kColour, i)));
        small.others[i] =
            component_of(rotations[row] >> (20 - 10 * i) & kComponentLast, kComponentLast);
      }
      splats.opacity[row] = opacities[words[kColour][row] & 0xff];
      splats.set_rotation(row, small.whole());
    }
  });
  if (sh != nullptr) unpack_sh(*sh, splats);

  for (const Column& column : packed.columns) {
    const auto holds = [&](const Triple& triple) { return column.name == triple.word; };
    if (column.name != kRotationWord && std::ranges::none_of(kTriples, holds))
      source.cloud.columns.push_back(column);
  }
  const ply::Extras& all = contents.extras;
  ply::Extras others = {all.object_info, {}, {}, all.vertex_lists, all.list_places};
  for (const auto* group : {&all.before, &all.after}) {
    for (const ply::StoredElement& stored : *group) {
      if (&stored != sh && stored.element.name != "chunk") others.after.push_back(stored);
    }
  }
  attach(others, source.cloud);
  return source;
}

void write_compressed_ply(const Cloud& cloud, const Output& output) {
  output.report.format = kFormatName;
  const ExportedSplats splats(cloud, {.is_ply = true}, output);
  const Buffer<Row> order = spatial_order(splats, kChunkSplats);

  Cloud packed{splats.count, {}, cloud.comments, {}};
  const std::span<uint32_t> positions = packed.add<uint32_t>(kTriples[kPosition].word);
  const std::span<uint32_t> rotations = packed.add<uint32_t>(kRotationWord);
  const std::span<uint32_t> scales = packed.add<uint32_t>(kTriples[kScale].word);
  const std::span<uint32_t> colours = packed.add<uint32_t>(kTriples[kColour].word);
  std::vector<Chunk> chunks(chunk_count(splats.count));
  std::vector<double> errors(chunks.size());
  ClipCount clipped_scales;
  parallel_ranges(splats.count, kChunkSplats, [&](size_t begin, size_t end) {
    const size_t chunk = begin / kChunkSplats;
    for (size_t i = begin; i < end; ++i) {
      positions[i] = scales[i] = 0;
      colours[i] = alpha_byte(splats.opacity[order[i]]);
      rotations[i] = packed_rotation(splats.unit_rotation(order[i]));
    }
    const auto within_limit = [&](float scale) {
      if (std::abs(scale) > kScaleLimit) clipped_scales.add(1);
      return std::clamp(scale, -kScaleLimit, kScaleLimit);
    };
    for (size_t axis = 0; axis < 3; ++axis) {
      const auto pack = [&](size_t triple, const auto& columns, auto map,
                            std::span<uint32_t> words) {
        return pack_axis(
            kTriples[triple], axis, [&](size_t i) { return map(columns[axis][order[begin + i]]); },
            chunks[chunk][triple], words.subspan(begin, end - begin));
      };
      errors[chunk] =
          std::max(errors[chunk], pack(kPosition, splats.position, std::identity(), positions));
      pack(kScale, splats.scale, within_limit, scales);
      pack(kColour, splats.dc, colour_of, colours);
    }
  });
  clipped_scales.report("log-scales to the range -20 to 20", output);
  splats.report_position_error(std::ranges::max(errors), output);

  ply::Extras extras;
  ply::StoredElement& stored = extras.before.emplace_back();
  stored.element = {"chunk", chunks.size(), {}};
  for (std::string& name : bound_names()) stored.element.properties.push_back({std::move(name)});
  stored.rows.assign(bytes_of(chunks).begin(), bytes_of(chunks).end());
  if (splats.sh_degree > 0) extras.after.push_back(packed_sh(splats, order, output));
  ply::write_contents(packed, extras, output);
}

}  // namespace gauspcc::formats
