// The command on a simulated subnet, against the programs that operators use now.
#include <fmt/core.h>

#include <catch2/catch.hpp>
#include <set>
#include <sstream>

#include "routing/formats/net_file.hpp"
#include "test/ibsim/actions.hpp"
#include "test/support/command.hpp"

namespace lanewise::test {
namespace {

using Catch::Contains;
using Catch::EndsWith;
using Words = std::vector<std::string>;

constexpr const char* kSnapshot = "lanewise.snapshot.json";

struct LiveFabric : Subnet {
  explicit LiveFabric(const std::string& spec)
      : Subnet(write_net_file(generated(spec))), fabric(generated(spec)) {}

  // Both give what the command prints, then "exit N".
  [[nodiscard]] std::string live(Words arguments) const {
    arguments.insert(arguments.begin(), kProgram);
    arguments.emplace_back("--live");
    const auto [status, output] = try_to_run(arguments);
    return output + "exit " + std::to_string(WEXITSTATUS(status));
  }
  [[nodiscard]] std::string offline(Words arguments) const {
    arguments.insert(arguments.begin(), kProgram);
    return output_of(arguments, folder());
  }

  void await_file(const std::string& name, const std::string& text = "") const {
    await(name, [&] {
      return std::filesystem::exists(folder() / name) && read_file(folder() / name).contains(text);
    });
  }

  // `dumps` has OpenSM's files, and `paths` the SLs, which OpenSM does not dump.
  [[nodiscard]] bool ibdmchk_finds_loop(const std::string& dumps, const std::string& paths,
                                        const Words& options) const {
    Words command{"ibdmchk",
                  "-s",
                  dumps + "/opensm-subnet.lst",
                  "-f",
                  dumps + "/opensm.fdbs",
                  "-m",
                  dumps + "/opensm.mcfdbs",
                  "-d",
                  dumps + "/opensm-sl2vl.dump",
                  "-c",
                  paths + "/opensm-path-sl.dump"};
    command.insert(command.end(), options.begin(), options.end());
    const std::string output = output_of(command, folder());
    const bool has_loop = output.contains("-E- credit loops in routing");
    if (!has_loop) REQUIRE_THAT(output, Contains("no credit loops found") && !Contains("-E-"));
    return has_loop;
  }

  Fabric fabric;
};

// The number that follows `label` and any dots.
unsigned long number_after(const std::string& label, const std::string& text) {
  const std::size_t at = text.find(label);
  if (at == std::string::npos) throw std::runtime_error("no " + label + " in " + text);
  return std::stoul(text.substr(text.find_first_not_of('.', at + label.size())), nullptr, 0);
}

// In the words of explain --json.
std::string path_by_saquery(const std::string& record) {
  if (!record.contains("PathRecord")) return R"("answer":null)";
  const auto value = [&](const char* field) { return number_after(field, record) & 0x3FU; };
  return fmt::format(R"("answer":{{"sl":{},"pkey":{},"mtu":{},"rate":{},"packet_life":{},)",
                     value("\tsl."), number_after("pkey.", record), value("mtu."), value("rate."),
                     value("pkt_life."));
}

}  // namespace

TEST_CASE("verify agrees with ibdmchk, live and on OpenSM's dumps") {
  const std::string spec = GENERATE("torus:7,hosts=1", "torus:4x3,hosts=1,cut=1",
                                    "fattree:4,hosts=1,cut=2", "random:12x3,hosts=1");
  const std::string engine = GENERATE("minhop", "lash", "dfsssp", "nue", "lanewise-lash");
  CAPTURE(spec, engine);
  LiveFabric subnet(spec);
  const std::string settings =
      "qos TRUE\nnue_max_num_vls 4\nlog_flags 0x47\nrouting_engine " + engine;
  subnet.start_opensm(settings);
  std::vector<SwitchIndex> leaves;
  for (SwitchIndex sw = 0; sw < subnet.fabric.switch_count() && leaves.size() < 4; sw += 2) {
    if (!subnet.fabric.hosts_on(sw).empty()) leaves.push_back(sw);
  }
  join_group(subnet, subnet.fabric, leaves, 0);
  // OpenSM dumps its tables only in a heavy sweep.
  subnet.resweep(settings);
  REQUIRE(subnet.count_in_log(engine + " tables configured") == 2);

  REQUIRE(subnet.live({"snapshot", "-o", "live.json", "--export-ibdmchk", "own"}) == "exit 0");
  const std::string verdict = subnet.offline({"verify", "live.json", "--json"});
  const std::string rest = verdict.substr(verdict.find("\"loop_closed_by\""));
  const std::string kind = rest.substr(0, rest.find(','));
  CHECK_THAT(subnet.offline({"verify", "opensm-subnet.lst", "opensm.fdbs", "opensm.mcfdbs",
                             "opensm-sl2vl.dump", "own/opensm-path-sl.dump", "--json"}),
             Contains(kind));
  CHECK(subnet.ibdmchk_finds_loop(".", "own", {}) == kind.ends_with("\"hosts\""));
  // ibdmchk knows of no replies, which add nothing where SLs are the same both ways.
  if (verdict.contains("\"asymmetric_pairs\":0,"))
    CHECK(subnet.ibdmchk_finds_loop(".", "own", {"-a", "-M"}) == verdict.ends_with("exit 1"));
  if (engine == "lanewise-lash") CHECK_THAT(verdict, EndsWith("exit 0"));
  if (engine == "minhop") CHECK_THAT(verdict, EndsWith("exit 1"));
}

TEST_CASE("verify --live names the loop of minhop, with no plugin and even with no SA") {
  LiveFabric subnet("torus:5,hosts=1");
  subnet.start_opensm("event_plugin_name (null)\nrouting_engine minhop");
  CHECK_THAT(subnet.live({"verify"}), Contains("(closed by traffic between hosts)") &&
                                          !Contains("no path SLs") && EndsWith("NOT SAFE\nexit 1"));
  CHECK_THAT(subnet.live({"verify", "--no-sa"}),
             Contains("no path SLs") && Contains(R"(VL0  "sw2"[)") && EndsWith("exit 1"));
}

TEST_CASE("explain agrees with saquery on every pair of hosts") {
  LiveFabric subnet("torus:7,hosts=1");
  subnet.write("partitions.conf",
               "Default=0x7fff: ALL=full;\nio=0x10,sl=2: ALL_CAS, 0x200000001000001=full;\n");
  subnet.write("qos-policy.conf", R"(port-groups
port-group
name: servers
port-name: "node0000[0-2] */P1"
end-port-group
end-port-groups
qos-levels
qos-level
name: DEFAULT
sl: 0
end-qos-level
qos-level
name: bulk
sl: 1
mtu-limit: 2
packet-life: 9
end-qos-level
end-qos-levels
qos-match-rules
qos-match-rule
destination: servers
service-id: 0x1234
qos-level-name: bulk
end-qos-match-rule
end-qos-match-rules
)");
  subnet.start_opensm();
  subnet.await_file(kSnapshot);
  std::set<std::string> answers;
  for (unsigned from = 8; from < 15; ++from) {
    for (unsigned to = 8; to < 15; ++to) {
      for (const Words& query :
           {Words{"--service_id", "--service-id", "0x1234"}, Words{"--pkey", "--pkey", "0x8010"}}) {
        const std::string answer = path_by_saquery(subnet.run(
            {"saquery", "-p", "--src-to-dst", fmt::format("{}:{}", from, to), query[0], query[2]}));
        answers.insert(answer);
        CAPTURE(from, to, query);
        REQUIRE_THAT(subnet.offline({"explain", std::to_string(from), std::to_string(to), kSnapshot,
                                     query[1], query[2], "--json"}),
                     Contains(answer));
      }
    }
  }
  CHECK(answers.size() >= 6);
  CHECK(answers.contains(R"("answer":null)"));
  CHECK_THAT(subnet.live({"explain", "node00005", "node00002", "--service-id", "0x1234", "--config",
                          "opensm.conf", "--json"}),
             Contains(path_by_saquery(subnet.run(
                 {"saquery", "-p", "--src-to-dst", "13:10", "--service_id", "0x1234"}))) &&
                 Contains(R"("level":"bulk")") && Contains(R"("notes":[])"));
}

TEST_CASE("the plugin's snapshot is what the fabric holds, under any engine") {
  const std::string settings =
      GENERATE("routing_engine lanewise-lash", "routing_engine lanewise-torus\nlmc 1",
               "routing_engine dfsssp\nqos TRUE", "routing_engine lash\nqos TRUE");
  CAPTURE(settings);
  LiveFabric subnet("torus:7,hosts=1");
  subnet.start_opensm(settings);
  subnet.await_file(kSnapshot);
  CHECK(subnet.live({"diff", ".", "--config", "opensm.conf"}) == "no differences\nexit 0");

  std::filesystem::rename(subnet.folder() / kSnapshot, subnet.folder() / "before.json");
  pull_cable(subnet, subnet.fabric, port_of(subnet.fabric, "sw3", 3));
  subnet.resweep(settings);
  subnet.await_file(kSnapshot);
  CHECK_THAT(subnet.offline({"diff", "before.json", kSnapshot}),
             Contains(R"(gone: "sw3"[3] - "sw4"[2])") && Contains("routes: "));
  CHECK(subnet.live({"diff", kSnapshot}).ends_with("no differences\nexit 0"));
}

TEST_CASE("the plugin keeps metrics in Prometheus's format") {
  LiveFabric subnet("torus:7,hosts=1");
  subnet.start_opensm();
  std::ignore = subnet.run({"saquery", "-p", "--src-to-dst", "8:9"});
  std::ignore = subnet.run({"saquery", "-p", "--src-to-dst", "8:9", "--pkey", "0x55"});
  subnet.await_file("lanewise.prom", "lanewise_sa_refusals_total{reason=\"no_pkey\"} 1\n");
  const std::string text = read_file(subnet.folder() / "lanewise.prom");
  for (const char* sample : {"layers 2", "switches 7", "max_load 6", "sl0_safe 0",
                             "sl_moves_total 0", "sa_queries_total 2", "sa_answers_total 1",
                             R"(routings_total{engine="lanewise-lash",method="fresh"} 1)"})
    CHECK_THAT(text, Contains(fmt::format("\nlanewise_{}\n", sample)));

  const std::string docs = read_file(LANEWISE_SOURCE_DIR "/docs/commands.md");
  std::istringstream lines(text);
  std::string family;
  for (std::string line; std::getline(lines, line);) {
    if (line.starts_with("# TYPE ")) {
      family = line.substr(7, line.rfind(' ') - 7);
      CHECK_THAT(docs, Contains("`" + family));
    } else if (!line.starts_with("# HELP ")) {
      CHECK_THAT(line, Catch::Matches(family + R"((\{(\w+="[\w-]+",?)+\})? [0-9.e-]+)"));
    }
  }
}

TEST_CASE("stock OpenSM's file engine installs the exported tables") {
  LiveFabric subnet("torus:4x3,hosts=1,cut=2");
  REQUIRE_THAT(
      subnet.offline({"plan", "fabric.net", "--export-lfts", "lfts", "--export-snapshot", "plan"}),
      EndsWith("exit 0"));
  subnet.start_opensm("event_plugin_name (null)\nrouting_engine file\nlfts_file lfts");
  CHECK(subnet.count_in_log("file tables configured") == 1);
  CHECK_THAT(subnet.live({"diff", "plan", "--json"}), Contains(R"("routes":{"count":0,)"));
  CHECK_THAT(subnet.live({"verify"}), EndsWith("exit 0"));
}

TEST_CASE("stock torus-2QoS takes the exported configuration, and gives the same SLs") {
  LiveFabric subnet("torus:5x6,hosts=1,cut=1");
  REQUIRE_THAT(subnet.offline({"plan", "fabric.net", "--engine", "torus", "--export-torus-conf",
                               "torus.conf", "--export-snapshot", "plan"}),
               EndsWith("exit 0"));
  subnet.start_opensm(
      "event_plugin_name (null)\nrouting_engine torus-2QoS\nqos TRUE\ntorus_config torus.conf");
  CHECK(subnet.count_in_log("torus-2QoS tables configured") == 1);
  CHECK_THAT(subnet.live({"diff", "plan", "--json"}),
             Contains(R"("sls":{"count":0,)") && !Contains("path SLs"));
}

TEST_CASE("ibdmchk takes the exported dumps, and needs their SLs") {
  const LiveFabric subnet("torus:7x3,hosts=1");
  const std::string engine = GENERATE("lash", "torus");
  REQUIRE_THAT(
      subnet.offline({"plan", "fabric.net", "--engine", engine, "--export-ibdmchk", "own"}),
      EndsWith("exit 0"));
  REQUIRE_THAT(subnet.offline({"plan", "fabric.net", "--vls", "1", "--export-ibdmchk", "flat"}),
               EndsWith("exit 0"));
  CHECK_FALSE(subnet.ibdmchk_finds_loop("own", "own", {"-a", "-M"}));
  CHECK(subnet.ibdmchk_finds_loop("own", "flat", {}));
  CHECK_THAT(subnet.offline({"verify", "own"}), EndsWith("exit 0"));
}

TEST_CASE("ibacm's preload file has the SA's answers") {
  LiveFabric subnet("torus:7,hosts=1");
  subnet.start_opensm();
  subnet.await_file(kSnapshot);
  REQUIRE(subnet.offline({"snapshot", kSnapshot, "--export-ibacm", "routes"}) == "exit 0");
  std::string expected;
  for (unsigned host = 0; host < 7; ++host) {
    expected += fmt::format("Channel Adapter {:#018x}, base LID {}, \"node0000{} mlx5_0\"\n",
                            0x200000001000001U + 2UL * host, 8 + host, host);
    for (unsigned lid = 1; lid < 15; ++lid) {
      const std::string record =
          subnet.run({"saquery", "-p", "--src-to-dst", fmt::format("{}:{}", 8 + host, lid)});
      expected +=
          fmt::format("0x{:04X} : {} : {} : {}\n", lid, number_after("\tsl.", record),
                      number_after("mtu.", record) & 0x3FU, number_after("rate.", record) & 0x3FU);
    }
  }
  CHECK_THAT(expected, Contains(" : 1 : 4 : 3"));
  CHECK_THAT(read_file(subnet.folder() / "routes"), Contains(expected));
}

}  // namespace lanewise::test
