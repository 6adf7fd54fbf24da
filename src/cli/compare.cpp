#include "cli/file_arguments.h"
#include "cli/pictures.h"
#include "gauspcc/core/error.h"
#include "gauspcc/files/comparison.h"
#include "gauspcc/files/files.h"

namespace gauspcc::cli {
namespace {

// JSON has no infinity: equal pictures have a null PSNR.
Json json_of(const PictureQuality& quality) {
  return {{"psnr", quality.psnr}, {"ssim", quality.ssim}};
}

class Compare : public Command {
 public:
  std::vector<Argument> arguments() override {
    std::vector<Argument> arguments = {
        {"A", &first_, "The reference: a scene or point cloud in any format"},
        {"B", &second_, "What to hold against it"},
        cameras_argument(cameras_),
        {"--picture", &picture_,
         "Write the worst view as a .png: A, B, and their difference times eight", "FILE"}};
    model_.add_to(arguments);
    return arguments;
  }

  Report run(Overwrite overwrite) override {
    if (picture_) check_picture_output(*picture_, overwrite);
    const CompareOptions options{cameras_ ? read_cameras(*cameras_) : std::vector<Camera>(),
                                 picture_.has_value(),
                                 {first_.string(), second_.string()}};
    Source first = model_.read(first_);
    Source second = model_.read(second_);
    const std::array rows = {first.cloud.rows, second.cloud.rows};
    const CloudComparison result =
        compare_clouds(std::move(first.cloud), std::move(second.cloud), options);
    const Likeness alike = result.likeness;
    Report report{alike == Likeness::kEqual ? "values: equal\n"
                  : alike == Likeness::kReordered
                      ? "values: equal, with the rows in another order\n"
                      : "values: not equal\n",
                  {{"equal", alike != Likeness::kDifferent},
                   {"same_order", alike == Likeness::kEqual},
                   {"rows", rows}},
                  first.warnings};
    report.warnings.insert(report.warnings.end(), second.warnings.begin(), second.warnings.end());
    if (rows[0] != rows[1]) report.text += fmt::format("rows: {} and {}\n", rows[0], rows[1]);
    if (picture_)
      at_place(*picture_,
               [&] { write_file(*picture_, encode_png(result.worst_picture), overwrite); });
    if (result.pictures) {
      add_pictures(*result.pictures, report);
    } else {
      const PositionError error = result.position_error;
      report.text +=
          fmt::format("position error: {:.6g} rms, {:.6g} at most\n", error.rms, error.most);
      report.json["position_error"] = {{"rms", error.rms}, {"max", error.most}};
    }
    return report;
  }

 private:
  void add_pictures(const Comparison& result, Report& report) const {
    const PictureQuality& worst = result.views[result.worst_view];
    report.text += fmt::format(
        "PSNR {:.2f} dB, SSIM {:.4f} over {} {}\nworst: view {}, PSNR {:.2f} dB, SSIM {:.4f}\n",
        result.overall.psnr, result.overall.ssim, result.views.size(),
        cameras_ ? "cameras" : "made-up views", result.worst_view, worst.psnr, worst.ssim);
    report.json.update(json_of(result.overall));
    report.json["worst_view"] = result.worst_view;
    for (const PictureQuality& view : result.views) report.json["views"].push_back(json_of(view));
  }

  std::filesystem::path first_;
  std::filesystem::path second_;
  std::optional<std::string> cameras_;
  std::optional<std::string> picture_;
  ModelArgument model_;
};

const Registration<Compare> kRegistration(50, "compare",
                                          "Measure how two scenes or point clouds differ");

}  // namespace
}  // namespace gauspcc::cli
