#include <fmt/core.h>

#include <set>

#include "routing/torus/conf.hpp"
#include "routing/torus/lattice.hpp"

namespace lanewise {
namespace {

using torus::Lattice;

struct SeedLines {
  std::string text;
  std::set<SwitchIndex> switches;
};

// Empty unless the switch has the links that stock needs: one for each axis, and two for a ring of
// four.
std::optional<SeedLines> seed_at(const Fabric& fabric, const TorusLayout& layout,
                                 const Lattice& lattice, SwitchIndex sw) {
  SeedLines seed{"", {sw}};
  const auto guid = [&](SwitchIndex index) { return raw(fabric.switches()[index].guid); };
  for (unsigned axis = 0; axis < layout.axes.size(); ++axis) {
    const auto [radix, wraps] = layout.axes[axis];
    unsigned needed = radix == 4 && wraps ? 2 : std::min(1U, radix - 1);
    for (const torus::Way way : {torus::kUp, torus::kDown}) {
      if (needed == 0 || lattice.cables(sw, axis, way).empty()) continue;
      --needed;
      const SwitchIndex next = lattice.owner(lattice.grid().step(lattice.cells()[sw], axis, way));
      seed.switches.insert(next);
      seed.text += fmt::format("{}{}_link {:#018x} {:#018x}\n", axis_name(axis),
                               way == torus::kUp ? 'p' : 'm', guid(sw), guid(next));
    }
    if (needed > 0) return std::nullopt;
    if (const unsigned position = lattice.coordinate(sw, axis); position > 0)
      seed.text += fmt::format("{}_dateline -{}\n", axis_name(axis), position);
  }
  return seed;
}

// Stock counts port 0 among a switch's hosts.
std::size_t largest_port_group(const Fabric& fabric, const Lattice& lattice) {
  std::size_t most = 1;
  for (SwitchIndex sw = 0; sw < fabric.switch_count(); ++sw) {
    most = std::max(most, fabric.hosts_on(sw).size() + 1);
    for (unsigned axis = 0; axis < lattice.grid().axis_count(); ++axis)
      most = std::max(most, lattice.cables(sw, axis, torus::kUp).size());
  }
  return most;
}

}  // namespace

Result<std::string> write_torus_conf(const Fabric& fabric, const TorusLayout& layout) {
  if (layout.axes.size() > TorusConf::kAxes) {
    return fail({"TOR010", fmt::format("torus-2QoS.conf cannot describe a {}", layout.shape()),
                 "use lanewise-torus, which needs no file"});
  }
  std::string text = "torus";
  for (std::size_t axis = 0; axis < TorusConf::kAxes; ++axis) {
    const Axis given = axis < layout.axes.size() ? layout.axes[axis] : Axis{};
    text += fmt::format(" {}{}", given.radix, given.wraps || given.radix == 1 ? "" : "m");
  }
  text += '\n';
  const Lattice lattice(fabric, layout);
  std::set<SwitchIndex> in_first;
  for (Cell cell = 0; cell < lattice.grid().size(); ++cell) {
    const SwitchIndex sw = lattice.owner(cell);
    const auto seed = sw == kNone ? std::nullopt : seed_at(fabric, layout, lattice, sw);
    const auto is_shared = [&](SwitchIndex other) { return in_first.contains(other); };
    if (!seed || std::ranges::any_of(seed->switches, is_shared)) continue;
    if (!in_first.empty()) {
      text += "next_seed\n" + seed->text;
      break;
    }
    text += seed->text;
    in_first = seed->switches;
  }
  if (in_first.empty()) {
    return fail({"TOR010", "no switch has all the cables that a seed needs",
                 "repair the fabric, or use lanewise-torus, which needs no file"});
  }
  constexpr std::size_t kStockLimit = 16;
  return text + fmt::format("portgroup_max_ports {}\n",
                            std::max(kStockLimit, largest_port_group(fabric, lattice)));
}

}  // namespace lanewise
