#include "routing/torus/conf.hpp"

#include <catch2/catch.hpp>

#include "routing/torus/memory.hpp"
#include "routing/torus/survey.hpp"
#include "test/support/fabrics.hpp"
#include "test/torus/rewiring.hpp"

namespace lanewise::test {
namespace {

using Catch::Contains;
using Places = std::vector<TorusLayout::Place>;

constexpr const char* kEveryKeyword =
    "# a comment\n"
    "torus 6 4m 0x5t left over\n"
    "xp_link 0x10 0x11\nxm_link 0x10 0x12\nyp_link 0x10 19\nzm_link 020 0x14\n"
    "\n"
    "next_seed\n"
    "ym_link 0x20 0x21\nzp_link 0x20 0x22\nx_dateline -2\ny_dateline 1\nz_dateline -1\n"
    "portgroup_max_ports 8\nport_order 3 1 3 2\nmax_changes 7\n";

TorusLayout surveyed(const Fabric& fabric, const TorusConf& conf = {}) {
  return torus::survey(fabric, conf, std::nullopt).layout.value_or(TorusLayout{});
}

}  // namespace

TEST_CASE("every keyword of torus-2QoS.conf is read, however the file was saved") {
  std::string text = kEveryKeyword;
  SECTION("plainly") {}
  SECTION("with a byte order mark, CRLF, capitals and no last newline") {
    text = "\xEF\xBB\xBF";
    for (const char c : std::string(kEveryKeyword))
      text += c == '\n' ? "\t\r\n" : std::string(1, static_cast<char>(std::toupper(c)));
    text.resize(text.size() - 2);
  }
  const TorusConf conf = must(parse_torus_conf(text, "f"));
  CHECK(conf.axes == std::vector<Axis>{{6, true}, {4, false}, {5, true}});
  REQUIRE(conf.seeds.size() == 2);
  CHECK(conf.seeds[0].places ==
        Places{{Guid{16}, 0}, {Guid{17}, 1}, {Guid{18}, 5}, {Guid{19}, 6}, {Guid{20}, 4 * 24}});
  constexpr Cell kSecond = 2 + 3 * 6 + 1 * 24;
  CHECK(conf.seeds[1].places ==
        Places{{Guid{0x20}, kSecond}, {Guid{0x21}, kSecond - 6}, {Guid{0x22}, kSecond + 24}});
  CHECK(conf.seeds[1].where == "f:9");
  CHECK(conf.port_order == std::vector<PortNumber>{3, 1, 2});
  CHECK(conf.max_changes == 7);
}

TEST_CASE("a bad torus-2QoS.conf is refused with its line") {
  const auto [text, expected] = GENERATE(table<std::string, std::string>({
      {"torus 3 3 1\nxp_lnk 1 2", R"(f:2: TOR001: no keyword is called "xp_lnk")"},
      {"torus 3 3", "f:1: TOR001: expected three radices"},
      {"mesh 3 0 1", "f:1: TOR001: expected three radices"},
      {"torus 8x8x8", "f:1: TOR001: expected three radices"},
      {"torus 60000 60000 60000", "f:1: TOR001: expected three radices"},
      {"torus 3 3 1\n\nmesh 3 3 1", "f:3: TOR001: the shape was already given at f:1"},
      {"torus 3 3 1\nxp_link 0002c903 2",
       R"(f:2: TOR001: expected a switch's node GUID, found "0002c903")"},
      {"torus 3 3 1\nxp_link 1", "expected a second GUID, found the end of the line"},
      {"port_order 1 300", "expected a port number"},
      {std::string("t\0o\0", 4), "f: TOR001: the file is not plain text"},
      {"xp_link 1 2", "f:1: TOR002: a seed needs the shape"},
      {"torus 3 3 1\nx_dateline -3", "f:2: TOR002: the dateline is beyond the radix of 3"},
      {"torus 3 3 1\nxp_link 1 2\nyp_link 3 4", "f:3: TOR002: switch 0x3"},
      {"torus 3 3 1\nxp_link 1 2\nyp_link 1 2", "f:3: TOR002: switch 0x2"},
      {"torus 3 3 1\nzp_link 1 2", "f:2: TOR002: switch 0x2"},
  }));
  CHECK_THAT(complaint(parse_torus_conf(text, "f")), Contains(expected));
}

TEST_CASE("each seed of a written torus-2QoS.conf gives the layout back") {
  const std::string spec = GENERATE("torus:5x6x3", "torus:4x4x4", "mesh:4x4x4", "torus:2x7",
                                    "torus:9", "torus:6x6x6,cut=30,dead=3");
  CAPTURE(spec);
  const Fabric fabric = shuffled(generated(spec), 1);
  const TorusLayout layout = surveyed(fabric);
  const TorusConf conf = must(parse_torus_conf(must(write_torus_conf(fabric, layout)), "f"));
  REQUIRE(conf.seeds.size() == 2);
  CHECK(torus::survey(fabric, conf, std::nullopt).warnings.empty());
  for (const TorusConf::Seed& seed : conf.seeds) {
    TorusConf alone = conf;
    alone.seeds = {seed};
    CHECK(surveyed(fabric, alone).places == layout.places);
  }
}

TEST_CASE("four axes cannot be written as torus-2QoS.conf") {
  const Fabric fabric = generated("torus:3x3x3x3,hosts=1");
  CHECK_THAT(complaint(write_torus_conf(fabric, surveyed(fabric))), Contains("TOR010"));
}

TEST_CASE("the torus's memory of version 1 stays readable, and nothing else is taken for it") {
  const std::string text = "torus 1 3 5t 2m\n200000 0\n2c90000200001 9\n";
  const TorusLayout layout{{{5, true}, {2, false}},
                           {{Guid{0x200000}, 0}, {Guid{0x2c90000200001}, 9}}};
  CHECK(torus::recall_layout(text) == layout);
  CHECK(torus::remember(layout) == text);
  CHECK(torus::recall_layered("layered 1\nits own") == "its own");
  for (const char* other : {"", "layered 1\n", "torus 2 3 5t\n", "torus 1 9 5t\n", "torus 1 3 0t\n",
                            "torus 1 3 5t", "torus 1 3 5t\n1 5\n", "torus 1 3 5t\n2 0\n1 1\n"})
    CHECK_FALSE(torus::recall_layout(other));
}

}  // namespace lanewise::test
