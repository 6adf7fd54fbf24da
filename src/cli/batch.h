#pragma once

#include "cli/command.h"
#include "gauspcc/files/folder.h"

namespace gauspcc::cli {

/// Calls `run_one` for `job` or, if its input is a folder, for every file in it. There one bad file
/// fails alone, and files that are done already are skipped. Small files run side by side, unless
/// each must run `alone`.
[[nodiscard]] Report run_jobs(const FileJob& job, Direction direction, Overwrite overwrite,
                              const std::function<Report(const FileJob&)>& run_one,
                              bool alone = false);

}  // namespace gauspcc::cli
