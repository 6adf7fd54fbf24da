#pragma once

#include "cli/command.h"
#include "gauspcc/files/files.h"

// The flags that commands share for reading and writing files.

namespace gauspcc::cli {

/// A number, then perhaps k, M or G for powers of 1000 (ki, Mi or Gi for 1024), then perhaps B.
[[nodiscard]] uint64_t parse_size(std::string_view flag, const std::string& text);

/// With the device that --device names.
[[nodiscard]] NamedModel model_on_device(const std::string& name);

/// For the commands that take a file of any format, and so a .gspc made with any model.
class ModelArgument {
 public:
  /// Appends --model.
  void add_to(std::vector<Argument>& arguments);
  [[nodiscard]] bool given() const { return name_.has_value(); }
  [[nodiscard]] NamedModel model() const { return model_on_device(name_.value_or("fast")); }
  [[nodiscard]] Source read(const std::filesystem::path& path, const ReadOptions& = {}) const;

 private:
  std::optional<std::string> name_;
};

class DecodeArguments {
 public:
  /// Appends --model and --memory-limit.
  void add_to(std::vector<Argument>& arguments);
  [[nodiscard]] bool limits_memory() const { return memory_limit_.has_value(); }
  [[nodiscard]] bool any_given() const { return model_.given() || limits_memory(); }
  [[nodiscard]] NamedModel model() const { return model_.model(); }
  [[nodiscard]] DecodeOptions options(const NamedModel& model) const;

 private:
  ModelArgument model_;
  std::optional<std::string> memory_limit_;
};

class ReadArguments {
 public:
  /// Appends --from-frame.
  void add_to(std::vector<Argument>& arguments);
  [[nodiscard]] ReadOptions options() const;

 private:
  std::optional<std::string> frame_;
};

class WriteArguments {
 public:
  /// Appends --to-frame, --ascii, --original-layout and --spz-version.
  void add_to(std::vector<Argument>& arguments);
  [[nodiscard]] WriteOptions options(Overwrite overwrite) const;

 private:
  std::optional<std::string> frame_;
  WriteOptions options_;
};

}  // namespace gauspcc::cli
