#include "tools/input/files.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <fstream>

namespace lanewise {
namespace {

namespace fs = std::filesystem;

constexpr std::uintmax_t kMebibyte = 1U << 20U;

// Dumps have a line for every switch and LID.
std::uintmax_t size_limit(Format format) {
  return (is_topology(format) && format != Format::snapshot ? 256 : 4096) * kMebibyte;
}

std::unexpected<Diagnostics> unreadable(const fs::path& path, const std::string& cause) {
  return fail({"CLI002", "cannot read it: " + cause, "check its name and permissions", path});
}

std::string last_error() { return std::generic_category().message(errno); }

// Of each kind of dump, the names that it goes by. The first that is there is read.
const std::vector<std::vector<std::string_view>>& dump_names() {
  static const std::vector<std::vector<std::string_view>> names{
      {"opensm-subnet.lst", "ibdiagnet2.lst", "ibdiagnet.lst"},
      {"opensm-lfts.dump", "opensm.fdbs", "ibdiagnet2.fdbs", "ibdiagnet.fdbs"},
      {"opensm.mcfdbs", "ibdiagnet2.mcfdbs", "ibdiagnet.mcfdbs"},
      {"opensm-sl2vl.dump", "ibdiagnet2.slvl", "ibdiagnet.slvl"},
      {"opensm-path-sl.dump", "opensm-path-records.dump", "ibdiagnet2.psl", "ibdiagnet.psl"}};
  return names;
}

std::vector<fs::path> files_in(const fs::path& folder, std::error_code& error) {
  // It is all that the dumps are, and has the SLs that they lack.
  if (const fs::path own = folder / "lanewise.snapshot.json"; fs::exists(own, error)) return {own};
  std::vector<fs::path> paths;
  for (const auto& names : dump_names()) {
    const auto found = std::ranges::find_if(
        names, [&](std::string_view name) { return fs::exists(folder / name, error); });
    if (found != names.end()) paths.push_back(folder / *found);
  }
  if (!paths.empty()) return paths;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder, error)) {
    const std::string name = entry.path().filename();
    if (entry.is_regular_file() && !name.starts_with('.') && !name.ends_with('~'))
      paths.push_back(entry.path());
  }
  std::ranges::sort(paths);
  return paths;
}

}  // namespace

Result<InputFile> read_file_at(const fs::path& path) {
  const fs::path real = path == "-" ? "/dev/stdin" : path;
  std::ifstream stream(real, std::ios::binary);
  InputFile file{path == "-" ? "standard input" : path.string(), ""};
  std::array<char, 1U << 16U> block{};
  const auto read_block = [&] {
    stream.read(block.data(), block.size());
    file.text.append(block.data(), stream.gcount());
  };
  if (stream) read_block();
  if (file.text.contains('\0')) {
    return fail({"CLI004", "this is not text in UTF-8: it may be compressed, or in UTF-16",
                 "unpack it, or save it as UTF-8", file.name});
  }
  // The first block tells what limit holds, so that a wrong file is refused before it is read.
  std::error_code no_size;
  const std::uintmax_t size = fs::is_regular_file(real, no_size) ? fs::file_size(real, no_size) : 0;
  const std::uintmax_t limit = size_limit(format_of(file.text));
  if (size <= limit) file.text.reserve(size);
  while (stream && std::max<std::uintmax_t>(size, file.text.size()) <= limit) read_block();
  if (std::max<std::uintmax_t>(size, file.text.size()) > limit) {
    return fail({"CLI001", fmt::format("larger than {} MiB", limit / kMebibyte),
                 "check that this is the file that you mean", file.name});
  }
  if (!stream.eof()) return unreadable(path, last_error());
  file.format = format_of(file.text);
  return file;
}

Result<std::vector<InputFile>> read_files_at(const fs::path& path) {
  std::error_code error;
  std::vector<fs::path> paths{path};
  if (fs::is_directory(path, error)) {
    paths = files_in(path, error);
    if (paths.empty()) return unreadable(path, error ? error.message() : "the directory is empty");
  }
  std::vector<InputFile> files;
  for (const fs::path& each : paths) {
    auto file = read_file_at(each);
    if (!file) return std::unexpected(file.error());
    // With no group, this dump is empty, and so has no content to tell it by.
    if (each.extension() == ".mcfdbs") file->format = Format::mcfdbs;
    files.push_back(std::move(*file));
  }
  return files;
}

Result<void> write_file_at(const fs::path& path, const Content& content) {
  const auto unwritable = [&](const std::string& cause) {
    return fail({"CLI005", "cannot write it: " + cause, "check its directory and the disk", path});
  };
  if (path == "-") {
    content([](std::string_view text) { std::fwrite(text.data(), 1, text.size(), stdout); });
    if (std::ferror(stdout) == 0) return {};
    return unwritable(last_error());
  }
  std::error_code error;
  const fs::file_status old = fs::status(path, error);
  const bool in_place = fs::exists(old) && !fs::is_regular_file(old);
  const fs::path target = fs::is_regular_file(old) ? fs::canonical(path) : path;
  const fs::path draft =
      in_place ? path : fs::path(fmt::format("{}.{}~", target.string(), getpid()));
  std::ofstream stream(draft, std::ios::binary);
  if (fs::is_regular_file(old)) fs::permissions(draft, old.permissions(), error);
  if (stream) content([&](std::string_view text) { stream << text; });
  stream.close();
  if (stream && (in_place || std::rename(draft.c_str(), target.c_str()) == 0)) return {};
  const std::string cause = last_error();
  if (!in_place) fs::remove(draft, error);
  return unwritable(cause);
}

}  // namespace lanewise
