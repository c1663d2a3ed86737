#include "routing/lanes/lane_plan.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <tuple>

#include "routing/lanes/port_config.hpp"

namespace lanewise {
namespace {

constexpr Inlet kFromEndPort = 0;
constexpr Inlet kFromTrunk = 1;

// Takes the lowest of `free` that is at least `from`; kSlCount if there is none.
unsigned take_lowest(std::bitset<kSlCount>& free, unsigned from) {
  for (unsigned n = from; n < kSlCount; ++n) {
    if (!free[n]) continue;
    free.reset(n);
    return n;
  }
  return kSlCount;
}

SlSet usable_sls(const LaneConfig& config) {
  SlSet usable = SlSet().set();
  for (const PortConfig* port :
       {&config.hosts, &config.routers, &config.switch_ports, &config.switch_port_zero}) {
    for (unsigned sl = 0; sl < kSlCount; ++sl) {
      if (port->sl_to_vl[sl] == kDropVl) usable.reset(sl);
    }
  }
  return usable;
}

SlSet sls_of(std::span<const TrafficClass> classes) {
  SlSet sls;
  for (const TrafficClass& traffic : classes) {
    for (const Sl sl : traffic.sl_of_layer) sls.set(raw(sl));
  }
  return sls;
}

// Only an SL that is pinned can be mapped to VL15 here.
Vl configured_vl(const PortConfig& port, const TrafficClass& traffic) {
  const Vl vl = port.sl_to_vl[raw(traffic.sl_of_layer[0])];
  return vl == kDropVl ? Vl{0} : vl;
}

constexpr const char* kAskForFreshRouting = "ask for a fresh routing in a maintenance window";

}  // namespace

LanePlan::LanePlan(const Fabric& fabric, const LaneConfig& config)
    : fabric_(&fabric), config_(&config) {
  for (PortIndex port = 0; port < fabric.ports().size(); ++port) {
    if (fabric.is_trunk(port))
      fewest_vls_ = std::min<unsigned>(fewest_vls_, fabric.port(port).lanes.vls);
  }
  first_vl_ = config.first_vl < fewest_vls_ ? config.first_vl : 0;
}

Result<LanePlan> LanePlan::make(const Fabric& fabric, const LaneConfig& config) {
  const SlSet usable = usable_sls(config);
  if (usable.none()) {
    return fail({"LAN001", "every SL is mapped to VL15, so no data can flow",
                 "map an SL to a data VL in qos_sl2vl and its variants"});
  }
  LanePlan plan(fabric, config);
  plan.share_sls(usable);
  plan.share_trunk_vls(plan.fewest_vls_);
  return plan;
}

LanePlan LanePlan::keeping(const Fabric& fabric, const LaneConfig& config,
                           std::span<const TrafficClass> pinned, Diagnostics& warnings) {
  LanePlan plan(fabric, config);
  plan.classes_.assign(pinned.begin(), pinned.end());
  plan.kept_ = {static_cast<unsigned>(pinned[0].sl_of_layer.size()),
                static_cast<unsigned>(std::max<std::size_t>(1, pinned[0].trunk_vls.size()) - 1)};
  for (const TrafficClass& traffic : pinned)
    plan.trunk_vls_.push_back({configured_vl(config.switch_ports, traffic), traffic.trunk_vls});
  const SlSet usable = usable_sls(config);
  for (std::uint8_t sl = 0; sl < kSlCount; ++sl) {
    if (sls_of(pinned)[sl] && !usable[sl]) {
      warnings.push_back(
          {"LAN002",
           fmt::format(
               "SL {} is now mapped to VL15, but has been handed out, so it is still carried", sl),
           kAskForFreshRouting});
    }
    const bool is_new =
        config.named_sls[sl] && !std::ranges::contains(pinned, Sl{sl}, &TrafficClass::hint);
    if (is_new && !plan.add_class(Sl{sl}, usable)) {
      warnings.push_back({"LAN003",
                          fmt::format("class {} is served as the default class, as the SLs or VLs "
                                      "that it needs are in use",
                                      sl),
                          kAskForFreshRouting});
    }
  }
  // Routes that need one lane are safe on any VL, so there the configuration decides.
  if (plan.kept_.staged == 0)
    plan.trunk_vls_ = plan.entry_vls(config.switch_ports, plan.fewest_vls_);
  return plan;
}

bool LanePlan::add_class(Sl hint, SlSet usable) {
  if (sls_of(classes_)[raw(hint)]) return false;
  TrafficClass traffic{hint, {}};
  if (usable[raw(hint)]) traffic.sl_of_layer.push_back(hint);
  SlSet spare = usable & ~sls_of(classes_) & ~config_->named_sls;
  while (traffic.sl_of_layer.size() < kept_.layers) {
    const unsigned sl = take_lowest(spare, first_vl_);
    if (sl == kSlCount) return false;
    traffic.sl_of_layer.push_back(static_cast<Sl>(sl));
  }
  const Vl configured = configured_vl(config_->switch_ports, traffic);
  const auto sharer = std::ranges::find(trunk_vls_, configured, &ClassVls::configured);
  std::vector<Vl> lanes = sharer != trunk_vls_.end() ? sharer->lanes : free_lanes_for(configured);
  if (kept_.staged > 0 && lanes.size() <= kept_.staged) return false;
  classes_.push_back(std::move(traffic));
  trunk_vls_.push_back({configured, std::move(lanes)});
  return true;
}

// As many as a class has, if there are.
std::vector<Vl> LanePlan::free_lanes_for(Vl configured) const {
  VlSet free((1U << fewest_vls_) - 1);
  for (const ClassVls& vls : trunk_vls_) {
    for (const Vl lane : vls.lanes) free.reset(raw(lane));
  }
  std::vector<Vl> lanes;
  if (free[raw(configured)]) lanes.push_back(configured);
  free.reset(raw(configured));
  while (lanes.size() <= kept_.staged && (free >> first_vl_).any())
    lanes.push_back(static_cast<Vl>(take_lowest(free, first_vl_)));
  return lanes;
}

void LanePlan::share_sls(SlSet usable) {
  SlSet named = SlSet(config_->named_sls).set(0);
  SlSet spare = usable & ~named;
  for (std::uint8_t hint = 0; hint < kSlCount; ++hint) {
    if (!named[hint]) continue;
    unsigned first = usable[hint] ? hint : take_lowest(spare, first_vl_);
    if (first == kSlCount) first = take_lowest(spare, 0);
    // With no SL to spare, a class is served as the default class, and that one takes another's SL.
    if (first == kSlCount && hint == 0) {
      SlSet named_and_usable = usable;
      first = take_lowest(named_and_usable, 0);
      named.reset(first);
    }
    if (first < kSlCount) classes_.push_back({Sl{hint}, {static_cast<Sl>(first)}});
  }
  while ((spare >> first_vl_).count() >= classes_.size()) {
    for (TrafficClass& traffic : classes_) {
      traffic.sl_of_layer.push_back(static_cast<Sl>(take_lowest(spare, first_vl_)));
    }
  }
}

std::vector<ClassVls> LanePlan::entry_vls(const PortConfig& port, unsigned vls) const {
  const auto configured = [&](const TrafficClass& traffic) { return configured_vl(port, traffic); };
  const unsigned first_vl = first_vl_ < vls ? first_vl_ : 0;
  const auto must_move = [&](Vl vl) {
    return raw(vl) >= vls || (vl == configured(classes_[0]) && raw(vl) < first_vl);
  };
  VlSet free((1U << vls) - 1);
  for (const TrafficClass& traffic : classes_) {
    if (!must_move(configured(traffic))) free.reset(raw(configured(traffic)));
  }
  std::map<Vl, Vl> entries;
  std::vector<ClassVls> result;
  for (const TrafficClass& traffic : classes_) {
    const Vl vl = configured(traffic);
    const auto [entry, is_new] = entries.try_emplace(vl, vl);
    if (is_new && must_move(vl)) {
      const unsigned taken = take_lowest(free, first_vl);
      entry->second = taken < kSlCount ? static_cast<Vl>(taken) : fold(vl, vls);
      free.reset(raw(entry->second));
    }
    result.push_back({vl, {entry->second}});
  }
  return result;
}

void LanePlan::share_trunk_vls(unsigned vls) {
  trunk_vls_ = entry_vls(config_->switch_ports, vls);
  VlSet entries;
  for (const ClassVls& lanes : trunk_vls_) entries.set(raw(lanes.lanes[0]));
  VlSet spare = VlSet((1U << vls) - 1) & ~entries;
  // Classes with one entry VL share their further VLs too.
  while ((spare >> first_vl_).count() >= entries.count()) {
    for (VlSet left = entries; left.any();) {
      const auto entry = static_cast<Vl>(take_lowest(left, 0));
      const auto lane = static_cast<Vl>(take_lowest(spare, first_vl_));
      for (ClassVls& lanes : trunk_vls_) {
        if (lanes.lanes[0] == entry) lanes.lanes.push_back(lane);
      }
    }
  }
}

LayerCount LanePlan::available(unsigned cap) const {
  const auto lanes = static_cast<unsigned>(trunk_vls_[0].lanes.size());
  const unsigned layers =
      std::min({cap, lanes, static_cast<unsigned>(classes_[0].sl_of_layer.size())});
  return {layers, std::min(layers, lanes - 1)};
}

std::vector<TrafficClass> LanePlan::classes(LayerCount used) const {
  std::vector<TrafficClass> result = classes_;
  for (std::size_t index = 0; index < result.size(); ++index) {
    result[index].sl_of_layer.resize(used.layers);
    result[index].trunk_vls = trunk_vls_[index].lanes;
    result[index].trunk_vls.resize(used.staged + 1);
  }
  return result;
}

PortProfile LanePlan::profile(const PortConfig& config, PortLanes port, bool trunk,
                              LayerCount used) const {
  // Only cables between switches can be part of a loop; on the others a class needs one VL.
  const unsigned staged = trunk ? used.staged : 0;
  const unsigned vls = port.vls;
  std::vector<ClassVls> class_vls = trunk ? trunk_vls_ : entry_vls(config, vls);
  for (ClassVls& lanes : class_vls) {
    lanes.lanes.resize(staged + 1);
    // A trunk may have lost VLs since they were shared out.
    for (Vl& lane : lanes.lanes) lane = fold(lane, vls);
  }

  PortProfile result{{SlToVl{}, SlToVl{}}, {}};
  const auto assign = [&](unsigned sl, const std::vector<Vl>& lanes, unsigned layer) {
    result.by_inlet[kFromEndPort][sl] = lanes[0];
    result.by_inlet[kFromTrunk][sl] = lanes[layer < staged ? layer + 1 : 0];
  };
  SlSet stray = SlSet().set();
  for (std::size_t index = 0; index < classes_.size(); ++index) {
    for (unsigned layer = 0; layer < used.layers; ++layer) {
      const unsigned sl = raw(classes_[index].sl_of_layer[layer]);
      assign(sl, class_vls[index].lanes, layer);
      stray.reset(sl);
    }
  }
  // Software may use any SL without asking. Routes that need one lane are safe on every VL, so
  // there it keeps its own. Otherwise it is as safe as the default class's first SL.
  VlSet stray_vls;
  for (unsigned sl = 0; sl < kSlCount; ++sl) {
    if (!stray[sl]) continue;
    const Vl configured = config.sl_to_vl[sl];
    if (staged == 0 || configured == kDropVl || raw(configured) < first_vl_) {
      assign(sl, {fold(configured, vls)}, staged);
      stray_vls.set(raw(fold(configured, vls)));
    } else {
      assign(sl, class_vls[0].lanes, 0);
    }
  }
  result.arbitration = share_out(config.arbitration, class_vls, stray_vls, port);
  return result;
}

LaneTables LanePlan::tables(LayerCount used) const {
  LaneTables tables;
  tables.inlet_count = 2;
  std::map<std::tuple<const PortConfig*, unsigned, unsigned, unsigned, bool>, std::uint16_t> known;
  for (PortIndex index = 0; index < fabric_->ports().size(); ++index) {
    const Port& port = fabric_->port(index);
    const PortConfig& config = config_of(*fabric_, *config_, port);
    const bool trunk = fabric_->is_trunk(index);
    const auto [entry, is_new] = known.try_emplace(
        {&config, port.lanes.vls, port.lanes.high_entries, port.lanes.low_entries, trunk},
        known.size());
    if (is_new) tables.profiles.push_back(profile(config, port.lanes, trunk, used));
    tables.profile_of.push_back(entry->second);
    tables.inlet_of.push_back(trunk ? kFromTrunk : kFromEndPort);
  }
  return tables;
}

}  // namespace lanewise
