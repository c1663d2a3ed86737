#include "test/bench/parts.hpp"
#include "test/support/fabrics.hpp"
#include "test/support/requests.hpp"

namespace lanewise::bench {

Fabric fabric_named(const std::string& name) {
  return std::filesystem::exists(name) ? test::parsed(test::read_file(name))
                                       : test::generated(name);
}

std::string label_of(const std::string& name) {
  return '`' + std::filesystem::path(name).filename().string() + '`';
}

double figure_in(const std::string& json, const std::string& key) {
  const std::size_t at = json.find('"' + key + "\":");
  if (at == std::string::npos) throw std::runtime_error("no " + key + " in " + json.substr(0, 500));
  return std::stod(json.substr(at + key.size() + 3));
}

std::string policy_of(const Fabric& fabric, std::size_t count) {
  const auto hosts = test::addresses_in(fabric);
  count = std::min(count, hosts.size());
  std::string groups = "port-groups\n";
  std::string rules = "qos-match-rules\n";
  for (std::size_t i = 0; i < count; ++i) {
    const Port& port = fabric.port(fabric.port_with(hosts[i].lid));
    groups += fmt::format("port-group\nname: g{}\nport-name: \"{}/P{}\"\nend-port-group\n", i,
                          fabric.nodes()[port.node].name, port.number);
    const std::array fields{fmt::format("source: g{}\ndestination: g{}", i, (i * 7 + 1) % count),
                            fmt::format("destination: g{}\nservice-id: {}", i, i % kServices),
                            fmt::format("source: g{}", i)};
    rules += fmt::format("qos-match-rule\n{}\nqos-level-name: bulk\nend-qos-match-rule\n",
                         fields.at(i % fields.size()));
  }
  return groups + "end-port-groups\n" + rules +
         "end-qos-match-rules\nqos-levels\nqos-level\nname: default\nsl: 0\nend-qos-level\n"
         "qos-level\nname: bulk\nsl: 1\nend-qos-level\nend-qos-levels\n";
}

}  // namespace lanewise::bench
