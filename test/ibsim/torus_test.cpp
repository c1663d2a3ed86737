// lanewise-torus inside the real opensm, beside stock torus-2QoS.
#include <fmt/core.h>

#include <catch2/catch.hpp>

#include "routing/formats/net_file.hpp"
#include "routing/torus/conf.hpp"
#include "routing/torus/survey.hpp"
#include "test/ibsim/actions.hpp"
#include "test/ibsim/readback.hpp"
#include "test/support/fabrics.hpp"
#include "test/torus/rewiring.hpp"

namespace lanewise::test {
namespace {

constexpr const char* kOurs = "routing_engine lanewise-torus\ntorus_config torus-2QoS.conf\n";

std::string case_file(const std::string& name, const std::string& file) {
  return data_file("cases/" + name + "/" + file);
}

// With the same files as stock fails on, but for the engine's name.
struct TorusCase : Subnet {
  explicit TorusCase(const std::string& name, const std::vector<std::string>& more_files = {})
      : Subnet(write_net_file(parsed(case_file(name, "fabric.net")))),
        whole(parsed(case_file(name, "fabric.net"))),
        settings(case_file(name, "opensm.conf")) {
    const std::string stock = "torus-2QoS";
    settings.replace(settings.find(stock), stock.size(), "lanewise-torus");
    write("torus-2QoS.conf", case_file(name, "torus-2QoS.conf"));
    for (const std::string& file : more_files) write(file, case_file(name, file));
    start_opensm(settings);
  }

  // Port 0 stands for the whole node.
  void tell(const std::string& verb, const std::string& node, PortNumber port = 0) {
    tell_simulator(fmt::format("{} \"{}\"{}", verb,
                               simulator_name(whole, whole.port(port_of(whole, node, 0)).node),
                               port == 0 ? "" : fmt::format("[{}]", port)));
  }

  Fabric whole;
  std::string settings;
};

using SlsByPair = std::map<Rewiring::Pair, Sl>;

// What the switches hold, and what the SA answers for every two of them.
struct Reading {
  explicit Reading(const Subnet& subnet) : fabric(discover(subnet)) {
    const Tables tables = read_tables(subnet, fabric);
    audited = audit(fabric, tables);
    const auto lid = [&](const Node& sw) { return fabric.port(sw.first_port).address.lid; };
    for (const Node& from : fabric.switches()) {
      for (const Node& to : fabric.switches())
        sls[{from.name, to.name}] = tables.path_sl(Sl{0}, lid(from), lid(to));
    }
  }

  [[nodiscard]] std::string lid_of(const std::string& host) const {
    return std::to_string(raw(fabric.port(port_of(fabric, host, 1)).address.lid));
  }
  [[nodiscard]] bool keeps_sls_of(const Reading& earlier) const {
    return std::ranges::includes(earlier.sls, sls);
  }

  Fabric fabric;
  Audit audited;
  SlsByPair sls;
};

}  // namespace

TEST_CASE("lanewise-torus programs a safe ring with no file") {
  Subnet subnet(write_net_file(generated("torus:5,hosts=1")));
  subnet.start_opensm(kOurs);
  const Audit result = Reading(subnet).audited;
  CHECK(result.verdict() == "safe");
  CHECK(result.sls == std::set{Sl{0}, Sl{1}});
  CHECK(subnet.count_in_log("lanewise-torus: ring of 5, found from the cables") == 1);
  CHECK(subnet.count_in_log("ERR") == 0);
}

TEST_CASE("stock torus-2QoS gives the same SLs from a file that was written for it") {
  const Fabric fabric = shuffled(generated("torus:4x2x3,hosts=1"), 5);
  const TorusLayout layout = torus::survey(fabric, {}, std::nullopt).layout.value_or(TorusLayout{});
  std::string conf = must(write_torus_conf(fabric, layout));
  // The second seed has datelines.
  conf.erase(conf.find('\n'),
             conf.find("next_seed") + std::string("next_seed").size() - conf.find('\n'));
  Subnet subnet(write_net_file(fabric));
  subnet.write("torus-2QoS.conf", conf);
  subnet.start_opensm(
      "routing_engine torus-2QoS,no_fallback\nqos TRUE\ntorus_config torus-2QoS.conf");
  const SlsByPair stock = Reading(subnet).sls;
  subnet.stop_opensm();
  subnet.start_opensm(kOurs);
  CHECK(subnet.count_in_log("torus, from the file") == 1);
  CHECK(Reading(subnet).sls == stock);
}

TEST_CASE("torus-partial-success, torus-plain-ring and torus-sixteen-hosts come up in opensm") {
  const auto [name, shape, sls] = GENERATE(table<std::string, std::string, std::set<Sl>>({
      {"torus-partial-success", "ring of 5", {Sl{0}, Sl{4}}},
      {"torus-plain-ring", "ring of 5", {Sl{0}, Sl{1}}},
      {"torus-sixteen-hosts", "2x2 mesh", {Sl{0}}},
  }));
  CAPTURE(name);
  const TorusCase subnet(name);
  const Audit result = Reading(subnet).audited;
  CHECK(result.verdict() == "safe");
  CHECK(result.sls == sls);
  CHECK(subnet.count_in_log("lanewise-torus: " + shape + ", from the file") == 1);
}

TEST_CASE("the torus-* faults that stock gives up on move no SL and close no loop in opensm") {
  using Places = std::vector<std::pair<std::string, PortNumber>>;
  const auto [name, unlinked, logged] = GENERATE(table<std::string, Places, std::string>({
      {"torus-mesh-one-link", {{"S4", 4}}, "no cable from"},
      {"torus-radix-two", {{"S4", 3}}, "no cable from"},
      {"torus-second-seed-shifts-sl", {{"S12", 0}}, "TOR004: the seed of switch 0x200014"},
      {"torus-seed-lost", {{"S12", 0}}, "no switch at (0,0,0)"},
      {"torus-split-ring-fallback", {{"S10", 3}, {"S12", 4}}, R"(no cable from "S10")"},
      {"torus-two-switches", {{"S7", 0}, {"S18", 0}}, "no switch at (3,3,0)"},
      {"torus-two-vls-failed-switch", {{"S12", 0}}, "no switch at (2,2,0)"},
  }));
  CAPTURE(name);
  TorusCase subnet(name);
  const Reading before(subnet);
  for (const auto& [sw, port] : unlinked) subnet.tell("Unlink", sw, port);
  subnet.resweep(subnet.settings);
  const Reading after(subnet);
  CHECK(after.audited.verdict() == "safe");
  CHECK(after.keeps_sls_of(before));
  CHECK(subnet.count_in_log(logged) == 1);
  CHECK(subnet.count_in_log("last resort") == 0);
}

TEST_CASE("torus-no-fallback-freeze") {
  TorusCase subnet("torus-no-fallback-freeze");
  const Reading before(subnet);
  subnet.tell("Unlink", "S10", 3);
  subnet.tell("Unlink", "S12", 4);
  subnet.tell("Clear", "H7");
  subnet.resweep(subnet.settings);
  CHECK(Reading(subnet).sls == before.sls);
  subnet.tell("ReLink", "H7");
  subnet.resweep(subnet.settings);
  const Reading after(subnet);
  CHECK(after.audited.verdict() == "safe");
  CHECK_THAT(subnet.run({"smpquery", "portinfo", after.lid_of("H7"), "1"}),
             Catch::Contains("..Active"));
}

TEST_CASE("torus-seed-lost, and then the file too, across a restart") {
  TorusCase subnet("torus-seed-lost");
  const Reading before(subnet);
  subnet.stop_opensm();
  subnet.tell("Unlink", "S12");
  subnet.write("torus-2QoS.conf", "");
  subnet.start_opensm(subnet.settings);
  CHECK(subnet.count_in_log("5x5 torus, remembered: no switch at (0,0,0)") == 1);
  CHECK(Reading(subnet).keeps_sls_of(before));
}

TEST_CASE("torus-low-sl-bits, from the policy and the partitions") {
  const TorusCase subnet("torus-low-sl-bits", {"qos-policy.conf", "partitions.conf"});
  CHECK(subnet.count_in_log("TOR007: SLs 0, 1 collapse") == 1);
  CHECK(subnet.count_in_log("TOR008: a multicast group on SL 1 ") == 1);
}

}  // namespace lanewise::test
