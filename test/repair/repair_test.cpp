#include "routing/repair/repair.hpp"

#include <catch2/catch.hpp>
#include <numeric>

#include "routing/fabric/builder.hpp"
#include "routing/repair/wait_graph.hpp"
#include "routing/state/moves.hpp"
#include "routing/state/state_file.hpp"
#include "routing/summary.hpp"
#include "routing/torus/engine.hpp"
#include "sa/path_sl.hpp"
#include "test/support/audit.hpp"
#include "test/support/damage.hpp"
#include "test/support/fabrics.hpp"
#include "test/support/random_fabric.hpp"

namespace lanewise::test {
namespace {

// A subnet manager, and every SL that it could have handed out.
class Manager {
 public:
  explicit Manager(const Fabric& fabric, Engine engine = lash_engine(), RoutingSettings start = {})
      : settings(std::move(start)), engine_(std::move(engine)) {
    sweep(fabric);
  }

  // Returns the share of the entries that have changed, where the fabric has kept its size.
  double sweep(const Fabric& fabric, Renewal renewal = Renewal::keep_sls) {
    last = must(route_safely(fabric, settings, engine_, routed.get(), renewal));
    const auto before =
        std::exchange(routed, std::make_shared<Routed>(Routed{fabric, last->routes, last->pins}));
    if (!last->setbacks.empty()) FAIL(to_string(last->setbacks.front()));
    if (!before || before->routes.forwarding.cells().size() != routes().forwarding.cells().size())
      return 1;
    const auto cells = routes().forwarding.cells();
    return std::inner_product(cells.begin(), cells.end(), before->routes.forwarding.cells().begin(),
                              0.0, std::plus{}, std::not_equal_to{}) /
           static_cast<double>(cells.size());
  }

  void restart() { routed = must(decode_state(encode_state({routed, {}}))).routing; }

  // How many paths now have another SL than when this first saw them.
  unsigned moved_sls() {
    const Fabric& fabric = routed->fabric;
    unsigned moved = 0;
    for (const TrafficClass& traffic : routes().classes) {
      for (SwitchIndex one = 0; one < fabric.switch_count(); ++one) {
        for (SwitchIndex other = 0; other <= one; ++other) {
          const auto lid = [&](SwitchIndex sw) {
            return fabric.port(fabric.port_index(sw, 0)).address.lid;
          };
          const Sl sl = path_sl(fabric, routes(), traffic.hint, lid(one), lid(other));
          moved += given_.try_emplace({traffic.hint, lid(one), lid(other)}, sl).first->second != sl
                       ? 1
                       : 0;
        }
      }
    }
    return moved;
  }

  [[nodiscard]] const Routes& routes() const { return routed->routes; }
  [[nodiscard]] Summary summary() const { return summarise(routed->fabric, last.value()); }
  [[nodiscard]] Audit audited() const {
    return audit(routed->fabric, tables_of(routed->fabric, routes()));
  }
  [[nodiscard]] std::string warning() const {
    return last->warnings.empty() ? "" : last->warnings.front().code;
  }

  RoutingSettings settings;
  std::shared_ptr<const Routed> routed;
  std::optional<SafeRouting> last;

 private:
  Engine engine_;
  std::map<std::tuple<Sl, Lid, Lid>, Sl> given_;
};

Engine engine_for(const std::string& name) {
  return name == "torus" ? torus_engine() : lash_engine();
}

std::set<PortIndex> host_ports(const Fabric& fabric, SwitchIndex first_switch) {
  std::set<PortIndex> ports;
  for (SwitchIndex sw = first_switch; sw < fabric.switch_count(); ++sw)
    ports.insert(fabric.hosts_on(sw).begin(), fabric.hosts_on(sw).end());
  return ports;
}

}  // namespace

TEST_CASE("a wait graph refuses just the waits that close a cycle") {
  constexpr unsigned kBuffers = 40;
  std::mt19937 random(GENERATE(1U, 2U, 3U));
  repair::WaitGraph graph(kBuffers);
  graph.sort();
  std::set<std::pair<unsigned, unsigned>> waits;
  const auto leads = [&](unsigned from, unsigned to) {
    std::set<unsigned> reached{from};
    for (std::size_t before = 0; before != reached.size();) {
      before = reached.size();
      for (const auto& [a, b] : waits) {
        if (reached.contains(a)) reached.insert(b);
      }
    }
    return reached.contains(to);
  };
  for (int step = 0; step < 1500; ++step) {
    const auto from = static_cast<unsigned>(random() % kBuffers);
    const auto to = static_cast<unsigned>((from + 1 + random() % (kBuffers - 1)) % kBuffers);
    const bool fits = !leads(to, from);
    REQUIRE(graph.add({from, to}) == fits);
    if (fits) {
      waits.emplace(from, to);
      continue;
    }
    for (const auto wait : graph.cycle_with({from, to})) {
      REQUIRE(waits.erase({wait.from, wait.to}) == 1);
      graph.remove(wait);
    }
  }
}

TEST_CASE("random faults, repairs, classes and restarts leave any fabric safe, and move no SL") {
  const unsigned seed = GENERATE(range(0U, 60U));
  CAPTURE(seed);
  std::mt19937 random(seed);
  const Fabric whole =
      random_fabric(random, 24, std::array<std::uint8_t, 5>{0, 1, 2, 4, 8}.at(seed % 5));
  Manager manager(whole, engine_for(seed % 7 == 0 ? "torus" : "lash"),
                  {random_lane_config(random)});
  manager.moved_sls();
  std::set<PortIndex> cut;
  for (int event = 0; event < 10; ++event) {
    CAPTURE(event);
    const auto node = static_cast<std::uint32_t>(random() % whole.nodes().size());
    const auto kind = random() % 8;
    if (kind < 3) {
      for (const PortIndex port : ports_of(whole, node % whole.switch_count())) {
        if (random() % 3 == 0) cut.insert(port);
      }
    }
    if (kind == 3) cut.merge(ports_of(whole, node));
    if (kind == 4) std::erase_if(cut, [&](PortIndex) { return random() % 2 == 0; });
    if (kind == 5) manager.settings.lanes = random_lane_config(random);
    if (kind == 6) manager.restart();
    const Fabric fabric =
        damaged(whole, cut, static_cast<SwitchIndex>(random() % whole.switch_count()));
    manager.sweep(kind == 7 ? with_vls(fabric, 1 + random() % 4) : fabric);
    REQUIRE(manager.moved_sls() == 0);
    REQUIRE(manager.audited().verdict() == "safe");
  }
}

TEST_CASE("a cable fault moves few entries, and ten leave the load near a fresh routing's") {
  const auto [spec, engine] =
      GENERATE(table<std::string, std::string>({{"dragonfly:8x4", "lash"},
                                                {"hyperx:12x8,hosts=7", "lash"},
                                                {"fattree:12", "lash"},
                                                {"random:256x8", "lash"},
                                                {"torus:6x6x6", "lash"},
                                                {"torus:6x6x6", "torus"}}));
  CAPTURE(spec, engine);
  const Fabric whole = generated(spec);
  Manager manager(whole, engine_for(engine));
  const Routes healthy = manager.routes();
  const auto trunks = trunks_of(whole);
  std::mt19937 random(5);
  std::set<PortIndex> cut;
  for (int fault = 0; fault < 10; ++fault) {
    cut.insert(trunks[random() % trunks.size()]);
    CHECK(manager.sweep(damaged(whole, cut)) < 0.02);
    CHECK(manager.routes().layer_of == healthy.layer_of);
  }
  CHECK(manager.summary().max_load * 2 <=
        Manager(manager.routed->fabric, engine_for(engine)).summary().max_load * 3);

  CHECK(manager.sweep(manager.routed->fabric) == 0);
  manager.restart();
  CHECK(manager.sweep(damaged(whole, cut)) == 0);
  CHECK(manager.last->method == Method::unchanged);

  const PortIndex returned = cut.extract(cut.begin()).value();
  manager.sweep(damaged(whole, cut));
  CHECK(manager.last->proof.load()[returned] > 0);
  CHECK(manager.routes().layer_of == healthy.layer_of);

  manager.sweep(whole);
  CHECK(manager.summary().max_load <= Manager(whole, engine_for(engine)).summary().max_load);
  CHECK(manager.summary().stretch == 1);
  CHECK(manager.routes().layer_of == healthy.layer_of);
}

TEST_CASE("full layers and split rings are mended without beginning again") {
  const auto [spec, engine, vls] = GENERATE(table<std::string, std::string, std::uint8_t>(
      {{"random:300x5,hosts=1", "lash", 8},
       {"torus:7x6x5,hosts=1", "lash", 2},
       {"torus:16x16,hosts=1,cut=12,dead=4", "torus", 8}}));
  CAPTURE(spec);
  const Fabric whole = with_vls(generated(spec), vls);
  Manager manager(whole, engine_for(engine));
  const auto trunks = trunks_of(whole);
  std::mt19937 random(1);
  std::set<PortIndex> cut;
  Widening widest = manager.last->widening;
  for (int fault = 0; fault < 3; ++fault) {
    cut.insert(trunks[random() % trunks.size()]);
    manager.sweep(damaged(whole, cut));
    widest = std::max(widest, manager.last->widening);
  }
  CHECK(widest == Widening::other_trees);
}

TEST_CASE("a host that goes or comes touches only its own entries") {
  const auto [spec, engine] =
      GENERATE(table<std::string, std::string>({{"torus:7x7,hosts=2", "lash"},
                                                {"torus:5x5,hosts=2,links=2", "torus"},
                                                {"fattree:6", "lash"}}));
  CAPTURE(spec, engine);
  const Fabric whole = generated(spec);
  Manager manager(whole, engine_for(engine));
  for (const PortIndex host : host_ports(whole, whole.switch_count() / 2)) {
    const Routes before = manager.routes();
    for (const Fabric& fabric : {damaged(whole, {host}), whole}) {
      manager.sweep(fabric);
      Matrix<PortNumber> expected(fabric.lid_limit(), fabric.switch_count());
      for (std::size_t lid = 0; lid < fabric.lid_limit(); ++lid)
        std::ranges::copy(
            (lid == raw(whole.port(host).address.lid) ? manager.routes() : before).forwarding[lid],
            expected[lid].begin());
      REQUIRE(manager.routes().forwarding == expected);
      REQUIRE(manager.routes().multicast_uplink == before.multicast_uplink);
    }
  }
}

TEST_CASE("both parts of a fabric that splits keep their SLs, and again when it joins") {
  const Fabric ring = generated("torus:12,hosts=1");
  Manager manager(ring, engine_for(GENERATE("lash", "torus")));
  manager.moved_sls();
  std::set<PortIndex> cut = ports_of(ring, 3);
  cut.merge(ports_of(ring, 9));
  for (const SwitchIndex seen_from : {kNone, 0U, 6U}) {
    manager.sweep(damaged(ring, cut, seen_from));
    CHECK(manager.moved_sls() == 0);
  }
  manager.restart();
  manager.sweep(ring);
  CHECK(manager.moved_sls() == 0);
  CHECK(manager.audited().verdict() == "safe");
  CHECK(manager.summary().stretch == 1);
}

TEST_CASE("a fabric that is first seen without its hosts gets its layers when they come") {
  const Fabric whole = generated("torus:7x7,hosts=2");
  Manager manager(damaged(whole, host_ports(whole, 2)));
  REQUIRE(manager.summary().layers == 1);
  manager.sweep(whole);
  CHECK(manager.routes().layer_of[0][1] == 0);
  CHECK(manager.summary().max_load == Manager(whole).summary().max_load);
}

TEST_CASE("a new switch and a cable that has moved join in with no SL moved") {
  const Fabric whole = generated("torus:7x7,hosts=1");
  Manager manager(damaged(whole, ports_of(whole, 24)));
  manager.moved_sls();
  manager.sweep(whole);
  CHECK(manager.moved_sls() == 0);

  const auto trunks = trunks_of(whole);
  const Port one = whole.port(trunks.front());
  const Port other = whole.port(trunks[trunks.size() / 2]);
  FabricBuilder builder(damaged(whole, {trunks.front(), trunks[trunks.size() / 2]}));
  REQUIRE(builder.connect({one.node, one.number}, {other.node, other.number}));
  manager.sweep(must(builder.build()));
  CHECK(manager.moved_sls() == 0);
  CHECK(manager.audited().verdict() == "safe");
  CHECK(manager.last->proof.load()[trunks.front()] > 0);
}

TEST_CASE("where no repair fits, routes begin again from a single lane") {
  const Fabric whole = generated("torus:6x6x6,hosts=1");
  Manager manager(whole);
  const Routes before = manager.routes();
  manager.sweep(with_vls(whole, 1), Renewal::stopgap);
  CHECK(manager.last->widening == Widening::single_lane);
  CHECK(manager.routes().layer_of == before.layer_of);
  manager.sweep(whole);
  CHECK(manager.routes() == before);
}

TEST_CASE("one new cable with a single VL changes nothing in a stopgap") {
  const Fabric whole = generated("torus:7x7,hosts=1");
  const PortIndex cable = trunks_of(whole).front();
  Manager manager(damaged(whole, {cable}));
  FabricBuilder builder(whole);
  for (const Port& port : {whole.port(cable), whole.port(whole.port(cable).peer)})
    builder.set_lanes({port.node, port.number}, {1});
  const std::set<Vl> vls = manager.audited().trunk_vls.at(Sl{0});
  CHECK(manager.sweep(must(builder.build()), Renewal::stopgap) == 0);
  CHECK(manager.audited().trunk_vls.at(Sl{0}) == vls);
}

TEST_CASE("tables that are empty, or full of nonsense, are completed") {
  const Fabric fabric = generated("torus:5x5,hosts=1");
  Routes routes = routed(fabric).routes;
  std::mt19937 random(GENERATE(0U, 1U, 2U));
  if (GENERATE(false, true)) {
    routes.forwarding = {};
    routes.multicast_uplink = {};
  } else {
    for (std::size_t lid = 1; lid < fabric.lid_limit(); ++lid)
      routes.forwarding[lid][random() % 25] = random() % 8;
    for (PortNumber& uplink : routes.multicast_uplink) uplink = random() % 8;
  }
  complete_routes(fabric, routes);
  CHECK(audit(fabric, tables_of(fabric, routes)).verdict() == "safe");
}

TEST_CASE("a class that appears in a running fabric gets what is free") {
  const Fabric ring = generated("torus:7,hosts=1");
  Manager manager(ring);
  const Routes before = manager.routes();
  const auto add = [&](unsigned sl) {
    manager.settings.lanes.named_sls = SlSet().set(sl);
    CHECK(manager.sweep(ring) == 0);
    CHECK(manager.routes().classes.front() == before.classes.front());
    CHECK(manager.audited().verdict() == "safe");
  };
  add(1);  // the default class's second layer
  CHECK(manager.warning() == "LAN003");
  CHECK(manager.routes().classes.size() == 1);

  add(5);
  CHECK(manager.warning().empty());
  CHECK(manager.routes().classes.at(1).sl_of_layer == std::vector{Sl{5}, Sl{2}});
  CHECK(manager.audited().trunk_vls.at(Sl{5}) == std::set{Vl{3}, Vl{4}, Vl{5}});

  add(6);  // class 5 is no longer named, but its SLs are out; two VLs are too few
  CHECK(manager.warning() == "LAN003");
  CHECK(manager.routes().classes.size() == 2);

  const Pins pins = manager.routed->pins;
  manager.sweep(ring, Renewal::fresh);
  CHECK(manager.warning().empty());
  CHECK(manager.routes().classes.at(1).hint == Sl{6});
  // Hint 5 is now the default class's, and 6 no longer: each on all 28 pairs of switches.
  CHECK(count_moves(pins, *manager.routed) == 2UL * 28);
  CHECK_THAT(list_moves(pins, *manager.routed),
             Catch::Contains("0x0200000000100000 0x0200000000100001 5 5 0\n"));
}

TEST_CASE("a lower cap on layers, or another engine, is a request for new SLs") {
  const Fabric ring = generated("torus:7,hosts=1");
  Manager manager(ring);
  CHECK(must(route_safely(ring, {}, torus_engine(), manager.routed.get())).method == Method::fresh);
  manager.settings.max_layers = 1;
  manager.sweep(ring);
  CHECK(manager.summary().layers == 1);
  manager.settings.max_layers = kMaxDataVls;
  manager.sweep(ring);
  CHECK(manager.summary().layers == 1);
}

TEST_CASE("an engine that fails in a running fabric moves no SL") {
  const Fabric whole = generated("torus:5x5,hosts=1");
  const std::string name = GENERATE("lash", "torus");
  Engine engine = engine_for(name);
  const Manager manager(whole, engine);
  engine.route = [](auto&&...) -> Result<Proposal> { throw std::bad_alloc(); };
  engine.keep = [](auto&&...) -> Result<Proposal> { throw std::bad_alloc(); };
  const Fabric fabric = damaged(whole, {trunks_of(whole).front()});
  const SafeRouting routing = must(route_safely(fabric, {}, engine, manager.routed.get(),
                                                GENERATE(Renewal::keep_sls, Renewal::fresh)));
  CHECK(routing.method == Method::last_resort);
  CHECK(routing.setbacks.back().code == "RTE002");
  CHECK(count_moves(manager.routed->pins, {fabric, routing.routes}) == 0);
  CHECK(audit(fabric, tables_of(fabric, routing.routes)).verdict() == "safe");

  const Routed degraded{fabric, routing.routes, routing.pins};
  const SafeRouting next = must(route_safely(whole, {}, engine_for(name), &degraded));
  CHECK(next.routes.forwarding == manager.routes().forwarding);
}

}  // namespace lanewise::test
