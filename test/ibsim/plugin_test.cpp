// The plugin inside the real opensm, judged by what the simulated switches hold.
#include <fcntl.h>
#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>

#include <catch2/catch.hpp>

#include "routing/formats/net_file.hpp"
#include "test/ibsim/actions.hpp"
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

using Answers = std::map<std::pair<Lid, Lid>, Sl>;

// What the SA says now, for every two hosts.
Answers host_sls(const Subnet& subnet) {
  const Fabric fabric = discover(subnet);
  const Tables tables = read_tables(subnet, fabric);
  Answers answers;
  for (const PortIndex one : end_ports(fabric)) {
    for (const PortIndex other : end_ports(fabric)) {
      if (fabric.port(one).number == 0 || one >= other) continue;
      const std::pair lids(fabric.port(one).address.lid, fabric.port(other).address.lid);
      answers[lids] = tables.path_sl(Sl{0}, lids.first, lids.second);
    }
  }
  return answers;
}

bool has_second_layer(const Answers& answers) {
  return std::ranges::any_of(answers, [](const auto& answer) { return answer.second != Sl{0}; });
}

std::vector<PortNumber> forwarding_of(const Subnet& subnet, const Fabric& fabric) {
  const Tables tables = read_tables(subnet, fabric);
  std::vector<PortNumber> entries;
  for (SwitchIndex sw = 0; sw < fabric.switch_count(); ++sw) {
    for (std::size_t lid = 1; lid < fabric.lid_limit(); ++lid)
      entries.push_back(tables.forward(sw, static_cast<Lid>(lid)));
  }
  return entries;
}

Lid host_lid(const Fabric& fabric, SwitchIndex sw) {
  return fabric.port(fabric.hosts_on(sw)[0]).address.lid;
}

PortIndex cable_between(const Fabric& fabric, SwitchIndex one, SwitchIndex other) {
  const auto port = std::ranges::find_if(fabric.ports(), [&](const Port& candidate) {
    return candidate.node == one && candidate.peer_switch == other;
  });
  return static_cast<PortIndex>(port - fabric.ports().begin());
}

bool has_path(const Subnet& subnet, Lid from, Lid to) {
  return subnet.run({"saquery", "-p", "--src-to-dst", fmt::format("{}:{}", raw(from), raw(to))})
      .contains("PathRecord");
}

// A ring that has lost a cable since its SLs were given. A fresh routing would put all on SL 0.
struct BrokenRing : Subnet {
  BrokenRing() : Subnet(net_of(kRing)) {
    start_opensm();
    whole = discover(*this);
    sls = host_sls(*this);
    REQUIRE(has_second_layer(sls));
    pull_cable(*this, whole, cable_between(whole, 3, 4));
    resweep();
  }

  Fabric whole;
  Answers sls;
};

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
  for (int sweep = 0; sweep < 2; ++sweep)
    subnet.resweep("qos_sl2vl 15,15,15,15,15,15,15,15,15,15,15,15,15,15,15,15");
  CHECK(subnet.count_in_log("lanewise: WARN LAN002") == 2);
  CHECK(subnet.count_in_log("minhop tables") == 0);
  CHECK(audit_of(subnet).verdict() == "safe");
}

TEST_CASE("a multicast group gets a tree unless that would close a loop") {
  const auto [settings, remedy] = GENERATE(table<std::string, std::string>(
      {{"", "; put the group on SL 0\n"},
       {"routing_engine lanewise-torus", "; put the group on SL 0 or 8\n"}}));
  Subnet subnet(net_of("torus:9,hosts=1"));
  subnet.start_opensm(settings);
  const Fabric fabric = discover(subnet);
  const std::vector<SwitchIndex> everywhere{0, 1, 2, 3, 4, 5, 6, 7, 8};
  const Lid on_own_sl = join_group(subnet, fabric, everywhere, 0);
  const Lid on_a_layer = join_group(subnet, fabric, everywhere, 1);
  subnet.resweep(settings);

  Tables tables = read_tables(subnet, fabric);
  const MulticastTree tree = read_multicast_tree(subnet, fabric, on_own_sl);
  CHECK(tree.size() == 9 + 2 * 8);
  tables.groups[Sl{0}] = tree;
  CHECK(audit(fabric, tables).verdict() == "safe");

  CHECK(read_multicast_tree(subnet, fabric, on_a_layer).empty());
  CHECK(subnet.count_in_log(fmt::format("multicast LID {:#x}: VER003: no tree", raw(on_a_layer))) >
        0);
  CHECK_THAT(subnet.log(), Contains(remedy));
  tables.groups[Sl{1}] = tree;
  CHECK(audit(fabric, tables).verdict() == "loop");
}

TEST_CASE("a switch that comes back loses the multicast branches that it had") {
  Subnet subnet(net_of(kRing));
  subnet.start_opensm();
  const Fabric fabric = discover(subnet);
  const Lid group = join_group(subnet, fabric, {0, 1, 2, 3, 4, 5, 6}, 0);
  const std::array cables{cable_between(fabric, 3, 2), cable_between(fabric, 3, 4)};
  subnet.resweep();
  for (const auto change : {pull_cable, plug_cable}) {
    for (const PortIndex cable : cables) change(subnet, fabric, cable);
    subnet.resweep();
  }
  const MulticastTree tree = read_multicast_tree(subnet, fabric, group);
  // Its host has left the group by being cut off.
  CHECK_FALSE(std::ranges::binary_search(tree, fabric.delivering_port(fabric.hosts_on(3)[0])));
  Tables tables = read_tables(subnet, fabric);
  tables.groups[Sl{0}] = tree;
  CHECK(audit(fabric, tables).verdict() == "safe");
}

TEST_CASE("lash-sl-churn") {
  Case subnet("lash-sl-churn");
  const Fabric fabric = discover(subnet);
  const Answers sls = host_sls(subnet);
  const auto forwarding = forwarding_of(subnet, fabric);
  // Any table that was sent again would now be lost, and fail the sweep.
  subnet.tell_simulator(fmt::format(R"(Error "{}" 100 25)", simulator_name(fabric, 2)));
  subnet.resweep(data_file("cases/lash-sl-churn/opensm.conf"));
  subnet.tell_simulator(fmt::format(R"(Error "{}" 0)", simulator_name(fabric, 2)));
  CHECK(subnet.count_in_log("(no path changed)") == 1);
  CHECK(subnet.count_in_log("ERR") == 0);
  CHECK(host_sls(subnet) == sls);
  CHECK(forwarding_of(subnet, fabric) == forwarding);
}

TEST_CASE("lash-link-failure") {
  const std::string settings = data_file("cases/lash-link-failure/opensm.conf");
  Case subnet("lash-link-failure");
  const Fabric fabric = discover(subnet);
  const Answers sls = host_sls(subnet);
  const PortIndex cable = port_of(fabric, "S2", 3);
  pull_cable(subnet, fabric, cable);
  subnet.resweep(settings);
  CHECK(host_sls(subnet) == sls);
  CHECK(audit_of(subnet).verdict() == "safe");

  plug_cable(subnet, fabric, cable);
  subnet.resweep(settings);
  CHECK(host_sls(subnet) == sls);
  const Audit result = audit_of(subnet);
  CHECK(result.verdict() == "safe");
  CHECK(result.load.contains(cable));
}

TEST_CASE("SLs survive a restart and kill -9, and a cable that returns meanwhile is used") {
  BrokenRing subnet;
  const auto forwarding = forwarding_of(subnet, discover(subnet));
  subnet.stop_opensm();
  subnet.start_opensm();
  CHECK(host_sls(subnet) == subnet.sls);
  CHECK(forwarding_of(subnet, discover(subnet)) == forwarding);

  subnet.kill_opensm();
  plug_cable(subnet, subnet.whole, cable_between(subnet.whole, 3, 4));
  subnet.start_opensm();
  CHECK(subnet.count_in_log("SLs kept") == 1);
  CHECK(host_sls(subnet) == subnet.sls);
  CHECK(audit_of(subnet).load.contains(cable_between(subnet.whole, 3, 4)));
}

TEST_CASE("without a state file, the same fabric gets the same SLs from a manager elsewhere") {
  Subnet subnet(net_of(kRing));
  subnet.start_opensm();
  const Answers sls = host_sls(subnet);
  subnet.set_opensm_variable("SIM_HOST", simulator_name(discover(subnet), 4));
  subnet.stop_opensm();
  REQUIRE(std::filesystem::remove(subnet.folder() / "lanewise.state"));
  subnet.start_opensm();
  CHECK(subnet.count_in_log("(afresh)") == 1);
  CHECK(host_sls(subnet) == sls);
}

TEST_CASE("a standby that started before the master's last routing takes over its SLs") {
  Subnet subnet(net_of(kRing));
  const Fabric whole = parsed(net_of(kRing));
  pull_cable(subnet, whole, cable_between(whole, 3, 4));
  subnet.start_opensm("sm_priority 2");
  subnet.write("standby.conf", read_file(subnet.folder() / "opensm.conf") +
                                   "sm_priority 1\nlog_file standby.log\n"
                                   "sminfo_polling_timeout 100\npolling_retry_number 2\n");
  const auto standby =
      subnet.start({"opensm", "-F", "standby.conf"}, "standby.out", simulator_name(whole, 1));
  const auto standby_says = [&](const std::string& text) {
    const auto log = subnet.folder() / "standby.log";
    return std::filesystem::exists(log) && read_file(log).contains(text);
  };
  subnet.await("the standby", [&] { return standby_says("ENTERING STANDBY STATE"); });

  plug_cable(subnet, whole, cable_between(whole, 3, 4));
  subnet.write("lanewise.reroute", "");
  subnet.resweep("sm_priority 2");
  const Answers sls = host_sls(subnet);
  REQUIRE(has_second_layer(sls));
  subnet.kill_opensm();
  pull_cable(subnet, whole, cable_between(whole, 3, 4));
  subnet.await("the takeover", [&] { return standby_says("SUBNET UP"); });
  CHECK(host_sls(subnet) == sls);
  CHECK(audit_of(subnet).verdict() == "safe");
}

TEST_CASE("opensm sets aside a damaged, foreign or newer state file, and routes") {
  Subnet subnet(net_of(kRing));
  Subnet other(data_file("odd.net"));
  other.start_opensm();
  const std::string foreign = read_file(other.folder() / "lanewise.state");
  const std::vector<std::pair<std::string, std::string>> files{
      {foreign.substr(0, foreign.size() - 1), "STA001"},
      {"lanewise state 99 00000000\n", "STA003"},
      {foreign, "STA004"}};
  for (std::size_t place = 0; place < files.size(); ++place) {
    const auto& [bytes, code] = files[place];
    CAPTURE(code);
    subnet.write("lanewise.state", bytes);
    subnet.start_opensm();
    CHECK(subnet.count_in_log(code) == 1);
    CHECK(subnet.count_in_log("(afresh)") == 1);
    CHECK(has_path(subnet, Lid{1}, Lid{14}));
    CHECK(read_file(subnet.folder() / fmt::format("lanewise.state.aside{}", place + 1)) == bytes);
    CHECK(subnet.stop_opensm() == 0);
  }
  subnet.start_opensm();
  CHECK(subnet.count_in_log("(no path changed)") == 1);
}

TEST_CASE("a fresh routing on request counts, lists and announces the SLs that it moves") {
  BrokenRing subnet;
  const std::string settings = "ignore_other_sm TRUE";
  const auto subscriber = subnet.start({LANEWISE_PROGRAMS "/await_repath"}, "subscriber.out",
                                       simulator_name(subnet.whole, 8));
  const auto heard = [&] { return read_file(subnet.folder() / "subscriber.out"); };
  subnet.await("a subscription", [&] { return heard().ends_with("subscribed\n"); });
  subnet.resweep(settings);
  CHECK(host_sls(subnet) == subnet.sls);
  CHECK(subscriber->is_running());

  subnet.write("lanewise.reroute", "");
  subnet.resweep(settings);
  subnet.await("the notice", [&] { return heard().ends_with("trap 69\n"); });
  CHECK_FALSE(has_second_layer(host_sls(subnet)));
  CHECK_FALSE(std::filesystem::exists(subnet.folder() / "lanewise.reroute"));

  subnet.stop_opensm();
  const std::string list = read_file(subnet.folder() / "lanewise.moved");
  std::ptrdiff_t moved = 0;
  for (const auto& [lids, sl] : subnet.sls) {
    if (sl == Sl{0}) continue;
    ++moved;
    const auto guid = [&](Lid lid) {
      return raw(subnet.whole.switches()[subnet.whole.switch_of(lid)].guid);
    };
    CHECK_THAT(list, Contains(fmt::format("{:#018x} {:#018x} 0 1 0\n", guid(lids.first),
                                          guid(lids.second))));
  }
  CHECK(std::ranges::count(list, '\n') == moved + 1);
  CHECK(subnet.count_in_log(fmt::format("the fresh routing has moved {} SLs", moved)) == 1);
}

TEST_CASE("the log says once when a fresh routing would gain much") {
  Subnet subnet(net_of("torus:7x7,hosts=1"));
  subnet.start_opensm("event_plugin_options lanewise.layers=1");
  // It comes after SUBNET UP, so only the log of an opensm that has ended is complete.
  const auto advice = [&] {
    return subnet.count_in_log("a fresh routing would lower the busiest");
  };
  subnet.stop_opensm();
  CHECK(advice() == 0);
  subnet.start_opensm();
  subnet.await("the advice", [&] { return advice() > 0; });
  subnet.resweep();
  subnet.stop_opensm();
  CHECK(advice() == 1);
}

TEST_CASE("a fabric that splits is served on the manager's side, and joins with its SLs") {
  const std::string settings = GENERATE("", "routing_engine lanewise-torus");
  Subnet subnet(net_of(kRing));
  subnet.start_opensm(settings);
  const Fabric whole = discover(subnet);
  const Answers sls = host_sls(subnet);
  const std::array cables{cable_between(whole, 2, 3), cable_between(whole, 5, 6)};
  for (const PortIndex cable : cables) pull_cable(subnet, whole, cable);
  subnet.resweep(settings);
  const Answers left = host_sls(subnet);
  CHECK(left.size() == 6);
  CHECK(std::ranges::includes(sls, left));
  CHECK_FALSE(has_path(subnet, host_lid(whole, 0), host_lid(whole, 4)));
  CHECK(audit_of(subnet).verdict() == "safe");

  for (const PortIndex cable : cables) plug_cable(subnet, whole, cable);
  subnet.resweep(settings);
  CHECK(host_sls(subnet) == sls);
  CHECK(audit_of(subnet).verdict() == "safe");
}

TEST_CASE("a switch that stops answering in mid-sweep costs no SL and no other path") {
  // NodeInfo, SwitchInfo, PortInfo, P_Keys, SL2VL, arbitration and forwarding.
  const unsigned attribute = GENERATE(17U, 18U, 21U, 22U, 23U, 24U, 25U);
  CAPTURE(attribute);
  Subnet subnet(net_of(kRing));
  subnet.start_opensm();
  const Fabric whole = discover(subnet);
  const Answers sls = host_sls(subnet);
  const std::string mute = simulator_name(whole, 3);
  subnet.clear_log();
  subnet.tell_simulator(fmt::format(R"(Error "{}" 100 {})", mute, attribute));
  // Every switch needs new tables of every kind.
  pull_cable(subnet, whole, cable_between(whole, 4, 5));
  subnet.write("partitions.conf", "Default=0x7fff,ipoib: ALL=full;\nNew=0x4,sl=4: ALL=full;\n");
  subnet.reconfigure("log_flags 0x03");
  subnet.await("a sweep that fails", [&] {
    return subnet.count_in_log("IB_TIMEOUT") > 0 && subnet.count_in_log("routed and verified") > 0;
  });
  for (const auto& [one, other] : {std::pair(0U, 2U), std::pair(2U, 5U), std::pair(2U, 6U)}) {
    const std::pair lids(host_lid(whole, one), host_lid(whole, other));
    CHECK(ask_for_sl(subnet, Sl{0}, lids.first, lids.second) == sls.at(lids));
  }

  subnet.tell_simulator(fmt::format(R"(Error "{}" 0)", mute));
  subnet.clear_log();
  subnet.resweep();
  CHECK(host_sls(subnet) == sls);
  CHECK(audit_of(subnet, {Sl{0}, Sl{4}}).verdict() == "safe");
  CHECK(subnet.stop_opensm() == 0);
}

TEST_CASE("queries between discovery and routing are answered") {
  Subnet subnet(net_of(kRing));
  subnet.start_opensm();
  const Fabric whole = discover(subnet);
  const Answers sls = host_sls(subnet);
  // OpenSM has dropped the nodes that are gone when it opens this file, and holds its lock.
  const auto partitions = subnet.folder() / "partitions.conf";
  std::filesystem::remove(partitions);
  REQUIRE(mkfifo(partitions.c_str(), S_IRWXU) == 0);
  subnet.tell_simulator(fmt::format(R"(Unlink "{}")", simulator_name(whole, 4)));
  subnet.reconfigure("");
  int pipe = -1;
  subnet.await("the partitions to be read", [&] {
    return (pipe = open(partitions.c_str(), O_WRONLY | O_NONBLOCK | O_CLOEXEC)) >= 0;
  });
  for (const SwitchIndex other : {1U, 3U, 5U}) {
    const std::pair lids(host_lid(whole, 0), host_lid(whole, other));
    CHECK(ask_for_sl(subnet, Sl{0}, lids.first, lids.second) == sls.at(lids));
  }
  // Until the sweep ends, a path to what is gone may still be answered.
  std::ignore = has_path(subnet, host_lid(whole, 0), host_lid(whole, 4));
  CHECK(subnet.count_in_log("routed and verified") == 1);
  close(pipe);
  subnet.await_routing(2);
  CHECK_FALSE(has_path(subnet, host_lid(whole, 0), host_lid(whole, 4)));
  CHECK(std::ranges::includes(sls, host_sls(subnet)));
}

}  // namespace lanewise::test
