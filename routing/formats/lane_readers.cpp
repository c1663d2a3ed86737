#include "routing/formats/lane_readers.hpp"

#include <fmt/core.h>

#include "routing/formats/port_finder.hpp"
#include "routing/tables/lane_collector.hpp"

namespace lanewise {
namespace {

constexpr unsigned kHighestVl = 15;

SlToVl read_spaced_vls(Scanner& in) {
  SlToVl map{};
  in.expect(":");
  for (Vl& vl : map) vl = static_cast<Vl>(in.decimal("VL", kHighestVl));
  return map;
}

SlToVl read_paired_vls(Scanner& in) {
  SlToVl map{};
  for (std::size_t sl = 0; sl < kSlCount; sl += 2) {
    const std::uint64_t pair = in.hex("pair of VLs", 0xFF);
    map[sl] = static_cast<Vl>(pair >> 4U);
    map[sl + 1] = static_cast<Vl>(pair & kHighestVl);
  }
  return map;
}

// Of the first `nodes` nodes.
void check_maps_are_complete(const Fabric& fabric, std::size_t nodes, const LaneCollector& lanes,
                             const Scanner& in) {
  for (std::uint32_t node = 0; node < nodes; ++node) {
    for (const auto& [from, to] : turns_in(fabric, node)) {
      const bool is_u_turn = from == to && node < fabric.switch_count();
      if (is_u_turn || fabric.port(to).number == 0 || lanes.has_map(from, to)) continue;
      in.refuse("DMP003",
                fmt::format("the file ends with no SL2VL table from port {} to {}",
                            fabric.port(from).number, fabric.describe(to)),
                "the file is cut short, or of another time than the topology; dump both again");
    }
  }
}

// The end ports that a GUID stands for: one, or all of its node.
std::vector<Lid> read_source_lids(const Fabric& fabric, const PortFinder& finder, Scanner& in,
                                  bool whole_node) {
  const Guid guid{Scanner(in).hex("GUID")};
  const PortIndex found = finder.read_end_port(in);
  const Node& node = fabric.nodes()[fabric.port(found).node];
  std::vector<Lid> lids;
  for (const Port& port : whole_node&& node.guid == guid
                              ? fabric.ports().subspan(node.first_port, node.port_count + 1U)
                              : fabric.ports().subspan(found, 1)) {
    for (unsigned offset = 0; offset < port.address.lid_count(); ++offset)
      lids.push_back(port.address.lid_at(offset));
  }
  return lids;
}

// Hosts have a path both ways or neither, so a file that stops early lacks the way back.
void check_ways_back(const Fabric& fabric, const PathSls& paths, const Scanner& in) {
  std::vector<Lid> hosts;
  for (const Port& port : fabric.ports()) {
    if (port.node >= fabric.switch_count() && port.address.lid != kNoLid)
      hosts.push_back(port.address.lid);
  }
  for (const Lid to : hosts) {
    for (const Lid from : hosts) {
      if (paths.between(from, to) != kNoSl || paths.between(to, from) == kNoSl) continue;
      in.refuse(
          "DMP003",
          fmt::format("the file ends with an SL from LID {0} to {1}, but none from {1} to {0}",
                      raw(to), raw(from)),
          "the file is cut short or was filtered; dump the paths again");
    }
  }
}

}  // namespace

LaneTables read_sl_to_vl(const Fabric& fabric, std::string_view text, std::string_view source) {
  Scanner in(text, source,
             R"(a port ("Switch 0x..., base LID 2") or a table ("1 2 : 0 1 2 ...", 16 VLs))");
  const PortFinder finder(fabric);
  LaneCollector lanes(fabric);
  bool has_hosts = false;  // OpenSM's own form always does
  for (PortIndex end = kNone; in.next_line();) {
    if (take_node_type(in)) {
      has_hosts = true;
      end = finder.read_end_port(in);
      continue;
    }
    const bool is_paired = in.take("0x");
    if (is_paired) end = finder.read_end_port(in);
    if (end == kNone) in.refuse_line();
    const std::uint64_t from = in.decimal("port", kMaxPorts);
    const std::uint64_t to = in.decimal("port", kMaxPorts);
    const SlToVl map = is_paired ? read_paired_vls(in) : read_spaced_vls(in);
    in.expect_end();
    if (const std::uint32_t node = fabric.port(end).node; node < fabric.switch_count()) {
      lanes.set_map(finder.port_of(node, from, in), finder.port_of(node, to, in), map);
    } else {
      lanes.set_map(end, end, map);
    }
  }
  check_maps_are_complete(fabric, has_hosts ? fabric.nodes().size() : fabric.switch_count(), lanes,
                          in);
  return or_refuse(lanes.build(), source);
}

PathSls read_path_sls(const Fabric& fabric, std::string_view text, std::string_view source) {
  Scanner in(text, source, R"(a path ("0xSOURCE_GUID DLID SL", or "0xDLID : SL" under its port))");
  const PortFinder finder(fabric);
  std::optional<PathSls> paths = PathSls::by_lid(fabric);
  if (!paths) {
    in.refuse("DMP002", fmt::format("path SLs are read for at most {} LIDs", PathSls::kMostGroups),
              "use the plugin's snapshot");
  }
  std::vector<Lid> sources;
  bool has_unreachable = false;
  for (std::string_view last_source; in.next_line();) {
    if (take_node_type(in)) {
      sources = read_source_lids(fabric, finder, in, false);
      last_source = {};
      continue;
    }
    const bool is_under_port = in.line().contains(':');
    if (!is_under_port) {
      Scanner at_source = in;
      if (const std::string_view word = in.take_word(); word != std::exchange(last_source, word))
        sources = read_source_lids(fabric, finder, at_source, true);
    }
    const auto destination = static_cast<Lid>(is_under_port ? in.hex("LID", kMaxUnicastLid)
                                                            : in.decimal("LID", kMaxUnicastLid));
    if (is_under_port) in.expect(":");
    if (in.take("UNREACHABLE")) {
      has_unreachable = true;
      continue;
    }
    const auto sl = static_cast<Sl>(in.decimal("SL", kSlCount - 1));
    if (!is_under_port) in.expect_end();
    if (fabric.port_with(destination) == kNone)
      in.refuse("DMP004", fmt::format("no port has LID {}", raw(destination)), kDumpTogether);
    for (const Lid lid : sources) paths->set(lid, destination, sl);
  }
  if (!has_unreachable) check_ways_back(fabric, *paths, in);
  return paths->compacted(fabric);
}

}  // namespace lanewise
