#include "routing/safe_routing.hpp"

#include <catch2/catch.hpp>

#include "routing/summary.hpp"
#include "test/support/audit.hpp"
#include "test/support/fabrics.hpp"

namespace lanewise::test {

TEST_CASE("an engine that fails gives way to single-lane routes") {
  const Fabric torus = generated("torus:7x7,hosts=1");
  Engine engine = lash_engine();
  std::string cause;
  SECTION("unsafe tables") {
    cause = "VER003";
    engine.route = [](const Fabric& fabric, const RoutingSettings& settings, std::string_view) {
      Routes routes = must(route_lash(fabric, settings));
      routes.layer_of = {fabric.switch_count(), fabric.switch_count()};
      return Proposal{routes};
    };
  }
  SECTION("an exception") {
    cause = "RTE001";
    engine.route = [](const Fabric&, const RoutingSettings&, std::string_view) -> Result<Proposal> {
      throw std::bad_alloc();
    };
  }
  const SafeRouting routing = must(route_safely(torus, {}, engine));
  REQUIRE(routing.setbacks.size() == 2);
  CHECK(routing.setbacks[0].code == cause);
  CHECK(routing.setbacks[1].code == "RTE002");
  const Audit result = audit(torus, tables_of(torus, routing.routes));
  CHECK(result.verdict() == "safe");
  CHECK(result.trunk_vls.at(Sl{0}).size() == 1);
}

TEST_CASE("the summary gives what packets meet") {
  const Fabric ring = generated("torus:5,hosts=2", 1);
  const SafeRouting routing = routed(ring);
  const Summary summary = summarise(ring, routing);
  // Up*/down* sends one pair of switches the long way round: 32 hops for 30.
  CHECK(summary.stretch == Approx(32.0 / 30));
  CHECK(summary.max_load == audit(ring, tables_of(ring, routing.routes)).load.at(summary.busiest));
  CHECK_THAT(
      describe(ring, routing),
      Catch::Matches(
          R"(switches 5, end ports 10, layers per class 1 \(class 0 on SL 0\), stretch 1.067, )"
          R"(busiest cable "sw."\[.\] with 16 host pairs; .* SL 0 without asking is safe)"));
}

TEST_CASE("a multicast tree spans its members and no more") {
  const Fabric line = generated("mesh:7,hosts=2");
  const Routes routes = routed(line).routes;
  const auto tree_of = [&](std::vector<PortIndex> members) {
    return multicast_tree(line, routes, members);
  };
  const auto at = [&](SwitchIndex sw, PortNumber port) { return line.port_index(sw, port); };
  CHECK(tree_of({line.hosts_on(6)[0], line.hosts_on(6)[1]}) == MulticastTree{at(6, 1), at(6, 2)});
  CHECK(tree_of({line.hosts_on(6)[0], at(5, 0)}) ==
        MulticastTree{at(5, 0), at(5, 4), at(6, 1), at(6, 3)});
  CHECK(tree_of({line.hosts_on(0)[0], line.hosts_on(6)[0]}).size() == 2 + 2 * 6);
}

}  // namespace lanewise::test
