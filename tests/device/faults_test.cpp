#include <cstdlib>

#include "gauspcc/device/array_codec.h"
#include "gauspcc/device/emulator.h"
#include "gauspcc/geometry/model.h"
#include "support/testing.h"

namespace gauspcc::device {
namespace {

constexpr size_t kRows = 301;
constexpr const char* kDisagrees = "the GPU gives other bytes than the processor";

// The emulator, but it flips the first bit of every copy of one size.
class Faulty final : public Executor {
 public:
  explicit Faulty(size_t spoiled_size) : spoiled_size_(spoiled_size) {}

  void* allocate(size_t bytes) override { return sound_->allocate(bytes); }
  void release(void* memory) noexcept override { sound_->release(memory); }
  void upload(void* to, const void* from, size_t bytes) override {
    sound_->upload(to, from, bytes);
    if (bytes == spoiled_size_) *static_cast<uint8_t*>(to) ^= 1;
  }
  void download(void* to, const void* from, size_t bytes) override { upload(to, from, bytes); }
  void run(const ItemJob& job, size_t items) override { sound_->run(job, items); }
  void run(const TeamJob& job, size_t teams) override { sound_->run(job, teams); }
  void sort(const uint64_t* keys, const uint32_t* rows, uint32_t* sorted_rows, size_t count,
            int bits) override {
    sound_->sort(keys, rows, sorted_rows, count, bits);
  }

 private:
  size_t spoiled_size_;
  std::unique_ptr<Executor> sound_ = make_emulator({1, 1});
};

Device::Start spoiling(size_t size) {
  return [size] { return std::make_unique<Faulty>(size); };
}

std::optional<Bytes> encode_line(const Device& device, int64_t* order = nullptr) {
  std::vector<int32_t> values(3 * kRows);
  for (size_t i = 0; i < values.size(); ++i) values[i] = static_cast<int32_t>(i / 3 * 2);
  return encode_array(device, {values.data(), ScalarType::kInt32, kRows, false}, {},
                      {.voxel_size = 1, .verify = true}, order);
}

TEST(DeviceFaults, AWrongTileIsRefused) {
  Buffer<Cell> cells;
  for (int64_t at = 0; cells.size() < kRows; at += 2) cells.push_back({at, at, at});
  const Device device(spoiling(kRows * sizeof(Cell)));
  EXPECT_TRUE(
      testing::fails_with(kDisagrees, [&] { return device.encode(cells, {}, fast_model()); }));
}

TEST(DeviceFaults, AWrongPointIsRefusedThoughItsFileVerifies) {
  const Device::Start start = spoiling(3 * kRows * sizeof(int32_t));
  EXPECT_TRUE(testing::fails_with(kDisagrees, [&] { return encode_line(Device(start)); }));
  const std::optional<Bytes> unchecked = encode_line(Device(start, Trusted::kYes));
  EXPECT_TRUE(unchecked && unchecked != encode_line(*open_device("emulated")));
}

TEST(DeviceFaults, AWrongOrderIsRefused) {
  std::vector<int64_t> order(kRows);
  const Device device(spoiling(kRows * sizeof(int64_t)));
  EXPECT_TRUE(encode_line(device));
  EXPECT_TRUE(testing::fails_with(kDisagrees, [&] { return encode_line(device, order.data()); }));
}

TEST(DeviceFaults, TrustMustBeAskedFor) {
  for (const std::string value : {"1", "0", ""}) {
    setenv("GAUSPCC_TRUST_GPU", value.c_str(), 1);
    EXPECT_EQ(open_device("emulated")->is_trusted(), value == "1");
  }
  unsetenv("GAUSPCC_TRUST_GPU");
  EXPECT_FALSE(open_device("emulated")->is_trusted());
}

}  // namespace
}  // namespace gauspcc::device
