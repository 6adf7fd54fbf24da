#include "gauspcc/render/camera.h"

#include <algorithm>

#include "gauspcc/core/error.h"
#include "gauspcc/core/file.h"
#include "gauspcc/core/json.h"

namespace gauspcc {
namespace {

template <class T>
T field(const nlohmann::json& entry, const char* name, const char* expected) {
  try {
    return entry.at(name).get<T>();
  } catch (const nlohmann::json::exception&) {
    bad_data("needs '{}', {}", name, expected);
  }
}

double number_within(const nlohmann::json& entry, const char* name, double least, double most) {
  const auto value = field<double>(entry, name, "a number");
  if (value < least || value > most) {
    bad_data("'{}' is {}; it must be from {} to {}", name, value, least, most);
  }
  return value;
}

Camera parse_camera(const nlohmann::json& entry) {
  using Triple = std::array<double, 3>;
  Camera camera;
  camera.width = static_cast<int>(number_within(entry, "width", 1, kMaxImageSide));
  camera.height = static_cast<int>(number_within(entry, "height", 1, kMaxImageSide));
  camera.fx = static_cast<float>(number_within(entry, "fx", 0.01, 1e7));
  camera.fy = static_cast<float>(number_within(entry, "fy", 0.01, 1e7));
  camera.position = Double3(field<Triple>(entry, "position", "three numbers"));
  const auto rows = field<std::array<Triple, 3>>(entry, "rotation", "three rows of three numbers");
  for (size_t axis = 0; axis < 3; ++axis) {
    camera.axes[axis] = Float3(Double3(rows[0][axis], rows[1][axis], rows[2][axis]));
  }
  for (size_t i = 0; i < 3; ++i) {
    for (size_t j = 0; j <= i; ++j) {
      const float error = dot(camera.axes[i], camera.axes[j]) - (i == j ? 1.0F : 0.0F);
      if (!(std::abs(error) < 0.02F)) bad_data("'rotation' is not a rotation matrix");
    }
  }
  return camera;
}

}  // namespace

Camera Camera::reduced(float factor) const {
  Camera result = *this;
  result.width = static_cast<int>(std::ceil(width / factor));
  result.height = static_cast<int>(std::ceil(height / factor));
  result.fx = fx / factor;
  result.fy = fy / factor;
  return result;
}

Camera Camera::cropped(int side) const {
  Camera result = *this;
  result.width = std::min(width, side);
  result.height = std::min(height, side);
  return result;
}

std::vector<Camera> parse_cameras(std::string_view json) {
  const nlohmann::json list = parse_json(json);
  if (!list.is_array()) bad_data("is not a list of cameras, as in a 3DGS cameras.json");
  if (list.empty()) bad_data("holds no cameras");
  std::vector<Camera> cameras;
  for (const nlohmann::json& entry : list) {
    cameras.push_back(
        at_place(fmt::format("camera {}", cameras.size()), [&] { return parse_camera(entry); }));
  }
  return cameras;
}

std::vector<Camera> read_cameras(const std::filesystem::path& path) {
  return at_place(path.string(), [&] {
    const Bytes bytes = read_file(path);
    return parse_cameras({reinterpret_cast<const char*>(bytes.data()), bytes.size()});
  });
}

}  // namespace gauspcc
