#include "cli/file_arguments.h"
#include "cli/pictures.h"
#include "gauspcc/analysis/density_colours.h"
#include "gauspcc/analysis/divergence.h"
#include "gauspcc/core/error.h"
#include "gauspcc/files/files.h"
#include "gauspcc/files/folder.h"

namespace gauspcc::cli {
namespace {

namespace fs = std::filesystem;

std::vector<fs::path> files_of(const fs::path& argument) {
  if (!is_batch(argument)) return {argument};
  std::vector<fs::path> files;
  for (const FileJob& job : list_jobs(argument, {}, Direction::kEncode)) files.push_back(job.input);
  return files;
}

void add_analysis(const fs::path& path, const Analysis& analysis, Report& report) {
  Json file = {{"file", path.string()},
               {"points", analysis.points},
               {"voxel_size", analysis.voxel_size},
               {"scales", Json::array()}};
  report.text += fmt::format("{}: {} points, voxel size {}\n", printable(path.string()),
                             analysis.points, analysis.voxel_size);
  report.text += "  scale      voxels  mean neighbours  fractal dimension\n";
  for (const Scale& scale : analysis.scales) {
    report.text += fmt::format("  {:5}{:12}{:17.3f}{:19.3f}\n", scale.scale, scale.voxels,
                               scale.mean_neighbours, scale.fractal_dimension);
    file["scales"].push_back({{"scale", scale.scale},
                              {"voxels", scale.voxels},
                              {"mean_neighbours", scale.mean_neighbours},
                              {"fractal_dimension", scale.fractal_dimension},
                              {"histogram", normalised(scale.histogram)}});
  }
  report.text += "  points on multiples of";
  for (size_t i = 0; i < kLatticeCount; ++i) {
    const double share = analysis.lattice_shares[i];
    report.text += fmt::format("{} {}: {:.1f}%", i == 0 ? "" : ",", 2 << i, 100 * share);
    file["lattice_shares"][std::to_string(2 << i)] = share;
  }
  report.text += "\n";
  report.json["files"].push_back(std::move(file));
}

void add_divergences(const fs::path& a, const fs::path& b, const Divergences& found,
                     Report& report) {
  report.text += fmt::format(
      "KL divergence in bits, with {} added to each bin's share\n  A: {}\n  B: {}\n"
      "   scale    A || B    B || A      mean\n",
      kEmptyBinShare, printable(a.string()), printable(b.string()));
  const auto line = [&](const std::string& label, const Divergence& each) {
    report.text += fmt::format("  {:>6}{:10.3f}{:10.3f}{:10.3f}\n", label, each.forward,
                               each.backward, each.mean());
    return Json{{"forward", each.forward}, {"backward", each.backward}, {"mean", each.mean()}};
  };
  Json pair = {{"a", a.string()}, {"b", b.string()}, {"finest", line("finest", found.finest)}};
  for (size_t scale = found.scales.size(); scale > 0; --scale) {
    Json entry = {{"scale", scale}};
    entry.update(line(std::to_string(scale), found.scales[scale - 1]));
    pair["scales"].push_back(std::move(entry));
  }
  report.json["divergences"].push_back(std::move(pair));
}

class Analyze : public Command {
 public:
  std::vector<Argument> arguments() override {
    std::vector<Argument> arguments = {
        {"FILE", &inputs_, "Clouds or scenes in any format; a folder's are compared as one"},
        {"--voxel-size", &voxel_size_,
         fmt::format("Of the finest scale (default: {}; at least 1 for whole numbers)",
                     kDefaultVoxelSize),
         "S"},
        {"--block", &block_,
         fmt::format("Count neighbours in K x K x K voxels (default: {})", kDefaultBlock), "K"},
        {"--coloured", &coloured_, "Write the cloud coloured by density, as a .ply", "FILE"},
        {"--picture", &picture_, "Draw that cloud along z, y and x, as a .png", "FILE"},
        {"--scale", &scale_, "The scale that those colours show (default: the finest)", "N"}};
    model_.add_to(arguments);
    return arguments;
  }

  Report run(Overwrite overwrite) override {
    const AnalysisOptions options{voxel_size_.value_or(kDefaultVoxelSize),
                                  block_.value_or(kDefaultBlock), scale_};
    check_options(options);
    check_outputs(overwrite);
    Report report{"",
                  {{"block", options.block},
                   {"empty_bin_share", kEmptyBinShare},
                   {"files", Json::array()},
                   {"divergences", Json::array()}}};
    std::vector<std::pair<fs::path, DensityPool>> pools;
    for (const fs::path& input : inputs_) {
      DensityPool pool;
      size_t points = 0;
      for (const fs::path& path : files_of(input)) {
        const Source source = model_.read(path);
        const Analysis analysis =
            at_place(path.string(), [&] { return analyze(source.cloud, options); });
        std::ranges::copy(source.warnings, std::back_inserter(report.warnings));
        add_analysis(path, analysis, report);
        write_colours(source.cloud, analysis.point_densities, overwrite, report);
        pool.add(analysis);
        points += analysis.points;
      }
      if (points > 0) pools.emplace_back(input, std::move(pool));
    }
    for (auto a = pools.begin(); a != pools.end(); ++a) {
      for (auto b = a + 1; b != pools.end(); ++b) {
        add_divergences(a->first, b->first, divergences(a->second, b->second), report);
      }
    }
    return report;
  }

 private:
  void check_outputs(Overwrite overwrite) const {
    const bool colours = coloured_ || picture_;
    if (colours && (inputs_.size() > 1 || is_batch(inputs_[0]))) {
      fail(ErrorKind::kBadArgument, "--coloured and --picture take one file");
    }
    if (scale_ && !colours) fail(ErrorKind::kBadArgument, "--scale needs --coloured or --picture");
    if (coloured_) check_output(*coloured_, {overwrite});
    if (picture_) check_picture_output(*picture_, overwrite);
  }

  void write_colours(const Cloud& cloud, std::span<const uint16_t> densities, Overwrite overwrite,
                     Report& report) const {
    if (coloured_) {
      const WriteReport written =
          write_cloud(coloured_by_density(cloud, densities), *coloured_, {overwrite});
      std::ranges::copy(written.warnings, std::back_inserter(report.warnings));
    }
    if (!picture_) return;
    const Bytes png = encode_png(density_picture(cloud, densities));
    at_place(*picture_, [&] { write_file(*picture_, png, overwrite); });
  }

  std::vector<fs::path> inputs_;
  std::optional<double> voxel_size_;
  std::optional<int> block_;
  std::optional<int> scale_;
  std::optional<std::string> coloured_;
  std::optional<std::string> picture_;
  ModelArgument model_;
};

const Registration<Analyze> kRegistration(70, "analyze",
                                          "Measure density and fractal dimension, scale by scale");

}  // namespace
}  // namespace gauspcc::cli
