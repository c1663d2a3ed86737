#include "sa/installed_routes.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "sa/path_sl.hpp"

namespace lanewise {
namespace {

using SlOf = std::function<Sl(Sl, Lid, Lid)>;

std::optional<PathSls> tabulate(const Fabric& fabric, std::span<const Lid> lids, Sl hint,
                                SlsDifferBy grain, const SlOf& sl_of) {
  if (grain == SlsDifferBy::nothing) return PathSls::all_on(fabric, sl_of(hint, kNoLid, kNoLid));
  if (grain == SlsDifferBy::switch_pair)
    return PathSls::by_switch(fabric, [&](Lid from, Lid to) { return sl_of(hint, from, to); });
  // This runs inside opensm, where a byte for each pair and class soon adds up.
  constexpr std::size_t kMostLids = 8'192;
  if (lids.size() > kMostLids) return std::nullopt;
  std::optional<PathSls> paths = PathSls::by_lid(fabric);
  for (const Lid to : lids) {
    for (const Lid from : lids) paths->set(from, to, sl_of(hint, from, to));
  }
  return paths->compacted(fabric);
}

}  // namespace

std::vector<PathSls> classes_of(const Fabric& fabric, SlSet hints, SlsDifferBy grain,
                                const SlOf& sl_of) {
  std::vector<Lid> lids;
  for (std::size_t lid = 0; lid < fabric.lid_limit(); ++lid) {
    if (fabric.port_with(static_cast<Lid>(lid)) != kNone) lids.push_back(static_cast<Lid>(lid));
  }
  std::vector<PathSls> classes;
  // An engine treats a hint alike on all paths, so those to and from one LID tell its class.
  const auto join = [&](Sl hint) {
    const auto twin = std::ranges::find_if(classes, [&](const PathSls& paths) {
      return std::ranges::all_of(lids, [&](Lid lid) {
        return paths.between(lid, lids.back()) == sl_of(hint, lid, lids.back()) &&
               paths.between(lids.back(), lid) == sl_of(hint, lids.back(), lid);
      });
    });
    if (twin != classes.end()) twin->hints.set(raw(hint));
    return twin != classes.end();
  };
  for (std::uint8_t hint = 0; hint < kSlCount; ++hint) {
    if ((hint != 0 && !hints[hint]) || join(Sl{hint})) continue;
    std::optional<PathSls> paths = tabulate(fabric, lids, Sl{hint}, grain, sl_of);
    if (!paths) return {};
    paths->hints = SlSet().set(hint);
    classes.push_back(std::move(*paths));
  }
  for (std::uint8_t hint = 1; hint < kSlCount; ++hint) {
    if (!hints[hint]) join(Sl{hint});
  }
  return classes;
}

SlSet hints_of(const Routes& routes) {
  SlSet hints;
  for (const TrafficClass& traffic : routes.classes) hints.set(raw(traffic.hint));
  return hints;
}

InstalledTables as_installed(const Fabric& fabric, const Routes& routes) {
  InstalledTables tables;
  tables.forwarding = routes.forwarding;
  tables.lanes = routes.lanes;
  tables.knows_arbitration = tables.classes_are_by_hint = true;
  tables.classes = classes_of(
      fabric, hints_of(routes), SlsDifferBy::switch_pair,
      [&](Sl hint, Lid from, Lid to) { return path_sl(fabric, routes, hint, from, to); });
  std::vector<PortIndex> everyone;
  for (PortIndex index = 0; index < fabric.ports().size(); ++index) {
    if (fabric.port(index).address.lid != kNoLid) everyone.push_back(index);
  }
  const MulticastTree tree = multicast_tree(fabric, routes, everyone);
  std::vector<MulticastGroup>& groups = tables.groups.emplace();
  for (const TrafficClass& traffic : routes.classes) {
    // A class that is served on other SLs has its own dropped, and with that its groups.
    if (traffic.sl_of_layer.front() == traffic.hint && !tree.empty())
      groups.push_back({static_cast<Lid>(kMaxUnicastLid + 1 + groups.size()), traffic.hint, tree});
  }
  return tables;
}

}  // namespace lanewise
