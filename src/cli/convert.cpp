#include "cli/command.h"
#include "cli/file_arguments.h"
#include "gauspcc/cloud/splat_view.h"
#include "gauspcc/core/error.h"
#include "gauspcc/files/files.h"

namespace gauspcc::cli {
namespace {

Json frame_json(const std::optional<Frame>& frame) { return frame ? Json(frame->name()) : Json(); }

class Convert : public Command {
 public:
  std::vector<Argument> arguments() override {
    std::vector<Argument> arguments = {
        {"IN", &input_, "A scene or point cloud, or a SOG folder"},
        {"OUT", &output_,
         "The extension picks the format: .ply .compressed.ply .spz .sog .splat .glb .npy .xyz "
         ".txt .csv"}};
    model_.add_to(arguments);
    reading_.add_to(arguments);
    writing_.add_to(arguments);
    return arguments;
  }

  Report run(Overwrite overwrite) override {
    const ReadOptions read_options = reading_.options();
    const WriteOptions write_options = writing_.options(overwrite);
    check_output(output_, write_options);
    const Source source = model_.read(input_, read_options);
    const WriteReport written = write_cloud(source.cloud, output_, write_options);

    Report report;
    report.warnings = source.warnings;
    report.warnings.insert(report.warnings.end(), written.warnings.begin(), written.warnings.end());
    const std::string_view kind = name_of(kind_of(source.cloud));
    report.text =
        fmt::format("{}: {} {}, {} of {} bytes, from {} of {} bytes\n", printable(output_.string()),
                    written.rows, kind, written.format, written.bytes, source.format, source.bytes);
    if (written.position_error > 0) {
      report.text += fmt::format("positions: within {:.3g}\n", written.position_error);
    }
    const Frame from = source.frame.value_or(Frame());
    const Frame to = written.frame.value_or(Frame());
    report.text += from == to ? "axes: as stored\n"
                              : fmt::format("axes: turned from {}{} to {}\n", from.name(),
                                            source.frame ? "" : " (assumed)", to.name());
    report.json = {{"kind", kind},
                   {"input",
                    {{"path", input_.string()},
                     {"format", source.format},
                     {"bytes", source.bytes},
                     {"rows", source.cloud.rows},
                     {"frame", frame_json(source.frame)}}},
                   {"output",
                    {{"path", output_.string()},
                     {"format", written.format},
                     {"bytes", written.bytes},
                     {"rows", written.rows},
                     {"frame", frame_json(written.frame)}}},
                   {"position_error", written.position_error},
                   {"warnings", report.warnings}};
    return report;
  }

 private:
  std::filesystem::path input_;
  std::filesystem::path output_;
  ModelArgument model_;
  ReadArguments reading_;
  WriteArguments writing_;
};

const Registration<Convert> kRegistration(30, "convert", "Turn one file format into another");

}  // namespace
}  // namespace gauspcc::cli
