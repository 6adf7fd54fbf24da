#pragma once

#include <atomic>
#include <span>

#include "gauspcc/formats/format.h"

// Telling the user what an export could not hold.

namespace gauspcc::formats {

void warn_left_out(std::string_view what, const Output& output);

/// Warns of the named columns, the cloud's attachments and `comments` comments, if there are any.
void report_left_out(const Cloud& cloud, std::span<const std::string> columns, size_t comments,
                     const Output& output);

/// A count of values that were moved into a format's range. Threads may add to it at once.
class ClipCount {
 public:
  void add(size_t count) { count_ += count; }

  /// Warns "clipped 12 `what`", unless there were none.
  void report(std::string_view what, const Output& output) const;

 private:
  std::atomic<size_t> count_ = 0;
};

}  // namespace gauspcc::formats
