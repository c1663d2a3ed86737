// The subcommands on files and specs.
#include "test/support/command.hpp"

#include <fmt/core.h>

#include <catch2/catch.hpp>
#include <sstream>

namespace lanewise::test {
namespace {

using Catch::Contains;
using Catch::EndsWith;
using Catch::StartsWith;
using Words = std::vector<std::string>;

constexpr const char* kRingDumps = LANEWISE_TEST_DATA "/ring";
constexpr const char* kSample = LANEWISE_TEST_DATA "/snapshot/version-1.json";

std::string ulps(const std::string& rules) {
  return "qos-ulps\ndefault : 0\n" + rules + "end-qos-ulps\n";
}

}  // namespace

TEST_CASE_METHOD(Command, "plan gives the same for a spec and for the file that gen makes of it") {
  const std::string expected = run({"plan", "torus:5,hosts=1", "--json"});
  CHECK_THAT(expected,
             StartsWith(R"({"safe":true,"sl0_safe":true,"engine":"lanewise-lash","layers":1,)"
                        R"("switches":5,"end_ports":5,"cables":5,"stretch":1.0,"max_load":3,)") &&
                 EndsWith("exit 0"));
  prepare({"gen", "torus:5,hosts=1", "-o", "ring.net"});
  CHECK(run({"plan", "ring.net", "--json"}) == expected);
  CHECK_THAT(run({"plan", "ring.net", "--vls", "1"}), Contains("stretch 1.067"));
  CHECK_THAT(run({"plan", "torus:9x9", "--layers", "2"}), Contains("layers per class 2"));
}

TEST_CASE_METHOD(Command, "plan tries faults, and ranks first the one that cuts off most") {
  CHECK_THAT(run({"plan", "torus:5,hosts=1", "--fail", "sw0[2]", "--json"}),
             Contains(R"("cables":4,"stretch":1.0,"max_load":6,)") &&
                 Contains(R"("hosts_lost":0,)") && Contains(R"("sls_moved":0,)") &&
                 Contains(R"("healthy":{"max_load":3,)") && EndsWith("exit 0"));
  CHECK_THAT(run({"plan", "mesh:5,hosts=2", "--fail", "sw1"}),
             Contains("hosts lost 4 (2 of them cut off)"));
  const std::string ranking = run({"plan", "mesh:5,hosts=2", "--fail-each", "--top", "3"});
  CHECK_THAT(ranking, Contains("9 single faults, of which 0 have no safe routing") &&
                          Contains("fault\n      4 ") && Contains(R"(switch "sw2")") &&
                          !Contains(R"(switch "sw1")"));
}

TEST_CASE_METHOD(Command, "plan takes the operator's settings from opensm.conf") {
  folder.write("names", "0x200000000100000 \"top of rack\"\n");
  folder.write("parts", "Default=0x7fff: ALL=full;\r\nio=0x10,sl=3: ALL_CAS=full;\r\n");
  folder.write("policy", ulps("any, service-id 7 : 1\n"));
  const std::string files =
      "node_name_map_name names\npartition_config_file parts\nqos_policy_file policy\n";
  folder.write("lash.conf", files + "event_plugin_options lanewise.layers=1\n");
  CHECK_THAT(run({"plan", "torus:7", "--config", "lash.conf", "--fail", "top of rack"}),
             Contains("(class 0 on SL 0; class 1 on SL 1; class 3 on SL 3)") &&
                 Contains(R"(without switch "top of rack")"));
  folder.write("torus.conf", files + "routing_engine torus-2QoS,no_fallback\n");
  CHECK_THAT(run({"plan", "torus:5x5", "--config", "torus.conf"}),
             Contains("lanewise-torus: safe"));
}

TEST_CASE_METHOD(Command, "verify names the loop in dumps, and says what it assumed") {
  CHECK_THAT(run({"verify", kRingDumps}),
             Contains("assumed: no path SLs are given") && Contains("judge a snapshot or --live") &&
                 Contains(R"(VL0  "sw1"[3] -> "MF0;rack 2:SX6036/U1"[2])") &&
                 EndsWith("NOT SAFE\nexit 1"));
  CHECK_THAT(run({"verify", kSample}), !Contains("assumed") && EndsWith("exit 0"));
  CHECK_THAT(run({"verify", kSample, "--fixed-sl", "0", "--json"}),
             Contains(R"("loop_closed_by":"fixed_sl")") && EndsWith("exit 1"));
}

TEST_CASE_METHOD(Command, "an export to standard output can be piped") {
  CHECK_THAT(
      output_of({"sh", "-c", R"("$0" plan torus:7 --export-snapshot - | "$0" verify -)", kProgram},
                folder.path()),
      EndsWith("there is no credit loop\nexit 0"));
}

TEST_CASE_METHOD(Command, "an export that would mislead is refused, and nothing is written") {
  const Words arguments = GENERATE(Words{"plan", "torus:9", "--vls", "8", "--export-lfts"},
                                   Words{"plan", "fattree:4", "--export-torus-conf"},
                                   Words{"snapshot", kRingDumps, "--export-ibacm"});
  Words all = arguments;
  all.insert(all.end(), {"one", "--export-ibdmchk", "other"});
  CHECK_THAT(run(all), Contains("one: CLI010") && EndsWith("exit 1"));
  CHECK(std::distance(std::filesystem::directory_iterator(folder.path()), {}) == 1);
}

TEST_CASE_METHOD(Command, "explain shows the rules, the hops and the answer") {
  const std::string name = GENERATE("node00002", "node00002 mlx5_0/P1", "10", "0xa",
                                    "0x0200000001000005", "0200:0000:0100:0005");
  CHECK_THAT(run({"explain", name, "node00005", kSample, "--service-id", "0x1234"}),
             StartsWith(R"(from "node00002 mlx5_0"[1], LID 10, to "node00005 mlx5_0"[1], LID 13
rule qos-policy.conf:3:3: matches
level "SL 1", at qos-policy.conf:3:3
hint: SL 1, from the policy
engine "lanewise-lash": SL 3
way there: valid_sl_mask 0xffff (SL 0-15)
  VL1  "node00002 mlx5_0"[1]
  VL1  "sw2"[3] from port 1
  VL5  "sw3"[3] from port 2
)") && Contains("answer: SL 3, pkey 0xffff, MTU 2048, rate 10 Gb/s") &&
                 EndsWith("exit 0"));
}

TEST_CASE_METHOD(Command, "explain gives the reason for a refusal") {
  CHECK_THAT(run({"explain", "9", "10", kSample, "--pkey", "0x10", "--service-id", "5"}),
             Contains("3:3: no, service ID 0x5 is not in 0x1234") && Contains("refused: SA007") &&
                 EndsWith("exit 1"));
  std::string dropping = read_file(kSample);
  dropping.replace(dropping.find("\"2345"), 5, "\"23f5");
  folder.write("dropping.json", dropping);
  CHECK_THAT(run({"explain", "10", "13", "dropping.json"}),
             Contains("valid_sl_mask 0xfffb") &&
                 Contains(R"("sw3"[3] from port 2, removes SL 2  <- DROPS THIS PATH)") &&
                 Contains("refused: SA013") && EndsWith("exit 1"));
}

TEST_CASE_METHOD(Command, "lint finds what is wrong with a policy") {
  const auto [rules, settings, expected] = GENERATE(table<std::string, std::string, std::string>({
      {"any, service-id 1 : 1\n", "", "errors 0, warnings 0"},
      {"any, service-id 1-4 : 1\nany, service-id 5-9 : 2\nany, service-id 3-6 : 3\n", "",
       "5:1: LNT001: this rule never matches: the rules on lines 3, 4 take"},
      {"any, service-id 1-4 : 1\nany, service-id 6-9 : 2\nany, service-id 3-6 : 3\n", "",
       "errors 0, warnings 0"},
      {"sdp : 1\n", "routing_engine lanewise-torus", "3:1: LNT002"},
      {"sdp : 2\n", "routing_engine minhop\nmax_op_vls 2", "3:1: LNT002"},
      {"sdp : 1\n", "qos_sl2vl 0,15,2,3,4,5,6,7,0,1,2,3,4,5,6,7", "3:1: LNT003"},
      {"sdp : 2\n", "qos_vlarb_low 0:4,1:4", "3:1: LNT004"},
      {"sdp : 1\n", "qos_high_limit 255", "3:1: LNT005"},
      {"sdp : 1\n", "qos FALSE", "LNT006"},
  }));
  folder.write("policy", ulps(rules));
  folder.write("opensm.conf", "qos TRUE\nqos_policy_file policy\n" + settings);
  CHECK_THAT(run({"lint", "--config", "opensm.conf"}),
             Contains(expected) && EndsWith(expected.starts_with("errors") ? "exit 0" : "exit 1"));
}

TEST_CASE_METHOD(Command, "lint checks names against a fabric, and tells where stock differs") {
  const std::string cases = LANEWISE_TEST_DATA "/cases/name-duplicate/";
  CHECK_THAT(run({"lint", cases + "qos-policy.conf", "--fabric", cases + "fabric.net"}),
             Contains("QOS023") && EndsWith("exit 1"));
  CHECK_THAT(run({"lint", LANEWISE_TEST_DATA "/policy/all-sections.conf", "--fabric", "torus:3"}),
             Contains("8:16: QOS022") && Contains("30:5: QOS030"));
  folder.write("policy", ulps("sdp : 16\n"));
  CHECK_THAT(run({"lint", "policy", "--json"}), StartsWith(R"({"errors":[{"code":"QOS)") &&
                                                    Contains("policy:3:") && EndsWith("exit 2"));
}

TEST_CASE_METHOD(Command, "diff lists cables, names, routes and SLs") {
  folder.write("names", "0x200000000100003 \"spare\"\n");
  prepare({"plan", "torus:7,hosts=1", "--export-snapshot", "a"});
  prepare({"plan", "a", "--fail", "sw0[2]", "--node-name-map", "names", "--export-snapshot", "b"});
  prepare({"plan", "a", "--layers", "1", "--export-snapshot", "c"});
  CHECK(run({"diff", "a", "a"}) == "no differences\nexit 0");
  CHECK_THAT(run({"diff", "a", "b"}), StartsWith(R"(cables: 1 changed
  gone: "sw0"[2] - "sw1"[2]
names: 1 changed
  "sw3" (0x200000000100003) -> "spare"
routes: 24 changed
)") && !Contains("sls:") && EndsWith("exit 1"));
  CHECK_THAT(run({"diff", "a", "c", "--json"}),
             Contains(R"("cables":{"count":0,)") && Contains("SL 1 -> 0"));
}

TEST_CASE_METHOD(Command, "a description cannot steer the terminal") {
  folder.write("f",
               "Switch 2 \"s\" # \"\x1b[2J\xC2\x9B\xFF\"\n[1] \"t\"[1]\n[2] \"a\"[1]\n"
               "Switch 2 \"t\"\n[2] \"b\"[1]\nCa 1 \"a\"\nCa 1 \"b\"\n");
  Words arguments = GENERATE(Words{"plan", "f", "--fail-each"}, Words{"explain", "a", "b", "f"},
                             Words{"diff", "f", "torus:3"});
  if (GENERATE(false, true)) arguments.emplace_back("--json");
  const std::string output = run(arguments);
  CHECK_THAT(output, Contains("[2J"));
  CHECK(output.find_first_of("\x1b\x9B\xFF") == std::string::npos);
}

TEST_CASE_METHOD(Command, "bad input to the command gives its cause and exit 2") {
  folder.write("cut.net", "Switch 4 \"s\"\n[1] \"gone\"[1]\n");
  folder.write("packed", std::string("\x1f\x8b\0", 3));
  folder.write("bad.conf", "\nmax_op_vls many\n");
  folder.write("parts", "Default=0x7fff: ALL=full;\nio=0x10: 0x5,");
  const auto [arguments, cause] = GENERATE(table<Words, std::string>({
      {{"plan", "missing.net"}, "missing.net: CLI002: cannot read it: No such file"},
      {{"plan", "cut.net"}, "cut.net:2: NET006"},
      {{"plan", "packed"}, "packed: CLI004"},
      {{"plan", "torus:0"}, "GEN001"},
      {{"plan", "torus:3,hosts=253"}, "GEN003"},
      {{"plan", "torus:20x20,hosts=1,lmc=7"}, "FAB003"},
      {{"plan", "mesh:8000,hosts=0"}, "CLI003"},
      {{"plan", "torus:3", "--vls=3"}, "--vls"},
      {{"plan", "torus:3", "--fail", "sw"}, R"(CLI006: no port is called "sw"; there are "sw0")"},
      {{"plan", "torus:3", "--config", "bad.conf"}, "bad.conf:2: CFG001"},
      {{"plan", "torus:3", "--partitions", "parts"}, "parts:2: CFG004"},
      {{"explain", "alpha", "beta", LANEWISE_TEST_DATA "/odd.net"}, "CLI007"},
      {{"explain", "1", "2", "torus:3", "--sl", "16"}, "--sl"},
      {{"verify", "torus:3"}, "DMP005"},
      {{"verify"}, "CLI009"},
      {{"diff", "torus:3"}, "CLI009: there are not two fabrics"},
      {{"plna"}, R"(no subcommand is called "plna")"},
  }));
  CHECK_THAT(run(arguments), Contains(cause) && EndsWith("exit 2"));
}

TEST_CASE_METHOD(Command, "a file beyond a limit is refused") {
  std::string hosts;
  for (unsigned host = 0; host <= kMaxUnicastLid; ++host)
    hosts += fmt::format("Ca 1 \"{}\"\n", host);
  folder.write("f", hosts);
  CHECK_THAT(run({"plan", "f"}), Contains("f:49152: NET003") && EndsWith("exit 2"));
  std::filesystem::resize_file(folder.path() / "f", (256U << 20U) + 1);
  CHECK_THAT(run({"plan", "f"}), Contains("CLI001: larger than 256 MiB") && EndsWith("exit 2"));
}

TEST_CASE_METHOD(Command, "completion offers subcommands, options and their choices") {
  const auto [typed, offered] = GENERATE(table<std::string, std::string>({
      {"d", "diff doctor"},
      {"plan --fa", "--fail --fail-each"},
      {"plan f --engine ''", "lash torus"},
      {"host names u", "unpin"},
      {"verify ''", ""},
  }));
  const std::string script =
      fmt::format(R"(. "$1"; COMP_WORDS=(lanewise {}); COMP_CWORD=$((${{#COMP_WORDS[@]}} - 1));)"
                  R"(_lanewise "$0"; echo "${{COMPREPLY[*]}}")",
                  typed);
  const std::string completion = LANEWISE_SOURCE_DIR "/tools/lanewise.bash";
  CHECK(output_of({"bash", "-c", script, kProgram, completion}, folder.path()) ==
        offered + "\nexit 0");
}

TEST_CASE_METHOD(Command, "the man page has every option") {
  const std::string page = read_file(LANEWISE_SOURCE_DIR "/docs/man/lanewise.1.scd");
  const std::string subcommand =
      GENERATE("plan", "verify", "explain", "lint", "diff", "report", "snapshot", "gen", "doctor");
  std::istringstream help(run({subcommand, "--help"}));
  REQUIRE_THAT(help.str(), Contains("Examples:"));
  for (std::string word; help >> word;) {
    const std::size_t dashes = word.find("--");
    if (dashes == std::string::npos) continue;
    const std::size_t end = word.find_first_not_of("abcdefghijklmnopqrstuvwxyz-", dashes);
    CHECK_THAT(page, Contains("*" + word.substr(dashes, end - dashes) + "*"));
  }
}

TEST_CASE_METHOD(Command, "the demo shows several SLs and leaves nothing behind") {
  CHECK_THAT(output_of({LANEWISE_DEMO, LANEWISE_BUILD_DIR}, folder.path()),
             Contains("routed and verified") && Contains(" SL 0  ") && Contains(" SL 1  ") &&
                 EndsWith("exit 0"));
  CHECK(std::distance(std::filesystem::directory_iterator(folder.path()), {}) == 1);
  for (const auto& process : std::filesystem::directory_iterator("/proc")) {
    std::error_code gone;
    CHECK_THAT(std::filesystem::read_symlink(process.path() / "cwd", gone).string(),
               !Contains(folder.path().string()));
  }
}

TEST_CASE_METHOD(Command, "the demo takes a user's file") {
  folder.write("my fabric.net", "\xEF\xBB\xBF" + data_file("odd.net"));
  CHECK_THAT(output_of({LANEWISE_DEMO, LANEWISE_BUILD_DIR, "my fabric.net"}, folder.path()),
             Contains("switches 5, end ports 5") && Contains(" mlx5_0 -> ") && EndsWith("exit 0"));
}

}  // namespace lanewise::test
