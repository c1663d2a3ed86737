#include "routing/verify/judgement.hpp"

#include <catch2/catch.hpp>
#include <map>
#include <set>

#include "routing/tables/lane_collector.hpp"
#include "sa/installed_routes.hpp"
#include "test/support/audit.hpp"
#include "test/support/fabrics.hpp"
#include "test/support/random_fabric.hpp"

namespace lanewise::test {
namespace {

using Catch::Contains;

// Sends one packet after another, and shares nothing with the verifier.
class Walker {
 public:
  Walker(const Fabric& fabric, const InstalledTables& tables) : fabric_(fabric), tables_(tables) {}

  // Gives the number of pairs that do not arrive.
  std::uint64_t send(TrafficKind kind, Sl fixed_sl) {
    std::uint64_t lost = 0;
    const PathSls& paths = tables_.classes.front();
    for (const Lid from : lids(kind)) {
      for (const Lid to : lids(kind)) {
        if (fabric_.port_with(from) == fabric_.port_with(to)) continue;
        if (kind == TrafficKind::fixed_sl) {
          walk(from, to, fixed_sl);
          continue;
        }
        lost += walk(from, to, paths.between(from, to)) ? 0 : 1;
        if (kind != TrafficKind::hosts) walk(from, to, paths.between(to, from));
      }
    }
    return lost;
  }

  [[nodiscard]] bool waits(Buffer holder, Buffer wanted) const {
    return waits_.contains({holder, wanted});
  }

  [[nodiscard]] bool has_loop() const {
    std::set<std::pair<Buffer, Buffer>> left = waits_;
    for (std::size_t before = 0; before != left.size();) {
      before = left.size();
      std::set<Buffer> holders;
      for (const auto& wait : left) holders.insert(wait.first);
      std::erase_if(left, [&](const auto& wait) { return !holders.contains(wait.second); });
    }
    return !left.empty();
  }

 private:
  [[nodiscard]] std::vector<Lid> lids(TrafficKind kind) const {
    std::vector<Lid> found;
    for (const Port& port : fabric_.ports()) {
      if (kind != TrafficKind::port_zero && port.node < fabric_.switch_count()) continue;
      for (unsigned i = 0; i < port.address.lid_count(); ++i)
        found.push_back(port.address.lid_at(i));
    }
    return found;
  }

  bool walk(Lid from, Lid to, Sl sl) {
    PortIndex in = fabric_.delivering_port(fabric_.port_with(from));
    std::optional<Buffer> held;
    for (unsigned hop = 0; hop <= fabric_.switch_count(); ++hop) {
      const SwitchIndex sw = fabric_.port(in).node;
      const PortNumber number = tables_.forwarding[raw(to)][sw];
      if (number == kNoPort) return false;
      const PortIndex out = fabric_.port_index(sw, number);
      if (!fabric_.is_trunk(out)) return out == fabric_.delivering_port(fabric_.port_with(to));
      const Buffer wanted = buffer_of(out, tables_.lanes->sl_to_vl(in, out)[raw(sl)]);
      if (held) waits_.emplace(*held, wanted);
      held = wanted;
      in = fabric_.port(out).peer;
    }
    return false;
  }

  const Fabric& fabric_;
  const InstalledTables& tables_;
  std::set<std::pair<Buffer, Buffer>> waits_;
};

// Our routes with a few holes, and SLs and VLs that follow no rule.
InstalledTables scrambled(const Fabric& fabric, std::mt19937& random) {
  InstalledTables tables = as_installed(fabric, routed(fabric).routes);
  tables.groups.reset();
  for (unsigned holes = random() % 3; holes > 0; --holes) {
    const auto lid = static_cast<Lid>(random() % fabric.lid_limit());
    const auto sw = static_cast<SwitchIndex>(random() % fabric.switch_count());
    if (sw != fabric.switch_of(lid)) tables.forwarding[raw(lid)][sw] = kNoPort;
  }
  const unsigned sls = 1 + random() % 4;
  tables.classes = {*PathSls::by_lid(fabric)};
  for (std::size_t row = 0; row < tables.classes[0].group_count(); ++row) {
    for (Sl& sl : tables.classes[0].sls[row]) sl = static_cast<Sl>(random() % sls);
  }
  const unsigned vls = 1 + random() % 8;
  LaneCollector lanes(fabric);
  for (std::uint32_t node = 0; node < fabric.nodes().size(); ++node) {
    for (const auto& [in, out] : turns_in(fabric, node)) {
      SlToVl map{};
      for (Vl& vl : map) vl = static_cast<Vl>(random() % vls);
      lanes.set_map(in, out, map);
    }
  }
  tables.lanes = must(lanes.build());
  return tables;
}

std::string findings_of(const Judgement& judgement) {
  std::string text;
  for (const Diagnostic& finding : judgement.findings) text += to_string(finding) + "\n";
  return text;
}

struct Ring {
  Fabric fabric = generated("torus:5,hosts=2");
  InstalledTables tables = as_installed(fabric, routed(fabric).routes);
  PortIndex host = fabric.hosts_on(0)[0];
  Lid host_lid = fabric.port(host).address.lid;

  void change_profile(PortIndex port, const std::function<void(PortProfile&)>& change) {
    PortProfile profile = tables.lanes->profile(port);
    change(profile);
    tables.lanes->profile_of[port] = tables.lanes->profiles.size();
    tables.lanes->profiles.push_back(profile);
  }
};

}  // namespace

TEST_CASE("any tables are judged as sending every packet would show, with a true witness") {
  std::mt19937 random(6);
  std::map<std::string, unsigned> verdicts;
  for (unsigned round = 0; round < 300; ++round) {
    CAPTURE(round);
    const Fabric fabric = random_fabric(random, 9, 8);
    const InstalledTables tables = scrambled(fabric, random);
    const Sl fixed_sl = round % 3 == 0 ? Sl{5} : kNoSl;
    const Judgement judgement = judge(fabric, tables, 1, fixed_sl);

    Walker walker(fabric, tables);
    REQUIRE(judgement.lost_host_pairs == Walker(fabric, tables).send(TrafficKind::hosts, kNoSl));
    std::string verdict = "no loop";
    for (const TrafficKind kind : {TrafficKind::fixed_sl, TrafficKind::hosts, TrafficKind::replies,
                                   TrafficKind::port_zero}) {
      if (kind == TrafficKind::fixed_sl && fixed_sl == kNoSl) continue;
      walker.send(kind, fixed_sl);
      if (!walker.has_loop()) continue;
      verdict = name_of(kind);
      break;
    }
    REQUIRE((judgement.loop.empty() ? "no loop" : name_of(judgement.loop_closed_by)) == verdict);
    for (std::size_t i = 0; i < judgement.loop.size(); ++i)
      REQUIRE(walker.waits(judgement.loop[i], judgement.loop[(i + 1) % judgement.loop.size()]));
    ++verdicts[verdict];
  }
  CHECK(verdicts.size() == 5);
}

TEST_CASE("our own routings are judged as they were proven") {
  std::mt19937 random(7);
  for (unsigned round = 0; round < 40; ++round) {
    CAPTURE(round);
    const Fabric fabric = random_fabric(random, 14, 0);
    const SafeRouting routing = routed(fabric, {random_lane_config(random)});
    const Judgement judgement = judge(fabric, as_installed(fabric, routing.routes));
    CHECK(findings_of(judgement).empty());
    CHECK(judgement.assumed.empty());
    CHECK(judgement.asymmetric_pairs == 0);
    CHECK(std::ranges::equal(judgement.load, routing.proof.load()));
  }
  const Fabric torus = generated("torus:6x6,hosts=1");
  const SafeRouting layered = routed(torus);
  REQUIRE_FALSE(layered.proof.sl0_is_safe());
  CHECK_FALSE(judge(torus, as_installed(torus, layered.routes), 1, Sl{0}).loop.empty());
}

TEST_CASE_METHOD(Ring, "a judgement counts the pairs that a circle or a wrong last hop loses") {
  SECTION("circle") {
    const PortIndex there = fabric.port_index(2, tables.forwarding[raw(host_lid)][2]);
    const Port& back = fabric.port(fabric.port(there).peer);
    tables.forwarding[raw(host_lid)][back.node] = back.number;
    CHECK_THAT(findings_of(judge(fabric, tables)),
               Contains("VER002") && Contains("lost in all: 4"));
  }
  SECTION("last hop") {
    tables.forwarding[raw(host_lid)][0] = 0;
    CHECK_THAT(findings_of(judge(fabric, tables)),
               Contains("VER001") && Contains("lost in all: 9"));
  }
  SECTION("a switch's own LID") {
    tables.forwarding[raw(fabric.port(0).address.lid)][3] = kNoPort;
    CHECK_THAT(findings_of(judge(fabric, tables)), Contains("only traffic of switches' own ports"));
  }
}

TEST_CASE_METHOD(Ring, "an SL is dropped only where a path takes it") {
  const PortIndex port =
      std::array{host, fabric.port(host).peer, fabric.port_index(0, 3)}.at(GENERATE(0, 1, 2));
  change_profile(port, [](PortProfile& profile) {
    for (SlToVl& map : profile.by_inlet) map[9] = kDropVl;
  });
  CHECK(judge(fabric, tables).is_safe());
  CHECK_THAT(findings_of(judge(fabric, tables, 1, Sl{9})),
             Contains(fabric.describe(port) + " drops SL 9"));
  change_profile(port, [](PortProfile& profile) { profile.arbitration = {}; });
  CHECK_THAT(findings_of(judge(fabric, tables)), Contains(fabric.describe(port) + " starves SL 0"));
}

TEST_CASE_METHOD(Ring, "a real multicast tree is judged beside unicast") {
  const Fabric one_vl = with_vls(fabric, 1);
  tables = as_installed(one_vl, routed(one_vl).routes);
  REQUIRE(judge(one_vl, tables).is_safe());
  MulticastTree& tree = tables.groups->front().tree;
  MulticastTree everywhere;
  for (PortIndex port = 0; one_vl.port(port).node < one_vl.switch_count(); ++port)
    everywhere.push_back(port);
  tree = everywhere;
  CHECK_THAT(findings_of(judge(one_vl, tables)), Contains("multicast LID 0xc000: VER002"));

  // Up*/down* leaves one turn of the ring unused. A tree that takes it closes the ring.
  std::set<std::string_view> verdicts;
  for (const PortIndex cut : everywhere) {
    if (!one_vl.is_trunk(cut)) continue;
    tree = everywhere;
    std::erase_if(tree,
                  [&](PortIndex port) { return port == cut || port == one_vl.port(cut).peer; });
    const Judgement judgement = judge(one_vl, tables);
    verdicts.insert(judgement.is_safe() ? "safe" : name_of(judgement.loop_closed_by));
  }
  CHECK(verdicts == std::set<std::string_view>{"multicast", "safe"});
}

}  // namespace lanewise::test
