#include "routing/formats/table_writers.hpp"

#include <fmt/compile.h>

#include <array>
#include <iterator>

#include "routing/formats/cable_lists.hpp"
#include "routing/tables/lane_collector.hpp"

namespace lanewise {
namespace {

std::string_view type_of(const Fabric& fabric, PortIndex port) {
  static constexpr std::array<std::string_view, 3> kTypes{"Channel Adapter", "Router", "Switch"};
  return kTypes.at(raw(fabric.nodes()[fabric.port(port).node].kind));
}

std::string name_of(const Fabric& fabric, PortIndex port) {
  // ibacm reads 127 characters at a time, and would take the rest for a line.
  constexpr std::size_t kLongest = 64;
  return plain_name(fabric.nodes()[fabric.port(port).node].name.substr(0, kLongest), "");
}

}  // namespace

std::string port_heading(const Fabric& fabric, PortIndex end) {
  const Address& address = fabric.port(end).address;
  return fmt::format("{} {:#018x}, base LID {}, \"{}\"\n", type_of(fabric, end), raw(address.guid),
                     raw(address.lid), name_of(fabric, end));
}

void write_lfts(const Fabric& fabric, const Matrix<PortNumber>& forwarding, const Sink& out) {
  // With the GUID, OpenSM follows a port to whatever LID it has by then.
  std::vector<std::string> owners(fabric.lid_limit());
  for (std::size_t lid = 0; lid < owners.size(); ++lid) {
    const PortIndex end = fabric.port_with(static_cast<Lid>(lid));
    if (end == kNone) continue;
    owners[lid] = fmt::format("{} portguid {:#018x}: '{}'", type_of(fabric, end),
                              raw(fabric.port(end).address.guid), name_of(fabric, end));
  }
  const std::size_t top = std::max<std::size_t>(owners.size(), 1) - 1;
  for_each_table(fabric, forwarding, [&](SwitchIndex sw, SwitchTable table) {
    const Node& node = fabric.switches()[sw];
    out(fmt::format("Unicast lids [0-{}] of switch Lid {} guid {:#018x} ('{}'):\n", top,
                    raw(fabric.port(node.first_port).address.lid), raw(node.guid),
                    name_of(fabric, node.first_port)));
    fmt::memory_buffer text;
    for (std::size_t lid = 0; lid < owners.size(); ++lid) {
      if (!owners[lid].empty() && table[lid] != kNoPort)
        fmt::format_to(fmt::appender(text), FMT_COMPILE("{:#06x} {:03} # {}\n"), lid, table[lid],
                       owners[lid]);
    }
    out({text.data(), text.size()});
    out(fmt::format("{} lids dumped\n", top));
  });
}

void write_fdbs(const Fabric& fabric, const Matrix<PortNumber>& forwarding, const Sink& out) {
  for_each_table(fabric, forwarding, [&](SwitchIndex sw, SwitchTable table) {
    out(fmt::format("dump_ucast_routes: Switch {:#018x}\nLID    : Port : Hops : Optimal\n",
                    raw(fabric.switches()[sw].guid)));
    fmt::memory_buffer text;
    for (std::size_t lid = 1; lid < table.size(); ++lid) {
      if (table[lid] == kNoPort) {
        fmt::format_to(fmt::appender(text), "0x{:04X} : UNREACHABLE\n", lid);
      } else {
        fmt::format_to(fmt::appender(text), FMT_COMPILE("0x{:04X} : {:03}  : HOPS UNKNOWN\n"), lid,
                       table[lid]);
      }
    }
    out({text.data(), text.size()});
  });
}

std::string write_mcfdbs(const Fabric& fabric, std::span<const MulticastGroup> groups) {
  std::vector<std::string> rows(fabric.switch_count());
  for (const MulticastGroup& group : groups) {
    if (group.sl != Sl{0} && group.sl != kNoSl) continue;
    SwitchIndex last = kNone;
    for (const PortIndex index : group.tree) {
      const Port& port = fabric.port(index);
      if (port.node != last) rows[port.node] += fmt::format("\n0x{:04X} :", raw(group.mlid));
      rows[port.node] += fmt::format(" 0x{:03X} ", port.number);
      last = port.node;
    }
  }
  std::string text;
  for (SwitchIndex sw = 0; sw < fabric.switch_count(); ++sw) {
    if (rows[sw].empty()) continue;
    text += fmt::format("\nSwitch {:#018x}\nLID    : Out Port(s){}\n",
                        raw(fabric.switches()[sw].guid), rows[sw]);
  }
  return text;
}

void write_sl_to_vl(const Fabric& fabric, const LaneTables& lanes, const Sink& out) {
  for (std::uint32_t node = 0; node < fabric.nodes().size(); ++node) {
    const bool is_switch = node < fabric.switch_count();
    if (is_switch) out(port_heading(fabric, fabric.port_index(node, 0)));
    for (const auto& [from, to] : turns_in(fabric, node)) {
      if (!is_switch) out(port_heading(fabric, to));
      // ibdmchk looks up a host's table by input port 0 and the port that it sends on.
      std::string line = fmt::format("{:<3} {:<3} :", is_switch ? fabric.port(from).number : 0,
                                     fabric.port(to).number);
      for (const Vl vl : lanes.sl_to_vl(from, to)) line += ' ' + std::to_string(raw(vl));
      out(line + '\n');
    }
  }
}

void write_path_sls(const Fabric& fabric, const PathSls& paths, const Sink& out) {
  for (PortIndex end = 0; end < fabric.ports().size(); ++end) {
    const Lid source = fabric.port(end).address.lid;
    if (source == kNoLid) continue;
    out(port_heading(fabric, end));
    fmt::memory_buffer text;
    for (std::size_t number = 1; number < fabric.lid_limit(); ++number) {
      const auto lid = static_cast<Lid>(number);
      if (fabric.port_with(lid) != kNone && paths.between(source, lid) != kNoSl)
        fmt::format_to(fmt::appender(text), FMT_COMPILE("0x{:04X} : {}\n"), number,
                       raw(paths.between(source, lid)));
    }
    out({text.data(), text.size()});
  }
}

}  // namespace lanewise
