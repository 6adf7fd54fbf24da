#include <charconv>

#include "cli/batch.h"
#include "cli/file_arguments.h"
#include "gauspcc/core/error.h"
#include "gauspcc/files/files.h"

namespace gauspcc::cli {
namespace {

Box parse_box(const std::string& text) {
  Box box;
  const char* next = text.c_str();
  const char* const end = next + text.size();
  for (size_t i = 0; i < 6; ++i) {
    while (*next == ' ') ++next;
    const auto [after, error] = std::from_chars(next, end, (i < 3 ? box.min : box.max)[i % 3]);
    if (error != std::errc() || *after != (i < 5 ? ',' : '\0')) {
      fail(ErrorKind::kBadArgument, "--box: '{}' is not six numbers such as -1,-1,0,1,1,inf", text);
    }
    next = after + 1;
  }
  return box;
}

class Decode : public Command {
 public:
  std::vector<Argument> arguments() override {
    std::vector<Argument> arguments = {
        {"IN", &input_, "A .gspc file, or a folder of them"},
        {"OUT", &output_, "The extension picks the format, as for convert; or a folder"},
        {"--box", &box_,
         "Only the points between these corners, reading only the tiles that hold them",
         "X0,Y0,Z0,X1,Y1,Z1"}};
    decoding_.add_to(arguments);
    writing_.add_to(arguments);
    return arguments;
  }

  Report run(Overwrite overwrite) override {
    const WriteOptions write_options = writing_.options(overwrite);
    const NamedModel model = decoding_.model();
    DecodeOptions options = decoding_.options(model);
    if (box_) options.box = parse_box(*box_);
    check_options(options);
    const auto decode_one = [&](const FileJob& job) {
      const WriteReport written = decode_file(job.input, job.output, options, write_options);
      return Report{fmt::format("{}: {} rows, {} of {} bytes\n", printable(job.output.string()),
                                written.rows, written.format, written.bytes),
                    {{"rows", written.rows}, {"format", written.format}, {"bytes", written.bytes}},
                    written.warnings};
    };
    // Files side by side would each take the whole limit.
    return run_jobs({input_, output_}, Direction::kDecode, overwrite, decode_one,
                    decoding_.limits_memory());
  }

 private:
  std::filesystem::path input_;
  std::filesystem::path output_;
  std::optional<std::string> box_;
  DecodeArguments decoding_;
  WriteArguments writing_;
};

const Registration<Decode> kRegistration(20, "decode", "Restore a .gspc file");

}  // namespace
}  // namespace gauspcc::cli
