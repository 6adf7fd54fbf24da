#include <atomic>
#include <fstream>

#include "gauspcc/core/byte_io.h"
#include "gauspcc/core/file.h"
#include "gauspcc/core/parallel.h"
#include "support/testing.h"

namespace gauspcc {
namespace {

using testing::fails_with;
using testing::TempFolder;

TEST(ByteIo, VarintsKeepTheirExtremes) {
  ByteWriter writer;
  writer.varint(INT64_MIN);
  writer.varint(UINT64_MAX);
  writer.varint(-1);
  EXPECT_EQ(writer.size(), 21U);
  ByteReader reader(writer.view());
  int64_t lowest = 0;
  uint64_t highest = 0;
  int small = 0;
  reader.varint(lowest);
  reader.varint(highest);
  reader.varint(small);
  EXPECT_EQ(lowest, INT64_MIN);
  EXPECT_EQ(highest, UINT64_MAX);
  EXPECT_EQ(small, -1);
}

TEST(ByteIo, RefusesAVarintInALongerForm) {
  Bytes wide(9, 0xff);
  wide.push_back(2);
  for (const Bytes& bytes : {Bytes{0x81, 0}, wide}) {
    EXPECT_TRUE(fails_with("out of range", [&] { return ByteReader(bytes).varint(); }));
  }
}

TEST(ByteIo, RefusesWhatDoesNotFit) {
  ByteWriter writer;
  writer.varint(300U);
  uint8_t narrow = 0;
  EXPECT_TRUE(fails_with("out of range", [&] { ByteReader(writer.view()).varint(narrow); }));
  EXPECT_TRUE(fails_with("truncated", [&] { return ByteReader(writer.view()).block(); }));
}

TEST(Files, AnOutputAppearsWholeOrNotAtAll) {
  const TempFolder folder;
  OutputFile(folder / "a", Overwrite::kNo).write_at(0, Bytes{1});
  EXPECT_TRUE(std::filesystem::is_empty(folder.path()));

  write_file(folder / "a", Bytes{1, 2}, Overwrite::kNo);
  EXPECT_TRUE(fails_with("exists", [&] { write_file(folder / "a", Bytes{3}, Overwrite::kNo); }));
  EXPECT_EQ(read_file(folder / "a"), (Bytes{1, 2}));
  write_file(folder / "a", Bytes{3}, Overwrite::kYes);
  EXPECT_EQ(read_file(folder / "a"), Bytes{3});
}

TEST(Files, AReplacedFileStaysPrivateAndLinked) {
  namespace fs = std::filesystem;
  const TempFolder folder;
  fs::create_symlink("a", folder / "link");
  for (const Overwrite overwrite : {Overwrite::kNo, Overwrite::kYes}) {
    EXPECT_TRUE(
        fails_with("cannot follow the link", [&] { write_file(folder / "link", {}, overwrite); }));
  }
  write_file(folder / "a", Bytes{1}, Overwrite::kNo);
  fs::permissions(folder / "a", fs::perms::owner_read);
  write_file(folder / "link", Bytes{2}, Overwrite::kYes);
  EXPECT_TRUE(fs::is_symlink(folder / "link"));
  EXPECT_EQ(read_file(folder / "a"), Bytes{2});
  EXPECT_EQ(fs::status(folder / "a").permissions(), fs::perms::owner_read);
}

TEST(Files, AnInputThatChangesIsAnError) {
  const TempFolder folder;
  write_file(folder / "a", Bytes(10, 0), Overwrite::kNo);
  const InputFile file(folder / "a");
  std::filesystem::resize_file(folder / "a", 5);
  Bytes into(10);
  EXPECT_TRUE(fails_with("truncated", [&] { file.read_at(0, into); }));
  EXPECT_TRUE(fails_with("changed", [&] { file.require_unchanged(); }));
}

TEST(Parallel, NestedLoopsRunEveryTaskAndPassErrorsOn) {
  std::atomic<size_t> sum = 0;
  parallel_for(10, [&](size_t i) { parallel_for(10, [&](size_t j) { sum += 10 * i + j; }); });
  EXPECT_EQ(sum, 4950U);
  EXPECT_TRUE(fails_with("seven", [] {
    parallel_for(10, [](size_t i) {
      if (i == 7) bad_data("seven");
    });
  }));
}

}  // namespace
}  // namespace gauspcc
