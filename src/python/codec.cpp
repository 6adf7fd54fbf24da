#include <nanobind/stl/array.h>
#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/string.h>

#include "gauspcc/cloud/position_array.h"
#include "gauspcc/core/error.h"
#include "gauspcc/device/array_codec.h"
#include "gauspcc/files/files.h"
#include "gauspcc/files/folder.h"
#include "python/arrays.h"
#include "python/bindings.h"

namespace gauspcc::python {
namespace {

using Path = std::filesystem::path;

using Corners = std::array<double, 6>;

template <class T>
constexpr const char* kWanted = std::is_same_v<T, bool>       ? "True or False"
                                : std::is_unsigned_v<T>       ? "an int that is not negative"
                                : std::is_integral_v<T>       ? "an int"
                                : std::is_floating_point_v<T> ? "a number"
                                : std::is_same_v<T, Corners> ? "six numbers, x0, y0, z0, x1, y1, z1"
                                : std::is_same_v<T, Path>    ? "a str or a path"
                                                             : "a str";

// Takes the keyword arguments of a call by name, and refuses any that are left over.
class Keywords {
 public:
  explicit Keywords(const nb::dict& given) : left_(nb::cast<nb::dict>(given.attr("copy")())) {}

  template <class T>
  std::optional<T> take(const char* name) {
    nb::object value = left_.attr("pop")(name, nb::none());
    if (value.is_none()) return std::nullopt;
    if (nb::isinstance(value, nb::module_::import_("numpy").attr("bool_")))
      value = nb::bool_(value);
    // True would pass for 1, so a flag in the place of the voxel size would round the positions.
    T result{};
    if (nb::isinstance<nb::bool_>(value) != std::is_same_v<T, bool> ||
        !nb::try_cast(value, result)) {
      fail(ErrorKind::kBadArgument, "{} must be {}, not {}", name, kWanted<T>,
           nb::repr(value).c_str());
    }
    return result;
  }
  bool flag(const char* name) { return take<bool>(name).value_or(false); }
  Overwrite overwrite() { return Overwrite{flag("force")}; }
  NamedModel model() {
    device_ =
        device::open_device(take<std::string>("device").value_or("cpu"), take<uintptr_t>("stream"));
    return NamedModel(take<Path>("model").value_or("fast").string(), device_);
  }
  // After model().
  [[nodiscard]] const device::Device& device() const {
    if (!device_) fail(ErrorKind::kBadArgument, "the device cannot be cpu here");
    return *device_;
  }
  std::optional<Frame> frame(const char* name) {
    const std::optional<std::string> letters = take<std::string>(name);
    return letters ? std::optional(Frame::named(*letters)) : std::nullopt;
  }

  EncodeOptions encoding(const NamedModel& model) {
    const std::optional<Path> cameras = take<Path>("cameras");
    return model.encoding({.voxel_size = take<double>("voxel_size"),
                           .positions_only = flag("positions_only"),
                           .keep_order = flag("keep_order"),
                           .lossless = flag("lossless"),
                           .quality = take<int>("quality"),
                           .target_size = take<uint64_t>("target_size"),
                           .target_psnr = take<double>("target_psnr"),
                           .cameras = cameras ? read_cameras(*cameras) : std::vector<Camera>(),
                           .verify = flag("verify")});
  }
  DecodeOptions decoding(const NamedModel& model) {
    DecodeOptions options = model.decoding(
        {.memory_limit = take<uint64_t>("memory_limit").value_or(kDefaultMemoryLimit)});
    if (const auto corners = take<Corners>("box")) {
      const auto [x0, y0, z0, x1, y1, z1] = *corners;
      options.box = {{x0, y0, z0}, {x1, y1, z1}};
    }
    return options;
  }
  ReadOptions reading() { return {frame("from_frame")}; }
  WriteOptions writing() {
    return {overwrite(), frame("to_frame"), flag("ascii"), flag("original_layout"),
            take<int>("spz_version")};
  }

  // The last thing to call: runs `work` without the GIL, and returns its result.
  template <class Work>
  auto run(Work work) {
    const int threads = take<int>("threads").value_or(0);
    if (!left_.empty()) {
      throw nb::type_error(
          fmt::format("unexpected keyword argument {}", nb::repr(left_.keys()[0]).c_str()).c_str());
    }
    std::optional<decltype(work())> result;
    run_released(threads, [&] { result = work(); });
    return std::move(result).value();
  }

 private:
  nb::dict left_;
  std::shared_ptr<const device::Device> device_;
};

// They are issued for the caller of the gauspcc function that is running.
void warn(const std::vector<std::string>& messages) {
  for (const std::string& message : messages) {
    nb::module_::import_("warnings")
        .attr("warn")(to_str(message), nb::module_::import_("gauspcc.errors").attr("DataWarning"),
                      2);
  }
}

template <class Source>
nb::tuple encode_from(const nb::dict& given, Source source) {
  Keywords keywords(given);
  const NamedModel model = keywords.model();
  const EncodeOptions options = keywords.encoding(model);
  Encoded encoded = keywords.run([&] { return encode(source(), options); });
  warn(warnings_of(encoded.check));
  return nb::make_tuple(nb::bytes(encoded.file.data(), encoded.file.size()),
                        to_array(std::move(encoded.order)));
}

nb::tuple encode_positions(const InputArray& xyz, const nb::dict& given) {
  if (xyz.ndim() != 2 || xyz.shape(1) != 3) {
    fail(ErrorKind::kBadArgument, "positions must have the shape (N, 3)");
  }
  const ScalarType type = type_of(xyz.dtype());
  const auto size = static_cast<ptrdiff_t>(size_of(type));
  return encode_from(given, [&] {
    return cloud_from_array(xyz.data(), type, xyz.shape(0), xyz.stride(0) * size,
                            xyz.stride(1) * size);
  });
}

nb::tuple encode_cloud(nb::handle cloud, const nb::dict& given) {
  const Cloud copy = to_cloud(cloud);
  return encode_from(given, [&]() -> const Cloud& { return copy; });
}

Cloud decoded(const InputBytes& data, const nb::dict& given) {
  Keywords keywords(given);
  const NamedModel model = keywords.model();
  const DecodeOptions options = keywords.decoding(model);
  return keywords.run([&] { return decode(ByteSpan(data.data(), data.size()), options); });
}

bool is_given(const nb::dict& given, const char* name) {
  return !given.attr("get")(name).is_none();
}

nb::tuple decode_cloud(const InputBytes& data, const nb::dict& given) {
  Cloud cloud = decoded(data, given);
  if (is_given(given, "box")) warn(warnings_of_box(CodedFile({data.data(), data.size()}).header()));
  return to_fields(std::move(cloud));
}

OutputArray decode_positions(const InputBytes& data, const nb::dict& given) {
  const Cloud cloud = decoded(data, given);
  const ScalarType type = position_array_type(cloud);
  Bytes xyz(3 * cloud.rows * size_of(type));
  run_released(0, [&] { write_position_array(cloud, xyz.data()); });
  return to_array(std::move(xyz), {cloud.rows, 3}, dtype_of(type));
}

// On the host, or on the current GPU if the device is cuda.
template <class... Constraints>
using AnyArray = nb::ndarray<nb::c_contig, Constraints...>;

template <class Array>
device::PointArray points_of(const Array& xyz) {
  return {const_cast<void*>(static_cast<const void*>(xyz.data())), type_of(xyz.dtype()),
          xyz.shape(0), xyz.device_type() != nb::device::cpu::value};
}

nb::object encode_array(const AnyArray<nb::ro, nb::shape<-1, 3>>& xyz,
                        const std::optional<AnyArray<int64_t, nb::ndim<1>>>& order,
                        const nb::list& comments, const nb::dict& given) {
  if (order && (order->size() != xyz.shape(0) || order->device_type() != xyz.device_type()))
    fail(ErrorKind::kBadArgument, "the order must be as long as the positions, and beside them");
  std::vector<std::string> lines;
  for (const nb::handle comment : comments) lines.push_back(from_str(comment));
  Keywords keywords(given);
  const NamedModel model = keywords.model();
  const EncodeOptions options = keywords.encoding(model);
  const device::PointArray points = points_of(xyz);
  const Bytes file = keywords.run([&] {
    return device::encode_array(keywords.device(), points, lines, options,
                                order ? order->data() : nullptr)
        .value_or(Bytes());
  });
  return file.empty() ? nb::none() : nb::object(nb::bytes(file.data(), file.size()));
}

// `allocate(rows, type name)` makes the array that this fills and returns.
nb::object decode_array(const InputBytes& data, const nb::callable& allocate,
                        const nb::dict& given) {
  Keywords keywords(given);
  const NamedModel model = keywords.model();
  const DecodeOptions options = keywords.decoding(model);
  const ByteSpan bytes(data.data(), data.size());
  const std::optional<device::PointArray> wanted =
      device::array_for(CodedFile(bytes).header(), options);
  if (!wanted) return nb::none();
  const nb::object result = allocate(wanted->rows, std::string(name_of(wanted->type)));
  const auto xyz = nb::cast<AnyArray<nb::shape<-1, 3>>>(result, false);
  const device::PointArray points = points_of(xyz);
  return keywords.run(
             [&] { return device::decode_array(keywords.device(), bytes, options, points); })
             ? result
             : nb::none();
}

nb::tuple read(const Path& path, const nb::dict& given) {
  Keywords keywords(given);
  const NamedModel model = keywords.model();
  const ReadOptions reading = keywords.reading();
  const DecodeOptions decoding = keywords.decoding(model);
  if (is_given(given, "memory_limit") && !holds_gspc(path)) {
    fail(ErrorKind::kBadArgument, "{}: a memory limit is for a .gspc only",
         printable(path.string()));
  }
  Source source = keywords.run([&] { return read_any(path, reading, decoding); });
  return nb::make_tuple(to_fields(std::move(source.cloud)), to_strs(source.warnings));
}

// The fields of a gauspcc.Written.
nb::tuple written(const WriteReport& report) {
  return nb::make_tuple(report.rows, report.bytes, nb::none(), to_strs(report.warnings));
}

nb::tuple write(nb::handle cloud, const Path& path, const nb::dict& given) {
  Keywords keywords(given);
  const WriteOptions writing = keywords.writing();
  const Cloud copy = to_cloud(cloud);
  return written(keywords.run([&] { return write_cloud(copy, path, writing); }));
}

nb::tuple encode_one_file(const Path& input, const Path& output, const nb::dict& given) {
  Keywords keywords(given);
  const NamedModel model = keywords.model();
  const EncodeOptions options = keywords.encoding(model);
  const Overwrite overwrite = keywords.overwrite();
  const ReadOptions reading = keywords.reading();
  const EncodedFile file =
      keywords.run([&] { return encode_file(input, output, options, overwrite, reading); });
  return nb::make_tuple(file.header.rows(), file.bytes,
                        file.check ? std::optional(file.check->psnr) : std::nullopt,
                        to_strs(file.warnings));
}

nb::tuple decode_one_file(const Path& input, const Path& output, const nb::dict& given) {
  Keywords keywords(given);
  const NamedModel model = keywords.model();
  const WriteOptions writing = keywords.writing();
  const DecodeOptions decoding = keywords.decoding(model);
  return written(keywords.run([&] { return decode_file(input, output, decoding, writing); }));
}

// Throws what either of those two would, whatever its files.
void check_file_options(bool decoding, const nb::dict& given) {
  Keywords keywords(given);
  const NamedModel model = keywords.model();
  if (decoding) {
    check_options(keywords.decoding(model));
    keywords.writing();
  } else {
    check_options(keywords.encoding(model));
    keywords.overwrite();
    keywords.reading();
  }
  keywords.run([] { return true; });
}

nb::tuple summary(const InputBytes& data) {
  const auto [header, components] = summarize(CodedFile({data.data(), data.size()}));
  const nb::dict sizes;
  for (const Component& component : components) sizes[to_str(component.name)] = component.bytes;
  const auto [x, y, z] = header.grid.origin;
  return nb::make_tuple(header.rows(), header.grid.step, nb::make_tuple(x, y, z), sizes,
                        to_strs(header.comments));
}

nb::list jobs(const Path& inputs, const Path& outputs, bool decoding) {
  nb::list pairs;
  for (const FileJob& job : list_jobs(inputs, outputs, Direction{decoding})) {
    pairs.append(nb::make_tuple(job.input, job.output));
  }
  return pairs;
}

}  // namespace

void bind_codec(nb::module_& module) {
  module.def("encode_positions", encode_positions);
  module.def("decode_positions", decode_positions);
  module.def("encode_array", encode_array, nb::arg().noconvert(), nb::arg().noconvert().none(),
             nb::arg(), nb::arg());
  module.def("decode_array", decode_array);
  module.def("encode", encode_cloud);
  module.def("decode", decode_cloud);
  module.def("summary", summary);
  module.def("read", read);
  module.def("write", write);
  module.def("write_bytes", [](const Path& path, const InputBytes& data) {
    at_place(path.string(), [&] { write_file(path, {data.data(), data.size()}, Overwrite::kYes); });
  });
  module.def("encode_file", encode_one_file);
  module.def("decode_file", decode_one_file);
  module.def("check_file_options", check_file_options);
  module.def("list_jobs", jobs);
  module.def("prepare_job", [](const Path& input, const Path& output, bool force) {
    return prepare_job({input, output}, Overwrite{force});
  });
}

}  // namespace gauspcc::python
