#include "tools/analysis/faults.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <future>

#include "routing/fabric/builder.hpp"
#include "sa/installed_routes.hpp"
#include "tools/analysis/changes.hpp"
#include "tools/progress.hpp"

namespace lanewise {
namespace {

// By port: whether its cable still works.
std::vector<bool> working_cables(const Fabric& fabric, std::span<const PortIndex> faults) {
  std::vector<bool> works;
  for (const Port& port : fabric.ports()) works.push_back(port.peer != kNone);
  for (const PortIndex fault : faults) {
    const Port& failed = fabric.port(fault);
    const unsigned last = failed.number == 0 ? fabric.nodes()[failed.node].port_count : 0;
    for (PortIndex index = fault; index <= fault + last; ++index) {
      if (works[index]) works[index] = works[fabric.port(index).peer] = false;
    }
  }
  return works;
}

// With the nodes for which `keeps` is true, and the working cables between them.
Fabric part_of(const Fabric& fabric, const std::vector<bool>& works,
               const std::function<bool(PortIndex)>& keeps) {
  FabricBuilder builder;
  std::vector<std::uint32_t> handles(fabric.nodes().size(), kNone);
  for (PortIndex index = 0; index < fabric.ports().size(); ++index) {
    const Port& port = fabric.port(index);
    const Node& node = fabric.nodes()[port.node];
    const bool is_alive = works[index] || (node.kind == NodeKind::switch_node && port.number == 0);
    if (!is_alive || !keeps(index)) continue;
    if (handles[port.node] == kNone)
      handles[port.node] = builder.add_node(node.kind, node.guid, node.name, node.port_count);
    builder.set_address({handles[port.node], port.number}, port.address);
    builder.set_lanes({handles[port.node], port.number}, port.lanes);
    if (works[index] && port.peer < index) {
      const Port& peer = fabric.port(port.peer);
      builder.connect({handles[port.node], port.number}, {handles[peer.node], peer.number},
                      port.rate);
    }
  }
  return builder.build().value();
}

std::size_t count_hosts(const Fabric& fabric, const std::function<bool(PortIndex)>& counts) {
  std::size_t hosts = 0;
  for (SwitchIndex sw = 0; sw < fabric.switch_count(); ++sw)
    hosts += std::ranges::count_if(fabric.hosts_on(sw), counts);
  return hosts;
}

Snapshot routes_and_sls(const Fabric& fabric, const Routes& routes) {
  Snapshot snapshot{fabric, true, "", as_installed(fabric, routes)};
  snapshot.tables->lanes.reset();
  return snapshot;
}

FaultEffect effect_of(const RoutedBy& healthy, const Snapshot& before,
                      std::span<const PortIndex> faults,
                      std::optional<std::pair<Fabric, SafeRouting>>* repaired) {
  const Fabric& whole = healthy.routed.fabric;
  Fabric left = what_is_left(whole, faults);
  FaultEffect effect;
  effect.faults.assign(faults.begin(), faults.end());
  const std::vector<bool> works = working_cables(whole, faults);
  const auto any = [](PortIndex) { return true; };
  effect.hosts_lost = count_hosts(whole, any) - count_hosts(left, any);
  effect.hosts_cut_off =
      count_hosts(whole, [&](PortIndex host) { return works[host]; }) - count_hosts(left, any);
  auto routing = route_safely(left, healthy.settings_for(left), healthy.engine, &healthy.routed);
  effect.problems = routing ? routing->setbacks : routing.error();
  if (!routing) return effect;
  effect.is_safe = true;
  effect.sl0_is_safe = routing->proof.sl0_is_safe();
  effect.widening = routing->widening;
  effect.summary = summarise(left, *routing);
  const Changes changes = compare(before, routes_and_sls(left, routing->routes), 0);
  effect.routes_changed = changes.routes.count;
  effect.sls_moved = changes.sls.count;
  if (repaired != nullptr) repaired->emplace(std::move(left), std::move(*routing));
  return effect;
}

}  // namespace

std::string describe_fault(const Fabric& fabric, PortIndex fault) {
  const Port& port = fabric.port(fault);
  const Node& node = fabric.nodes()[port.node];
  return port.number == 0
             ? fmt::format("switch {} ({:#x})", in_quotes(node.name), raw(node.guid))
             : fmt::format("cable {} - {}", fabric.describe(fault), fabric.describe(port.peer));
}

std::vector<PortIndex> single_faults(const Fabric& fabric) {
  std::vector<PortIndex> faults;
  for (PortIndex index = 0; index < fabric.ports().size(); ++index) {
    const Port& port = fabric.port(index);
    if (port.node >= fabric.switch_count()) break;
    if (port.number == 0 || (fabric.is_trunk(index) && index < port.peer)) faults.push_back(index);
  }
  return faults;
}

Fabric what_is_left(const Fabric& fabric, std::span<const PortIndex> faults) {
  const Fabric broken = part_of(fabric, working_cables(fabric, faults), [&](PortIndex index) {
    return fabric.port(index).number != 0 || !std::ranges::contains(faults, index);
  });
  const std::vector<std::size_t> parts = connected_parts(broken);
  std::vector<std::pair<std::size_t, std::size_t>> sizes(parts.size());  // hosts, switches
  for (SwitchIndex sw = 0; sw < parts.size(); ++sw) {
    sizes[parts[sw]].first += broken.hosts_on(sw).size();
    ++sizes[parts[sw]].second;
  }
  const auto largest = static_cast<std::size_t>(std::ranges::max_element(sizes) - sizes.begin());
  return part_of(broken, working_cables(broken, {}), [&](PortIndex index) {
    const PortIndex on_switch = broken.delivering_port(index);
    return on_switch != kNone && parts[broken.port(on_switch).node] == largest;
  });
}

FaultEffect try_faults(const RoutedBy& healthy, std::span<const PortIndex> faults,
                       std::optional<std::pair<Fabric, SafeRouting>>* repaired) {
  const Progress progress("repairing");
  return effect_of(healthy, routes_and_sls(healthy.routed.fabric, healthy.routed.routes), faults,
                   repaired);
}

std::vector<FaultEffect> try_each_fault(const RoutedBy& healthy, unsigned threads) {
  const std::vector<PortIndex> faults = single_faults(healthy.routed.fabric);
  const Snapshot before = routes_and_sls(healthy.routed.fabric, healthy.routed.routes);
  const SettingsFor alone = [&](const Fabric& fabric) {
    RoutingSettings settings = healthy.settings_for(fabric);
    settings.threads = 1;
    return settings;
  };
  std::vector<FaultEffect> effects(faults.size());
  Progress progress("trying each fault", faults.size());
  std::atomic<std::size_t> next = 0;
  const auto work = [&] {
    for (std::size_t i = next++; i < faults.size(); i = next++) {
      effects[i] = effect_of({healthy.routed, alone, healthy.engine}, before,
                             std::span(faults).subspan(i, 1), nullptr);
      progress.advance();
    }
  };
  std::vector<std::future<void>> others;
  for (unsigned thread = 1; thread < threads; ++thread) others.push_back(std::async(work));
  work();
  for (auto& other : others) other.get();
  std::ranges::stable_sort(effects, std::greater{}, [](const FaultEffect& effect) {
    return std::tuple(!effect.is_safe, !effect.problems.empty(), effect.hosts_cut_off,
                      effect.summary.max_load, effect.hosts_lost, effect.routes_changed);
  });
  return effects;
}

std::string_view name_of(Widening widening) {
  static constexpr std::array<std::string_view, 4> kNames{"local", "same_tree", "other_trees",
                                                          "single_lane"};
  return kNames.at(raw(widening));
}

}  // namespace lanewise
