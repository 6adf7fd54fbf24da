#include "gauspcc/core/scratch.h"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>

#include "gauspcc/core/descriptor.h"
#include "gauspcc/core/error.h"

namespace gauspcc {
namespace {

constexpr std::string_view kWhat = "temporary data beside the output";

// Only whole blocks can be given back.
uint64_t in_whole_blocks(uint64_t size) { return (size + 4095) / 4096 * 4096; }

}  // namespace

struct Scratch::Item::Place {
  Place(Scratch& owner, size_t count) : scratch(owner), size(count) {
    const std::scoped_lock lock(scratch.mutex_);
    if (!scratch.folder_ || scratch.in_memory_ + size <= scratch.allowance_) {
      scratch.in_memory_ += size;
      return;
    }
    if (scratch.descriptor_ < 0) {
      std::filesystem::path name;
      scratch.descriptor_ = open_draft(*scratch.folder_, name);
      if (!name.empty()) unlink(name.c_str());
    }
    offset = std::exchange(scratch.file_end_, scratch.file_end_ + in_whole_blocks(size));
  }
  Place(const Place&) = delete;
  Place& operator=(const Place&) = delete;

  ~Place() {
    if (!offset) {
      const std::scoped_lock lock(scratch.mutex_);
      scratch.in_memory_ -= size;
      return;
    }
    // Holes this small take longer to make than they are worth: they wait for the whole file.
    if (size < 64 << 10) return;
#ifdef __linux__
    // If this fails, the room comes back when the file is closed.
    fallocate(scratch.descriptor_, FALLOC_FL_PUNCH_HOLE | FALLOC_FL_KEEP_SIZE,
              static_cast<off_t>(*offset), static_cast<off_t>(in_whole_blocks(size)));
#endif
  }

  Scratch& scratch;
  size_t size;
  std::optional<uint64_t> offset;  // In the file, or else
  Bytes bytes;                     // here.
};

Scratch::~Scratch() {
  if (descriptor_ >= 0) close(descriptor_);
}

Scratch::Item Scratch::put(ByteSpan bytes) {
  return at_place(kWhat, [&] {
    const auto place = std::make_shared<Item::Place>(*this, bytes.size());
    if (place->offset) {
      write_fully(descriptor_, *place->offset, bytes);
    } else {
      place->bytes.resize(bytes.size());
      std::ranges::copy(bytes, place->bytes.begin());
    }
    Item item;
    item.size_ = bytes.size();
    item.place_ = place;
    return item;
  });
}

void Scratch::Item::read_at(size_t offset, std::span<uint8_t> into) const {
  if (into.empty()) return;
  if (const std::optional<uint64_t> start = place_->offset) {
    at_place(kWhat, [&] { read_fully(place_->scratch.descriptor_, *start + offset, into); });
  } else {
    std::copy_n(&place_->bytes[offset], into.size(), into.begin());
  }
}

}  // namespace gauspcc
