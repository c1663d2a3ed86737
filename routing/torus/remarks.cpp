#include "routing/torus/remarks.hpp"

#include <fmt/format.h>

#include <array>

#include "routing/torus/lanes.hpp"

namespace lanewise::torus {
namespace {

std::string name_of(const Fabric& fabric, SwitchIndex sw) {
  return in_quotes(fabric.switches()[sw].name);
}

// By axis: the coordinate at which a line ends, or kNone for a ring. It need not be the highest,
// since a file may put a mesh's dateline anywhere.
std::vector<unsigned> ends_of_lines(const TorusLayout& layout, const Lattice& lattice) {
  std::vector<unsigned> ends(layout.axes.size(), kNone);
  for (unsigned axis = 0; axis < ends.size(); ++axis) {
    if (layout.axes[axis].wraps) continue;
    std::vector<bool> leads_on(layout.axes[axis].radix);
    for (SwitchIndex sw = 0; sw < lattice.cells().size(); ++sw) {
      if (!lattice.cables(sw, axis, kUp).empty()) leads_on[lattice.coordinate(sw, axis)] = true;
    }
    for (unsigned position = 0; position < leads_on.size(); ++position) {
      if (!leads_on[position]) ends[axis] = position;
    }
  }
  return ends;
}

void add_missing_links(const Fabric& fabric, std::span<const unsigned> ends, const Lattice& lattice,
                       Cell cell, std::vector<std::string>& faults) {
  const SwitchIndex sw = lattice.owner(cell);
  for (unsigned axis = 0; axis < ends.size(); ++axis) {
    if (!lattice.cables(sw, axis, kUp).empty()) continue;
    const SwitchIndex next = lattice.owner(lattice.grid().step(cell, axis, kUp));
    if (next != kNone && lattice.coordinate(sw, axis) != ends[axis])
      faults.push_back(
          fmt::format("no cable from {} to {}", name_of(fabric, sw), name_of(fabric, next)));
  }
}

void add_strays(const Fabric& fabric, const Lattice& lattice, SwitchIndex sw,
                std::vector<std::string>& faults) {
  if (lattice.is_spur(sw)) {
    faults.push_back(name_of(fabric, sw) + " is a spur");
    return;
  }
  const Node& node = fabric.switches()[sw];
  for (PortIndex port = node.first_port; port <= node.first_port + node.port_count; ++port) {
    const Port& its = fabric.port(port);
    if (!fabric.is_trunk(port) || lattice.axis_of(port) != kNone || its.peer < port ||
        lattice.is_spur(its.peer_switch))
      continue;
    faults.push_back(fmt::format("the cable from {} to {} is off the grid", fabric.describe(port),
                                 fabric.describe(its.peer)));
  }
}

}  // namespace

std::string describe_damage(const Fabric& fabric, const TorusLayout& layout, const Lattice& lattice,
                            unsigned most) {
  std::vector<std::string> faults;
  for (SwitchIndex sw = 0; sw < fabric.switch_count(); ++sw)
    add_strays(fabric, lattice, sw, faults);
  const std::vector<unsigned> ends = ends_of_lines(layout, lattice);
  for (Cell cell = 0; cell < lattice.grid().size(); ++cell) {
    if (lattice.owner(cell) == kNone) {
      faults.push_back(fmt::format("no switch at ({})", fmt::join(layout.coordinates(cell), ",")));
    } else {
      add_missing_links(fabric, ends, lattice, cell, faults);
    }
  }
  if (const std::size_t count = faults.size(); count > most) {
    faults.resize(most);
    faults.push_back(fmt::format("{} faults not listed", count - most));
  }
  return fmt::to_string(fmt::join(faults, "; "));
}

std::vector<std::string> describe_shortages(const TorusLayout& layout, const Datelines& datelines,
                                            unsigned vls) {
  std::vector<std::string> notes;
  if (datelines.takes_level_bit()) {
    notes.emplace_back("the datelines need SL bit 3 too, so there is one QoS level");
  } else if (vls <= kLevelVl) {
    notes.push_back(fmt::format(
        "two QoS levels need 8 VLs between switches, and there are {}, so there is one", vls));
  }
  for (unsigned axis = 0; axis < layout.axes.size(); ++axis) {
    const auto [radix, wraps] = layout.axes[axis];
    if (wraps && needs_dateline(radix) && datelines.bit(axis) == 0) {
      notes.push_back(
          fmt::format("no SL bit is left for the dateline of {}, so its rings are used as lines",
                      axis_name(axis)));
    }
  }
  return notes;
}

Diagnostics check_levels(SlSet named, const Datelines& datelines, unsigned vls) {
  const bool has_two = !datelines.takes_level_bit() && vls > kLevelVl;
  std::array<std::vector<unsigned>, 2> by_level;
  std::vector<unsigned> with_dateline_bits;
  for (unsigned sl = 0; sl < kSlCount; ++sl) {
    if (sl != 0 && !named[sl]) continue;
    by_level.at(has_two ? sl / kLevelBit : 0).push_back(sl);
    if ((sl & ~datelines.hint_mask()) != 0) with_dateline_bits.push_back(sl);
  }
  Diagnostics warnings;
  for (const std::vector<unsigned>& sls : by_level) {
    if (sls.size() < 2) continue;
    warnings.push_back(
        {"TOR007", fmt::format("SLs {} collapse into one QoS level", fmt::join(sls, ", ")),
         has_two
             ? "a torus keeps only SLs 0 to 7 apart from SLs 8 to 15, so name SL 0 and SL 8"
             : "this torus has one level; two need 8 VLs and at most three rings of five or more"});
  }
  if (!with_dateline_bits.empty()) {
    warnings.push_back(
        {"TOR008",
         fmt::format(
             "a multicast group on SL {} rides the lanes of paths that cross a dateline, and "
             "gets no tree if that closes a loop",
             fmt::join(with_dateline_bits, " or ")),
         datelines.takes_level_bit() ? "put partitions on SL 0"
                                     : "put partitions on SL 0 or SL 8"});
  }
  return warnings;
}

}  // namespace lanewise::torus
