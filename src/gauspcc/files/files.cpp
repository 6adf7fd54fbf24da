#include "gauspcc/files/files.h"

#include "gauspcc/core/throttled.h"
#include "gauspcc/formats/text/tokens.h"
#include "gauspcc/geometry/model.h"

namespace gauspcc {
namespace {

// Runs work that holds a whole cloud because the format of `path` does not stream.
template <class Work>
auto held_whole(const std::filesystem::path& path, const Work& work) {
  try {
    return work();
  } catch (const std::bad_alloc&) {
    fail(ErrorKind::kLimit,
         "{}: out of memory: this kind of file is held whole, unlike a binary .ply",
         printable(path.string()));
  }
}

OpenSource open_any(const std::filesystem::path& path, const ReadOptions& reading,
                    const DecodeOptions& decoding) {
  if (!holds_gspc(path)) return open_source(path, reading);
  Source source = read_any(path, reading, decoding);
  Table table = table_of(std::make_shared<const Cloud>(std::exchange(source.cloud, {})));
  return {std::move(source), std::move(table)};
}

void add_warnings(std::vector<std::string>& all, const std::filesystem::path& path,
                  const std::vector<std::string>& more) {
  for (const std::string& warning : more) all.push_back(printable(path.string()) + ": " + warning);
}

void write_draft(const Draft& draft, const std::filesystem::path& path, Overwrite overwrite) {
  OutputFile file(path, overwrite);
  uint64_t offset = 0;
  throttled_for(draft.pieces.size(), 1, [&](size_t i) {
    file.write_at(offset, draft.pieces[i].read());
    offset += draft.pieces[i].size();
  });
  file.commit(Sync::kYes);  // Its source may be deleted next.
}

}  // namespace

NamedModel::NamedModel(const std::string& name, std::shared_ptr<const CellCoder> device)
    : thorough_(name == "best"), device_(std::move(device)) {
  if (name == "fast" || name == "best") return;
  if (name == "paper") {
    model_.reset(&paper_model(), [](const Model* /*built_in*/) {});
    return;
  }
  std::error_code ignored;
  if (!std::filesystem::exists(name, ignored)) {
    fail(ErrorKind::kBadArgument,
         "the model must be fast, best, paper or a .gspm file; there is no '{}'", printable(name));
  }
  model_ = at_place(name, [&] { return load_model(read_file(name)); });
}

EncodeOptions NamedModel::encoding(EncodeOptions options) const {
  options.model = model_.get();
  options.device = device_.get();
  options.thorough = thorough_;
  return options;
}

DecodeOptions NamedModel::decoding(DecodeOptions options) const {
  options.model = model_.get();
  options.device = device_.get();
  return options;
}

std::vector<std::string> warnings_of(const std::optional<SceneCheck>& check) {
  if (!check || check->damaged_rows == 0) return {};
  return {fmt::format("rows with NaN or a meaningless infinity, kept as they are: {}",
                      check->damaged_rows)};
}

std::vector<std::string> warnings_of_box(const Header& header) {
  if (std::ranges::none_of(header.attachments, &AttachmentEntry::refers_to_rows)) return {};
  return {"the box leaves out faces, lists or other elements, which refer to all the rows"};
}

bool holds_gspc(const std::filesystem::path& path) {
  std::error_code ignored;  // Opening the file reports it.
  if (is_directory(path, ignored)) return false;
  if (formats::lower_case(path.extension().string()) == ".gspc") return true;
  return at_place(path.string(), [&] {
    const InputFile file(path);
    Bytes start(std::min<uint64_t>(file.size(), 4));
    file.read_at(0, start);
    return is_gspc(start);
  });
}

CodedFile open_gspc(const std::filesystem::path& path) {
  const auto file = std::make_shared<const InputFile>(path);
  return {file->size(), [file](uint64_t offset, std::span<uint8_t> into) {
            file->read_at(offset, into);
            file->require_unchanged();
          }};
}

Source read_any(const std::filesystem::path& path, const ReadOptions& reading,
                const DecodeOptions& decoding) {
  if (!holds_gspc(path)) {
    if (decoding.box)
      fail(ErrorKind::kBadArgument, "{}: a box is for a .gspc only", printable(path.string()));
    return read_source(path, reading);
  }
  return at_place(path.string(), [&] {
    const CodedFile file = open_gspc(path);
    Source source{decode(file, decoding), "gspc", file.header().file_size, reading.frame};
    change_frame(source.cloud, reading.frame.value_or(Frame()), Frame());
    if (decoding.box) add_warnings(source.warnings, path, warnings_of_box(file.header()));
    return source;
  });
}

EncodedFile encode_file(const std::filesystem::path& input, const std::filesystem::path& output,
                        const EncodeOptions& options, Overwrite overwrite,
                        const ReadOptions& reading) {
  check_options(options);
  at_place(output.string(), [&] {
    if (formats::lower_case(output.extension().string()) != ".gspc") {
      fail(ErrorKind::kBadArgument, "the name must end in .gspc");
    }
    require_writable(output, overwrite);
  });
  OpenSource open = held_whole(input, [&] {
    return open_any(input, reading, {.model = options.model, .progress = options.progress});
  });
  Scratch scratch(output.parent_path());
  const Draft draft =
      at_place(input.string(), [&] { return encode(open.table, options, scratch); });
  at_place(output.string(), [&] { write_draft(draft, output, overwrite); });
  add_warnings(open.source.warnings, input, warnings_of(draft.check));
  return {draft.header, draft.header.file_size, open.source.bytes, draft.check,
          std::move(open.source.warnings)};
}

WriteReport decode_file(const std::filesystem::path& input, const std::filesystem::path& output,
                        const DecodeOptions& decoding, const WriteOptions& writing) {
  check_options(decoding);
  check_output(output, writing);
  const std::string name = input.string();
  const CodedFile file = at_place(name, [&] { return open_gspc(input); });
  WriteReport report;
  if (can_stream(output, writing)) {
    CloudStream stream =
        at_place(name, [&] { return decode_stream(file, decoding, output.parent_path()); });
    stream.block = [&name, block = stream.block](size_t i) {
      return at_place(name, [&] { return block(i); });
    };
    report = write_stream(std::move(stream), output, writing);
  } else {
    report = held_whole(output, [&] {
      return write_cloud(at_place(name, [&] { return decode(file, decoding); }), output, writing);
    });
  }
  if (decoding.box) {
    if (report.rows == 0) add_warnings(report.warnings, input, {"no point is in the box"});
    add_warnings(report.warnings, input, warnings_of_box(file.header()));
  }
  return report;
}

}  // namespace gauspcc
