#include "routing/tables/lane_collector.hpp"

#include <algorithm>
#include <limits>

namespace lanewise {
namespace {

std::vector<PortIndex> ports_in_use(const Fabric& fabric, std::uint32_t node) {
  std::vector<PortIndex> ports;
  for (unsigned number = 0; number <= fabric.nodes()[node].port_count; ++number) {
    const PortIndex index = fabric.port_index(node, static_cast<PortNumber>(number));
    if (fabric.port(index).peer != kNone || (number == 0 && node < fabric.switch_count()))
      ports.push_back(index);
  }
  return ports;
}

Arbitration even_arbitration() {
  Arbitration even;
  for (std::uint8_t vl = 0; vl < kMaxDataVls; ++vl) even.low.push_back({Vl{vl}, 1});
  return even;
}

void append(std::vector<std::uint32_t>& key, const std::vector<ArbitrationEntry>& table) {
  key.push_back(kNone);
  for (const ArbitrationEntry& entry : table) key.push_back(raw(entry.vl) << 8U | entry.weight);
}

}  // namespace

std::vector<std::pair<PortIndex, PortIndex>> turns_in(const Fabric& fabric, std::uint32_t node) {
  std::vector<std::pair<PortIndex, PortIndex>> turns;
  const std::vector<PortIndex> ports = ports_in_use(fabric, node);
  for (const PortIndex out : ports) {
    for (const PortIndex in : ports) {
      if (node < fabric.switch_count() || in == out) turns.emplace_back(in, out);
    }
  }
  return turns;
}

LaneCollector::LaneCollector(const Fabric& fabric)
    : fabric_(fabric), map_ids_(fabric.ports().size()), arbitration_(fabric.ports().size()) {}

std::size_t LaneCollector::slot_of(PortIndex in) const {
  return fabric_.port(in).node < fabric_.switch_count() ? fabric_.port(in).number : 0;
}

void LaneCollector::set_map(PortIndex in, PortIndex out, const SlToVl& map) {
  if (map != maps_[last_id_]) {
    const auto [known, is_new] = ids_.try_emplace(map, static_cast<MapId>(maps_.size()));
    if (is_new) maps_.push_back(map);
    last_id_ = known->second;
  }
  std::vector<MapId>& row = map_ids_[out];
  row.resize(std::max(row.size(), slot_of(in) + 1), kNone);
  row[slot_of(in)] = last_id_;
}

bool LaneCollector::has_map(PortIndex in, PortIndex out) const {
  return slot_of(in) < map_ids_[out].size() && map_ids_[out][slot_of(in)] != kNone;
}

LaneCollector::MapId LaneCollector::map_id(PortIndex in, PortIndex out) const {
  return has_map(in, out) ? map_ids_[out][slot_of(in)] : 0;
}

void LaneCollector::set_arbitration(PortIndex port, Arbitration arbitration) {
  arbitration_[port] = std::move(arbitration);
}

std::vector<PortIndex> LaneCollector::find_inlets(std::uint32_t node,
                                                  std::vector<Inlet>& inlet_of) const {
  const std::vector<PortIndex> ports = ports_in_use(fabric_, node);
  std::vector<PortIndex> samples;
  for (const PortIndex in : ports) {
    const auto twin = std::ranges::find_if(samples, [&](PortIndex sample) {
      return std::ranges::all_of(
          ports, [&](PortIndex out) { return map_id(in, out) == map_id(sample, out); });
    });
    inlet_of[in] = static_cast<Inlet>(twin - samples.begin());
    if (twin == samples.end()) samples.push_back(in);
  }
  return samples;
}

Result<LaneTables> LaneCollector::build() const {
  LaneTables tables;
  tables.inlet_of.resize(fabric_.ports().size());
  std::vector<std::vector<PortIndex>> samples;
  for (std::uint32_t node = 0; node < fabric_.nodes().size(); ++node) {
    samples.push_back(find_inlets(node, tables.inlet_of));
    tables.inlet_count = std::max<unsigned>(tables.inlet_count, samples.back().size());
  }
  const Arbitration even = even_arbitration();
  std::map<std::vector<std::uint32_t>, std::size_t> known;
  std::vector<std::uint32_t> key;
  for (PortIndex out = 0; out < fabric_.ports().size(); ++out) {
    const std::vector<PortIndex>& inlets = samples[fabric_.port(out).node];
    const Arbitration& arbitration = arbitration_[out] ? *arbitration_[out] : even;
    key.clear();
    // An inlet that this node lacks repeats its first.
    for (std::size_t inlet = 0; inlet < tables.inlet_count; ++inlet)
      key.push_back(inlets.empty() ? 0 : map_id(inlets[inlet < inlets.size() ? inlet : 0], out));
    append(key, arbitration.high);
    append(key, arbitration.low);
    const auto [profile, is_new] = known.try_emplace(key, tables.profiles.size());
    if (profile->second > std::numeric_limits<std::uint16_t>::max()) {
      return fail({"DMP002", "more than 65,536 ports have SL2VL tables of their own",
                   "leave the SL2VL tables out"});
    }
    tables.profile_of.push_back(static_cast<std::uint16_t>(profile->second));
    if (!is_new) continue;
    PortProfile& added = tables.profiles.emplace_back(PortProfile{{}, arbitration});
    for (std::size_t inlet = 0; inlet < tables.inlet_count; ++inlet)
      added.by_inlet.push_back(maps_[key[inlet]]);
  }
  return tables;
}

}  // namespace lanewise
