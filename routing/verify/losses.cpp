#include "routing/verify/losses.hpp"

#include <fmt/core.h>

#include "routing/verify/finding.hpp"

namespace lanewise {

Diagnostics dead_end_at(const Fabric& fabric, SwitchIndex sw, Lid lid,
                        std::span<const PortNumber> entries) {
  const std::string entry =
      entries[sw] == kNoPort ? "has no entry" : fmt::format("has port {}", entries[sw]);
  return finding("VER001", fmt::format("dead end: {} {} for LID {}, of {}",
                                       in_quotes(fabric.switches()[sw].name), entry, raw(lid),
                                       fabric.describe(fabric.port_with(lid))))
      .error();
}

Diagnostics circle_through(const Fabric& fabric, SwitchIndex start, Lid lid,
                           std::span<const PortNumber> entries) {
  std::vector<std::string> steps;
  for (SwitchIndex sw = start; steps.empty() || sw != start;) {
    const PortIndex out = fabric.port_index(sw, entries[sw]);
    steps.push_back(fabric.describe(out));
    sw = fabric.port(out).peer_switch;
  }
  return finding("VER002",
                 fmt::format("packets for LID {} circle: {}", raw(lid), describe_cycle(steps)))
      .error();
}

}  // namespace lanewise
