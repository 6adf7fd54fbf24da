#include "cli/batch.h"

#include <map>

#include "gauspcc/core/error.h"
#include "gauspcc/core/parallel.h"

namespace gauspcc::cli {
namespace {

// A larger file keeps every core busy by itself, and should have the memory to itself.
constexpr uintmax_t kSmallFileBytes = 4 << 20;

bool is_small(const std::filesystem::path& path) {
  std::error_code ignored;
  return file_size(path, ignored) <= kSmallFileBytes;
}

Report outcome_of(const FileJob& job, Overwrite overwrite,
                  const std::function<Report(const FileJob&)>& run_one) {
  Report report;
  const auto note_failure = [&](const std::string& message) {
    report = {"", {{"status", "failed"}, {"error", message}}, {message}, true};
  };
  try {
    const bool needed = prepare_job(job, overwrite);
    if (needed) report = run_one(job);
    report.json["status"] = needed ? "done" : "skipped";
  } catch (const Error& error) {
    note_failure(error.what());
  } catch (const std::bad_alloc&) {
    note_failure(job.input.string() + ": out of memory");
  }
  report.json.update({{"input", job.input.string()}, {"output", job.output.string()}});
  return report;
}

}  // namespace

Report run_jobs(const FileJob& job, Direction direction, Overwrite overwrite,
                const std::function<Report(const FileJob&)>& run_one, bool alone) {
  if (!is_batch(job.input)) return run_one(job);
  const std::vector<FileJob> jobs = list_jobs(job.input, job.output, direction);
  std::vector<Report> reports(jobs.size());
  const auto run = [&](size_t i) { reports[i] = outcome_of(jobs[i], overwrite, run_one); };
  try {
    std::vector<size_t> small;
    for (size_t i = 0; i < jobs.size(); ++i) {
      if (!alone && is_small(jobs[i].input)) {
        small.push_back(i);
      } else {
        run(i);
      }
    }
    parallel_for(small.size(), [&](size_t i) { run(small[i]); });
  } catch (const Stopped&) {
    // A rerun will skip the files that are done, so their warnings are given now or never.
    std::erase_if(reports, [](const Report& report) { return report.json.is_null(); });
  }

  Report all;
  std::map<std::string, size_t> counts;
  for (const Report& report : reports) {
    ++counts[report.json["status"]];
    all.text += report.text;
    all.json["files"].push_back(report.json);
    all.warnings.insert(all.warnings.end(), report.warnings.begin(), report.warnings.end());
    all.failed = all.failed || report.failed;
  }
  all.text += fmt::format("{} done, {} skipped, {} failed\n", counts["done"], counts["skipped"],
                          counts["failed"]);
  return all;
}

}  // namespace gauspcc::cli
