#include "gauspcc/core/file.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "gauspcc/core/descriptor.h"
#include "gauspcc/core/error.h"
#include "gauspcc/core/parallel.h"

namespace gauspcc {
namespace {

int64_t modified_ns(const struct stat& status) {
#ifdef __APPLE__
  const timespec& time = status.st_mtimespec;
#else
  const timespec& time = status.st_mtim;
#endif
  return int64_t{time.tv_sec} * 1'000'000'000 + time.tv_nsec;
}

void require_replaceable(const std::filesystem::path& path, Overwrite overwrite) {
  struct stat status {};
  if (lstat(path.c_str(), &status) != 0) return;
  if (stat(path.c_str(), &status) != 0) fail_io("follow the link");
  if (!S_ISREG(status.st_mode)) fail(ErrorKind::kIo, "exists and is not a regular file");
  if (overwrite == Overwrite::kNo) fail(ErrorKind::kIo, "already exists (--force replaces it)");
}

// A new file lets in nobody whom the one that it replaces kept out.
void copy_access(const std::filesystem::path& from, int descriptor) {
  struct stat status {};
  if (stat(from.c_str(), &status) != 0) return;
  const bool same_group = fchown(descriptor, status.st_uid, status.st_gid) == 0 ||
                          fchown(descriptor, static_cast<uid_t>(-1), status.st_gid) == 0;
  // It fails only where files have no modes of their own.
  fchmod(descriptor, status.st_mode & (same_group ? 0777 : 0707));
}

// The file is whole by now, so a folder that cannot be read or synced is no failure.
void sync_names(const std::filesystem::path& folder) {
  const int descriptor = open((folder / ".").c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
  if (descriptor < 0) return;
  fsync(descriptor);
  close(descriptor);
}

}  // namespace

InputFile::InputFile(const std::filesystem::path& path)
    : descriptor_(open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK)) {
  if (descriptor_ < 0) fail_io("open");
  struct stat status {};
  if (fstat(descriptor_, &status) != 0 || !S_ISREG(status.st_mode)) {
    close(descriptor_);
    fail(ErrorKind::kIo, "is not a regular file");
  }
  size_ = status.st_size;
  modified_ns_ = modified_ns(status);
}

InputFile::~InputFile() { close(descriptor_); }

void InputFile::read_at(uint64_t offset, std::span<uint8_t> into) const {
  read_fully(descriptor_, offset, into);
}

void InputFile::require_unchanged() const {
  struct stat status {};
  if (fstat(descriptor_, &status) != 0) fail_io("read");
  if (static_cast<uint64_t>(status.st_size) != size_ || modified_ns(status) != modified_ns_) {
    fail(ErrorKind::kIo, "changed while it was being read");
  }
}

Bytes read_file(const std::filesystem::path& path) {
  const InputFile file(path);
  Bytes bytes(file.size());
  parallel_ranges(bytes.size(), size_t{4} << 20, [&](size_t begin, size_t end) {
    file.read_at(begin, std::span(bytes).subspan(begin, end - begin));
  });
  file.require_unchanged();
  return bytes;
}

OutputFile::OutputFile(std::filesystem::path path, Overwrite overwrite)
    : path_(std::move(path)), overwrite_(overwrite) {
  require_replaceable(path_, overwrite_);
  if (std::error_code ignored; is_symlink(path_, ignored)) path_ = canonical(path_);
  descriptor_ = open_draft(path_.parent_path(), draft_);
  copy_access(path_, descriptor_);
}

OutputFile::~OutputFile() {
  if (descriptor_ >= 0) close(descriptor_);
  if (!draft_.empty()) unlink(draft_.c_str());
}

void OutputFile::write_at(uint64_t offset, ByteSpan bytes) const {
  write_fully(descriptor_, offset, bytes);
}

void OutputFile::commit(Sync sync) {
  if (sync == Sync::kYes && fsync(descriptor_) != 0) fail_io("write");
  if (draft_.empty()) name_draft(descriptor_, draft_ = draft_name(path_.parent_path()));
  if (close(std::exchange(descriptor_, -1)) != 0) fail_io("write");
  require_replaceable(path_, overwrite_);
  if (rename(draft_.c_str(), path_.c_str()) != 0) fail_io("create");
  draft_.clear();
  if (sync == Sync::kYes) sync_names(path_.parent_path());
}

void require_writable(const std::filesystem::path& path, Overwrite overwrite) {
  const OutputFile trial(path, overwrite);
}

void write_file(const std::filesystem::path& path, ByteSpan bytes, Overwrite overwrite) {
  OutputFile file(path, overwrite);
  file.write_at(0, bytes);
  file.commit(Sync::kYes);
}

}  // namespace gauspcc
