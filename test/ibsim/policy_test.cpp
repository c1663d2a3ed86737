// Path queries and the QoS policy in the real opensm, as saquery sees them. A test that is named
// after a case runs that case's files, on which stock OpenSM fails.
#include <fmt/core.h>

#include <catch2/catch.hpp>
#include <set>
#include <sstream>

#include "routing/formats/net_file.hpp"
#include "test/ibsim/readback.hpp"
#include "test/support/fabrics.hpp"

namespace lanewise::test {
namespace {

using Catch::Contains;
using Words = std::vector<std::string>;

constexpr const char* kOwnEngine = "routing_engine lanewise-lash\n";

Words service() { return {"--service_id", "0x1234"}; }

std::vector<std::uint64_t> values_of(const std::string& field, const std::string& records) {
  std::vector<std::uint64_t> values;
  std::istringstream words(records);
  for (std::string word; words >> word;) {
    if (word.starts_with(field + ".."))
      values.push_back(std::stoull(word.substr(word.rfind('.') + 1), nullptr, 0));
  }
  return values;
}

// Hosts are called by their number in the case's fabric file, whatever their descriptions.
class PolicyCase : public Subnet {
 public:
  explicit PolicyCase(std::string name)
      : Subnet(write_net_file(parsed(data_file("cases/" + name + "/fabric.net")))),
        name_(std::move(name)) {
    for (const auto& entry :
         std::filesystem::directory_iterator(LANEWISE_TEST_DATA "/cases/" + name_))
      write(entry.path().filename(), read_file(entry.path()));
  }

  PolicyCase& run_with(const std::string& more = "") {
    settings_ = "routing_engine minhop\n" + file("opensm.conf") + more;
    start_opensm(settings_);
    hosts_.clear();
    for (const Fabric fabric = discover(*this); const Port& port : fabric.ports()) {
      if (port.number != 0 && port.address.lid != kNoLid) hosts_.push_back(port.address);
    }
    return *this;
  }

  [[nodiscard]] std::string file(const std::string& name) const {
    return data_file("cases/" + name_ + "/" + name);
  }
  void sweep() { resweep(settings_); }
  void reload(const std::string& policy) {
    write("qos-policy.conf", policy);
    sweep();
  }

  [[nodiscard]] const Address& host(unsigned number) const { return hosts_.at(number); }
  [[nodiscard]] std::string records(unsigned from, unsigned to, Words words = {}) const {
    const auto gid = [&](unsigned number) {
      const std::uint64_t guid = raw(host(number).guid);
      return fmt::format("fe80::{:x}:{:x}", guid >> 16, guid & 0xFFFF);
    };
    words.insert(words.begin(), {"saquery", "-p", "--sgid-to-dgid", gid(from) + "-" + gid(to)});
    return run(words);
  }
  [[nodiscard]] int sl(unsigned from, unsigned to, const Words& words = {}) const {
    const auto sls = values_of("sl", records(from, to, words));
    return sls.empty() ? kRefused : static_cast<int>(sls.front());
  }
  // The SLs of all pairs of the five hosts on a ring.
  [[nodiscard]] std::set<int> ring_sls(const Words& words = {}) const {
    std::set<int> sls;
    for (unsigned from = 0; from < 5; ++from) {
      for (unsigned step = 1; step < 5; ++step) sls.insert(sl(from, (from + step) % 5, words));
    }
    return sls;
  }
  // `port` is a switch's; a host has one table.
  [[nodiscard]] std::string ask_port(const std::string& what, Lid lid, unsigned port = 1) const {
    return run({"smpquery", what, std::to_string(raw(lid)), std::to_string(port)});
  }

 private:
  std::string name_;
  std::string settings_;
  std::vector<Address> hosts_;
};

std::string scopes(const std::string& group, const std::string& tables) {
  return "qos-ulps\ndefault : 0\nend-qos-ulps\nport-groups\nport-group\nname: G\n" + group +
         "\nend-port-group\nend-port-groups\nqos-setup\n" + tables + "end-qos-setup\n";
}

std::string all_on_vl(unsigned vl, const std::string& ports) {
  return fmt::format(
      "sl2vl-tables\nsl2vl-scope\n{0}\nsl2vl-table: "
      "{1},{1},{1},{1},{1},{1},{1},{1},{1},{1},{1},{1},"
      "{1},{1},{1},{1}\nend-sl2vl-scope\nend-sl2vl-tables\n",
      ports, vl);
}

}  // namespace

TEST_CASE("pr-fields-dropped") {
  PolicyCase subnet("pr-fields-dropped");
  subnet.run_with();
  const std::string record =
      subnet.records(0, 1, {"--service_id", "0x1234", "--qos_class", "7", "--tclass", "32"});
  CHECK(values_of("service_id", record).at(0) == 0x1234);
  CHECK(values_of("qos_class", record).at(0) == 7);
  CHECK(values_of("tclass", record).at(0) == 32);
  CHECK(values_of("rate", subnet.records(0, 1, {"--rate", "0x82"})).at(0) == 0x82);
  CHECK(values_of("mtu", subnet.records(0, 1, {"--mtu", "0x83"})).at(0) == 0x83);
}

TEST_CASE("lanewise.sa=off leaves stock's handler and parser in place") {
  PolicyCase subnet("pr-fields-dropped");
  subnet.run_with("event_plugin_options lanewise.sa=off");
  CHECK(subnet.sl(0, 1, service()) == 5);
  CHECK(values_of("service_id", subnet.records(0, 1, service())).at(0) == 0);
}

TEST_CASE("pr-implicit-pkey") {
  PolicyCase subnet("pr-implicit-pkey");
  subnet.run_with();
  CHECK(subnet.sl(0, 1) == 0);
  CHECK(subnet.sl(0, 1, {"--pkey", "0x8010"}) == 5);
  CHECK(subnet.count_in_log("QOS025: the default level's SL 0 hides SL 3 of partition \"Store\"") ==
        1);
  subnet.stop_opensm();
  subnet.run_with("event_plugin_options lanewise.match_pkey=answered");
  CHECK(values_of("pkey", subnet.records(0, 1)).at(0) == 0x8010);
  CHECK(subnet.sl(0, 1) == 5);
}

TEST_CASE("pr-own-sl-refused") {
  PolicyCase subnet("pr-own-sl-refused");
  subnet.run_with(GENERATE(as<std::string>(), "", kOwnEngine));
  for (unsigned from = 0; from < 5; ++from) {
    const int own = subnet.sl(from, (from + 2) % 5);
    REQUIRE(own != kRefused);
    for (const int named : {0, 1, 15})
      CHECK(subnet.sl(from, (from + 2) % 5, {"--sl", std::to_string(named)}) ==
            (named == own ? own : kRefused));
  }
  CHECK(subnet.count_in_log("SA014") == 1);

  subnet.stop_opensm();
  subnet.run_with("event_plugin_options lanewise.sl_conflict=override");
  CHECK(subnet.ring_sls({"--sl", "7"}) == std::set{0, 1});
  CHECK(subnet.count_in_log("SA017") == 1);
}

TEST_CASE("lash-hint-refused") {
  PolicyCase subnet("lash-hint-refused");
  CHECK(subnet.run_with().ring_sls() == std::set{1, 2});
  subnet.stop_opensm();
  CHECK(subnet.run_with(kOwnEngine).ring_sls() == std::set{1});
}

TEST_CASE("lash-ignores-policy-sl") {
  PolicyCase subnet("lash-ignores-policy-sl");
  subnet.run_with();
  CHECK(subnet.count_in_log("SA023: engine \"lash\" gives the policy's SLs 0 and 4 the same") == 1);
  subnet.stop_opensm();

  subnet.run_with(kOwnEngine);
  CHECK(subnet.ring_sls() == std::set{0});
  CHECK(subnet.ring_sls(service()) == std::set{4});
  CHECK(subnet.count_in_log("SA023") == 0);
}

TEST_CASE("under stock lash, just the paths whose SL would be dropped are refused") {
  PolicyCase subnet("lash-sl-maps-to-vl15");
  subnet.run_with("routing_engine lash\nevent_plugin_options lanewise.sa=off");
  std::array<int, 25> expected{};
  for (unsigned pair = 0; pair < 25; ++pair)
    expected[pair] = subnet.sl(pair / 5, pair % 5) == 0 ? 0 : kRefused;
  REQUIRE(std::ranges::contains(expected, kRefused));
  subnet.stop_opensm();
  subnet.run_with("routing_engine lash");
  for (unsigned pair = 0; pair < 25; ++pair) CHECK(subnet.sl(pair / 5, pair % 5) == expected[pair]);
  CHECK(subnet.count_in_log("SA013") == 1);
}

TEST_CASE("an engine whose SLs differ by direction is answered as by stock, with one warning") {
  PolicyCase subnet("pr-own-sl-refused");
  const std::string engine =
      GENERATE("routing_engine nue\nnue_max_num_vls 4\n", "routing_engine dfsssp\nmax_op_vls 2\n");
  const auto all_sls = [&] {
    std::vector<int> sls(25);
    for (unsigned pair = 0; pair < 25; ++pair) sls[pair] = subnet.sl(pair / 5, pair % 5);
    return sls;
  };
  // dfsssp picks among spare VLs at random, and sees that there are none only in a second sweep.
  subnet.run_with(engine).sweep();
  const std::vector<int> ours = all_sls();
  CHECK(subnet.count_in_log("SA021") == 1);
  subnet.stop_opensm();
  subnet.run_with(engine + "event_plugin_options lanewise.sa=off");
  CHECK(ours == all_sls());
}

TEST_CASE("a forwarding loop in another engine's tables is refused") {
  PolicyCase subnet("pr-own-sl-refused");
  subnet.run_with("routing_engine minhop");
  const Fabric fabric = discover(subnet);
  // Each switch delivers to itself and its host, but for host 2, which goes round the ring.
  std::string tables = subnet.run({"dump_fts"});
  const std::string entry = fmt::format("\n{:#06x} ", raw(subnet.host(2).lid));
  const Port& home = fabric.port(fabric.port(fabric.port_with(subnet.host(2).lid)).peer);
  tables.replace(tables.find(fmt::format("{}{:03}", entry, home.number)) + entry.size(), 3, "002");
  subnet.write("tables", tables);
  subnet.stop_opensm();
  subnet.run_with("routing_engine file\nlfts_file tables");
  CHECK(subnet.sl(0, 1) == 0);
  CHECK(subnet.sl(0, 2) == kRefused);
  CHECK(subnet.count_in_log("SA006") == 1);
}

TEST_CASE("policy-crlf-bom") {
  PolicyCase subnet("policy-crlf-bom");
  subnet.write("qos-policy.conf", subnet.file(GENERATE("qos-policy.conf", "qos-policy.bom.conf",
                                                       "qos-policy.last-comment.conf")));
  CHECK(subnet.run_with().sl(0, 1) == 1);
  CHECK(subnet.count_in_log("ERR") == 0);
}

TEST_CASE("policy-error-drops-policy") {
  PolicyCase subnet("policy-error-drops-policy");
  const std::string engine = GENERATE(as<std::string>(), "", kOwnEngine);
  subnet.run_with(engine).reload(subnet.file("qos-policy.next.conf"));
  CHECK(subnet.sl(0, 1, service()) == 5);
  CHECK_THAT(subnet.log(),
             Contains("qos-policy.conf:3:10: QOS002: unexpected \"any, service_id\"") &&
                 Contains("did you mean \"any, service-id\""));
  subnet.stop_opensm();
  CHECK(subnet.run_with(engine).sl(0, 1, service()) == 5);
  CHECK(subnet.count_in_log("the last good one stays") > 0);
  std::filesystem::remove(subnet.folder() / "qos-policy.conf");
  subnet.sweep();
  CHECK(subnet.sl(0, 1, service()) == 5);
}

TEST_CASE("policy-host-down-drops-policy") {
  PolicyCase subnet("policy-host-down-drops-policy");
  CHECK(subnet.run_with().count_in_log("QOS024") == 0);
  subnet.tell_simulator(fmt::format("Unlink \"H-{:016x}\"", raw(subnet.host(2).guid) - 1));
  subnet.sweep();
  CHECK(subnet.sl(0, 1, service()) == 5);
  CHECK(subnet.count_in_log("qos-policy.conf:3:5: QOS024") == 1);
}

TEST_CASE("policy-ignored-sections") {
  PolicyCase subnet("policy-ignored-sections");
  const std::string records = subnet.run_with().records(0, 1);
  CHECK(values_of("slid", records) == std::vector<std::uint64_t>{raw(subnet.host(0).lid_at(1))});
  CHECK(values_of("dlid", records) == std::vector<std::uint64_t>{raw(subnet.host(1).lid_at(1))});
  CHECK(subnet.count_in_log("QOS021: no port-group \"undefined\"") == 1);
}

TEST_CASE("policy-pkey-range-log-flood") {
  PolicyCase subnet("policy-pkey-range-log-flood");
  CHECK(subnet.run_with().sl(0, 1, {"--pkey", "0xffff"}) == 5);
  CHECK(subnet.count_in_log("ERR") + subnet.count_in_log("WARN") == 0);
}

TEST_CASE("policy-rejected-rules-return") {
  PolicyCase subnet("policy-rejected-rules-return");
  CHECK(subnet.run_with().sl(0, 1, service()) == 0);
  CHECK(subnet.count_in_log("the subnet runs without one") > 0);
  subnet.reload(subnet.file("qos-policy.next.conf"));
  CHECK(subnet.sl(0, 1, service()) == 5);
  subnet.await("the list of moves",
               [&] { return read_file(subnet.folder() / "lanewise.moved").contains("0x1234"); });
  CHECK(subnet.count_in_log("the edited QoS policy moves the SLs of") == 1);
}

TEST_CASE("policy-source-target-and") {
  PolicyCase subnet("policy-source-target-and");
  subnet.run_with();
  CHECK(std::vector{subnet.sl(0, 1), subnet.sl(1, 0), subnet.sl(1, 1), subnet.sl(0, 0)} ==
        std::vector{5, 5, 5, 1});
}

TEST_CASE("policy-unchecked-numbers") {
  PolicyCase subnet("policy-unchecked-numbers");
  CHECK(subnet.run_with().sl(0, 1) == 0);
  subnet.reload(subnet.file("qos-policy.next.conf"));
  CHECK(subnet.sl(0, 1) == 0);
  for (const char* error :
       {"4:13: QOS007: sl 261", "5:22: QOS007: packet-life 70", "QOS007: sl 16"})
    CHECK_THAT(subnet.log(), Contains(error));
}

TEST_CASE("policy-wide-guid-range") {
  PolicyCase subnet("policy-wide-guid-range");
  subnet.run_with().reload(subnet.file("qos-policy.next.conf"));
  CHECK(subnet.sl(0, 1, service()) == 1);
  CHECK(subnet.count_in_log("ERR") == 0);
}

TEST_CASE("name-changes-at-run-time") {
  PolicyCase subnet("name-changes-at-run-time");
  subnet.set_opensm_variable("LD_PRELOAD",
                             LANEWISE_PROGRAMS "/librename_nodes.so:" LANEWISE_UMAD2SIM);
  CHECK(subnet.run_with().sl(0, 1) == 1);
  subnet.write("renames", "localhost mlx5_0\nnode01 mlx5_0\n");
  std::ignore = subnet.run({LANEWISE_PROGRAMS "/announce_rename"},
                           fmt::format("H-{:016x}", raw(subnet.host(1).guid) - 1));
  subnet.await("the rename", [&] { return subnet.count_in_log("QOS027") > 0; });
  CHECK(subnet.sl(0, 1) == 5);
  CHECK_THAT(subnet.log(), Contains(R"("localhost mlx5_0" is now called "node01 mlx5_0", which )"
                                    R"(moves its port 1 from level "DEFAULT" to "fast")"));
  CHECK(subnet.count_in_log("tables configured on all switches") == 1);
}

TEST_CASE("name-duplicate") {
  PolicyCase subnet("name-duplicate");
  subnet.run_with().sweep();
  CHECK(std::vector{subnet.sl(0, 1), subnet.sl(0, 2), subnet.sl(1, 0)} == std::vector{5, 5, 1});
  CHECK(subnet.count_in_log("QOS023: 2 nodes are described as \"localhost mlx5_0\"") == 1);
}

TEST_CASE("name-no-patterns") {
  PolicyCase subnet("name-no-patterns");
  subnet.run_with();
  CHECK(std::vector{subnet.sl(0, 1), subnet.sl(0, 2), subnet.sl(1, 0)} == std::vector{5, 5, 1});
  CHECK(subnet.count_in_log("QOS022") == 1);
  CHECK_THAT(subnet.log(), Contains(R"(matches "node01 HCA-1"; did you mean "node01 mlx5_0")"));
}

TEST_CASE("name-unquoted-space") {
  PolicyCase subnet("name-unquoted-space");
  subnet.run_with();
  CHECK(std::vector{subnet.sl(0, 1), subnet.sl(0, 2)} == std::vector{5, 1});
}

TEST_CASE("an alias in the node-name map counts as the description") {
  PolicyCase subnet("name-unquoted-space");
  subnet.write("names", "0x100002 \"renamed\"\n0x100004 \"node01 HCA-1\"\n");
  subnet.run_with("node_name_map_name names");
  CHECK(std::vector{subnet.sl(0, 1), subnet.sl(0, 2)} == std::vector{1, 5});
}

TEST_CASE("scopes set the tables of a group's ports, and of those across their cables") {
  PolicyCase subnet("name-no-patterns");
  const std::string engine = GENERATE(as<std::string>(), "", kOwnEngine);
  CAPTURE(engine);
  subnet.write("qos-policy.conf",
               scopes("port-name: node01",
                      all_on_vl(3, "group: G\nacross-to: G") +
                          "vlarb-tables\nvlarb-scope\ngroup: G\nacross: G\nvlarb-high: 3:77\n"
                          "vl-high-limit: 9\nend-vlarb-scope\nend-vlarb-tables\n"));
  subnet.run_with(engine);
  const Lid sw = discover(subnet).port(0).address.lid;
  for (const unsigned host : {1U, 2U}) {
    for (const auto& [lid, port] :
         {std::pair(subnet.host(host).lid, 1U), std::pair(sw, host + 1)}) {
      CAPTURE(host, port);
      CHECK(subnet.ask_port("sl2vl", lid, port).contains("| 3| 3| 3|") == (host == 1));
      CHECK(subnet.ask_port("vlarb", lid, port).contains("0x4D") == (host == 1));
    }
  }
  CHECK(subnet.sl(0, 1) == 0);
  subnet.reload(scopes("port-name: node01", ""));
  CHECK_THAT(subnet.ask_port("sl2vl", sw, 2), !Contains("| 3| 3| 3|"));
}

TEST_CASE("a scope cannot fold an engine's layers into one VL") {
  Subnet subnet(write_net_file(generated("torus:7,hosts=1")));
  subnet.write("qos-policy.conf", scopes("node-type: ALL", all_on_vl(2, "group: G")));
  subnet.start_opensm(GENERATE(as<std::string>(), "qos TRUE\nrouting_engine lash", kOwnEngine));
  CHECK(subnet.count_in_log("QOS028") == 1);
  const Fabric fabric = discover(subnet);
  const Audit result = audit(fabric, read_tables(subnet, fabric));
  CHECK(!result.faults.contains("loop"));
  CHECK_THAT(subnet.run({"smpquery", "sl2vl", "-D", "0", "1"}), Contains("| 2| 2| 2|"));
}

}  // namespace lanewise::test
