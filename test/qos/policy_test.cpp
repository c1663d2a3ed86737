#include <fmt/core.h>

#include <boost/algorithm/string/case_conv.hpp>
#include <boost/algorithm/string/replace.hpp>
#include <catch2/catch.hpp>
#include <random>

#include "qos/bound_policy.hpp"
#include "qos/name_pattern.hpp"
#include "qos/parser.hpp"
#include "qos/renames.hpp"
#include "test/support/fabrics.hpp"

namespace lanewise::test {
namespace {

using Catch::Contains;
using namespace qos;

constexpr const char* kDefault = "qos-ulps\ndefault : 0\nend-qos-ulps\n";

std::string group_of(const std::string& fields) {
  return "port-groups\nport-group\nname: G\n" + fields + "\nend-port-group\nend-port-groups\n";
}

std::string lines_of(const Diagnostics& diagnostics) {
  std::string text;
  for (const Diagnostic& diagnostic : diagnostics) text += to_string(diagnostic) + '\n';
  return text;
}

// One host for each name, with GUIDs from 1 up.
Roster hosts_named(const std::vector<std::string>& names) {
  Roster roster;
  for (const std::string& name : names) {
    const auto number = static_cast<std::uint16_t>(roster.ends.size() + 1);
    roster.ends.push_back(
        {number, {Guid{number}, Lid{number}}, NodeKind::host, Guid{number}, name, 1, 1});
  }
  return roster;
}

BoundPolicy bound(const std::string& text, const Roster& roster) {
  return {std::make_shared<Policy>(must(parse_policy(text, "qos.conf"))), roster};
}

}  // namespace

TEST_CASE("a policy means the same however it was saved") {
  std::string text = data_file("policy/all-sections.conf");
  const std::string way = GENERATE("clean", "crlf", "bom", "tabs", "upper", "blank lines");
  CAPTURE(way);
  if (way == "crlf") boost::replace_all(text, "\n", "\r\n");
  if (way == "bom") text.insert(0, kByteOrderMark);
  if (way == "tabs") boost::replace_all(text, "  ", "\t");
  if (way == "upper") boost::to_upper(text);
  if (way == "blank lines") boost::replace_all(text, "\n", " \n\n");
  const Policy policy = must(parse_policy(text, "qos.conf"));
  CHECK(lines_of(policy.warnings).empty());
  REQUIRE(policy.rules.size() == 4);
  CHECK(policy.named_sls() == SlSet(0b1'0001'0111));
  CHECK(policy.groups.at(0).guids == Ranges({{1, 3}, {8, 8}}));
  CHECK(policy.groups.at(0).port_names.at(1).port == 2);
  CHECK(policy.groups.at(1).switches);
  const Level& level = policy.levels.at(policy.rules[0].level);
  CHECK(std::tuple(level.sl, level.mtu_limit, code_of(level.rate_limit), level.packet_life) ==
        std::tuple(Sl{8}, Mtu{4}, 16, PacketLife{12}));
  CHECK(policy.rules[0].pkeys == Ranges({{0x10, 0x20}}));
  CHECK(policy.rules[1].service_ids == Ranges({{0x10050, 0x10050}}));
  CHECK(policy.vlarb_scopes.at(0).low->at(1).weight == 192);
  CHECK(policy.sl2vl_scopes.at(0).table[8] == Vl{1});
}

TEST_CASE("a policy's errors say where, what and what next") {
  const auto [text, error] = GENERATE(table<std::string, std::string>({
      {"", "qos.conf:1:1: QOS008: there is no default level"},
      {"qos-ulps\ndefault : 16\nend-qos-ulps", "2:11: QOS007: SL 16 is out of range; use 0 to 15"},
      {"qos-ulps\ndefault : 08\nend-qos-ulps", "QOS006"},
      {"qos-ulps\ndefault : 0\n", "1:1: QOS003: this qos-ulps is not closed; add end-qos-ulps"},
      {"qos-ulps\nsdp, port-num 65536 : 0\nend-qos-ulps", "QOS007"},
      {"qos-level\nname: default\nsl: 0\nend-qos-level", "stands outside qos-levels"},
      {group_of("port-gid: 1"),
       "4:1: QOS002: unexpected \"port-gid\" in port-group; did you mean \"port-guid\""},
      {group_of("port-name: \"a/P0\""), "QOS007"},
      {group_of("port-name: \"a/P1"), "this quote is not closed"},
      {group_of("port-guid: 0x10000000000000000"), "QOS006"},
      {group_of("name: H"), "has a second name"},
      {group_of("") + kDefault +
           "qos-match-rules\nqos-match-rule\nsource: GG\nend-qos-match-rule\nend-qos-match-rules",
       "has no qos-level-name"},
      {std::string("q\0o\0s\0", 6), "save it as UTF-8"},
  }));
  CAPTURE(text);
  CHECK_THAT(complaint(parse_policy(text, "qos.conf")), Contains(error));
}

TEST_CASE("all of a policy's errors are reported at once, and its limits are kept") {
  const auto parsed = parse_policy(group_of("pkey: x\nnode-type: host\noops") + kDefault, "f");
  REQUIRE(!parsed);
  CHECK(parsed.error().size() == 3);
  CHECK_THAT(complaint(parse_policy(std::string(kMaxPolicyBytes + 1, ' '), "f")),
             Contains("QOS001"));
}

TEST_CASE("port names match descriptions") {
  const Roster roster = hosts_named({"node001 mlx5_0", "node002 HCA-1", "node10 mlx5_0",
                                     "node200 mlx5_1", "io[1] x", "a/b", "node0010 mlx5_0"});
  const auto [name, members] = GENERATE(table<std::string, std::vector<EndIndex>>({
      {"node001 mlx5_0/P1", {0}},
      {"node001", {0}},
      {"node001 mlx5_0/P2", {}},
      {"NODE001", {}},
      {"node00", {}},
      {"node[001-128,200] */P1", {0, 1, 3}},
      {"node[1-10]/p*", {2}},
      {"node00?", {0, 1}},
      {"*mlx5_0", {0, 2, 6}},
      {"io[1] x", {4}},
      {"a/b", {5}},
  }));
  CAPTURE(name);
  for (const char* quote : {"", "\""}) {
    const BoundPolicy policy =
        bound(group_of(fmt::format("port-name: {0}{1}{0}", quote, name)) + kDefault, roster);
    CHECK(policy.members().at(0) == members);
    CHECK(policy.warnings().size() == (members.empty() ? 1 : 0));
  }
}

TEST_CASE("a pattern of many stars does not backtrack for ever") {
  std::string pattern;
  for (int i = 0; i < 30; ++i) pattern += "*a";
  CHECK(NamePattern(pattern).matches(std::string(64, 'a')));
  CHECK(!NamePattern(pattern + "b").matches(std::string(64, 'a')));
}

TEST_CASE("a rename is reported if it changes a port's level, also across an outage") {
  const std::string text =
      group_of("port-name: io*") +
      "qos-levels\nqos-level\nname: fast\nsl: 1\nend-qos-level\nend-qos-levels\nqos-match-rules\n"
      "qos-match-rule\nsource: G\nqos-level-name: fast\nend-qos-match-rule\nend-qos-match-rules\n" +
      kDefault;
  NameHistory history;
  const auto update = [&](const std::vector<std::string>& names) {
    const Roster roster = hosts_named(names);
    const BoundPolicy policy = bound(text, roster);
    return lines_of(history.update(roster, &policy));
  };
  CHECK(update({"io1 mlx5_0", "io2"}).empty());
  CHECK(update({"io1 ibp3s0"}).empty());
  CHECK_THAT(update({"io1 ibp3s0", "localhost"}),
             Contains(R"("io2" is now called "localhost")") && Contains(R"("fast" to "SL 0")"));
}

TEST_CASE("the rule that is found is the first that matches") {
  constexpr unsigned kHosts = 40;
  std::mt19937 random(GENERATE(1, 2, 3));
  const auto range = [&](unsigned limit) {
    const unsigned first = random() % limit;
    return fmt::format("{}-{}", first, first + random() % 4);
  };
  std::string text = kDefault;
  text += "qos-levels\nqos-level\nname: L\nsl: 1\nend-qos-level\nend-qos-levels\n";
  for (unsigned group = 0; group < kHosts; ++group)
    text += fmt::format(
        "port-groups port-group name: g{} port-guid: {},{} end-port-group end-port-groups\n", group,
        range(kHosts), range(kHosts));
  for (unsigned rule = 0; rule < 1'000; ++rule) {
    text += "qos-match-rules\nqos-match-rule\nqos-level-name: L\n";
    // Enough fields that late rules get their turn.
    const unsigned fields = std::array{0b00011, 0b01011, 0b11100, 0b00111, 0b11010}[random() % 5];
    const std::array<std::string, 5> lines{fmt::format("source: g{}", random() % kHosts),
                                           fmt::format("destination: g{}", random() % kHosts),
                                           "qos-class: " + range(50), "service-id: " + range(50),
                                           "pkey: " + range(50)};
    for (unsigned i = 0; i < lines.size(); ++i)
      text += ((fields >> i) & 1U) != 0 ? lines[i] + '\n' : "";
    text += "end-qos-match-rule\nend-qos-match-rules\n";
  }
  const BoundPolicy policy = bound(text, hosts_named(std::vector<std::string>(kHosts)));
  unsigned late = 0;
  for (unsigned query = 0; query < 2'000; ++query) {
    Traits traits{static_cast<EndIndex>(random() % kHosts),
                  static_cast<EndIndex>(random() % kHosts)};
    if (random() % 4 != 0) traits.qos_class = random() % 60;
    if (random() % 4 != 0) traits.service_id = random() % 60;
    if (random() % 4 != 0) traits.pkey = static_cast<Pkey>(random() % 60 | kFullMember);
    RuleIndex first = 0;
    while (first < 1'000 && policy.mismatch(first, traits)) ++first;
    REQUIRE(policy.rule_for(traits) == (first < 1'000 ? first : kNone));
    late += first > 320 && first < 1'000 ? 1 : 0;
  }
  CHECK(late > 100);
}

}  // namespace lanewise::test
