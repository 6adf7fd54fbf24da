#include "gauspcc/formats/format.h"
#include "gauspcc/formats/ply/contents.h"
#include "gauspcc/formats/splat/compressed_ply.h"
#include "gauspcc/formats/splat/exported_splats.h"
#include "gauspcc/formats/table/column_names.h"
#include "gauspcc/formats/table/losses.h"

namespace gauspcc::formats {
namespace {

// What the original 3DGS code writes, and some importers demand: 62 floats a row.
Cloud in_original_layout(const Cloud& cloud, const Output& output) {
  constexpr int kDegree = 3;
  const ExportedSplats splats(cloud, {.sh_degree = kDegree, .is_ply = true, .has_normals = true},
                              output);
  Cloud result{splats.count, {}, cloud.comments, {}};
  const auto add = [&](std::string name, std::span<const float> values) {
    const std::span<float> column = result.add<float>(std::move(name));
    std::ranges::fill(std::ranges::copy(values, column.begin()).out, column.end(), 0.0F);
  };
  for (int i = 0; i < 3; ++i) add(std::string(kPositionNames[i]), splats.position[i]);
  for (int i = 0; i < 3; ++i) add(fmt::format("n{}", kPositionNames[i]), splats.normal[i]);
  for (int i = 0; i < 3; ++i) add(fmt::format("f_dc_{}", i), splats.dc[i]);
  const int held = sh_rest_count(splats.sh_degree);
  for (int i = 0; i < 3 * sh_rest_count(kDegree); ++i) {
    const auto [channel, k] = std::div(i, sh_rest_count(kDegree));
    add(fmt::format("f_rest_{}", i),
        k < held ? splats.rest[channel * held + k] : std::span<const float>());
  }
  add("opacity", splats.opacity);
  for (int i = 0; i < 3; ++i) add(fmt::format("scale_{}", i), splats.scale[i]);
  for (int i = 0; i < 4; ++i) add(fmt::format("rot_{}", i), splats.rotation[i]);
  return result;
}

}  // namespace

Source read_ply(const Input& input) {
  ply::Contents contents = ply::read_contents(input.file, ply::Vertices{input.may_leave_records});
  if (is_compressed_ply(contents)) {
    if (contents.vertex_offset) contents = ply::read_contents(input.file);
    return unpack_compressed_ply(contents);
  }
  attach(contents.extras, contents.vertices);
  Source source{std::move(contents.vertices),
                contents.encoding == ply::Encoding::kAscii ? "ASCII PLY" : "PLY"};
  if (const auto offset = contents.vertex_offset) {
    source.records = {*offset, contents.encoding == ply::Encoding::kBigEndian
                                   ? std::endian::big
                                   : std::endian::little};
  }
  return source;
}

void stream_ply(const CloudStream& stream, const Output& output) {
  output.report.format = output.options.ascii ? "ASCII PLY" : "PLY";
  if (const auto names = ply::foreign_attachment_names(stream.outline); !names.empty())
    warn_left_out(listed(names), output);
  ply::write_contents(stream, ply::attached_extras(stream.outline), output);
}

void write_ply(const Cloud& cloud, const Output& output) {
  if (!output.options.original_layout) return stream_ply(stream_of(borrowed(cloud)), output);
  stream_ply(stream_of(std::make_shared<const Cloud>(in_original_layout(cloud, output))), output);
}

}  // namespace gauspcc::formats
