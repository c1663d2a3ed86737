#include "test/support/fabrics.hpp"

#include <fstream>
#include <sstream>

#include "routing/fabric/builder.hpp"
#include "routing/formats/net_file.hpp"
#include "routing/generate/spec.hpp"

namespace lanewise::test {

std::string read_file(const std::filesystem::path& path) {
  std::ostringstream text;
  text << std::ifstream(path, std::ios::binary).rdbuf();
  return text.str();
}

std::string data_file(const std::string& name) {
  return read_file(std::filesystem::canonical(std::filesystem::path(LANEWISE_TEST_DATA) / name));
}

Fabric generated(const std::string& spec, std::uint8_t vls) {
  return with_vls(must(generate_fabric(spec)), vls);
}

Fabric parsed(const std::string& text) { return must(read_net_file(text, "test")); }

Fabric with_vls(const Fabric& fabric, std::uint8_t vls) {
  FabricBuilder builder(fabric);
  builder.set_vls_everywhere(vls);
  return must(builder.build());
}

SafeRouting routed(const Fabric& fabric, const RoutingSettings& settings) {
  SafeRouting routing = must(route_safely(fabric, settings));
  if (!routing.setbacks.empty()) throw std::runtime_error(to_string(routing.setbacks.front()));
  return routing;
}

PortIndex port_of(const Fabric& fabric, const std::string& node, PortNumber number) {
  for (const Node& candidate : fabric.nodes()) {
    if (candidate.name == node) return candidate.first_port + number;
  }
  throw std::runtime_error("no node is called " + node);
}

}  // namespace lanewise::test
