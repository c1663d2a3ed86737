#include "routing/formats/net_file.hpp"

#include <boost/algorithm/string/replace.hpp>
#include <catch2/catch.hpp>
#include <random>

#include "test/support/fabrics.hpp"

namespace lanewise::test {

using boost::replace_all_copy;

TEST_CASE("ibnetdiscover output is read with its names, addresses and rates") {
  const Fabric fabric = parsed(data_file("odd.net"));
  CHECK(fabric.switch_count() == 5);
  CHECK(fabric.nodes().back().kind == NodeKind::router);
  const Port& second_port = fabric.port(port_of(fabric, "alpha mlx5_0", 2));
  CHECK(second_port.address.guid == Guid{0x200000000000102});
  CHECK(second_port.address.lid == Lid{14});
  CHECK(second_port.address.lmc == 1);
  CHECK(second_port.peer == port_of(fabric, "rack d", 1));
  CHECK(fabric.switch_of(Lid{3}) == 2);
  CHECK(fabric.port(port_of(fabric, "rack a", 2)).rate.megabits_per_second() == 100'000);
  CHECK(fabric.port(port_of(fabric, "rack a", 3)).rate.megabits_per_second() == 8'000);
  CHECK_FALSE(fabric.is_trunk(port_of(fabric, "rack a", 7)));
}

TEST_CASE("an ibsim file needs no GUIDs, LIDs or peer ports") {
  const Fabric fabric = parsed(
      "extspeed=3\nspeed=7\nSwitch 2 \"s\" # top of rack\n[1] \"a\"\n[2] \"b\" w=1\nHca 1 "
      "\"a\"\nHca 1 \"b\"");
  CHECK(fabric.hosts_on(0).size() == 2);
  CHECK(fabric.lid_limit() == 4);
  CHECK(fabric.port(port_of(fabric, "a", 1)).rate == LinkRate{4, LaneSpeed::edr});
  CHECK(fabric.port(port_of(fabric, "b", 1)).rate == LinkRate{1, LaneSpeed::edr});
}

TEST_CASE("a description may look like syntax") {
  const Fabric fabric =
      parsed(R"(Switch 2 "s" # "19" rack lid 7 lmc 2 # 1xSDR" base port 0 lid 3 lmc 0)");
  CHECK(fabric.switches()[0].name == R"(19" rack lid 7 lmc 2 # 1xSDR)");
  CHECK(fabric.port(0).address.lid == Lid{3});
}

TEST_CASE("a file reads the same however it was saved") {
  const std::string clean = data_file("odd.net");
  const std::string saved =
      GENERATE_COPY(replace_all_copy(clean, "\n", "\r\n"), replace_all_copy(clean, "\n", "\r"),
                    "\xEF\xBB\xBF" + clean, replace_all_copy(clean, "\n", " \n\n  "),
                    replace_all_copy(clean, "\t", " "), replace_all_copy(clean, "Switch", "SWITCH"),
                    replace_all_copy(clean, "xEDR", "Xedr"), clean.substr(0, clean.size() - 1),
                    write_net_file(parsed(clean)));
  CHECK(write_net_file(parsed(saved)) == write_net_file(parsed(clean)));
}

TEST_CASE("a faulty file is refused with its line and cause") {
  const auto [text, expected] = GENERATE(table<std::string, std::string>({
      {"# nothing\n", "f: NET002"},
      {"Switch 4 \"s\"\nSwitch four \"t\"\n", R"(f:2: NET001: cannot read "Switch four)"},
      {"Switch 255 \"s\"\n", "f:1: NET003: port count 255"},
      {"Switch 4 \"s\"\n[5] \"s\"[1]\n", "f:2: NET003: port 5"},
      {"Switch 4 \"s\"\n[1] \"s\"[99999999999999999999999]\n", "f:2: NET003: peer port"},
      {"Switch 4 \"s\" # lid 49152 lmc 0\n", "f:1: NET003: LID 49152"},
      {"Switch 4 \"s\"\nCa 1 \"s\"\n", "f:2: NET004"},
      {"[1] \"s\"[1]\n", "f:1: NET005"},
      {"Switch 4 \"s\"\n\n[1] \"gone\"[1]\n", R"(f:3: NET006: no node is called "gone")"},
      {"Switch 4 \"s\"\n[1] \"t\"[1]\nSwitch 4 \"t\"\n[1] \"s\"[2]\n", "f:4: NET007"},
      {"Switch 4 \"s\"\n[1] \"s\"[2] # \"s\" lid 1 4xZDR\n", "f:2: NET008"},
      {"Switch 4 \"s\" # lid 4 lmc 1\nSwitch 4 \"t\" # lid 5 lmc 0\n",
       "f:2: NET010: line 1 already has LID 5"},
      {"caguid=7\nCa 1 \"a\"\ncaguid=7\nCa 1 \"b\"\n", "f:4: NET010: line 2 already has GUID 0x7"},
      {"\xFF\xFES", "f:1: NET001"},
  }));
  CHECK_THAT(complaint(read_net_file(text, "f")), Catch::StartsWith(expected));
}

TEST_CASE("a damaged file is either refused or routed") {
  const std::string clean = data_file("odd.net");
  std::mt19937 random(1);
  unsigned refused = 0;
  constexpr unsigned kRounds = 1500;
  for (unsigned round = 0; round < kRounds; ++round) {
    std::string text = clean;
    const std::size_t where = random() % text.size();
    text.replace(where, random() % 3, clean, random() % clean.size(), random() % 3);
    if (const auto fabric = read_net_file(text, "f")) {
      REQUIRE_NOTHROW(routed(*fabric));
    } else {
      ++refused;
    }
  }
  CHECK(refused > 0);
  CHECK(refused < kRounds);
}

}  // namespace lanewise::test
