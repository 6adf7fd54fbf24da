#include "gauspcc/formats/formats.h"

#include <algorithm>

#include "gauspcc/core/error.h"
#include "gauspcc/formats/format.h"
#include "gauspcc/formats/record_table.h"
#include "gauspcc/formats/table/column_names.h"
#include "gauspcc/formats/table/records.h"
#include "gauspcc/formats/text/tokens.h"

namespace gauspcc {
namespace {

using namespace formats;

struct Format {
  std::string_view ending;
  Source (*read)(const Input&) = nullptr;
  void (*write)(const Cloud&, const Output&) = nullptr;
  std::string_view magic{};      ///< Overrules the name of a file that starts with it.
  std::optional<Frame> frame{};  ///< The one that its specification demands.
  void (*stream)(const CloudStream&, const Output&) = nullptr;
};

// Of an outline, the writers of these tables write just the header.

void stream_npy(const CloudStream& stream, const Output& output) {
  write_npy(stream.outline, output);
  for_each_block(stream,
                 [&](const Cloud& block) { append_records(output, columns_of(block.columns)); });
}

void stream_csv(const CloudStream& stream, const Output& output) {
  write_csv(stream.outline, output);
  for_each_block(stream,
                 [&](const Cloud& block) { append_lines(output, columns_of(block.columns), ','); });
}

// The first ending that fits is taken.
constexpr Format kFormats[] = {
    {".compressed.ply", read_ply, write_compressed_ply, "ply\r"},
    {".ply", read_ply, write_ply, "ply\n", {}, stream_ply},
    {".spz", read_spz, write_spz, "NGSP"},
    {".sog", read_sog_bundle, write_sog, "PK\3\4"},
    {".json", read_sog_folder},
    {".splat", read_dot_splat, write_dot_splat},
    {".glb", nullptr, write_glb, {}, Frame{{'L', 'U', 'F'}}},
    {".bin", read_lidar_scan},
    {".npy", read_npy, write_npy, "\x93NUMPY", {}, stream_npy},
    {".xyz", read_text, write_xyz},
    {".txt", read_text, write_xyz},
    {".csv", read_text, write_csv, {}, {}, stream_csv},
};

// The format that the name asks for, among those that have `action`.
template <class Action>
const Format& format_named(const std::filesystem::path& path, Action Format::*action,
                           ErrorKind otherwise, std::string_view verb) {
  const std::string name = lower_case(path.filename().string());
  std::string endings;
  for (const Format& format : kFormats) {
    if (format.*action == nullptr) continue;
    if (name.ends_with(format.ending)) return format;
    endings += fmt::format(" {}", format.ending);
  }
  fail(otherwise, "cannot {} this kind of file; the name must end in one of{}", verb, endings);
}

const Format& input_format(const Input& input) {
  if (input.file.size() == 0) bad_data("is empty");
  const Bytes start = input.bytes(0, std::min<uint64_t>(8, input.file.size()));
  for (const Format& format : kFormats) {
    if (!format.magic.empty() && text_of(start).starts_with(format.magic)) return format;
  }
  return format_named(input.path, &Format::read, ErrorKind::kUnsupported, "read");
}

const Format& output_format(const std::filesystem::path& path, const WriteOptions& options) {
  const Format& format = format_named(path, &Format::write, ErrorKind::kBadArgument, "write");
  if ((options.ascii || options.original_layout) && format.write != write_ply) {
    fail(ErrorKind::kBadArgument, "ASCII and the original layout are for a plain .ply only");
  }
  if (options.spz_version && format.write != write_spz) {
    fail(ErrorKind::kBadArgument, "an SPZ version is for a .spz only");
  }
  if (options.spz_version && options.spz_version != 3 && options.spz_version != 4) {
    fail(ErrorKind::kBadArgument, "the SPZ version must be 3 or 4, not {}", *options.spz_version);
  }
  return format;
}

void name_file_in(std::vector<std::string>& warnings, const std::filesystem::path& path) {
  for (std::string& warning : warnings) warning.insert(0, printable(path.string()) + ": ");
}

void standardise(Cloud& cloud, const std::optional<Frame>& frame) {
  standardise_names(cloud);
  change_frame(cloud, frame.value_or(Frame()), Frame());
}

// With `left`, rows may be left in the file, which it then receives.
Source read_or_open(const std::filesystem::path& given, const ReadOptions& options, Table* left) {
  std::error_code ignored;  // Opening the file reports it.
  const std::filesystem::path path = is_directory(given, ignored) ? given / "meta.json" : given;
  if (path != given && !exists(path, ignored)) {
    fail(ErrorKind::kIo, "{}: is a folder, and no SOG scene: it has no meta.json",
         printable(given.string()));
  }
  return at_place(path.string(), [&] {
    const auto file = std::make_shared<const InputFile>(path);
    const Input input{path, *file, left != nullptr};
    Source source = input_format(input).read(input);
    file->require_unchanged();
    source.bytes += file->size();
    if (options.frame) source.frame = options.frame;
    if (left != nullptr && source.records) {
      *left = changed(table_of_records(file, *source.records, std::move(source.cloud)),
                      [frame = source.frame](Cloud& cloud) { standardise(cloud, frame); });
    } else {
      standardise(source.cloud, source.frame);
    }
    name_file_in(source.warnings, path);
    return source;
  });
}

// write(format, output, turn) is given what puts a cloud in its final frame, if it is not in it.
template <class Write>
WriteReport write_whole(const Cloud& outline, const std::filesystem::path& path,
                        const WriteOptions& options, const Write& write) {
  return at_place(path.string(), [&] {
    const Format& format = output_format(path, options);
    static_cast<void>(outline.positions());
    OutputFile file(path, options.overwrite);
    WriteReport report{.rows = outline.rows, .frame = options.frame ? options.frame : format.frame};
    const Frame frame = report.frame.value_or(Frame());
    write(
        format, Output{file, options, report}, frame == Frame() ? Change() : [frame](Cloud& cloud) {
          change_frame(cloud, Frame(), frame);
        });
    file.commit();
    name_file_in(report.warnings, path);
    return report;
  });
}

// Carries a stream's error past the code that would put the output's name on it.
struct StreamFailure {
  Error error;
};

}  // namespace

Source read_source(const std::filesystem::path& path, const ReadOptions& options) {
  return read_or_open(path, options, nullptr);
}

OpenSource open_source(const std::filesystem::path& path, const ReadOptions& options) {
  OpenSource open;
  open.source = read_or_open(path, options, &open.table);
  if (!open.source.records)
    open.table = table_of(std::make_shared<const Cloud>(std::move(open.source.cloud)));
  open.source.cloud = {};
  return open;
}

Cloud read_cloud(const std::filesystem::path& path, const ReadOptions& options) {
  return read_source(path, options).cloud;
}

bool has_readable_name(const std::filesystem::path& path) {
  const std::string name = lower_case(path.filename().string());
  return std::any_of(std::begin(kFormats), std::end(kFormats), [&](const Format& format) {
    return format.read != nullptr && name.ends_with(format.ending);
  });
}

void check_output(const std::filesystem::path& path, const WriteOptions& options) {
  at_place(path.string(), [&] {
    output_format(path, options);
    require_writable(path, options.overwrite);
  });
}

WriteReport write_cloud(const Cloud& cloud, const std::filesystem::path& path,
                        const WriteOptions& options) {
  return write_whole(cloud, path, options,
                     [&](const Format& format, const Output& output, const Change& turn) {
                       if (!turn) return format.write(cloud, output);
                       Cloud turned = cloud;
                       turn(turned);
                       format.write(turned, output);
                     });
}

bool can_stream(const std::filesystem::path& path, const WriteOptions& options) {
  return output_format(path, options).stream != nullptr && !options.original_layout;
}

WriteReport write_stream(CloudStream stream, const std::filesystem::path& path,
                         const WriteOptions& options) {
  if (!can_stream(path, options))
    fail(ErrorKind::kBadArgument, "{}: needs all the rows at once", printable(path.string()));
  stream.block = [block = stream.block](size_t i) {
    try {
      return block(i);
    } catch (const Error& error) {
      throw StreamFailure{error};
    }
  };
  try {
    return write_whole(stream.outline, path, options,
                       [&](const Format& format, const Output& output, const Change& turn) {
                         turn ? format.stream(changed(stream, turn), output)
                              : format.stream(stream, output);
                       });
  } catch (const StreamFailure& failure) {
    throw Error(failure.error);
  }
}

}  // namespace gauspcc
