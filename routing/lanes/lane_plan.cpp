#include "routing/lanes/lane_plan.hpp"

#include <algorithm>
#include <map>
#include <tuple>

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

const PortConfig& config_of(const Fabric& fabric, const LaneConfig& config, const Port& port) {
  const NodeKind kind = fabric.nodes()[port.node].kind;
  if (kind == NodeKind::switch_node)
    return port.number == 0 ? config.switch_port_zero : config.switch_ports;
  return kind == NodeKind::router ? config.routers : config.hosts;
}

}  // namespace

Result<LanePlan> LanePlan::make(const Fabric& fabric, const LaneConfig& config) {
  SlSet usable = SlSet().set();
  for (const PortConfig* port :
       {&config.hosts, &config.routers, &config.switch_ports, &config.switch_port_zero}) {
    for (unsigned sl = 0; sl < kSlCount; ++sl) {
      if (port->sl_to_vl[sl] == kDropVl) usable.reset(sl);
    }
  }
  if (usable.none()) {
    return fail({"LAN001", "every SL is mapped to VL15, so no data can flow",
                 "map an SL to a data VL in qos_sl2vl and its variants"});
  }
  unsigned trunk_vls = kMaxDataVls;
  for (PortIndex port = 0; port < fabric.ports().size(); ++port) {
    if (fabric.is_trunk(port))
      trunk_vls = std::min<unsigned>(trunk_vls, fabric.port(port).lanes.vls);
  }
  LanePlan plan(fabric, config);
  plan.first_vl_ = config.first_vl < trunk_vls ? config.first_vl : 0;
  plan.share_sls(usable);
  plan.share_trunk_vls(trunk_vls);
  return plan;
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
  const auto configured = [&](const TrafficClass& traffic) {
    return port.sl_to_vl[raw(traffic.sl_of_layer[0])];
  };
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
  for (TrafficClass& traffic : result) traffic.sl_of_layer.resize(used.layers);
  return result;
}

PortProfile LanePlan::profile(const PortConfig& config, PortLanes port, bool trunk,
                              LayerCount used) const {
  // Only cables between switches can be part of a loop; on the others a class needs one VL.
  const unsigned staged = trunk ? used.staged : 0;
  const unsigned vls = port.vls;
  std::vector<ClassVls> class_vls = trunk ? trunk_vls_ : entry_vls(config, vls);
  for (ClassVls& lanes : class_vls) lanes.lanes.resize(staged + 1);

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
