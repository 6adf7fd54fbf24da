#pragma once

#include <filesystem>

#include "gauspcc/core/buffer.h"

// Errors thrown here do not name the file: callers add it with at_place().

namespace gauspcc {

/// A regular file, read by offset. It is never mapped, so a file cut short while it is being read
/// is an error and not a signal.
class InputFile {
 public:
  explicit InputFile(const std::filesystem::path& path);
  InputFile(const InputFile&) = delete;
  InputFile& operator=(const InputFile&) = delete;
  ~InputFile();

  [[nodiscard]] uint64_t size() const { return size_; }

  /// Fills all of `into`. Threads may call this at once.
  void read_at(uint64_t offset, std::span<uint8_t> into) const;

  /// Throws if the file has been written to since it was opened.
  void require_unchanged() const;

 private:
  int descriptor_;
  uint64_t size_ = 0;
  int64_t modified_ns_ = 0;
};

[[nodiscard]] Bytes read_file(const std::filesystem::path& path);

enum class Overwrite : bool { kNo, kYes };

/// Whether to wait for the disk, so that the file outlasts a power cut.
enum class Sync : bool { kNo, kYes };

/// A file that appears under its name whole, at commit(), or not at all. One that replaces a
/// file takes its permissions, and a symbolic link is followed.
class OutputFile {
 public:
  /// Throws at once if `path` exists and may not be replaced, or if its folder takes no files.
  OutputFile(std::filesystem::path path, Overwrite overwrite);
  OutputFile(const OutputFile&) = delete;
  OutputFile& operator=(const OutputFile&) = delete;
  ~OutputFile();

  /// Threads may call this at once, for different ranges.
  void write_at(uint64_t offset, ByteSpan bytes) const;
  void commit(Sync sync = Sync::kNo);

 private:
  std::filesystem::path path_;
  std::filesystem::path draft_;
  Overwrite overwrite_;
  int descriptor_ = -1;
};

/// Throws unless an OutputFile could be made at `path`; lets a long job fail before it starts.
void require_writable(const std::filesystem::path& path, Overwrite overwrite);

/// Waits for the disk.
void write_file(const std::filesystem::path& path, ByteSpan bytes, Overwrite overwrite);

}  // namespace gauspcc
