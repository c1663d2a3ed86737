// What the plugin would do if cables or switches failed.
#pragma once

#include <span>

#include "routing/summary.hpp"

namespace lanewise {

// A fault is a port: its cable fails, or, for port 0, its switch.
std::string describe_fault(const Fabric& fabric, PortIndex fault);

// Every cable between switches, and every switch.
std::vector<PortIndex> single_faults(const Fabric& fabric);

// Where the faults split the fabric, the part with the most hosts.
Fabric what_is_left(const Fabric& fabric, std::span<const PortIndex> faults);

struct FaultEffect {
  std::vector<PortIndex> faults;
  Diagnostics problems;  // if no safe routing was found, or only the last resort
  bool is_safe = false;
  bool sl0_is_safe = false;
  Widening widening = Widening::none;
  std::size_t hosts_lost = 0;     // end ports that are no longer reached
  std::size_t hosts_cut_off = 0;  // those of them whose own switch and cable still work
  std::uint64_t routes_changed = 0;
  std::uint64_t sls_moved = 0;
  Summary summary;
};

// A policy's scopes name ports, so the settings change with the fabric.
using SettingsFor = std::function<RoutingSettings(const Fabric&)>;

struct RoutedBy {
  const Routed& routed;
  const SettingsFor& settings_for;
  const Engine& engine;
};

// `repaired` gets the routing after the faults, if there is a safe one.
FaultEffect try_faults(const RoutedBy& healthy, std::span<const PortIndex> faults,
                       std::optional<std::pair<Fabric, SafeRouting>>* repaired = nullptr);

// Each of single_faults alone, the worst first.
std::vector<FaultEffect> try_each_fault(const RoutedBy& healthy, unsigned threads);

std::string_view name_of(Widening widening);

}  // namespace lanewise
