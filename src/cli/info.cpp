#include "cli/file_arguments.h"
#include "gauspcc/cloud/splat_view.h"
#include "gauspcc/core/error.h"
#include "gauspcc/files/files.h"

namespace gauspcc::cli {
namespace {

// A step wider than the cells, so that it holds every point.
void add_bounds(const Header& header, Report& report) {
  std::vector<Cell> corners;
  for (const TileEntry& tile : header.tiles)
    corners.insert(corners.end(), {tile.bounds.min, tile.bounds.max});
  if (corners.empty()) return;
  const CellBox cells = bounds_of(corners);
  std::array<double, 6> box{};
  for (size_t axis = 0; axis < 3; ++axis) {
    const auto edge = [&](int64_t cell, double side) {
      return std::abs(cell) >= kMaxCell ? side * INFINITY
                                        : header.grid.point(axis, cell) + side * header.grid.step;
    };
    box[axis] = edge(cells.min[axis], -1);
    box[3 + axis] = edge(cells.max[axis], 1);
  }
  report.text += fmt::format("within the box {},{},{},{},{},{}\n", box[0], box[1], box[2], box[3],
                             box[4], box[5]);
  report.json["box"] = box;
}

Report describe_gspc(const CodedFile& file) {
  const Summary summary = summarize(file);
  const Header& header = summary.header;
  const std::string model = fmt::format("{:08x}", header.model);
  const std::string_view positions = name_of(header.position_mode);
  const Cloud columns = blank_cloud(header, 0);
  const std::string_view kind = name_of(kind_of(columns));
  Report report;
  report.text = fmt::format(
      "gspc version {}, {} bytes: {} {}, {} columns, {} tiles, model {}\n"
      "positions {}, grid step {}\n",
      kFormatVersion, header.file_size, header.rows(), kind, header.columns.size(),
      header.tiles.size(), model, positions, header.grid.step);
  report.json = {{"format", "gspc"},
                 {"version", kFormatVersion},
                 {"bytes", header.file_size},
                 {"rows", header.rows()},
                 {"tiles", header.tiles.size()},
                 {"model", model},
                 {"positions", positions},
                 {"step", header.grid.step},
                 {"origin", header.grid.origin},
                 {"kind", kind},
                 {"lossy", header.lattice.has_value()}};
  add_bounds(header, report);
  for (const Component& part : summary.components) {
    const double bits = 8.0 * static_cast<double>(part.bytes) / std::max<double>(header.rows(), 1);
    report.text +=
        fmt::format("  {:<16}{:>12} bytes {:>9.3f} bits a {} {:>5.1f}%\n", part.name, part.bytes,
                    bits, kind_of(columns) == CloudKind::kSplats ? "splat" : "point",
                    100.0 * part.bytes / header.file_size);
    report.json["components"][part.name] = part.bytes;
  }
  return report;
}

Report describe_source(const OpenSource& open) {
  const Source& source = open.source;
  const Cloud& cloud = open.table.outline;
  const std::string_view kind = name_of(kind_of(cloud));
  return {
      fmt::format("{}, {} bytes: {} {}, {} columns\n", source.format, source.bytes, cloud.rows,
                  kind, cloud.columns.size()),
      {{"format", source.format}, {"bytes", source.bytes}, {"rows", cloud.rows}, {"kind", kind}},
      source.warnings};
}

class Info : public Command {
 public:
  std::vector<Argument> arguments() override {
    std::vector<Argument> arguments = {
        {"FILE", &path_, "Any file that gauspcc reads"},
        {"--verify", &verify_, "Decode all of a .gspc, and check it against what was encoded"}};
    decoding_.add_to(arguments);
    return arguments;
  }

  Report run(Overwrite /*overwrite*/) override {
    if (decoding_.any_given() && !verify_)
      fail(ErrorKind::kBadArgument, "--model and --memory-limit need --verify");
    if (!holds_gspc(path_)) {
      if (verify_) fail(ErrorKind::kBadArgument, "--verify is for a .gspc only");
      return describe_source(open_source(path_));
    }
    const NamedModel model = decoding_.model();
    const DecodeOptions options = decoding_.options(model);
    return at_place(path_.string(), [&] {
      const CodedFile file = open_gspc(path_);
      if (verify_) verify(file, options);
      Report report = describe_gspc(file);
      if (verify_) report.text += "verified: it decodes to what was encoded\n";
      report.json["verified"] = verify_;
      return report;
    });
  }

 private:
  std::filesystem::path path_;
  bool verify_ = false;
  DecodeArguments decoding_;
};

const Registration<Info> kRegistration(40, "info", "Say what a file holds");

}  // namespace
}  // namespace gauspcc::cli
