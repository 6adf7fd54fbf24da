#pragma once

#include <filesystem>
#include <memory>

#include "gauspcc/container/codec.h"
#include "gauspcc/formats/formats.h"

// The codec from file to file, as the command and every binding offer it. Errors name the file,
// and an output appears whole or not at all.

namespace gauspcc {

/// What a user's "fast", "best", "paper" or path of a .gspm file stands for.
/// It must outlive the options that it makes.
class NamedModel {
 public:
  /// `device` is from open_device().
  explicit NamedModel(const std::string& name, std::shared_ptr<const CellCoder> device = nullptr);

  [[nodiscard]] EncodeOptions encoding(EncodeOptions options) const;
  [[nodiscard]] DecodeOptions decoding(DecodeOptions options = {}) const;

 private:
  bool thorough_;
  std::shared_ptr<const Model> model_;
  std::shared_ptr<const CellCoder> device_;
};

/// What a user should be told of an encoded scene, and of decoding a box of a file.
[[nodiscard]] std::vector<std::string> warnings_of(const std::optional<SceneCheck>& check);
[[nodiscard]] std::vector<std::string> warnings_of_box(const Header& header);

/// Whether the file is a .gspc, by its first bytes or, if it has none to go by, its name.
[[nodiscard]] bool holds_gspc(const std::filesystem::path& path);

/// Reading it throws if the file has changed since. Errors do not name the file.
[[nodiscard]] CodedFile open_gspc(const std::filesystem::path& path);

/// Reads a file of any format, .gspc too.
[[nodiscard]] Source read_any(const std::filesystem::path& path, const ReadOptions& = {},
                              const DecodeOptions& = {});

struct EncodedFile {
  Header header;
  uint64_t bytes = 0;
  uint64_t input_bytes = 0;
  std::optional<SceneCheck> check;
  std::vector<std::string> warnings;
};

/// Neither of these needs the cloud to fit in memory, if the other file's format streams.
/// What must wait does so in the output's folder.
EncodedFile encode_file(const std::filesystem::path& input, const std::filesystem::path& output,
                        const EncodeOptions& = {}, Overwrite = Overwrite::kNo,
                        const ReadOptions& = {});

/// The extension of `output` picks its format.
WriteReport decode_file(const std::filesystem::path& input, const std::filesystem::path& output,
                        const DecodeOptions& = {}, const WriteOptions& = {});

}  // namespace gauspcc
