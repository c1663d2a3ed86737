#include "routing/verify/wiring.hpp"

#include <algorithm>

#include "routing/fabric/builder.hpp"

namespace lanewise {
namespace {

static_assert(kMaxSwitches <= std::numeric_limits<decltype(Exit::to)>::max());

// Where a pass puts the variants that it does not trace: above all that is read.
constexpr unsigned kUntraced = kVariantsPerPass * kTrafficBits;

}  // namespace

Wiring::Wiring(const Fabric& fabric, const LaneTables& lanes, std::span<const std::size_t> part_of,
               Trace& trace)
    : parts(fabric.switch_count()) {
  trace.trunks.resize(fabric.switch_count());
  for (SwitchIndex sw = 0; sw < fabric.switch_count(); ++sw) {
    const Node& node = fabric.switches()[sw];
    senders.push_back(fabric.host_lids_on(sw));
    parts[part_of[sw]].push_back(sw);
    most_ports = std::max(most_ports, node.port_count);
    trace.trunks[sw].reserve(node.port_count);
    for (PortIndex port = node.first_port; port <= node.first_port + node.port_count; ++port) {
      if (fabric.is_trunk(port)) trace.trunks[sw].push_back(port);
    }
    trace.first_turn.resize(node.first_port + node.port_count + 1);
  }
  exits = Matrix<Exit>(most_ports + 1U, fabric.switch_count());
  for (unsigned number = 0; number <= most_ports; ++number) {
    std::uint16_t sw = 0;
    for (Exit& exit : exits[number]) exit.to = sw++;
  }
  for (SwitchIndex sw = 0; sw < fabric.switch_count(); ++sw) add_trunks(fabric, lanes, sw, trace);
}

void Wiring::add_trunks(const Fabric& fabric, const LaneTables& lanes, SwitchIndex sw,
                        Trace& trace) {
  const auto count = static_cast<std::uint32_t>(trace.trunks[sw].size());
  for (std::uint32_t place = 0; place < count; ++place) {
    const PortIndex index = trace.trunks[sw][place];
    const Port& port = fabric.port(index);
    Exit& out = exits[port.number][sw];
    out.first_turn = turn_count + place * count;
    out.shifts = lanes.profile_of[index] * lanes.inlet_count;
    Exit& in = exits[fabric.port(port.peer).number][port.peer_switch];
    in.to = static_cast<std::uint16_t>(sw);
    in.place = static_cast<std::uint8_t>(place);
    in.inlet = lanes.inlet_of[index];
    trace.first_turn[port.peer] = turn_count + place * (count + 1);
  }
  exits[0][sw].first_turn = turn_count + count * count;
  turn_count += count * (count + 1);
}

void Wiring::begin_pass(const Fabric& fabric, const LaneTables& lanes, const Trace& trace,
                        unsigned pass) {
  shifts.clear();
  for (const unsigned variant : trace.variants.of_inlet.cells()) {
    shifts.push_back(variant / kVariantsPerPass == pass ? variant % kVariantsPerPass * kTrafficBits
                                                        : kUntraced);
  }
  std::vector<Inlet> host_inlets;
  for (SwitchIndex sw = 0; sw < fabric.switch_count(); ++sw) {
    host_inlets.clear();
    for (const PortIndex host : fabric.hosts_on(sw)) {
      const Inlet inlet = lanes.inlet_of[fabric.port(host).peer];
      if (host_inlets.empty() || host_inlets.back() != inlet) host_inlets.push_back(inlet);
    }
    for (const PortIndex port : trace.trunks[sw]) {
      Exit& exit = exits[fabric.port(port).number][sw];
      const auto variant_of = [&](Inlet inlet) {
        return 1U << shifts[exit.shifts + inlet] / kTrafficBits & (kOnVariants.size() - 1);
      };
      exit.from_hosts = 0;
      for (const Inlet inlet : host_inlets) exit.from_hosts |= variant_of(inlet);
      exit.from_ends = exit.from_hosts | variant_of(lanes.inlet_of[fabric.port_index(sw, 0)]);
    }
  }
}

void reorder_turns(const Trace& trace, std::span<TurnTraffic> turns) {
  std::vector<TurnTraffic> by_exit;
  for (const std::vector<PortIndex>& trunks : trace.trunks) {
    const std::size_t count = trunks.size();
    const auto own = turns.first(count * (count + 1));
    by_exit.assign(own.begin(), own.end());
    for (std::size_t in = 0; in < count; ++in) {
      for (std::size_t out = 0; out <= count; ++out)
        own[in * (count + 1) + out] = by_exit[out * count + in];
    }
    turns = turns.subspan(own.size());
  }
}

}  // namespace lanewise
