#include "cli/file_arguments.h"

#include <charconv>

#include "cli/progress_bar.h"
#include "gauspcc/core/error.h"
#include "gauspcc/device/device.h"

namespace gauspcc::cli {
namespace {

constexpr const char* kFromFrame = "--from-frame";
constexpr const char* kToFrame = "--to-frame";

std::optional<Frame> frame_of(std::string_view flag, const std::optional<std::string>& name) {
  if (!name) return std::nullopt;
  return at_place(flag, [&] { return Frame::named(*name); });
}

}  // namespace

uint64_t parse_size(std::string_view flag, const std::string& text) {
  double number = 0;
  std::string unit = std::from_chars(text.data(), text.data() + text.size(), number).ptr;
  std::erase(unit, ' ');
  for (char& letter : unit) letter = static_cast<char>(std::tolower(static_cast<uint8_t>(letter)));
  if (unit.ends_with('b')) unit.pop_back();
  const size_t power = unit.empty() ? 0 : std::string_view("kmg").find(unit[0]) + 1;
  const std::string rest = unit.substr(power > 0 ? 1 : 0);
  number *= std::pow(rest == "i" ? 1024 : 1000, power);
  if (!(number >= 1 && number < 1e18) || !(rest.empty() || (rest == "i" && power > 0))) {
    fail(ErrorKind::kBadArgument, "{}: '{}' is not a size such as 2500000, 800k or 2.5MB", flag,
         text);
  }
  return static_cast<uint64_t>(number);
}

NamedModel model_on_device(const std::string& name) {
  return NamedModel(name, device::open_device(device_name()));
}

void ModelArgument::add_to(std::vector<Argument>& arguments) {
  arguments.push_back(
      {"--model", &name_, "The .gspm file that a .gspc was made with, if any", "FILE"});
}

Source ModelArgument::read(const std::filesystem::path& path, const ReadOptions& reading) const {
  const NamedModel named = model();
  return read_any(path, reading, named.decoding());
}

void DecodeArguments::add_to(std::vector<Argument>& arguments) {
  model_.add_to(arguments);
  arguments.push_back(
      {"--memory-limit", &memory_limit_,
       fmt::format("Decode within this much memory, or refuse at once (default: {}GiB)",
                   kDefaultMemoryLimit >> 30),
       "BYTES"});
}

DecodeOptions DecodeArguments::options(const NamedModel& model) const {
  return model.decoding({.memory_limit = memory_limit_
                                             ? parse_size("--memory-limit", *memory_limit_)
                                             : kDefaultMemoryLimit,
                         .progress = show_progress});
}

void ReadArguments::add_to(std::vector<Argument>& arguments) {
  arguments.push_back({kFromFrame, &frame_,
                       "Where the input's x, y and z point, such as RUB: right, up, back "
                       "(default: what the file declares, or else RDF)",
                       "FRAME"});
}

ReadOptions ReadArguments::options() const { return {.frame = frame_of(kFromFrame, frame_)}; }

void WriteArguments::add_to(std::vector<Argument>& arguments) {
  arguments.insert(
      arguments.end(),
      {{kToFrame, &frame_, "Where the output's x, y and z point (default: RDF; LUF for .glb)",
        "FRAME"},
       {"--ascii", &options_.ascii, "Write a .ply as text"},
       {"--original-layout", &options_.original_layout,
        "Write a .ply with exactly the 62 floats of the original 3DGS code"},
       {"--spz-version", &options_.spz_version, "Write a .spz of version 3 (default) or 4", "N"}});
}

WriteOptions WriteArguments::options(Overwrite overwrite) const {
  WriteOptions options = options_;
  options.overwrite = overwrite;
  options.frame = frame_of(kToFrame, frame_);
  return options;
}

}  // namespace gauspcc::cli
