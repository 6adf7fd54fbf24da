#include "gauspcc/formats/ply/extras.h"

#include <functional>

namespace gauspcc::formats::ply {
namespace {

// The layout under this name is stored in .gspc files: a new layout needs a new name.
constexpr std::string_view kAttachmentName = "ply";

template <class Io, class Stored>
void transfer_element(Io& io, Stored& stored) {
  io.text(stored.element.name);
  io.varint(stored.element.count);
  io.list(stored.element.properties, [&](auto& property) {
    io.text(property.name);
    io.choice(property.type, ScalarType::kFloat64);
    io.choice(property.is_list, true);
    io.choice(property.length_type, ScalarType::kUInt64);
  });
  io.block(stored.rows);
}

template <class Io, class AnyExtras>
void transfer(Io& io, AnyExtras& extras) {
  io.list(extras.object_info, [&](auto& line) { io.text(line); });
  io.list(extras.before, [&](auto& stored) { transfer_element(io, stored); });
  io.list(extras.after, [&](auto& stored) { transfer_element(io, stored); });
  transfer_element(io, extras.vertex_lists);
  io.list(extras.list_places, [&](auto& place) { io.varint(place); });
}

std::vector<const StoredElement*> other_elements(const Extras& extras) {
  std::vector<const StoredElement*> all;
  for (const auto* group : {&extras.before, &extras.after}) {
    for (const StoredElement& stored : *group) all.push_back(&stored);
  }
  return all;
}

void require_whole_rows(const StoredElement& stored) {
  ByteReader rows(stored.rows);
  for (uint64_t row = 0; row < stored.element.count && !stored.element.properties.empty(); ++row) {
    for (const Property& property : stored.element.properties) {
      walk_property(property, [&](ScalarType type) { return rows.raw(size_of(type)).data(); });
    }
  }
  if (rows.remaining() != 0) bad_data("an element has more data than rows");
}

void require_sound(const Extras& extras, const Cloud& cloud) {
  for (const StoredElement* stored : other_elements(extras)) {
    if (stored->element.name == kVertex) bad_data("there is a second 'vertex' element");
    require_whole_rows(*stored);
  }
  const Element& lists = extras.vertex_lists.element;
  const std::vector<uint32_t>& places = extras.list_places;
  if (places.size() != lists.properties.size() || (!places.empty() && lists.count != cloud.rows) ||
      std::ranges::adjacent_find(places, std::greater_equal()) != places.end() ||
      !std::ranges::all_of(lists.properties, &Property::is_list)) {
    bad_data("the vertices' lists do not match the vertices");
  }
  require_whole_rows(extras.vertex_lists);
}

}  // namespace

const StoredElement* Extras::find(std::string_view name) const {
  for (const StoredElement* stored : other_elements(*this)) {
    if (stored->element.name == name) return stored;
  }
  return nullptr;
}

void attach(const Extras& extras, Cloud& cloud) {
  const std::vector<const StoredElement*> others = other_elements(extras);
  if (others.empty() && extras.list_places.empty() && extras.object_info.empty()) return;
  // Any element may hold vertex numbers: nothing in a header says which do.
  const bool refers_to_rows =
      !extras.list_places.empty() ||
      std::ranges::any_of(others, [](const auto* stored) { return !stored->rows.empty(); });
  ByteWriter writer;
  transfer(writer, extras);
  cloud.attachments.push_back({std::string(kAttachmentName), writer.take(), refers_to_rows});
}

Extras attached_extras(const Cloud& cloud) {
  Extras extras;
  const auto found = std::ranges::find(cloud.attachments, kAttachmentName, &Attachment::name);
  if (found == cloud.attachments.end()) return extras;
  at_place("the PLY elements kept with the points", [&] {
    ByteReader reader(found->bytes);
    transfer(reader, extras);
    require_sound(extras, cloud);
  });
  return extras;
}

std::vector<std::string> attachment_names(const Cloud& cloud) {
  std::vector<std::string> names;
  const Extras extras = attached_extras(cloud);
  for (const StoredElement* stored : other_elements(extras)) {
    if (stored->rows.empty()) continue;
    names.push_back(fmt::format("{} ({} rows)", stored->element.name, stored->element.count));
  }
  for (const Property& list : extras.vertex_lists.element.properties) names.push_back(list.name);
  if (!extras.object_info.empty()) names.emplace_back("obj_info");
  std::ranges::copy(foreign_attachment_names(cloud), std::back_inserter(names));
  return names;
}

std::vector<std::string> foreign_attachment_names(const Cloud& cloud) {
  const auto own = std::ranges::find(cloud.attachments, kAttachmentName, &Attachment::name);
  std::vector<std::string> names;
  for (auto each = cloud.attachments.begin(); each != cloud.attachments.end(); ++each) {
    if (each != own) names.push_back(each->name);
  }
  return names;
}

uint64_t list_length(ScalarType type, const uint8_t* value) {
  return visit_type(type, [&]<class T>(T length) {
    std::memcpy(&length, value, sizeof(T));
    if (static_cast<double>(length) < 0) bad_data("a list has a negative length");
    return static_cast<uint64_t>(length);
  });
}

}  // namespace gauspcc::formats::ply
