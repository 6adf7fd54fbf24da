#include <chrono>

#include "cli/file_arguments.h"
#include "cli/pictures.h"
#include "gauspcc/core/error.h"
#include "gauspcc/files/files.h"
#include "gauspcc/formats/splat/unusual_scene.h"
#include "gauspcc/render/rasteriser.h"
#include "gauspcc/render/viewpoints.h"

namespace gauspcc::cli {
namespace {

constexpr size_t kInventedViewCount = 1000;

class Render : public Command {
 public:
  std::vector<Argument> arguments() override {
    std::vector<Argument> arguments = {
        {"IN", &input_, "A splat scene in any format"},
        {"OUT", &output_, "The picture, a .png"},
        cameras_argument(cameras_),
        {"--view", &view_, "Which camera or made-up view, from 0 (default: 0)", "N"}};
    model_.add_to(arguments);
    return arguments;
  }

  Report run(Overwrite overwrite) override {
    check_picture_output(output_, overwrite);
    std::vector<Camera> cameras = cameras_ ? read_cameras(*cameras_) : std::vector<Camera>();
    const int view = view_.value_or(0);
    const size_t count = cameras_ ? cameras.size() : kInventedViewCount;
    if (view < 0 || static_cast<size_t>(view) >= count) {
      fail(ErrorKind::kBadArgument, "--view is {}; it must be from 0 to {}", view, count - 1);
    }
    Source source = model_.read(input_);
    const Cloud cloud = formats::drawable(std::move(source.cloud));
    const Gaussians scene(at_place(input_.string(), [&] { return require_splats(cloud); }));
    if (!cameras_) cameras = invent_views(scene, view + 1);

    const auto start = std::chrono::steady_clock::now();
    const Image image = render(scene, cameras[view]);
    const std::chrono::duration<double> took = std::chrono::steady_clock::now() - start;
    at_place(output_.string(), [&] { write_file(output_, encode_png(image), overwrite); });
    return {fmt::format("{}: {}x{}, {} view {} of {} splats, drawn in {:.3f} s\n",
                        printable(output_.string()), image.width, image.height,
                        cameras_ ? "camera" : "made-up", view, cloud.rows, took.count()),
            {{"path", output_.string()},
             {"width", image.width},
             {"height", image.height},
             {"view", view},
             {"splats", cloud.rows},
             {"draw_seconds", took.count()}},
            source.warnings};
  }

 private:
  std::filesystem::path input_;
  std::filesystem::path output_;
  std::optional<std::string> cameras_;
  std::optional<int> view_;
  ModelArgument model_;
};

const Registration<Render> kRegistration(60, "render", "Draw a splat scene to a PNG");

}  // namespace
}  // namespace gauspcc::cli
