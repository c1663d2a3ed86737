#include "routing/lanes/scoped_tables.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <limits>
#include <tuple>

#include "routing/lanes/arbitration.hpp"
#include "routing/lanes/port_config.hpp"

namespace lanewise {
namespace {

using ScopeList = std::vector<const SlMapScope*>;

// Routes that are safe in one lane stay safe however SLs are mapped.
bool needs_one_lane(const Fabric& fabric, const Routes& routes) {
  if (routes.classes.front().sl_of_layer.size() > 1) return false;
  const SlToVl* common = nullptr;
  for (PortIndex port = 0; port < fabric.ports().size(); ++port) {
    if (!fabric.is_trunk(port)) continue;
    for (const SlToVl& table : routes.lanes.profile(port).by_inlet) {
      if (common == nullptr) common = &table;
      const auto sl = raw(routes.classes.front().sl_of_layer.front());
      if (table[sl] != (*common)[sl]) return false;
    }
  }
  return true;
}

bool has_weight(const Arbitration& tables, Vl vl) {
  const auto weighs = [&](ArbitrationEntry entry) { return entry.vl == vl && entry.weight > 0; };
  return std::ranges::any_of(tables.high, weighs) || std::ranges::any_of(tables.low, weighs);
}

class Scoper {
 public:
  Scoper(const Fabric& fabric, const LaneConfig& config, const Routes& routes)
      : fabric_(fabric), config_(config), routes_(routes) {}

  LaneTables tables(Diagnostics& warnings) {
    if (!split_inlets()) {
      warnings.push_back({"QOS028",
                          "no sl2vl-scope has effect, as they tell too many kinds of "
                          "input port apart",
                          "use fewer with from or across-from",
                          config_.scopes.sl_maps.front().where});
      return routes_.lanes;
    }
    split_profiles();
    for (auto& [scope, warning] : held_back_) warnings.push_back(std::move(warning));
    return std::move(result_);
  }

 private:
  template <class Test>
  [[nodiscard]] ScopeList scopes_that(Test covers, const Port& port) const {
    ScopeList list;
    for (const SlMapScope& scope : config_.scopes.sl_maps) {
      if ((scope.*covers)(name_of(fabric_, port))) list.push_back(&scope);
    }
    return list;
  }

  bool split_inlets() {
    std::map<std::pair<Inlet, ScopeList>, std::size_t> known;
    for (PortIndex index = 0; index < fabric_.ports().size(); ++index) {
      const auto [entry, is_new] =
          known.try_emplace({routes_.lanes.inlet_of[index],
                             scopes_that(&SlMapScope::takes_from, fabric_.port(index))},
                            known.size());
      if (entry->second > std::numeric_limits<Inlet>::max()) return false;
      if (is_new) inlets_.push_back(entry->first);
      result_.inlet_of.push_back(entry->second);
    }
    result_.inlet_count = inlets_.size();
    return true;
  }

  void split_profiles() {
    const bool trunks_are_free = needs_one_lane(fabric_, routes_);
    std::map<std::tuple<std::uint16_t, ScopeList, const PortConfig*, unsigned, unsigned, unsigned>,
             std::uint16_t>
        known;
    for (PortIndex index = 0; index < fabric_.ports().size(); ++index) {
      const Port& port = fabric_.port(index);
      ScopeList scopes = scopes_that(&SlMapScope::leads_to, port);
      if (fabric_.is_trunk(index) && !trunks_are_free) {
        for (const SlMapScope* scope : scopes)
          held_back_.try_emplace(scope, scope->kept_off_trunks());
        scopes.clear();
      }
      const auto [entry, is_new] = known.try_emplace(
          {routes_.lanes.profile_of[index], scopes, &config_of(fabric_, config_, port),
           port.lanes.vls, port.lanes.high_entries, port.lanes.low_entries},
          known.size());
      if (is_new) result_.profiles.push_back(profile_of(index, scopes));
      result_.profile_of.push_back(entry->second);
    }
  }

  SlToVl mapped(const SlMapScope& scope, const SlToVl& engines, unsigned vls) {
    SlToVl table{};
    std::ranges::transform(scope.table, table.begin(), [&](Vl vl) { return fold(vl, vls); });
    for (const TrafficClass& traffic : routes_.classes) {
      const Vl vl = fold(scope.table[raw(traffic.hint)], vls);
      for (const Sl sl : traffic.sl_of_layer)
        table[raw(sl)] = vl == kDropVl ? engines[raw(sl)] : vl;
      if (vl == kDropVl && traffic.sl_of_layer.front() == traffic.hint)
        held_back_.try_emplace(
            &scope, Diagnostic{"QOS028",
                               fmt::format("this sl2vl-scope does not map SL {} to VL15, as that "
                                           "would cut a class's paths",
                                           raw(traffic.hint)),
                               "keep ports apart with partitions", scope.where});
    }
    return table;
  }

  PortProfile profile_of(PortIndex index, const ScopeList& scopes) {
    const Port& port = fabric_.port(index);
    const PortProfile& engines = routes_.lanes.profile(index);
    PortProfile profile{{}, engines.arbitration};
    VlSet used;
    for (const auto& [inlet, taking] : inlets_) {
      const auto scope = std::ranges::find_first_of(scopes, taking);
      const SlToVl& table = profile.by_inlet.emplace_back(
          scope == scopes.end() ? engines.by_inlet[inlet]
                                : mapped(**scope, engines.by_inlet[inlet], port.lanes.vls));
      for (const TrafficClass& traffic : routes_.classes) {
        for (const Sl sl : traffic.sl_of_layer) used.set(raw(table[raw(sl)]));
      }
    }
    std::vector<ClassVls> lanes;
    bool starves = false;
    for (std::uint8_t vl = 0; vl < kMaxDataVls; ++vl) {
      if (!used[vl]) continue;
      lanes.push_back({Vl{vl}, {Vl{vl}}});
      starves = starves || !has_weight(profile.arbitration, Vl{vl});
    }
    if (starves && !scopes.empty())
      profile.arbitration = share_out(config_of(fabric_, config_, port).arbitration, lanes,
                                      VlSet((1U << port.lanes.vls) - 1), port.lanes);
    return profile;
  }

  const Fabric& fabric_;
  const LaneConfig& config_;
  const Routes& routes_;
  std::vector<std::pair<Inlet, ScopeList>> inlets_;  // the engine's inlet, and the scopes from it
  std::map<const SlMapScope*, Diagnostic> held_back_;
  LaneTables result_;
};

}  // namespace

LaneTables scoped_tables(const Fabric& fabric, const LaneConfig& config, const Routes& routes,
                         Diagnostics& warnings) {
  return Scoper(fabric, config, routes).tables(warnings);
}

}  // namespace lanewise
