#include "routing/torus/engine.hpp"

#include <fmt/format.h>

#include <catch2/catch.hpp>

#include "routing/generate/spec.hpp"
#include "routing/summary.hpp"
#include "sa/path_sl.hpp"
#include "test/support/audit.hpp"
#include "test/support/fabrics.hpp"
#include "test/support/random_fabric.hpp"
#include "test/torus/rewiring.hpp"

namespace lanewise::test {
namespace {

using Catch::Contains;
using Catch::StartsWith;
using PathSls = std::map<Rewiring::Pair, unsigned>;

// One subnet manager, sweep after sweep. No routing of it may have needed a second try.
struct Torus {
  explicit Torus(const Fabric& fabric, std::string conf_text = "", RoutingSettings wanted = {})
      : conf(std::move(conf_text)), settings(std::move(wanted)) {
    sweep(fabric);
  }

  void sweep(const Fabric& fabric, Renewal renewal = Renewal::keep_sls) {
    const Engine engine = torus_engine([&] { return parse_torus_conf(conf, "conf"); });
    const SafeRouting routing = must(
        route_safely(fabric, settings, engine, now.pins.engine.empty() ? nullptr : &now, renewal));
    if (!routing.setbacks.empty()) throw std::runtime_error(to_string(routing.setbacks.front()));
    now = {fabric, routing.routes, routing.pins};
    summary = summarise(fabric, routing);
    widening = routing.widening;
    sl0_is_safe = routing.proof.sl0_is_safe();
    notes = fmt::to_string(fmt::join(routing.notes, "\n"));
    warnings.clear();
    for (const Diagnostic& warning : routing.warnings) warnings += to_string(warning) + "\n";
  }

  // Also that no SL has moved, and that the packets of a second opinion arrive.
  void survive(const Fabric& fabric) {
    const PathSls before = sls();
    sweep(fabric);
    for (const auto& [pair, sl] : sls()) {
      if (before.contains(pair) && before.at(pair) != sl)
        FAIL("the SL from " << pair.first << " to " << pair.second << " has moved");
    }
    CHECK(audited().verdict() == "safe");
  }

  [[nodiscard]] Audit audited() const {
    return audit(now.fabric, tables_of(now.fabric, now.routes));
  }

  [[nodiscard]] PathSls sls(Sl hint = Sl{0}) const {
    PathSls result;
    const auto lid = [&](const Node& sw) { return now.fabric.port(sw.first_port).address.lid; };
    for (const Node& from : now.fabric.switches()) {
      for (const Node& to : now.fabric.switches())
        result[{from.name, to.name}] =
            raw(path_sl(now.fabric, now.routes, hint, lid(from), lid(to)));
    }
    return result;
  }

  std::string conf;
  RoutingSettings settings;
  Routed now;
  Summary summary;
  Widening widening{};
  bool sl0_is_safe = false;
  std::string notes;
  std::string warnings;
};

Fabric fabric_of(const std::string& name) {
  return parsed(data_file("cases/" + name + "/fabric.net"));
}
std::string conf_of(const std::string& name) {
  return data_file("cases/" + name + "/torus-2QoS.conf");
}

RoutingSettings naming(std::initializer_list<unsigned> sls) {
  RoutingSettings settings;
  for (const unsigned sl : sls) settings.lanes.named_sls.set(sl);
  return settings;
}

Rewiring::Pair link_at(const Fabric& fabric, const std::string& sw, PortNumber number) {
  return {sw, fabric.nodes()[fabric.port(port_of(fabric, sw, number)).peer_switch].name};
}

// By VL: its weight in both of the port's tables.
std::vector<unsigned> weights(const Torus& torus, PortIndex port) {
  std::vector<unsigned> sums(8);
  const Arbitration& tables = torus.now.routes.lanes.profile(port).arbitration;
  for (const auto* table : {&tables.high, &tables.low}) {
    for (const auto& [vl, weight] : *table) sums.at(raw(vl)) += weight;
  }
  return sums;
}

}  // namespace

TEST_CASE("a healthy torus or mesh is found, and gets shortest paths on two levels") {
  const auto [spec, shape] =
      GENERATE(table<std::string, std::string>({{"torus:1", "line of 1"},
                                                {"torus:3", "ring of 3"},
                                                {"torus:7", "ring of 7"},
                                                {"mesh:6", "line of 6"},
                                                {"torus:2x5", "2x5 torus"},
                                                {"torus:3x3", "3x3 torus"},
                                                {"torus:4x6x3", "4x6x3 torus"},
                                                {"torus:6x5,links=3,lmc=1", "6x5 torus"},
                                                {"mesh:4x4x4", "4x4x4 mesh"},
                                                {"mesh:6x3x2", "6x3x2 mesh"},
                                                {"torus:3x2x5x3", "3x2x5x3 torus"}}));
  CAPTURE(spec);
  const Fabric fabric = generated(spec + ",hosts=1");
  CHECK(Torus(fabric).notes == shape + ", found from the cables");
  const Torus torus(shuffled(fabric, 7));
  CHECK(torus.summary.stretch == 1);
  CHECK(torus.warnings.empty());
  Audit result = torus.audited();
  CHECK(result.verdict() == "safe");
  for (const Vl vl : result.trunk_vls[Sl{0}]) CHECK(raw(vl) < 2);
  for (const Vl vl : result.trunk_vls[Sl{8}]) CHECK(raw(vl) / 2 == 2);
}

TEST_CASE("a path's SL is its level and the datelines that it crosses") {
  // Switch n is at (n / 30, n / 5 % 6, n % 5).
  const Torus torus(generated("torus:7x6x5,hosts=1"));
  const PathSls sls = torus.sls();
  CHECK(sls.at({"sw0", "sw90"}) == 0);
  CHECK(sls.at({"sw0", "sw120"}) == 1);
  CHECK(sls.at({"sw5", "sw20"}) == 0);  // as short either way
  CHECK(sls.at({"sw25", "sw5"}) == 2);
  CHECK(sls.at({"sw0", "sw209"}) == 7);
  CHECK(torus.sls(Sl{3}) == sls);
  CHECK(torus.sls(Sl{9}).at({"sw25", "sw5"}) == 10);
}

TEST_CASE("missing cables change neither the shape that is found nor an SL") {
  const Fabric healthy = shuffled(generated("torus:5x6x3,hosts=1"), 3);
  const Fabric damaged = shuffled(generated("torus:5x6x3,hosts=1,cut=20"), 3);
  CHECK(Torus(damaged).sls() == Torus(healthy).sls());
}

TEST_CASE("a mesh's corner is not taken for the dead switch that has the same neighbours") {
  const Torus torus(rewired(generated("mesh:5x5,hosts=1"), {.dead = {"sw6"}}));
  CHECK(torus.notes == "5x5 mesh, found from the cables: no switch at (1,1)");
}

TEST_CASE("a mesh that is seeded in its middle has its datelines there") {
  const Fabric fabric = generated("mesh:5x5,hosts=1");
  const auto guid = [&](SwitchIndex sw) { return raw(fabric.switches()[sw].guid); };
  const Torus torus(fabric, fmt::format("mesh 5 5 1\nxp_link {0} {1}\nyp_link {0} {2}", guid(12),
                                        guid(17), guid(13)));
  CHECK(torus.notes == "5x5 mesh, from the file");
  CHECK(torus.sls().at({"sw12", "sw7"}) == 1);
  CHECK(torus.summary.stretch == 1);
}

TEST_CASE("rings of four load all their cables alike") {
  CHECK(Torus(generated("torus:4x4,hosts=1")).summary.max_load == 2UL * 4);
}

TEST_CASE("dateline bits go to the rings that need them, as far as they reach") {
  const Torus small_rings(generated("torus:4x4x4x4,hosts=1"));
  CHECK(small_rings.notes == "4x4x4x4 torus, found from the cables");
  CHECK(small_rings.summary.stretch == 1);
  CHECK(small_rings.now.routes.classes.size() == 2);

  const Torus four(generated("torus:5x5x5x5,hosts=1"), "", naming({8}));
  CHECK_THAT(four.notes, Contains("the datelines need SL bit 3 too"));
  CHECK_THAT(four.warnings, Contains("TOR007: SLs 0, 8 collapse"));
  CHECK(four.summary.stretch == 1);
  CHECK(four.summary.layers == 16);

  RoutingSettings two_layers;
  two_layers.max_layers = 2;
  const Torus short_of_bits(generated("torus:5x5,hosts=1"), "", two_layers);
  CHECK_THAT(short_of_bits.notes, Contains("no SL bit is left for the dateline of y"));
  CHECK(short_of_bits.audited().verdict() == "safe");
}

TEST_CASE("one layer makes a torus safe for hosts that do not ask") {
  const Fabric fabric = generated("torus:6x5,hosts=1");
  Torus torus(fabric);
  CHECK_FALSE(torus.sl0_is_safe);
  torus.settings.max_layers = 1;
  torus.sweep(fabric);
  CHECK(torus.sl0_is_safe);
  CHECK(torus.audited().sls == std::set{Sl{0}, Sl{8}});
}

TEST_CASE("fewer VLs cost the second level, then the datelines, and never an SL") {
  const Fabric fabric = generated("torus:6x5,hosts=1");
  const PathSls with_eight = Torus(fabric).sls(Sl{8});
  for (const std::uint8_t vls : {4, 2, 1}) {
    CAPTURE(vls);
    Torus torus(with_vls(fabric, vls), "", naming({8}));
    CHECK(torus.audited().verdict() == "safe");
    CHECK(torus.sls(Sl{8}) == with_eight);
    CHECK_THAT(torus.notes, Contains("two QoS levels need 8 VLs"));
    CHECK_THAT(torus.warnings, Contains("TOR007"));
    CHECK((torus.summary.stretch == 1) == (vls > 1));
    CHECK(Contains("datelines need 2 VLs").match(torus.notes) == (vls == 1));
    torus.survive(fabric);
    CHECK(torus.summary.stretch == 1);
  }
}

TEST_CASE("each level keeps its arbitration weight on all its VLs") {
  const Fabric fabric = generated("torus:5x5,hosts=1");
  RoutingSettings settings;
  Arbitration& configured = settings.lanes.switch_ports.arbitration;
  configured = {{}, {{Vl{0}, 10}, {Vl{4}, 30}}};
  const Torus sparse(fabric, "", settings);
  CHECK(weights(sparse, port_of(fabric, "sw0", 2)) ==
        std::vector<unsigned>{10, 10, 10, 10, 30, 30, 30, 30});
  CHECK(weights(sparse, port_of(fabric, "sw0", 1)) ==
        std::vector<unsigned>{10, 30, 0, 0, 0, 0, 0, 0});
  configured.low.clear();
  for (std::uint8_t vl = 0; vl < 8; ++vl)
    configured.low.push_back({Vl{vl}, static_cast<std::uint8_t>(vl + 1)});
  CHECK(weights(Torus(fabric, "", settings), port_of(fabric, "sw0", 2)) ==
        std::vector<unsigned>{1, 2, 3, 4, 5, 6, 7, 8});
}

TEST_CASE("parallel cables share the load, in the file's port order") {
  // One cable would carry 3 pairs of switches times 5 rows.
  CHECK(Torus(generated("torus:5x5,hosts=60,links=20")).summary.max_load == 15 * 60 * 60 / 20);
  const Fabric fabric = generated("mesh:2,hosts=4,links=2");
  const auto cables = [&](const std::string& conf) {
    const Torus torus(fabric, conf);
    std::vector<unsigned> ports;
    for (const PortIndex host : fabric.hosts_on(1))
      ports.push_back(torus.now.routes.forwarding[raw(fabric.port(host).address.lid)][0]);
    return ports;
  };
  CHECK(cables("") == std::vector<unsigned>{5, 6, 5, 6});
  CHECK(cables("port_order 1 3") == std::vector<unsigned>{5, 5, 6, 6});
}

TEST_CASE("a badly damaged torus is found and routed on any number of VLs") {
  for (unsigned seed = 1; seed <= 50; ++seed) {
    const std::uint8_t vls = seed <= 38 ? 8 : 1U << seed % 3;
    CAPTURE(seed, vls);
    const Torus torus(
        generated(fmt::format("torus:6x6x6,hosts=1,cut=30,dead=3,seed={}", seed), vls));
    CHECK_THAT(torus.notes,
               StartsWith("6x6x6 torus") && !Contains("spur") && !Contains("off the grid"));
    CHECK(torus.widening != Widening::single_lane);
  }
}

TEST_CASE("paths that are whole stay in dimension order beside the detours") {
  const Fabric healthy = generated("torus:6x6,hosts=1");
  const Fabric damaged = rewired(healthy, {.cut = {{"sw0", "sw6"}, {"sw18", "sw24"}}});
  const Torus before(healthy);
  const Torus after(damaged);
  for (std::size_t lid = 1; lid < healthy.lid_limit(); ++lid) {
    for (SwitchIndex sw = 0; sw < 36; ++sw) {
      if (sw % 6 != 0)
        REQUIRE(after.now.routes.forwarding[lid][sw] == before.now.routes.forwarding[lid][sw]);
    }
  }
  CHECK(Torus(generated("torus:6x6x6,cut=12")).summary.max_load <= 5'500);
}

TEST_CASE("spurs, stray cables and replaced switches join a torus without moving an SL") {
  const Fabric healthy = generated("torus:5x6,hosts=1");
  const Rewiring changes{.added = {{"sw7", "spur"}, {"spur", "tip"}, {"sw1", "sw22"}},
                         .guids = {{"sw0", Guid{0x999}}}};
  const Fabric changed = rewired(healthy, changes);
  Torus torus(healthy);
  const std::uint64_t healthy_load = torus.summary.max_load;
  torus.survive(changed);
  for (const std::string& notes : {torus.notes, Torus(changed).notes}) {
    CHECK_THAT(notes, Contains(R"("spur" is a spur)") && Contains(R"("tip" is a spur)") &&
                          Contains(R"("sw1"[6] to "sw22"[6] is off the grid)") && !Contains("no "));
  }
  torus.survive(healthy);
  CHECK(torus.notes == "5x6 torus, remembered");
  CHECK(torus.summary.max_load == healthy_load);
}

TEST_CASE("a torus that was first seen while powering up gets its real shape") {
  const Fabric whole = generated("torus:6x6,hosts=1");
  Rewiring dark;
  for (unsigned sw = 0; sw < 36; ++sw) {
    if (sw % 6 > 1 || sw / 6 > 2) dark.dead.insert(fmt::format("sw{}", sw));
  }
  Torus torus(rewired(whole, dark));
  CHECK(torus.notes == "3x2 mesh, found from the cables");
  torus.survive(whole);
  CHECK_THAT(torus.notes, StartsWith("6x6 torus"));
  CHECK(torus.summary.max_load <= 2 * Torus(whole).summary.max_load);
}

TEST_CASE("an edited or broken torus-2QoS.conf moves no SL until the operator asks") {
  const Fabric fabric = fabric_of("torus-seed-lost");
  Torus torus(fabric, conf_of("torus-seed-lost"));
  const PathSls first = torus.sls();
  torus.conf += "x_datelin 1\n";
  torus.survive(fabric);
  CHECK_THAT(torus.warnings, Contains("conf:4: TOR001"));
  torus.conf = conf_of("torus-seed-lost") + "x_dateline 1\n";
  torus.survive(fabric);
  CHECK_THAT(torus.warnings, Contains("conf:1: TOR005"));
  torus.sweep(fabric, Renewal::fresh);
  CHECK(torus.warnings.empty());
  CHECK(torus.sls() != first);
  CHECK(torus.sls() == Torus(fabric, torus.conf).sls());
}

TEST_CASE("the last resort keeps a torus's SLs and its layout") {
  const Fabric fabric = generated("torus:5x6,hosts=1");
  Torus torus(fabric);
  const PathSls before = torus.sls(Sl{9});
  Engine broken = torus_engine();
  broken.keep = [](const auto&...) -> Result<Proposal> { throw std::bad_alloc(); };
  const SafeRouting routing = must(route_safely(fabric, {}, broken, &torus.now));
  CHECK(routing.method == Method::last_resort);
  torus.now = {fabric, routing.routes, routing.pins};
  CHECK(torus.sls(Sl{9}) == before);
  CHECK(torus.audited().verdict() == "safe");
  torus.survive(fabric);
  CHECK(torus.notes == "5x6 torus, remembered");
}

TEST_CASE("what is no torus goes to the layered engine, and stays there") {
  const Fabric fabric = generated("fattree:4");
  Torus torus(fabric);
  CHECK_THAT(torus.warnings, Contains("TOR009"));
  CHECK(torus.now.routes == routed(fabric).routes);
  torus.survive(rewired(fabric, {.cut = {{"sw0", "sw8"}}}));
  CHECK_FALSE(torus_layout(torus.now.pins.memory));
}

TEST_CASE("lanewise-torus routes any fabric safely, whatever the file says") {
  for (unsigned seed = 0; seed < 120; ++seed) {
    CAPTURE(seed);
    std::mt19937 random(seed);
    const Fabric fabric = random_fabric(random, 12, seed % 2 == 0 ? 8 : 0);
    const std::string conf = fmt::format("torus {} {} 1", 1 + seed % 7, 1 + seed % 4);
    CHECK(Torus(fabric, seed % 3 == 0 ? conf : "").audited().verdict() == "safe");
  }
}

TEST_CASE("small grids of any shape, damage and VL count need no second try") {
  for (unsigned seed = 0; seed < 300; ++seed) {
    std::mt19937 random(seed);
    std::vector<unsigned> radices(1 + random() % 3);
    std::ranges::generate(radices, [&] { return 2 + random() % 5; });
    const std::string spec =
        fmt::format("{}:{},hosts=1,cut={},dead={},seed={}", seed % 3 == 0 ? "mesh" : "torus",
                    fmt::join(radices, "x"), seed % 5, seed % 7 / 5, seed);
    const auto fabric = generate_fabric(spec);
    CAPTURE(spec);
    if (fabric) CHECK_NOTHROW(Torus(with_vls(*fabric, 1U << random() % 4)));
  }
}

TEST_CASE("torus-low-sl-bits") {
  const Torus torus(fabric_of("torus-low-sl-bits"), conf_of("torus-low-sl-bits"), naming({1, 8}));
  CHECK_THAT(torus.warnings, Contains("TOR007: SLs 0, 1 collapse into one QoS level") &&
                                 Contains("TOR008: a multicast group on SL 1 "));
  CHECK(Torus(torus.now.fabric, torus.conf, naming({8})).warnings.empty());
}

TEST_CASE("torus-mesh-one-link and torus-radix-two: any one cable may fail") {
  const std::string name = GENERATE("torus-mesh-one-link", "torus-radix-two");
  const Fabric fabric = fabric_of(name);
  const Torus healthy(fabric, conf_of(name));
  for (PortIndex port = 0; port < fabric.ports().size(); ++port) {
    if (!fabric.is_trunk(port) || fabric.port(port).peer < port) continue;
    CAPTURE(name, fabric.describe(port));
    const Port& its = fabric.port(port);
    const Fabric damaged =
        rewired(fabric, {.cut = {link_at(fabric, fabric.nodes()[its.node].name, its.number)}});
    Torus(healthy).survive(damaged);
    CHECK(Torus(damaged, healthy.conf).sls() == healthy.sls());
  }
}

TEST_CASE("torus-plain-ring and torus-partial-success: a ring is routed with one dateline") {
  const auto [name, sl] = GENERATE(
      table<std::string, Sl>({{"torus-plain-ring", Sl{1}}, {"torus-partial-success", Sl{4}}}));
  const Torus torus(fabric_of(name), conf_of(name));
  CHECK(torus.notes == "ring of 5, from the file");
  CHECK(torus.summary.stretch == 1);
  CHECK(torus.audited().verdict() == "safe");
  CHECK(torus.sls().at({"S0", "S3"}) == raw(sl));
}

TEST_CASE("torus-partial-success: a wrong radix strands nobody") {
  const Fabric fabric = fabric_of("torus-seed-lost");
  const std::string seed = "\nxp_link 0x200000 0x200001\nyp_link 0x200000 0x200005";
  const Torus too_small(fabric, "torus 5 3 1" + seed);
  CHECK_THAT(too_small.warnings, Contains("conf:1: TOR003") && Contains(R"(no place for "S)"));
  const Torus too_large(fabric, "torus 5 6 1" + seed);
  CHECK_THAT(too_large.warnings, Contains("conf:1: TOR003"));
  for (const Torus* torus : {&too_small, &too_large}) {
    CHECK(torus->notes == "5x5 torus, found from the cables");
    CHECK(torus->audited().verdict() == "safe");
  }
}

TEST_CASE("torus-second-seed-shifts-sl") {
  const Fabric fabric = fabric_of("torus-second-seed-shifts-sl");
  Torus torus(fabric, conf_of("torus-second-seed-shifts-sl"));
  const std::string error =
      "conf:5: TOR004: the seed of switch 0x200014 disagrees with that of switch 0x20000c (conf:2)";
  CHECK_THAT(torus.warnings, Contains(error) && Contains("at (0,0,0), not at (3,2,0)"));
  torus.survive(rewired(fabric, {.dead = {"S12"}}));
  CHECK_THAT(torus.warnings, Contains(error));
  CHECK(Torus(fabric, torus.conf + "x_dateline 2\ny_dateline -2").warnings.empty());
}

TEST_CASE("torus-seed-lost") {
  const Fabric fabric = fabric_of("torus-seed-lost");
  const Fabric damaged = rewired(fabric, {.dead = {GENERATE("S12", "S13", "S17")}});
  Torus torus(fabric, conf_of("torus-seed-lost"));
  CHECK(torus.sls().at({"S0", "S2"}) == 1);
  torus.survive(damaged);
  const Torus without_memory(damaged, torus.conf);
  CHECK(without_memory.sls() == torus.sls());
  CHECK_THAT(without_memory.warnings, Contains("TOR006"));
}

TEST_CASE("torus-sixteen-hosts") {
  const Torus torus(fabric_of("torus-sixteen-hosts"), conf_of("torus-sixteen-hosts"));
  CHECK(torus.notes == "2x2 mesh, from the file");
  CHECK(torus.audited().verdict() == "safe");
}

TEST_CASE("torus-split-ring-fallback, torus-two-switches and torus-two-vls-failed-switch") {
  const auto [name, vls, changes, note] =
      GENERATE(table<std::string, unsigned, Rewiring, std::string>({
          {"torus-split-ring-fallback",
           8,
           {.cut = {{"S10", "S11"}, {"S12", "S13"}}},
           R"(no cable from "S10" to "S11")"},
          {"torus-two-switches",
           8,
           {.dead = {"S7", "S18"}},
           "no switch at (2,1,0); no switch at (3,3,0)"},
          {"torus-two-vls-failed-switch", 2, {.dead = {"S12"}}, "no switch at (2,2,0)"},
      }));
  CAPTURE(name);
  const Fabric fabric = with_vls(fabric_of(name), vls);
  Torus torus(fabric, conf_of(name));
  torus.survive(rewired(fabric, changes));
  CHECK_THAT(torus.notes, Contains(note));
  CHECK(torus.widening != Widening::single_lane);
  CHECK(Torus(torus.now.fabric, torus.conf).sls() == torus.sls());
  torus.survive(fabric);
  CHECK(torus.summary.stretch == 1);
}

}  // namespace lanewise::test
