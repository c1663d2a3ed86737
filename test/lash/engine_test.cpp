#include "routing/lash/engine.hpp"

#include <catch2/catch.hpp>
#include <numeric>

#include "routing/fabric/builder.hpp"
#include "routing/summary.hpp"
#include "test/support/audit.hpp"
#include "test/support/fabrics.hpp"
#include "test/support/random_fabric.hpp"

namespace lanewise::test {
namespace {

std::string verdict_on(const Fabric& fabric, const RoutingSettings& settings = {}) {
  return audit(fabric, tables_of(fabric, routed(fabric, settings).routes)).verdict();
}

// The same nodes and cables, added in another order and so given other LIDs.
Fabric rediscovered(const Fabric& fabric, std::mt19937& random) {
  std::vector<std::uint32_t> order(fabric.nodes().size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::shuffle(order, random);
  FabricBuilder builder;
  std::vector<std::uint32_t> handle(order.size());
  std::uint16_t lid = 0;
  for (const std::uint32_t index : order) {
    const Node& node = fabric.nodes()[index];
    handle[index] = builder.add_node(node.kind, node.guid, node.name, node.port_count);
    builder.set_address(
        {handle[index], static_cast<PortNumber>(index < fabric.switch_count() ? 0 : 1)},
        {node.guid, Lid{++lid}, 0});
  }
  for (const Port& port : fabric.ports()) {
    if (port.peer == kNone) continue;
    const Port& peer = fabric.port(port.peer);
    builder.connect({handle[port.node], port.number}, {handle[peer.node], peer.number}, port.rate);
  }
  return must(builder.build());
}

}  // namespace

TEST_CASE("random fabrics route safely at every VL count") {
  const auto vls = GENERATE(as<std::uint8_t>(), 1, 2, 4, 8, 15, 0);
  for (unsigned seed = 0; seed < 40; ++seed) {
    CAPTURE(int{vls}, seed);
    std::mt19937 random(seed);
    REQUIRE(verdict_on(random_fabric(random, 48, vls)) == "safe");
  }
}

TEST_CASE("random fabrics route safely under any QoS settings") {
  for (unsigned seed = 0; seed < 250; ++seed) {
    CAPTURE(seed);
    std::mt19937 random(seed);
    const Fabric fabric = random_fabric(random, 30, 0);
    const RoutingSettings settings{random_lane_config(random),
                                   1 + static_cast<unsigned>(random() % 8)};
    REQUIRE(verdict_on(fabric, settings) == "safe");
  }
}

TEST_CASE("every shape routes safely, whole and damaged") {
  const auto vls = GENERATE(as<std::uint8_t>(), 1, 2, 4, 8);
  const std::string spec =
      GENERATE("torus:23,hosts=1", "torus:9x9,hosts=1,cut=8", "torus:4x4x4,hosts=1,dead=3",
               "mesh:7x7,hosts=1", "hyperx:5x4,hosts=2,cut=9", "fattree:6,cut=12",
               "dragonfly:4x2,hosts=2,links=2", "slimfly:5,hosts=1", "random:90x3,hosts=1");
  CAPTURE(spec, int{vls});
  CHECK(verdict_on(generated(spec, vls)) == "safe");
}

TEST_CASE("odd fabrics route") {
  SECTION("self cables, routers, dual ports and LMC") {
    CHECK(verdict_on(parsed(data_file("odd.net"))) == "safe");
  }
  SECTION("one switch") { CHECK(verdict_on(generated("mesh:1")) == "safe"); }
  SECTION("no hosts") { CHECK(verdict_on(generated("torus:5x5,hosts=0")) == "safe"); }
  SECTION("no switch") {
    const Fabric fabric = parsed("Hca 1 \"a\"\n[1] \"b\"[1]\nHca 1 \"b\"\n");
    CHECK(summarise(fabric, routed(fabric)).end_ports == 2);
  }
  SECTION("two parts that no cable joins") {
    const Fabric fabric =
        parsed(data_file("odd.net") + data_file("cases/lash-folded-vls/fabric.net"));
    const Routes routes = routed(fabric).routes;
    const auto tree = routes.forwarding[raw(fabric.port(port_of(fabric, "H0", 1)).address.lid)];
    CHECK(std::ranges::count(tree, kNoPort) == 5);
  }
}

TEST_CASE("paths are shortest where the VLs suffice") {
  const Fabric fabric =
      generated(GENERATE("torus:6x6x6,cut=12", "torus:12x12", "random:128x6", "dragonfly:6x3",
                         "fattree:8,cut=20", "hyperx:6x6,cut=10"));
  CHECK(summarise(fabric, routed(fabric)).stretch == 1);
}

TEST_CASE("trees and fabrics of two hops are safe for software that never asks") {
  const Fabric fabric =
      generated(GENERATE("fattree:8", "fattree:8,cut=20", "slimfly:5", "hyperx:6x6"));
  const SafeRouting routing = routed(fabric);
  CHECK(summarise(fabric, routing).layers == 1);
  CHECK(routing.proof.sl0_is_safe());
}

TEST_CASE("the layers can be capped, and one is safe on every SL") {
  const Fabric torus = generated("torus:7x7,hosts=1");
  const SafeRouting uncapped = routed(torus);
  CHECK(summarise(torus, uncapped).layers > 2);
  CHECK_FALSE(uncapped.proof.sl0_is_safe());
  CHECK(summarise(torus, routed(torus, {{}, 2})).layers == 2);

  const SafeRouting single = routed(torus, {{}, 1});
  CHECK(single.proof.sl0_is_safe());
  Tables tables = tables_of(torus, single.routes);
  tables.hints = {Sl{0}, Sl{1}, Sl{7}, Sl{15}};
  tables.path_sl = [](Sl hint, Lid, Lid) { return hint; };
  CHECK(audit(torus, tables).verdict() == "safe");
}

TEST_CASE("the tables depend on neither discovery order nor thread count") {
  const Fabric fabric = generated(GENERATE("random:512x8,hosts=1", "fattree:18,hosts=2,cut=9"));
  const SafeRouting expected = routed(fabric);
  const SafeRouting threaded = routed(fabric, {{}, kMaxDataVls, 4});
  CHECK((threaded.routes == expected.routes));
  CHECK(std::ranges::equal(threaded.proof.load(), expected.proof.load()));

  std::mt19937 random(1);
  const Fabric other = rediscovered(fabric, random);
  const Routes routes = routed(other).routes;
  CHECK((routes.layer_of == expected.routes.layer_of));
  CHECK(routes.multicast_uplink == expected.routes.multicast_uplink);
  for (const PortIndex port : end_ports(fabric)) {
    REQUIRE(std::ranges::equal(routes.forwarding[raw(other.port(port).address.lid)],
                               expected.routes.forwarding[raw(fabric.port(port).address.lid)]));
  }
}

}  // namespace lanewise::test
