#include "test/support/random_fabric.hpp"

#include <fmt/core.h>

#include <array>

#include "routing/fabric/builder.hpp"
#include "test/support/fabrics.hpp"

namespace lanewise::test {

Fabric random_fabric(std::mt19937& random, unsigned most_switches, std::uint8_t vls) {
  constexpr PortNumber kPorts = 40;
  const auto below = [&](unsigned limit) { return static_cast<unsigned>(random() % limit); };
  const auto guid = [&](unsigned index) {
    return Guid{std::uint64_t{random()} << 32U | index << 4U};
  };
  const unsigned switches = 1 + below(most_switches);
  FabricBuilder builder;
  for (unsigned sw = 0; sw < switches; ++sw)
    builder.add_node(NodeKind::switch_node, guid(sw), fmt::format("sw{}", sw), kPorts);
  std::vector<PortNumber> used(switches);
  const unsigned fewest_vls = below(5);
  const auto plug = [&](unsigned sw, FabricBuilder::PortRef other) {
    const FabricBuilder::PortRef port{sw, ++used[sw]};
    builder.connect(port, other,
                    {below(8) == 0 ? std::uint8_t{1} : std::uint8_t{4},
                     below(4) == 0 ? LaneSpeed::fdr : LaneSpeed::hdr});
    const std::uint8_t count =
        vls != 0 ? vls
                 : std::array<std::uint8_t, 5>{1, 2, 4, 8, 15}.at(std::max(fewest_vls, below(5)));
    for (const auto end : {port, other})
      builder.set_lanes(
          end, {count, static_cast<std::uint8_t>(1 + below(8)), std::max<std::uint8_t>(8, count)});
  };
  // A tree of short reach has long paths, and those need many layers.
  const unsigned reach = 1 + below(switches);
  for (unsigned sw = 1; sw < switches; ++sw)
    plug(sw - 1 - below(std::min(sw, reach)), {sw, ++used[sw]});
  for (unsigned extra = below(2 * switches); extra > 0; --extra) {
    const unsigned other = below(switches);
    plug(below(switches), {other, ++used[other]});
  }
  for (unsigned host = below(2 * switches); host > 0; --host) {
    const auto ports = static_cast<PortNumber>(below(6) == 0 ? 2 : 1);
    const auto node = builder.add_node(below(8) == 0 ? NodeKind::router : NodeKind::host,
                                       guid(switches + host), fmt::format("node{}", host), ports);
    for (PortNumber port = 1; port <= ports; ++port) plug(below(switches), {node, port});
  }
  return must(
      builder.assign_missing_lids(below(4) == 0 ? 1 : 0).and_then([&] { return builder.build(); }));
}

LaneConfig random_lane_config(std::mt19937& random) {
  const auto below = [&](unsigned limit) { return static_cast<std::uint8_t>(random() % limit); };
  LaneConfig config;
  for (unsigned named = below(4); named > 0; --named) config.named_sls.set(below(kSlCount));
  for (PortConfig* port :
       {&config.hosts, &config.routers, &config.switch_ports, &config.switch_port_zero}) {
    for (unsigned changes = below(4); changes > 0; --changes) {
      const Vl vl = below(3) == 0 ? kDropVl : Vl{below(kMaxDataVls)};
      port->sl_to_vl[below(kSlCount)] = vl;
      port->arbitration.low[below(kMaxDataVls)] = {Vl{below(kMaxDataVls)}, below(256)};
      port->arbitration.high[below(3)] = {Vl{below(kMaxDataVls)}, below(2)};
    }
  }
  config.first_vl = below(3) == 0 ? below(10) : 0;
  return config;
}

}  // namespace lanewise::test
