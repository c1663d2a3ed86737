#include "plugins/torus_file.hpp"

#include <filesystem>
#include <fstream>
#include <sstream>

namespace lanewise {
namespace {

Result<TorusConf> read_torus_file(const std::filesystem::path& path) {
  constexpr std::uintmax_t kLargest = 1U << 20U;
  const auto unreadable = [&](std::string why) {
    return fail({"TOR011", "the file is not used: " + std::move(why),
                 "make it a readable text file, or remove it", path.string()});
  };
  // This also refuses a pipe, which would hold up the sweep.
  std::error_code error;
  const std::uintmax_t size = std::filesystem::file_size(path, error);
  if (error == std::errc::no_such_file_or_directory) return TorusConf{};
  if (error) return unreadable(error.message());
  if (size > kLargest) return unreadable("it is larger than 1 MiB");
  const std::ifstream file(path, std::ios::binary);
  if (!file) return unreadable("it cannot be opened");
  std::ostringstream text;
  text << file.rdbuf();
  return parse_torus_conf(text.str(), path.string());
}

}  // namespace

TorusConfSource torus_file(const osm_opensm_t& osm) {
  return [&osm]() -> Result<TorusConf> {
    const char* path = osm.subn.opt.torus_conf_file;
    return path == nullptr ? TorusConf{} : read_torus_file(path);
  };
}

}  // namespace lanewise
