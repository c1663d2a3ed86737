#include "tools/host/files.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/stat.h>

#include <array>
#include <cerrno>
#include <cstdlib>

namespace lanewise::host {

std::error_code last_error() { return {errno, std::generic_category()}; }

std::error_code Descriptor::write(std::string_view text) const {
  while (!text.empty()) {
    const ssize_t written = ::write(number_, text.data(), text.size());
    if (written < 0) return last_error();
    text.remove_prefix(written);
  }
  return {};
}

bool is_refused(std::error_code error) {
  return error == std::errc::permission_denied || error == std::errc::operation_not_permitted;
}

Diagnostic cannot(std::string_view verb, const std::filesystem::path& file, std::error_code error) {
  if (is_refused(error))
    return {"HST103", fmt::format("no permission to {} it", verb), "run as root", file};
  return {"HST104", fmt::format("cannot {} it: {}", verb, error.message()),
          error == std::errc::read_only_file_system
              ? "run this outside the container or sandbox, or mount it writable"
              : "put that right, and try again",
          file};
}

Result<std::string> read_text(const std::filesystem::path& file) {
  constexpr std::size_t kMostBytes = std::size_t{16} << 20U;
  const Descriptor in(open(file.c_str(), O_RDONLY | O_CLOEXEC));
  if (!in) return fail(cannot("read", file, last_error()));
  std::string text;
  for (std::array<char, 4096> block{}; text.size() <= kMostBytes;) {
    const ssize_t size = read(in.number(), block.data(), block.size());
    if (size < 0) return fail(cannot("read", file, last_error()));
    if (size == 0) return text;
    text.append(block.data(), size);
  }
  return fail(cannot("read", file, std::make_error_code(std::errc::file_too_large)));
}

std::error_code replace_file(const std::filesystem::path& file, std::string_view text) {
  std::string draft = file.string() + ".XXXXXX";
  const Descriptor out(mkostemp(draft.data(), O_CLOEXEC));
  if (!out) return last_error();
  std::error_code error = out.write(text);
  if (!error && (fchmod(out.number(), 0644) != 0 || fsync(out.number()) != 0)) error = last_error();
  if (!error) std::filesystem::rename(draft, file, error);
  if (error) unlink(draft.c_str());
  return error;
}

}  // namespace lanewise::host
