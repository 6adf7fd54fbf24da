// The manifest holds an attachment's bytes. These hold what the bytes mean.

#include "frozen/manifest.h"
#include "gauspcc/formats/ply/extras.h"
#include "support/testing.h"

namespace gauspcc::testing {
namespace {

formats::ply::Extras extras_of(const std::string& name) {
  return formats::ply::attached_extras(decode_frozen(read_file(frozen_path(name))));
}

std::string declared(const formats::ply::StoredElement& stored) {
  formats::ply::Header header;
  header.elements = {stored.element};
  const std::string text = formats::ply::header_text(header);
  const size_t start = text.find("element");
  return text.substr(start, text.find("end_header") - start);
}

TEST(FrozenPly, FacesComeBack) {
  const formats::ply::Extras extras = extras_of("attachments.gspc");
  EXPECT_EQ(extras.object_info, std::vector<std::string>{"a triangle"});
  ASSERT_EQ(extras.after.size(), 1U);
  EXPECT_EQ(declared(extras.after[0]),
            "element face 1\nproperty list uchar uchar vertex_indices\n");
  EXPECT_EQ(extras.after[0].rows, (Bytes{3, 0, 1, 2}));
}

TEST(FrozenPly, ListsOfVerticesAndEarlierElementsComeBack) {
  const formats::ply::Extras extras = extras_of("vertex-lists.gspc");
  ASSERT_EQ(extras.before.size(), 1U);
  EXPECT_EQ(declared(extras.before[0]), "element camera 1\nproperty short zoom\n");
  EXPECT_EQ(extras.before[0].rows, (Bytes{7, 1}));
  EXPECT_EQ(declared(extras.vertex_lists),
            "element vertex 2\nproperty list ushort uchar seen_by\n");
  EXPECT_EQ(extras.vertex_lists.rows, (Bytes{0, 0, 2, 0, 8, 9}));
  EXPECT_EQ(extras.list_places, std::vector<uint32_t>{1});
}

}  // namespace
}  // namespace gauspcc::testing
