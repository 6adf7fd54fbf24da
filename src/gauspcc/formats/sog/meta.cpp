#include "gauspcc/formats/sog/meta.h"

#include <nlohmann/json.hpp>

#include "gauspcc/core/json.h"

namespace gauspcc::formats::sog {
namespace {

using Json = nlohmann::json;

// Values by JSON pointer, such as "/means/mins/0", which is also how a message names them.
class Fields {
 public:
  explicit Fields(std::string_view text) {
    // Parsed, JSON takes many times its size. A real one has about 15 KB.
    constexpr size_t kMostBytes = 1 << 20;
    if (text.find_last_not_of(' ') + 1 > kMostBytes) {
      fail(ErrorKind::kLimit, "is not a SOG scene's meta.json: it has over {} bytes", kMostBytes);
    }
    root_ = parse_json(text);
  }

  [[nodiscard]] bool has(const std::string& path) const {
    return root_.contains(Json::json_pointer(path));
  }

  [[nodiscard]] double number(const std::string& path) const {
    return at(path, &Json::is_number, "a number").get<double>();
  }

  [[nodiscard]] uint64_t whole(const std::string& path, uint64_t last) const {
    const double value = number(path);
    if (value < 0 || value != std::floor(value)) bad_data("{} is not a whole number", path);
    if (value > static_cast<double>(last)) bad_data("{} is {}; the most is {}", path, value, last);
    return static_cast<uint64_t>(value);
  }

  [[nodiscard]] std::string text(const std::string& path) const {
    return at(path, &Json::is_string, "text").get<std::string>();
  }

  // Writers put null, for a NaN, in entries that no pixel uses.
  [[nodiscard]] ByteTable codebook(const std::string& group) const {
    const Json& entries = at(group + "/codebook", &Json::is_array, "a list");
    return byte_table([&](size_t i) {
      if (i >= entries.size() || entries[i].is_null()) return double{NAN};
      if (!entries[i].is_number()) bad_data("{}/codebook/{} is not a number", group, i);
      return entries[i].get<double>();
    });
  }

  [[nodiscard]] ByteTable range(const std::string& group, const std::string& index) const {
    const double low = number(group + "/mins" + index);
    const double high = number(group + "/maxs" + index);
    return byte_table([&](int byte) { return low + (high - low) * byte / 255; });
  }

 private:
  const Json& at(const std::string& path, bool (Json::*is_right)() const, const char* kind) const {
    if (!has(path)) bad_data("has no {}", path);
    const Json& value = root_[Json::json_pointer(path)];
    if (!(value.*is_right)()) bad_data("{} is not {}", path, kind);
    return value;
  }

  Json root_;
};

}  // namespace

Meta parse_meta(std::string_view text) {
  const Fields fields(text);
  if (fields.has("/lodLevels")) {
    fail(ErrorKind::kUnsupported,
         "is the index of a streamed SOG; name one of its chunks' folders");
  }
  if (!fields.has("/means")) bad_data("does not describe a SOG scene: it has no 'means'");
  Meta meta;
  meta.version = fields.has("/version") ? static_cast<int>(fields.whole("/version", INT32_MAX)) : 1;
  if (meta.version != 1 && meta.version != 2) {
    fail(ErrorKind::kUnsupported, "is SOG version {}; versions 1 and 2 can be read", meta.version);
  }
  const bool ranges = meta.version == 1;
  meta.count = fields.whole(ranges ? "/means/shape/0" : "/count", kMaxRows);
  if (fields.has("/model")) meta.model = fields.text("/model");
  for (size_t i = 0; i < 3; ++i) {
    const std::string index = fmt::format("/{}", i);
    meta.mins[i] = fields.number("/means/mins" + index);
    meta.maxs[i] = fields.number("/means/maxs" + index);
    meta.scales[i] = ranges ? fields.range("/scales", index) : fields.codebook("/scales");
    meta.colours[i] = ranges ? fields.range("/sh0", index) : fields.codebook("/sh0");
  }
  if (ranges) meta.opacities = fields.range("/sh0", "/3");
  for (const char* path :
       {"/means/files/0", "/means/files/1", "/quats/files/0", "/scales/files/0", "/sh0/files/0"}) {
    meta.files.push_back(fields.text(path));
  }
  if (!fields.has("/shN")) return meta;
  meta.files.push_back(fields.text("/shN/files/0"));
  meta.files.push_back(fields.text("/shN/files/1"));
  meta.sh = ranges ? fields.range("/shN", "") : fields.codebook("/shN");
  if (fields.has("/shN/bands")) meta.sh_degree = static_cast<int>(fields.whole("/shN/bands", 3));
  if (fields.has("/shN/count"))
    meta.palette_entries = fields.whole("/shN/count", kMaxPaletteEntries);
  return meta;
}

std::string meta_text(const Meta& meta) {
  const auto group = [&](std::initializer_list<Role> roles, const ByteTable* codebook) {
    Json json;
    for (const Role role : roles) json["files"].push_back(meta.files[role]);
    if (codebook != nullptr) json["codebook"] = *codebook;
    return json;
  };
  Json root;
  root["version"] = 2;
  root["asset"]["generator"] = "gauspcc";
  root["count"] = meta.count;
  if (!meta.model.empty()) root["model"] = meta.model;
  root["means"] = group({kMeansLow, kMeansHigh}, nullptr);
  root["means"]["mins"] = meta.mins;
  root["means"]["maxs"] = meta.maxs;
  root["quats"] = group({kRotations}, nullptr);
  root["scales"] = group({kScales}, meta.scales.data());
  root["sh0"] = group({kColours}, meta.colours.data());
  if (meta.sh_degree > 0) {
    root["shN"] = group({kPalette, kLabels}, &meta.sh);
    root["shN"]["count"] = meta.palette_entries;
    root["shN"]["bands"] = meta.sh_degree;
  }
  return root.dump();
}

}  // namespace gauspcc::formats::sog
