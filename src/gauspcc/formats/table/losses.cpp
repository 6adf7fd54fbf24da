#include "gauspcc/formats/table/losses.h"

#include "gauspcc/formats/ply/extras.h"
#include "gauspcc/formats/table/column_names.h"

namespace gauspcc::formats {

void warn_left_out(std::string_view what, const Output& output) {
  output.warn(fmt::format("left out {}, which the format cannot hold", what));
}

void report_left_out(const Cloud& cloud, std::span<const std::string> columns, size_t comments,
                     const Output& output) {
  const auto warn = [&](const std::string& what) { warn_left_out(what, output); };
  const auto plural = [](size_t count) { return count == 1 ? "" : "s"; };
  if (!columns.empty()) {
    warn(fmt::format("{} column{} ({})", columns.size(), plural(columns.size()), listed(columns)));
  }
  const std::vector<std::string> attachments = ply::attachment_names(cloud);
  if (!attachments.empty()) warn(listed(attachments));
  if (comments != 0) warn(fmt::format("{} comment{}", comments, plural(comments)));
}

void ClipCount::report(std::string_view what, const Output& output) const {
  if (count_ != 0) output.warn(fmt::format("clipped {} {}", count_.load(), what));
}

}  // namespace gauspcc::formats
