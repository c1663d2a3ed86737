// The command's only way to files.
#pragma once

#include <filesystem>

#include "routing/formats/inputs.hpp"
#include "routing/formats/sink.hpp"

namespace lanewise {

// "-" is standard input.
Result<InputFile> read_file_at(const std::filesystem::path& path);

// A file. Of a directory: the plugin's snapshot, or else OpenSM's or ibdiagnet's dumps, or else
// all.
Result<std::vector<InputFile>> read_files_at(const std::filesystem::path& path);

// "-" is standard output. A regular file is replaced whole, or left as it was.
using Content = std::function<void(const Sink&)>;
Result<void> write_file_at(const std::filesystem::path& path, const Content& content);
inline Content text_content(std::string text) {
  return [text = std::move(text)](const Sink& out) { out(text); };
}

}  // namespace lanewise
