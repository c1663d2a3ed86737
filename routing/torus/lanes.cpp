#include "routing/torus/lanes.hpp"

#include <bit>
#include <map>
#include <tuple>

#include "routing/lanes/arbitration.hpp"
#include "routing/lanes/port_config.hpp"

namespace lanewise::torus {
namespace {

// The inlets are end ports, then the axes in order, then cables that are no part of the grid. A
// turn to a lower one is against dimension order.
constexpr Inlet kEndPort = 0;

bool has_weight(const Arbitration& tables, Vl vl) {
  const auto weighs = [&](const ArbitrationEntry& entry) {
    return entry.vl == vl && entry.weight > 0;
  };
  return std::ranges::any_of(tables.high, weighs) || std::ranges::any_of(tables.low, weighs);
}

class Profiles {
 public:
  Profiles(const Datelines& datelines, unsigned axes, unsigned trunk_vls)
      : datelines_(datelines),
        axes_(axes),
        trunk_vls_(datelines.takes_level_bit() ? std::min(trunk_vls, kLevelVl) : trunk_vls) {}

  [[nodiscard]] unsigned inlet_count() const { return axes_ + 2; }

  [[nodiscard]] PortProfile trunk(const PortConfig& config, PortLanes port, Inlet out) const {
    const Layer dateline = out <= axes_ ? datelines_.bit(out - 1U) : 0;
    PortProfile profile{std::vector<SlToVl>(inlet_count()), trunk_arbitration(config, port)};
    for (unsigned in = 0; in < inlet_count(); ++in) {
      for (unsigned sl = 0; sl < kSlCount; ++sl) {
        const unsigned vl = ((sl & dateline) != 0 ? kDatelineVl : 0) | (in > out ? kDetourVl : 0) |
                            ((sl & kLevelBit) != 0 ? kLevelVl : 0);
        profile.by_inlet[in][sl] = static_cast<Vl>(vl % trunk_vls_);
      }
    }
    return profile;
  }

  // A cable to an end port has one VL for each level. `level_one` is the VL under which the port's
  // configuration gives that level its weight.
  [[nodiscard]] PortProfile end(const PortConfig& config, PortLanes port, Vl level_one) const {
    SlToVl map{};
    std::vector<ClassVls> levels{{Vl{0}, {Vl{0}}}};
    if (port.vls > 1 && !datelines_.takes_level_bit()) {
      std::fill(map.begin() + kLevelBit, map.end(), Vl{1});
      levels.push_back({level_one, {Vl{1}}});
    }
    return {std::vector<SlToVl>(inlet_count(), map),
            share_out(config.arbitration, levels, {}, port)};
  }

 private:
  // Weights for all of a level's VLs stay as they are. Otherwise its first gives them theirs.
  [[nodiscard]] Arbitration trunk_arbitration(const PortConfig& config, PortLanes port) const {
    std::vector<ClassVls> each;
    std::vector<ClassVls> levels;
    bool all_have_weight = true;
    for (unsigned number = 0; number < trunk_vls_; ++number) {
      const auto vl = static_cast<Vl>(number);
      all_have_weight &= has_weight(config.arbitration, vl);
      each.push_back({vl, {vl}});
      if (number % kLevelVl == 0) levels.push_back({vl, {}});
      levels.back().lanes.push_back(vl);
    }
    return share_out(config.arbitration, all_have_weight ? each : levels, {}, port);
  }

  const Datelines& datelines_;
  unsigned axes_;
  unsigned trunk_vls_;
};

}  // namespace

unsigned usable_vls(const Fabric& fabric) {
  unsigned vls = 2 * kLevelVl;
  for (PortIndex port = 0; port < fabric.ports().size(); ++port) {
    if (fabric.is_trunk(port)) vls = std::min<unsigned>(vls, fabric.port(port).lanes.vls);
  }
  return std::bit_floor(std::max(vls, 1U));
}

LaneTables lane_tables(const Fabric& fabric, const Lattice& lattice, const Datelines& datelines,
                       const LaneConfig& config) {
  const unsigned axes = lattice.grid().axis_count();
  const Profiles profiles(datelines, axes, usable_vls(fabric));
  LaneTables tables;
  tables.inlet_count = profiles.inlet_count();
  std::map<std::tuple<Inlet, bool, const PortConfig*, unsigned, unsigned, unsigned>, std::uint16_t>
      known;
  for (PortIndex index = 0; index < fabric.ports().size(); ++index) {
    const Port& port = fabric.port(index);
    const PortConfig& its = config_of(fabric, config, port);
    const Inlet inlet =
        fabric.is_trunk(index) ? 1 + std::min(lattice.axis_of(index), axes) : kEndPort;
    const bool is_switch_socket = port.node < fabric.switch_count() && port.number != 0;
    const auto [entry, is_new] =
        known.try_emplace({inlet, is_switch_socket, &its, port.lanes.vls, port.lanes.high_entries,
                           port.lanes.low_entries},
                          known.size());
    if (is_new) {
      const auto level_one = static_cast<Vl>(is_switch_socket ? kLevelVl : 1);
      tables.profiles.push_back(inlet == kEndPort ? profiles.end(its, port.lanes, level_one)
                                                  : profiles.trunk(its, port.lanes, inlet));
    }
    tables.inlet_of.push_back(inlet);
    tables.profile_of.push_back(entry->second);
  }
  return tables;
}

}  // namespace lanewise::torus
