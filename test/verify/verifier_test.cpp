#include "routing/verify/verifier.hpp"

#include <catch2/catch.hpp>

#include "test/support/audit.hpp"
#include "test/support/fabrics.hpp"
#include "test/support/random_fabric.hpp"

namespace lanewise::test {
namespace {

using Catch::Contains;

// Five switches with a host each, and tables made by hand: SL n rides VL n, and the ring is used
// as a line from sw0 to sw4, which is safe. Tests plant faults in it.
struct RoutedRing {
  static constexpr SwitchIndex kSize = 5;
  Fabric fabric = generated("torus:5,hosts=1");
  Routes routes{{fabric.lid_limit(), kSize, kNoPort},
                {kSize, kSize},
                {{Sl{0}, {Sl{0}, Sl{1}}}},
                {},
                {kNoPort}};

  RoutedRing() {
    const PortConfig config = default_port_config();
    routes.lanes = {1,
                    {{{config.sl_to_vl}, config.arbitration}},
                    std::vector<Inlet>(fabric.ports().size()),
                    std::vector<std::uint16_t>(fabric.ports().size())};
    for (SwitchIndex to = 0; to < kSize; ++to) {
      if (to > 0) routes.multicast_uplink.push_back(port(to, to - 1));
      for (SwitchIndex sw = 0; sw < kSize; ++sw) {
        const PortNumber along = sw == to ? 0 : port(sw, sw < to ? sw + 1 : sw - 1);
        entry(sw, switch_lid(to)) = along;
        entry(sw, host_lid(to)) = sw == to ? 1 : along;
      }
    }
  }

  [[nodiscard]] Lid switch_lid(SwitchIndex sw) const {
    return fabric.port(fabric.port_index(sw, 0)).address.lid;
  }
  [[nodiscard]] Lid host_lid(SwitchIndex sw) const {
    return fabric.port(fabric.hosts_on(sw)[0]).address.lid;
  }
  [[nodiscard]] PortNumber port(SwitchIndex sw, SwitchIndex neighbour) const {
    return fabric.port(fabric.port_index(sw, 2)).peer_switch == neighbour ? 2 : 3;
  }
  PortNumber& entry(SwitchIndex sw, Lid lid) { return routes.forwarding[raw(lid)][sw]; }
  PortProfile& profile() { return routes.lanes.profiles[0]; }

  // The paths 3-4-0 and 4-0-1, which close the ring together with the line's.
  void take_short_cuts(Lid on_0, Lid on_1) {
    entry(3, on_0) = port(3, 4);
    entry(4, on_0) = entry(4, on_1) = port(4, 0);
  }
  void set_layer(SwitchIndex one, SwitchIndex other, Layer layer) {
    routes.layer_of[one][other] = routes.layer_of[other][one] = layer;
  }
  // With the short cuts both ways, and in a layer of their own, the ring is safe again.
  void take_short_cuts_in_layer_1() {
    for (const auto lid_on : {&RoutedRing::host_lid, &RoutedRing::switch_lid}) {
      const auto lid = [&](SwitchIndex sw) { return (this->*lid_on)(sw); };
      take_short_cuts(lid(0), lid(1));
      entry(0, lid(3)) = entry(0, lid(4)) = port(0, 4);
      entry(1, lid(4)) = port(1, 0);
    }
    set_layer(3, 0, 1);
    set_layer(4, 1, 1);
  }
  [[nodiscard]] std::string witness() const { return complaint(Proof::of(fabric, routes)); }
};

}  // namespace

TEST_CASE_METHOD(RoutedRing, "the verifier passes a safe routing, and counts its load") {
  const Proof proof = must(Proof::of(fabric, routes));
  CHECK(proof.sl0_is_safe());
  CHECK(proof.load()[fabric.port_index(1, port(1, 2))] == 2UL * 3);
  CHECK(proof.load()[fabric.port_index(4, port(4, 0))] == 0);
}

TEST_CASE_METHOD(RoutedRing, "the verifier names a dead end") {
  SECTION("no entry") {
    entry(2, host_lid(4)) = kNoPort;
    CHECK_THAT(
        witness(),
        Contains(R"(VER001: dead end: "sw2" has no entry for LID 10, of "node00004 mlx5_0"[1])"));
  }
  SECTION("the wrong host") {
    entry(2, host_lid(4)) = 1;
    CHECK_THAT(witness(), Contains(R"(dead end: "sw2" has port 1 for LID 10)"));
  }
  SECTION("the last hop") {
    entry(4, switch_lid(4)) = 1;
    CHECK_THAT(witness(), Contains(R"(dead end: "sw4" has port 1 for LID 5)"));
  }
  SECTION("a forwarding loop") {
    entry(2, host_lid(4)) = port(2, 1);
    CHECK_THAT(witness(), Contains("VER002: packets for LID 10 circle: ") &&
                              Contains(R"("sw2"[2] -> "sw1"[3])"));
  }
}

TEST_CASE_METHOD(RoutedRing, "the verifier names a credit loop among hosts") {
  take_short_cuts(host_lid(0), host_lid(1));
  CHECK_THAT(
      witness(),
      Contains(
          R"(VER003: credit loop: "sw0"[2] VL0 -> "sw1"[3] VL0 -> "sw2"[3] VL0 -> "sw3"[3] VL0 -> "sw4"[2] VL0 -> "sw0"[2] VL0;)"));
}

TEST_CASE_METHOD(RoutedRing, "the verifier finds a loop that only switch port 0 closes") {
  take_short_cuts(switch_lid(0), switch_lid(1));
  CHECK_THAT(witness(), Contains("VER003"));
}

TEST_CASE_METHOD(RoutedRing, "the verifier finds a loop that only replies close") {
  // The way back, along the line, is in the short cuts' layer.
  take_short_cuts(host_lid(0), host_lid(1));
  set_layer(3, 0, 1);
  set_layer(4, 1, 1);
  CHECK_THAT(witness(), Contains(R"(VER003: credit loop: "sw0"[2] VL1 ->)"));
}

TEST_CASE_METHOD(RoutedRing, "the verifier judges layers by their VLs") {
  take_short_cuts_in_layer_1();
  CHECK_FALSE(must(Proof::of(fabric, routes)).sl0_is_safe());
  SECTION("two SLs folded onto one VL") {
    profile().by_inlet[0][1] = Vl{0};
    CHECK_THAT(witness(), Contains("VER003"));
  }
  SECTION("two classes that are each safe, and cross on their VLs") {
    routes.classes.push_back({Sl{2}, {Sl{2}, Sl{3}}});
    CHECK(witness().empty());
    profile().by_inlet[0][3] = Vl{0};
    CHECK_THAT(witness(), Contains("VER003"));
  }
  SECTION("an SL that differs by direction") {
    routes.layer_of[3][0] = routes.layer_of[4][1] = 0;
    CHECK_THAT(witness(),
               Contains(R"(VER004: "sw3" and "sw0" have no SL that is the same both ways)"));
  }
}

TEST_CASE_METHOD(RoutedRing, "the verifier finds a loop that only multicast closes") {
  // A tree without the cable 1-2 has the turns 3-4-0 and 4-0-1.
  routes.multicast_uplink = {kNoPort, port(1, 0), port(2, 3), port(3, 4), port(4, 0)};
  CHECK_THAT(witness(), Contains("VER003"));
}

TEST_CASE_METHOD(RoutedRing, "the verifier finds a multicast tree that misses members") {
  routes.multicast_uplink[3] = kNoPort;
  CHECK_THAT(witness(), Contains("VER007"));
}

TEST_CASE_METHOD(RoutedRing, "a group is checked on its own SL") {
  take_short_cuts_in_layer_1();
  Proof proof = must(Proof::of(fabric, routes));
  const auto admit = [&](std::initializer_list<SwitchIndex> switches, unsigned sl) {
    std::vector<PortIndex> members;
    for (const SwitchIndex sw : switches) members.push_back(fabric.hosts_on(sw)[0]);
    return complaint(proof.admit(fabric, routes, members, multicast_tree(fabric, routes, members),
                                 SlSet().set(sl)));
  };
  CHECK(admit({0, 4}, 0).empty());
  CHECK_THAT(admit({0, 4}, 1), Contains("VER003"));
  // The refusal left nothing behind; but groups add up.
  CHECK(admit({0, 3}, 1).empty());
  CHECK_THAT(admit({2, 4}, 1), Contains("VER003"));
  CHECK_THAT(admit({0, 1}, 9), Contains("VER005"));
}

TEST_CASE_METHOD(RoutedRing, "the verifier finds lanes that do not carry") {
  take_short_cuts_in_layer_1();
  routes.lanes.profiles.push_back(profile());
  PortProfile& odd_one = routes.lanes.profiles.back();
  const PortIndex odd_port = GENERATE_REF(fabric.port_index(4, port(4, 0)), fabric.port_index(0, 1),
                                          PortIndex{fabric.hosts_on(3)[0]});
  routes.lanes.profile_of[odd_port] = 1;
  SECTION("VL15") {
    odd_one.by_inlet[0][1] = kDropVl;
    CHECK_THAT(witness(), Contains("VER005: " + fabric.describe(odd_port) + " drops SL 1"));
  }
  SECTION("a VL that is not operational") {
    odd_one.by_inlet[0][1] = Vl{8};
    CHECK_THAT(witness(), Contains("VL8 is not one of its 8 data VLs"));
  }
  SECTION("no weight") {
    odd_one.arbitration.low[1].weight = 0;
    CHECK_THAT(witness(), Contains("VER006: " + fabric.describe(odd_port) + " starves SL 1"));
  }
  SECTION("weight only beyond the end of the port's table") {
    std::swap(odd_one.arbitration.low[1], odd_one.arbitration.low[8]);
    CHECK_THAT(witness(), Contains("VER006"));
  }
}

TEST_CASE("the verifier agrees with a packet-by-packet audit of spoilt routings") {
  std::map<std::string, unsigned> verdicts;
  for (unsigned seed = 0; seed < 400; ++seed) {
    CAPTURE(seed);
    std::mt19937 random(seed);
    const Fabric fabric = random_fabric(random, 24, seed % 2 == 0 ? 2 : 8);
    Routes routes = routed(fabric).routes;
    if (end_ports(fabric).size() < 2) continue;
    const auto a_switch = [&] { return random() % fabric.switch_count(); };
    for (unsigned changes = seed % 3 == 0 ? 0 : 40; changes > 0; --changes) {
      const auto one = a_switch();
      const auto other = a_switch();
      routes.layer_of[one][other] = routes.layer_of[other][one] =
          random() % routes.classes[0].sl_of_layer.size();
    }
    if (seed % 3 == 0) {
      const Lid lid = fabric.port(end_ports(fabric).back()).address.lid;
      routes.forwarding[raw(lid)][a_switch()] = 1 + random() % 3;
    }
    const std::string verdict = audit(fabric, tables_of(fabric, routes)).verdict();
    ++verdicts[verdict];
    const std::string witness = complaint(Proof::of(fabric, routes));
    CAPTURE(verdict, witness);
    REQUIRE(witness.empty() == (verdict == "safe"));
  }
  for (const char* verdict : {"safe", "loop", "lost"}) CHECK(verdicts[verdict] >= 10);
}

TEST_CASE("the verifier agrees with the audit when VLs depend on the input port in any way") {
  std::map<std::string, unsigned> verdicts;
  for (unsigned seed = 0; seed < 300; ++seed) {
    CAPTURE(seed);
    std::mt19937 random(seed);
    const Fabric fabric = generated(seed % 2 == 0 ? "torus:5x3,hosts=1" : "random:12x3,hosts=2");
    Routes routes = routed(fabric).routes;
    LaneTables& lanes = routes.lanes;
    lanes.inlet_count = 2 + seed % 40;
    Arbitration weights = default_port_config().arbitration;
    weights.high.resize(8);
    weights.low.resize(8);
    lanes.profiles.assign(5, {{}, weights});
    for (PortProfile& profile : lanes.profiles) {
      profile.by_inlet.resize(lanes.inlet_count);
      for (SlToVl& map : profile.by_inlet)
        std::ranges::generate(map, [&] { return static_cast<Vl>(random() % (2 + seed % 7)); });
    }
    for (Inlet& inlet : lanes.inlet_of) inlet = random() % lanes.inlet_count;
    for (std::uint16_t& profile : lanes.profile_of) profile = random() % lanes.profiles.size();
    const std::string verdict = audit(fabric, tables_of(fabric, routes)).verdict();
    ++verdicts[verdict];
    const std::string witness = complaint(Proof::of(fabric, routes));
    CAPTURE(verdict, witness);
    REQUIRE(witness.empty() == (verdict == "safe"));
  }
  for (const char* verdict : {"safe", "loop"}) CHECK(verdicts[verdict] >= 30);
}

}  // namespace lanewise::test
