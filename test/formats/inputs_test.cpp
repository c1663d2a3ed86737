// The files in data/ring are what opensm and infiniband-diags wrote of one ring of five switches,
// routed by minhop with LMC 1.
#include "routing/formats/inputs.hpp"

#include <fmt/core.h>

#include <boost/algorithm/string/replace.hpp>
#include <catch2/catch.hpp>

#include "routing/verify/judgement.hpp"
#include "test/support/fabrics.hpp"

namespace lanewise::test {
namespace {

using Files = std::vector<InputFile>;

InputFile ring_file(const std::string& name) { return {name, data_file("ring/" + name)}; }

// `text` in place of that file, with whatever else it takes to read it.
Result<Snapshot> read_as(const std::string& name, const std::string& text) {
  static const InputFile topology = ring_file("ibnetdiscover");
  static const InputFile forwarding = ring_file("opensm.fdbs");
  const Format format = ring_file(name).format;
  Files files{{name, text}};
  if (!is_topology(format)) files.push_back(topology);
  if (is_topology(format) || format >= Format::mcfdbs || name.starts_with("dump_fts-M"))
    files.push_back(forwarding);
  return read_inputs(files);
}

std::string saved(const Snapshot& snapshot) {
  std::string text;
  write_snapshot(snapshot, [&](std::string_view piece) { text += piece; });
  return text;
}

std::vector<std::string> ring_names() {
  std::vector<std::string> names;
  for (const auto& entry : std::filesystem::directory_iterator(LANEWISE_TEST_DATA "/ring"))
    names.push_back(entry.path().filename());
  return names;
}

}  // namespace

TEST_CASE("every kind of topology and dump gives the same tables") {
  const std::string topology = GENERATE("ibnetdiscover", "ibnetdiscover-p", "opensm-subnet.lst");
  const auto [unicast, multicast] =
      GENERATE(table<std::string, std::string>({{"dump_fts", "dump_fts-M"},
                                                {"dump_fts-a", "dump_fts-M-n"},
                                                {"dump_fts-n", "opensm.mcfdbs"},
                                                {"opensm-lfts.dump", "dump_fts-M"}}));
  const Snapshot read =
      must(read_inputs(Files{ring_file(multicast), ring_file(unicast), ring_file(topology)}));
  const Fabric& fabric = read.fabric;
  CHECK(fabric.switches()[2].name == "MF0;rack 2:SX6036/U1");
  CHECK(fabric.port(fabric.port_with(Lid{7})).address.lmc == 1);
  CHECK(read.tables->forwarding[0xA][3] == 2);
  const Snapshot expected = must(read_as("opensm.mcfdbs", data_file("ring/opensm.mcfdbs")));
  CHECK(read.tables->forwarding == expected.tables->forwarding);
  CHECK(read.tables->groups == expected.tables->groups);
  CHECK(judge(fabric, *read.tables).loop.size() == 5);
}

TEST_CASE("a dump reads the same however it was saved") {
  using boost::replace_all_copy;
  const std::string name = GENERATE(from_range(ring_names()));
  const std::string clean = data_file("ring/" + name);
  const std::string expected = saved(must(read_as(name, clean)));
  for (const std::string& text :
       {replace_all_copy(clean, "\n", "\r\n"), replace_all_copy(clean, "\n", "\r"),
        "\xEF\xBB\xBF" + clean, replace_all_copy(clean, "\n", " \n\n"),
        replace_all_copy(clean, "0x", "0X"), replace_all_copy(clean, "Switch", "SWITCH"),
        replace_all_copy(clean, "LID    : Port", "PLFT_NUM: 0\nLID    : Port"),
        "# Monday\n" + clean, clean.substr(0, clean.size() - 1)}) {
    CAPTURE(name, text.substr(0, 80));
    CHECK(saved(must(read_as(name, text))) == expected);
  }
}

TEST_CASE("a dump that is cut short is refused, or has lost nothing") {
  const std::string name = GENERATE(from_range(ring_names()));
  const std::string clean = data_file("ring/" + name);
  const Snapshot whole = must(read_as(name, clean));
  // Every length within the last lines, and some before.
  for (std::size_t size = 1; size < clean.size(); size += size + 150 < clean.size() ? 37 : 1) {
    CAPTURE(name, size);
    const auto read = read_as(name, clean.substr(0, size));
    if (!read) {
      REQUIRE_THAT(complaint(read),
                   Catch::StartsWith(name + ":") || Catch::StartsWith("opensm.fdbs:1: DMP004"));
    } else if (read->tables->groups != whole.tables->groups) {
      // A switch without multicast has no entry, so these files have no end to miss.
      REQUIRE(whole.tables->groups);
    } else {
      REQUIRE(read->tables == whole.tables);
      REQUIRE(read->fabric.lid_limit() == whole.fabric.lid_limit());
    }
  }
}

TEST_CASE("a dump that contradicts itself or the topology is refused with its line") {
  const auto [name, from, to, expected] =
      GENERATE(table<std::string, std::string, std::string, std::string>({
          {"dump_fts", "0x0002 002", "0x0002 two", ":5: DMP001"},
          {"dump_fts", "0x0002 002", "0xC000 002", ":5: DMP002: LID 0xC000"},
          {"dump_fts", "0x0002 002", "0x0002 256", ":5: DMP002: port 256"},
          {"dump_fts", "0x0002 002", "#", ":19: DMP003: the table of \"sw3\" has 14 entries"},
          {"dump_fts", "[0x0-", "[0x5-", ":1: DMP003"},
          {"dump_fts", "100003 (sw3)", "100009 (sw3)", ":1: DMP004: the topology has no GUID"},
          {"dump_fts", "100003 (sw3)", "100002 (sw3)", ":20: DMP004"},
          {"dump_fts", "100001: 'sw1'", "100002: 'sw1'", ":5: DMP004: LID 2 belongs to"},
          {"opensm.fdbs", "LID ", "PLFT_NUM: 1\nLID ", ":2: DMP002: private table 1"},
          {"opensm.mcfdbs", "0x003", "0x009", ":4: DMP004: \"sw0\" has no port 9"},
          {"opensm-sl2vl.dump", "0   1   : 0 ", "0   1   : 16", ":4: DMP002: VL 16"},
          {"opensm-subnet.lst", "Ports:01", "Ports:FF", ":1: DMP002: port count"},
          {"ibnetdiscover-p", "CA    12  1", "CA 49152  1", ":1: DMP002: LID 49152"},
          {"ibnetdiscover-p", "- SW     4  1", "- SW     4  2", ":5: DMP004"},
          {"ibnetdiscover", "[1](200000001000007) \t\"", "#", ":11: NET009"},
      }));
  const std::string text = boost::replace_first_copy(data_file("ring/" + name), from, to);
  CHECK_THAT(complaint(read_as(name, text)), Catch::StartsWith(name + expected));
}

TEST_CASE("files that do not make up one fabric are refused") {
  const InputFile topology = ring_file("ibnetdiscover");
  const auto [files, expected] = GENERATE_COPY(table<Files, std::string>({
      {{ring_file("dump_fts")}, "dump_fts: DMP005: there are tables, but"},
      {{topology, ring_file("ibnetdiscover-p")}, "ibnetdiscover-p: DMP005"},
      {{topology, ring_file("opensm-sl2vl.dump")}, "opensm-sl2vl.dump: DMP005"},
      {{topology, ring_file("dump_fts-M")}, "dump_fts-M:25: DMP003"},
      {{topology, {"tables", "\n"}}, "tables: DMP003: the file is empty"},
      {{topology, {"tables", "bash: dump_fts: command not found\n"}}, "tables:1: NET001"},
  }));
  CHECK_THAT(complaint(read_inputs(files)), Catch::StartsWith(expected));
}

TEST_CASE("ibdmchk's own forms of SL2VL tables and path SLs are read") {
  std::string maps;
  std::string paths;
  for (unsigned sw = 0; sw < 5; ++sw) {
    for (unsigned turn = 0; turn < 16; ++turn) {
      maps += fmt::format("0x020000000010000{} {} {} 0x01 0x23 0x45 0x67 0x76 0x54 0x32 0x1{}\n",
                          sw, turn / 4, turn % 4, sw);
    }
    for (unsigned lid = 6; lid < 16; ++lid)
      paths += fmt::format("0x020000000100000{} {} {}\n", 2 * sw, lid, sw);
  }
  Files files{ring_file("ibnetdiscover"), ring_file("dump_fts"), {"maps", maps}, {"paths", paths}};
  const Snapshot read = must(read_inputs(files));
  const SlToVl& map =
      read.tables->lanes->sl_to_vl(port_of(read.fabric, "sw3", 1), port_of(read.fabric, "sw3", 2));
  CHECK(map[9] == Vl{6});
  CHECK(map[15] == Vl{3});
  CHECK(read.tables->classes.at(0).between(Lid{13}, Lid{6}) == Sl{3});
  files.back().text.resize(paths.find("0x0200000001000004 11"));
  CHECK_THAT(complaint(read_inputs(files)), Catch::StartsWith("paths:25: DMP003"));
}

TEST_CASE("a snapshot of format 1 stays readable") {
  const Snapshot read = must(read_snapshot(data_file("snapshot/version-1.json"), "s"));
  const InstalledTables& tables = *read.tables;
  CHECK(read.engine == "lanewise-lash");
  CHECK(read.fabric.describe(read.fabric.port_with(Lid{14})) == R"("node00006 mlx5_0"[1])");
  CHECK(read.mtus[read.fabric.port_with(Lid{14})] == 4);
  CHECK(read.sa.options.at("subnet_timeout") == "18");
  CHECK_THAT(read.sa.policy->text, Catch::Contains("service-id 0x1234 : 1"));
  CHECK(read.sa.partitions.at(0).full == std::vector{Guid{0x200000001000001}});
  CHECK(tables.forwarding[14][6] == 1);
  CHECK(tables.class_of(Sl{0})->between(Lid{10}, Lid{13}) == Sl{2});
  CHECK(tables.class_of(Sl{1})->between(Lid{10}, Lid{13}) == Sl{3});
  CHECK(tables.groups->at(0).tree.size() == 8);
  CHECK(judge(read.fabric, tables).is_safe());
  CHECK(judge(read.fabric, tables, 1, Sl{0}).loop.size() == 7);

  const Snapshot again = must(read_snapshot(saved(read), "s"));
  CHECK(again.tables == read.tables);
  CHECK(again.sa.partitions == read.sa.partitions);
  CHECK(saved(again) == saved(read));
}

TEST_CASE("a damaged snapshot is refused with its line") {
  const std::string clean = data_file("snapshot/version-1.json");
  const auto [from, to, expected] = GENERATE(table<std::string, std::string, std::string>({
      {"lanewise-snapshot", "other", "s:1: SNP001"},
      {R"("version":1)", R"("version":2)", "s:1: SNP002"},
      {R"("lid":2,)", R"("lid":2;)", "s:14: SNP001"},
      {R"("lid":2,)", R"("lid":49152,)", "s:14: SNP003"},
      {R"("name":"sw1","port_count":3)", R"("name":"sw1","port_count":255)", "s:14: SNP003"},
      {"ff0200", "ff02", "s:44: SNP003: a table has 14 LIDs, not 15"},
  }));
  CHECK_THAT(complaint(read_snapshot(boost::replace_first_copy(clean, from, to), "s")),
             Catch::StartsWith(expected));
  CHECK_THAT(complaint(read_snapshot(clean.substr(0, clean.find(from) + 3), "s")),
             Catch::Contains("SNP001: the file is cut short"));
}

}  // namespace lanewise::test
