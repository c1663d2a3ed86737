#include "tools/load_fabric.hpp"

#include <array>
#include <cerrno>
#include <fstream>
#include <system_error>

#include "routing/formats/net_file.hpp"
#include "routing/generate/spec.hpp"

namespace lanewise {

Result<Fabric> load_fabric(const std::string& name) {
  constexpr std::size_t kMostBytes = std::size_t{256} << 20U;
  std::ifstream file(name, std::ios::binary);
  if (!file && errno == ENOENT && name.find(':') != std::string::npos &&
      name.find('/') == std::string::npos) {
    return generate_fabric(name);
  }
  std::string text;
  for (std::array<char, 1U << 16U> block{}; file && text.size() <= kMostBytes;) {
    file.read(block.data(), block.size());
    text.append(block.data(), file.gcount());
  }
  if (text.size() > kMostBytes)
    return fail({"CLI001", "larger than 256 MiB", "check that this is a topology file", name});
  if (!file.eof()) {
    return fail({"CLI002", "cannot read it: " + std::generic_category().message(errno),
                 "name a topology file, or a spec such as torus:4x4", name});
  }
  return read_net_file(text, name);
}

}  // namespace lanewise
