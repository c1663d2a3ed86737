#include <fmt/core.h>

#include <catch2/catch.hpp>

#include "routing/fabric/builder.hpp"
#include "routing/lash/dimensions.hpp"
#include "routing/summary.hpp"
#include "test/support/audit.hpp"
#include "test/support/fabrics.hpp"

namespace lanewise::test {
namespace {

// The busiest cable's load over the mean.
double imbalance(const Fabric& fabric) {
  const SafeRouting routing = routed(fabric);
  double total = 0;
  for (const std::uint64_t load : routing.proof.load()) total += static_cast<double>(load);
  const auto cables = static_cast<double>(lash::SwitchGraph(fabric).cables().size());
  return static_cast<double>(summarise(fabric, routing).max_load) * cables / total;
}

// Four pods of four leaves and four spines, under two planes of cores. The spines have a host too.
Fabric tree_with_planes() {
  FabricBuilder builder;
  std::vector<PortNumber> used;
  const auto add = [&](NodeKind kind) {
    used.push_back(0);
    return builder.add_node(kind, Guid{100 * used.size()}, fmt::format("n{}", used.size()), 24);
  };
  const auto join = [&](std::uint32_t a, std::uint32_t b) {
    builder.connect({a, ++used[a]}, {b, ++used[b]});
  };
  for (unsigned sw = 0; sw < 40; ++sw) add(NodeKind::switch_node);
  for (unsigned i = 0; i < 16; ++i) {
    for (unsigned k = 0; k < 4; ++k) {
      join(i, 16 + i / 4 * 4 + k);
      join(16 + i, 32 + i % 2 * 4 + k);
    }
    for (unsigned host = 0; host < 12; ++host) join(i, add(NodeKind::host));
    join(16 + i, add(NodeKind::host));
  }
  return must(builder.assign_missing_lids().and_then([&] { return builder.build(); }));
}

}  // namespace

TEST_CASE("no two flows of a shift share a cable of a healthy fat tree") {
  const Fabric tree = generated(GENERATE("fattree:8", "fattree:12,hosts=2", "fattree:10,hosts=4"));
  const Routes routes = routed(tree).routes;
  std::vector<PortIndex> hosts;
  for (SwitchIndex sw = 0; sw < tree.switch_count(); ++sw)
    hosts.insert(hosts.end(), tree.hosts_on(sw).begin(), tree.hosts_on(sw).end());
  for (std::size_t shift = 1; shift < hosts.size(); ++shift) {
    std::set<PortIndex> taken;
    for (std::size_t i = 0; i < hosts.size(); ++i) {
      const auto ports =
          routes.forwarding[raw(tree.port(hosts[(i + shift) % hosts.size()]).address.lid)];
      for (SwitchIndex sw = tree.port(hosts[i]).peer_switch; sw != kNone;) {
        const PortIndex out = tree.port_index(sw, ports[sw]);
        REQUIRE(taken.insert(out).second);
        sw = tree.port(out).peer_switch;
      }
    }
  }
}

TEST_CASE("the busiest cable is not far above the mean") {
  const auto [spec, most] = GENERATE(table<std::string, double>({{"torus:5x5,links=2", 1.2},
                                                                 {"torus:6x6x6,cut=12", 1.6},
                                                                 {"torus:10x10x10,hosts=1", 1.4},
                                                                 {"torus:20x20,hosts=1,cut=6", 1.8},
                                                                 {"random:128x8", 1.3},
                                                                 {"fattree:12,cut=10", 1.7}}));
  CAPTURE(spec);
  CHECK(imbalance(generated(spec)) < most);
}

TEST_CASE("a tree with several planes and hosts on its spines has no hot spot") {
  CHECK(imbalance(tree_with_planes()) < 1.35);
}

TEST_CASE("parallel cables carry load in proportion to their rates") {
  std::string net =
      "Switch 20 \"a\"\n[19] \"b\"[19] # 4xHDR\n[20] \"b\"[20] # 1xHDR\n"
      "Switch 20 \"b\"\n[19] \"a\"[19] # 4xHDR\n[20] \"a\"[20] # 1xHDR\n";
  for (int port = 1; port <= 15; ++port)
    net += fmt::format("Ca 1 \"a{0}\"\n[1] \"a\"[{0}]\nCa 1 \"b{0}\"\n[1] \"b\"[{0}]\n", port);
  const Fabric fabric = parsed(net);
  const SafeRouting routing = routed(fabric);
  CHECK(routing.proof.load()[port_of(fabric, "a", 19)] == 12UL * 15);
  CHECK(routing.proof.load()[port_of(fabric, "a", 20)] == 3UL * 15);
}

TEST_CASE("the LIDs of one host take different cables, and base LIDs alone are balanced") {
  const Fabric tree = generated("fattree:8,lmc=1");
  const Routes routes = routed(tree).routes;
  for (SwitchIndex leaf = 1; leaf < 32; ++leaf) {
    std::set<PortNumber> base_ports;
    for (const PortIndex host : tree.hosts_on(leaf)) {
      const Address& address = tree.port(host).address;
      base_ports.insert(routes.forwarding[raw(address.lid)][0]);
      CHECK(routes.forwarding[raw(address.lid)][0] != routes.forwarding[raw(address.lid_at(1))][0]);
    }
    CHECK(base_ports.size() == 4);
  }
}

TEST_CASE("dimensions are found in grids, even damaged ones, and nowhere else") {
  const auto [spec, count] = GENERATE(table<std::string, int>({{"torus:5x6x7", 3},
                                                               {"torus:12x12,cut=6", 2},
                                                               {"mesh:3x9", 2},
                                                               {"hyperx:5x5x5,cut=5", 3},
                                                               {"random:128x6", 1},
                                                               {"fattree:8", 1}}));
  CAPTURE(spec);
  CHECK(std::ranges::max(lash::find_dimensions(lash::SwitchGraph(generated(spec)))) + 1 == count);
}

}  // namespace lanewise::test
