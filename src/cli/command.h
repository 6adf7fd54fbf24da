#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <nlohmann/json.hpp>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "gauspcc/core/file.h"

namespace gauspcc::cli {

using Json = nlohmann::ordered_json;

/// One argument of a command, and where its value goes. A name without dashes is positional and
/// required; a bool is a flag. A command rejects a value by throwing kBadArgument.
struct Argument {
  std::string name;
  std::variant<bool*, std::string*, std::optional<std::string>*, std::optional<double>*,
               std::optional<int>*, std::filesystem::path*, std::vector<std::filesystem::path>*>
      target;
  std::string help;
  std::string placeholder{};  ///< How --help names the value.
};

/// What a command found, for both kinds of reader.
// NOLINTNEXTLINE(bugprone-exception-escape): it misreads the noexcept moves of Json.
struct Report {
  std::string text;                     ///< Whole lines, for stdout.
  Json json;                            ///< The same facts, for stdout under --json.
  std::vector<std::string> warnings{};  ///< For stderr, even under --quiet.
  bool failed = false;                  ///< Part of the work failed: the exit status is 1.
};

/// What a parallel loop throws after Ctrl-C. A command may catch it to return the warnings of what
/// it has finished; nothing else of its report is then printed.
struct Stopped {};

class Command {
 public:
  virtual ~Command() = default;
  [[nodiscard]] virtual std::vector<Argument> arguments() = 0;
  [[nodiscard]] virtual Report run(Overwrite overwrite) = 0;
};

struct CommandEntry {
  int rank;  ///< Its place in --help.
  std::string name;
  std::string summary;
  std::unique_ptr<Command> command;
};

std::vector<CommandEntry>& commands();

/// What --device says.
std::string& device_name();

/// A command's file ends with one of these, which adds it to the program.
template <class Type>
struct Registration {
  Registration(int rank, const char* name, const char* summary) {
    commands().push_back({rank, name, summary, std::make_unique<Type>()});
  }
};

}  // namespace gauspcc::cli
