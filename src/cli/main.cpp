#include <CLI/CLI.hpp>
#include <algorithm>
#include <atomic>
#include <charconv>
#include <csignal>
#include <cstdio>

#include "cli/command.h"
#include "cli/progress_bar.h"
#include "gauspcc/core/descriptor.h"
#include "gauspcc/core/error.h"
#include "gauspcc/core/parallel.h"
#include "gauspcc/device/device.h"

namespace gauspcc::cli {

std::vector<CommandEntry>& commands() {
  static std::vector<CommandEntry> all;
  return all;
}

std::string& device_name() {
  static std::string name = "cpu";
  return name;
}

namespace {

constexpr int kBadDataStatus = 1;
constexpr int kBadUsageStatus = 2;

struct CommonOptions {
  int threads = 0;
  bool force = false;
  bool json = false;
  bool quiet = false;
};

// Left to itself, CLI11 takes "010" for eight, and "" for an option that was not given.
template <class T>
CLI::Validator decimal() {
  const auto rewrite = [](std::string& text) {
    const char* const end = text.data() + text.size();
    T number{};
    const auto [after, error] =
        std::from_chars(text.data() + (text.starts_with('+') ? 1 : 0), end, number);
    if (error == std::errc::result_out_of_range) return fmt::format("'{}' is out of range", text);
    if (error != std::errc() || after != end)
      return fmt::format("'{}' is not a {}number", text, std::is_integral_v<T> ? "whole " : "");
    // CLI11 reads through long double, and only hexadecimal is sure not to be rounded twice.
    if constexpr (std::is_integral_v<T>) {
      text = std::to_string(number);
    } else {
      text = fmt::format("{:a}", number);
    }
    return std::string();
  };
  return {rewrite, ""};
}

void add_argument(CLI::App& app, const Argument& argument) {
  std::visit(
      [&]<class T>(T* target) {
        if constexpr (std::is_same_v<T, bool>) {
          app.add_flag(argument.name, *target, argument.help);
        } else {
          CLI::Option* option = app.add_option(argument.name, *target, argument.help)
                                    ->type_name(argument.placeholder)
                                    ->required(!argument.name.starts_with('-'));
          if constexpr (std::is_same_v<T, std::optional<int>> ||
                        std::is_same_v<T, std::optional<double>>) {
            option->transform(decimal<typename T::value_type>());
          }
        }
      },
      argument.target);
}

void add_common_options(CLI::App& app, CommonOptions& common) {
  app.add_option("--threads", common.threads, "Use at most N threads (default: every core)")
      ->type_name("N")
      ->transform(decimal<int>())
      ->check(CLI::Range(1, 4096).description(""));
  app.add_option("--device", device_name(), "Where to code positions (default: cpu)")
      ->type_name("cpu|cuda");
  app.add_flag("--force", common.force, "Replace the output if it exists");
  app.add_flag("--json", common.json, "Print the result as JSON");
  app.add_flag("--quiet", common.quiet, "Print only warnings and errors");
}

int complain(std::string_view message, int status) {
  fmt::print(stderr, "gauspcc: {}\n", printable(message));
  return status;
}

std::atomic<int> stop_signal = 0;

// The first Ctrl-C unwinds the work, so that no draft of an output stays behind; a second one ends
// the program at once. Either way it dies of the signal, as a shell's loop needs to see.
void run_until_stopped(const std::function<void()>& work) {
  for (const int number : {SIGINT, SIGTERM}) {
    const auto note = [](int caught) {
      stop_signal = caught;
      std::signal(caught, SIG_DFL);
    };
    if (std::signal(number, note) == SIG_IGN) std::signal(number, SIG_IGN);
  }
  try {
    with_polling(
        [] {
          if (stop_signal != 0) throw Stopped();
        },
        work);
  } catch (const Stopped&) {  // NOLINT(bugprone-empty-catch): the caller raises the signal.
  }
}

int execute(Command& command, const CommonOptions& common) {
  at_place("--device " + device_name(), [] { return device::open_device(device_name()); });
  Report report;
  run_until_stopped([&] {
    const ProgressBar bar(!common.quiet);
    with_threads(common.threads, [&] { report = command.run(Overwrite{common.force}); });
  });
  for (const std::string& warning : report.warnings) complain(warning, 0);
  if (stop_signal != 0) std::raise(stop_signal);
  if (common.json) {
    fmt::print("{}\n", report.json.dump(2, ' ', false, Json::error_handler_t::replace));
  } else if (!common.quiet) {
    fmt::print("{}", report.text);
  }
  if (std::fflush(stdout) != 0) fail_io("write to stdout");
  return report.failed ? kBadDataStatus : 0;
}

int run(int argc, char** argv) {
  CLI::App app("Compresses 3D Gaussian Splatting scenes, anchors and point clouds.", "gauspcc");
  app.set_version_flag("--version", "gauspcc " GAUSPCC_VERSION);
  app.require_subcommand(0, 1);
  CommonOptions common;
  std::sort(commands().begin(), commands().end(),
            [](const CommandEntry& a, const CommandEntry& b) { return a.rank < b.rank; });
  for (const CommandEntry& entry : commands()) {
    CLI::App& sub = *app.add_subcommand(entry.name, entry.summary);
    for (const Argument& argument : entry.command->arguments()) add_argument(sub, argument);
    add_common_options(sub, common);
  }
  try {
    app.parse(argc, argv);
  } catch (const CLI::Success& request) {
    return app.exit(request);
  } catch (const CLI::ParseError& error) {
    return complain(fmt::format("{} (see --help)", error.what()), kBadUsageStatus);
  }
  for (const CommandEntry& entry : commands()) {
    if (app.got_subcommand(entry.name)) return execute(*entry.command, common);
  }
  fmt::print(stderr, "{}", app.help());
  return kBadUsageStatus;
}

}  // namespace
}  // namespace gauspcc::cli

int main(int argc, char** argv) {
  using namespace gauspcc;
  std::signal(SIGXFSZ, SIG_IGN);  // A file size limit is then a write error like any other.
  try {
    return cli::run(argc, argv);
  } catch (const Error& error) {
    const bool usage = error.kind() == ErrorKind::kBadArgument;
    return cli::complain(error.what(), usage ? cli::kBadUsageStatus : cli::kBadDataStatus);
  } catch (const std::bad_alloc&) {
    return cli::complain("out of memory", cli::kBadDataStatus);
  } catch (const std::exception& error) {
    return cli::complain(error.what(), cli::kBadDataStatus);
  }
}
