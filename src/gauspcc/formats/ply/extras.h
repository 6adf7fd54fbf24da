#pragma once

#include <algorithm>
#include <vector>

#include "gauspcc/cloud/cloud.h"
#include "gauspcc/core/byte_io.h"
#include "gauspcc/formats/ply/header.h"

// What a PLY holds besides its vertices' scalars, and how that travels in Cloud::attachments.

namespace gauspcc::formats::ply {

/// Rows as a little-endian binary PLY stores them.
struct StoredElement {
  Element element;
  Bytes rows;
};

struct Extras {
  std::vector<std::string> object_info;
  std::vector<StoredElement> before;  ///< The elements ahead of the vertices.
  std::vector<StoredElement> after;
  /// The vertices' list properties alone, if they have any, and where each stands among them all.
  StoredElement vertex_lists;
  std::vector<uint32_t> list_places;

  /// Null if there is no such element.
  [[nodiscard]] const StoredElement* find(std::string_view name) const;
};

/// Adds nothing if there is nothing to keep.
void attach(const Extras& extras, Cloud& cloud);

/// Throws unless what is attached would make a sound file with this cloud's rows.
[[nodiscard]] Extras attached_extras(const Cloud& cloud);

/// For formats that cannot hold them: what the attachments are, such as "face (12 rows)".
[[nodiscard]] std::vector<std::string> attachment_names(const Cloud& cloud);

/// Of those, the ones that not even a PLY can hold.
[[nodiscard]] std::vector<std::string> foreign_attachment_names(const Cloud& cloud);

/// The length of a list, stored at `value`; throws if it is negative.
[[nodiscard]] uint64_t list_length(ScalarType type, const uint8_t* value);

/// Steps over one property of one row. `next(type)` handles a value and returns where it is held,
/// little-endian.
template <class Next>
void walk_property(const Property& property, Next&& next) {
  uint64_t left = 1;
  if (property.is_list) left = list_length(property.length_type, next(property.length_type));
  for (; left > 0; --left) next(property.type);
}

}  // namespace gauspcc::formats::ply
