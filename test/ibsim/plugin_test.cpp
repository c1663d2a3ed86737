// The plugin inside the real opensm, judged by what the simulated switches hold.
#include <fmt/core.h>

#include <catch2/catch.hpp>

#include "routing/formats/net_file.hpp"
#include "test/ibsim/readback.hpp"
#include "test/support/fabrics.hpp"

namespace lanewise::test {
namespace {

using Catch::Contains;

// Every ring of seven needs two layers.
constexpr const char* kRing = "torus:7,hosts=1";

std::string net_of(const std::string& spec) { return write_net_file(generated(spec)); }

Audit audit_of(const Subnet& subnet, const std::vector<Sl>& hints = {Sl{0}}) {
  const Fabric fabric = discover(subnet);
  Tables tables = read_tables(subnet, fabric);
  tables.hints = hints;
  return audit(fabric, tables);
}

Audit audit_on_sl_0(const Subnet& subnet) {
  const Fabric fabric = discover(subnet);
  Tables tables = read_tables(subnet, fabric);
  tables.path_sl = [](Sl, Lid, Lid) { return Sl{0}; };
  return audit(fabric, tables);
}

// A case on which stock lash fails, with the same files but for the engine's name.
struct Case : Subnet {
  explicit Case(const std::string& name)
      : Subnet(write_net_file(parsed(data_file("cases/" + name + "/fabric.net")))) {
    start_opensm(data_file("cases/" + name + "/opensm.conf"));
  }
};

Lid join(const Subnet& subnet, const Fabric& fabric, const std::vector<SwitchIndex>& switches,
         unsigned sl) {
  std::string mlid;
  for (const SwitchIndex sw : switches) {
    const Node& host = fabric.nodes()[fabric.port(fabric.hosts_on(sw)[0]).node];
    mlid = subnet.run({LANEWISE_PROGRAMS "/join_group", std::to_string(sl)},
                      fmt::format("H-{:016x}", raw(host.guid)));
  }
  return static_cast<Lid>(std::stoul(mlid));
}

}  // namespace

TEST_CASE("opensm routes with the plugin, answers with its SLs, and stops cleanly") {
  Subnet subnet(net_of(kRing));
  subnet.start_opensm();
  const Audit result = audit_of(subnet);
  CHECK(result.verdict() == "safe");
  CHECK(result.sls == std::set{Sl{0}, Sl{1}});
  CHECK(audit_on_sl_0(subnet).verdict() == "loop");
  CHECK(subnet.count_in_log("lanewise: switched qos on") == 1);
  CHECK(subnet.count_in_log("layers per class 2 (class 0 on SL 0,1), stretch 1.000") == 1);
  CHECK(subnet.count_in_log("without asking is NOT SAFE") == 1);
  CHECK(subnet.count_in_log("ERR") == 0);
  CHECK(subnet.stop_opensm() == 0);
}

TEST_CASE("the audit catches stock lash with every SL on one VL") {
  Subnet subnet(net_of(kRing));
  subnet.start_opensm(data_file("cases/lash-folded-vls/opensm.conf") + "routing_engine lash");
  CHECK(audit_of(subnet).faults.contains("loop"));
  CHECK(subnet.count_in_log("lanewise: switched") == 0);
}

TEST_CASE("lash-folded-vls") { CHECK(audit_of(Case("lash-folded-vls")).verdict() == "safe"); }

TEST_CASE("lash-too-few-vls") {
  Case subnet("lash-too-few-vls");
  for (const bool again : {false, true}) {
    if (again) subnet.resweep(data_file("cases/lash-too-few-vls/opensm.conf"));
    const Audit result = audit_of(subnet);
    CHECK(result.verdict() == "safe");
    CHECK(result.trunk_vls.at(Sl{0}) == std::set{Vl{0}});
  }
  CHECK(subnet.count_in_log("minhop tables") == 0);
}

TEST_CASE("lash-parallel-links-idle") {
  const Audit result = audit_of(Case("lash-parallel-links-idle"));
  CHECK(result.verdict() == "safe");
  CHECK(result.load.size() == 4);
  for (const auto& [port, pairs] : result.load) CHECK(pairs == 4);
}

TEST_CASE("lash-sl-maps-to-vl15") {
  const Audit result = audit_of(Case("lash-sl-maps-to-vl15"));
  CHECK(result.verdict() == "safe");
  CHECK(result.sls == std::set{Sl{0}});
}

TEST_CASE("self cables, routers, dual ports, LMC and an enhanced port 0 work in opensm") {
  Subnet subnet(data_file("odd.net"));
  subnet.start_opensm("lmc 1");
  const Fabric fabric = discover(subnet);
  REQUIRE(fabric.port(port_of(fabric, "gateway", 1)).address.lmc == 1);
  const Audit result = audit(fabric, read_tables(subnet, fabric));
  CHECK(result.verdict() == "safe");
  // Of the parallel cables, one is over ten times as fast.
  CHECK(result.load.contains(port_of(fabric, "rack a", 2)));
  CHECK_FALSE(result.load.contains(port_of(fabric, "rack a", 3)));
}

TEST_CASE("one switch, or none, comes up") {
  Subnet subnet(GENERATE(net_of("mesh:1"),
                         std::string("Hca 1 \"a\"\n[1] \"b\"[1]\n\nHca 1 \"b\"\n[1] \"a\"[1]\n")));
  subnet.start_opensm();
  CHECK_THAT(subnet.run({"saquery", "-p", "--src-to-dst", "1:2"}),
             Contains("sl......................0x0"));
  CHECK(subnet.stop_opensm() == 0);
}

TEST_CASE("a partition's SL is a class with lanes of its own") {
  Subnet subnet(net_of(kRing));
  subnet.write("partitions.conf",
               "Default=0x7fff,ipoib: ALL=full;\nStorage=0x4,ipoib,sl=4: ALL=full;\n");
  // Any policy would hide the partitions' SLs from stock's SA.
  subnet.write("qos-policy.conf", "");
  subnet.start_opensm();
  const Audit result = audit_of(subnet, {Sl{0}, Sl{4}});
  CHECK(result.verdict() == "safe");
  CHECK(result.sls == std::set{Sl{0}, Sl{1}, Sl{2}, Sl{4}});
  CHECK(result.trunk_vls.at(Sl{0}) == std::set{Vl{0}, Vl{1}, Vl{3}});
  CHECK(result.trunk_vls.at(Sl{4}) == std::set{Vl{2}, Vl{4}, Vl{5}});
}

TEST_CASE("lanewise.layers=1 is safe for software that never asks") {
  Subnet subnet(net_of(kRing));
  subnet.start_opensm("event_plugin_options --other lanewise.layers=1 lanewise.typo");
  CHECK(audit_on_sl_0(subnet).verdict() == "safe");
  CHECK(subnet.count_in_log("without asking is safe") == 1);
  CHECK(subnet.count_in_log(R"(OPT001: ignoring the unknown setting "lanewise.typo")") == 1);
}

TEST_CASE("lash_start_vl is followed in opensm") {
  Subnet subnet(net_of(kRing));
  subnet.start_opensm("lash_start_vl 2");
  const Audit result = audit_of(subnet);
  CHECK(result.verdict() == "safe");
  CHECK(result.trunk_vls.at(Sl{0}) == std::set{Vl{2}, Vl{3}, Vl{4}});
}

TEST_CASE("a sweep that raises OperVLs is safe under the old ones, and another follows") {
  Subnet subnet(net_of(kRing));
  subnet.start_opensm("max_op_vls 1");
  subnet.resweep("max_op_vls 4");
  subnet.await_routing(3);
  CHECK(subnet.count_in_log("sweeping again") == 1);
  const Audit result = audit_of(subnet);
  CHECK(result.verdict() == "safe");
  CHECK(result.sls == std::set{Sl{0}});
}

TEST_CASE("each sweep routes the fabric as it is, whatever the cache and qos settings") {
  const std::string settings = "use_ucast_cache TRUE\nqos FALSE";
  Subnet subnet(net_of("torus:3x3,hosts=1"));
  subnet.start_opensm(settings);
  for (const std::string change :
       {R"(Unlink "S-0200000000100004"[1])", R"(Unlink "S-0200000000100008")",
        R"(ReLink "S-0200000000100008")"}) {
    CAPTURE(change);
    const std::size_t routings = subnet.count_in_log("routed and verified");
    subnet.tell_simulator(change);
    subnet.resweep(settings);
    CHECK(subnet.count_in_log("routed and verified") > routings);
    CHECK(audit_of(subnet).verdict() == "safe");
  }
  CHECK(subnet.count_in_log("switches 8, end ports 7") > 0);
}

TEST_CASE("SLs that have been handed out are carried even if they are then mapped to VL15") {
  Subnet subnet(net_of(kRing));
  subnet.start_opensm();
  subnet.resweep("qos_sl2vl 15,15,15,15,15,15,15,15,15,15,15,15,15,15,15,15");
  CHECK(subnet.count_in_log("lanewise: ERR LAN002") == 2);
  CHECK(subnet.count_in_log("minhop tables") == 0);
  CHECK(audit_of(subnet).verdict() == "safe");
}

TEST_CASE("a multicast group gets a tree unless that would close a loop") {
  Subnet subnet(net_of("torus:9,hosts=1"));
  subnet.start_opensm();
  const Fabric fabric = discover(subnet);
  const std::vector<SwitchIndex> everywhere{0, 1, 2, 3, 4, 5, 6, 7, 8};
  const Lid on_own_sl = join(subnet, fabric, everywhere, 0);
  const Lid on_a_layer = join(subnet, fabric, everywhere, 1);
  subnet.resweep();

  Tables tables = read_tables(subnet, fabric);
  const MulticastTree tree = read_multicast_tree(subnet, fabric, on_own_sl);
  CHECK(tree.size() == 9 + 2 * 8);
  tables.groups[Sl{0}] = tree;
  CHECK(audit(fabric, tables).verdict() == "safe");

  CHECK(read_multicast_tree(subnet, fabric, on_a_layer).empty());
  CHECK(subnet.count_in_log(fmt::format("multicast LID {:#x}: VER003: no tree", raw(on_a_layer))) >
        0);
  tables.groups[Sl{1}] = tree;
  CHECK(audit(fabric, tables).verdict() == "loop");
}

}  // namespace lanewise::test
