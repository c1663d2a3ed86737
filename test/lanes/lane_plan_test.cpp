#include "routing/lanes/lane_plan.hpp"

#include <catch2/catch.hpp>

#include "qos/port_options.hpp"
#include "sa/path_sl.hpp"
#include "test/support/audit.hpp"
#include "test/support/fabrics.hpp"

namespace lanewise::test {
namespace {

RoutingSettings with_classes(std::initializer_list<unsigned> sls) {
  RoutingSettings settings;
  for (const unsigned sl : sls) settings.lanes.named_sls.set(sl);
  return settings;
}

unsigned weight_of(const std::vector<ArbitrationEntry>& table, const std::set<Vl>& vls) {
  unsigned sum = 0;
  for (const auto& [vl, weight] : table) sum += vls.contains(vl) ? weight : 0;
  return sum;
}

// Port 2 of a generated switch with one host leads to another switch.
const PortProfile& trunk_profile(const Routes& routes) { return routes.lanes.profile(2); }

}  // namespace

TEST_CASE("on a tree, SLs, SL2VL and arbitration stay as configured") {
  const Fabric tree = generated("fattree:4,hosts=1");
  RoutingSettings settings = with_classes({1, 5});
  settings.lanes.switch_ports.arbitration = {parse_arbitration("0:255,0:255"),
                                             parse_arbitration("1:128,5:64,1:128")};
  const Routes routes = routed(tree, settings).routes;
  const Audit result = audit(tree, tables_of(tree, routes));
  CHECK(result.sls == std::set{Sl{0}, Sl{1}, Sl{5}});
  CHECK(result.trunk_vls.at(Sl{5}) == std::set{Vl{5}});
  CHECK(trunk_profile(routes).arbitration == settings.lanes.switch_ports.arbitration);
  for (const SlToVl& table : trunk_profile(routes).by_inlet)
    CHECK(table == parse_sl_to_vl("0,1,2,3,4,5,6,7,0,1,2,3,4,5,6,7"));
}

TEST_CASE("classes get lanes of their own, and keep their shares") {
  const Fabric torus = generated("torus:7x7,hosts=1");
  RoutingSettings settings = with_classes({8});
  settings.lanes.switch_ports.arbitration = {{}, parse_arbitration("0:200,8:100,0:100")};
  const Routes routes = routed(torus, settings).routes;
  const Audit result = audit(torus, tables_of(torus, routes));
  CHECK(result.verdict() == "safe");
  CHECK(routes.classes[1].sl_of_layer.front() == Sl{8});
  const std::set<Vl>& first = result.trunk_vls.at(Sl{0});
  const std::set<Vl>& second = result.trunk_vls.at(Sl{8});
  REQUIRE(first.size() > 1);
  CHECK(second.size() == first.size());
  CHECK(std::ranges::includes(std::set{Vl{0}, Vl{2}, Vl{4}, Vl{6}}, first));
  CHECK(std::ranges::includes(std::set{Vl{1}, Vl{3}, Vl{5}, Vl{7}}, second));
  CHECK(weight_of(trunk_profile(routes).arbitration.low, first) ==
        3 * weight_of(trunk_profile(routes).arbitration.low, second));
  CHECK(weight_of(trunk_profile(routes).arbitration.low, second) > 0);
}

TEST_CASE("classes that share a VL share its lanes") {
  const Fabric torus = generated("torus:7x7,hosts=1");
  RoutingSettings settings = with_classes({3});
  settings.lanes.switch_ports.sl_to_vl[3] = Vl{0};
  const Routes routes = routed(torus, settings).routes;
  const Audit result = audit(torus, tables_of(torus, routes));
  CHECK(result.verdict() == "safe");
  CHECK(result.trunk_vls.at(Sl{0}) == result.trunk_vls.at(Sl{3}));
}

TEST_CASE("a hint that names no class is the default class") {
  const Fabric torus = generated("torus:7x7,hosts=1");
  const Routes routes = routed(torus, with_classes({4})).routes;
  for (std::size_t lid = 2; lid < torus.lid_limit(); ++lid) {
    const auto answer = [&](std::uint8_t hint) {
      return path_sl(torus, routes, Sl{hint}, Lid{1}, static_cast<Lid>(lid));
    };
    CHECK(answer(9) == answer(0));
    CHECK(answer(4) != answer(0));
  }
  CHECK(path_sl(torus, routes, Sl{4}, Lid{1}, Lid{40'000}) == Sl{4});
}

TEST_CASE("an SL on VL15 stays dropped, and its class is served on spare SLs") {
  const Fabric torus = generated("torus:7x7,hosts=1");
  RoutingSettings settings;
  settings.lanes.hosts.sl_to_vl[0] = kDropVl;
  settings.lanes.switch_ports.sl_to_vl[2] = kDropVl;
  const SafeRouting routing = routed(torus, settings);
  const Audit result = audit(torus, tables_of(torus, routing.routes));
  CHECK(result.verdict() == "safe");
  CHECK(result.sls.contains(Sl{1}));
  CHECK_FALSE(result.sls.contains(Sl{0}));
  CHECK_FALSE(result.sls.contains(Sl{2}));
  CHECK(trunk_profile(routing.routes).by_inlet[0][2] == kDropVl);
  CHECK_FALSE(routing.proof.sl0_is_safe());

  settings.lanes.hosts.sl_to_vl.fill(kDropVl);
  CHECK_THAT(complaint(route_safely(torus, settings)), Catch::Contains("LAN001"));
}

TEST_CASE("lash_start_vl keeps the default class off the lower VLs and SLs") {
  const Fabric torus = generated("torus:7x7,hosts=1");
  RoutingSettings settings;
  settings.lanes.first_vl = 3;
  const Routes routes = routed(torus, settings).routes;
  const Audit result = audit(torus, tables_of(torus, routes));
  CHECK(result.verdict() == "safe");
  CHECK(*result.trunk_vls.at(Sl{0}).begin() == Vl{3});
  CHECK(*result.sls.upper_bound(Sl{0}) == Sl{3});
  CHECK(trunk_profile(routes).by_inlet[1][2] == Vl{2});
  CHECK(weight_of(trunk_profile(routes).arbitration.low, {Vl{2}}) > 0);

  settings.lanes.first_vl = 8;
  CHECK((routed(torus, settings).routes == routed(torus).routes));
}

}  // namespace lanewise::test
