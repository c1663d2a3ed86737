#include "routing/lanes/arbitration.hpp"

#include <algorithm>
#include <array>
#include <utility>

namespace lanewise {
namespace {

using Table = std::vector<ArbitrationEntry>;
using Weights = std::array<std::size_t, kSlCount>;  // by VL

constexpr std::size_t kMaxWeight = 255;

Weights weights_in(const Table& table) {
  Weights sums{};
  for (const auto& [vl, weight] : table) sums.at(raw(vl)) += weight;
  return sums;
}

Table as_stock_writes_it(const Table& configured, std::size_t entries, unsigned vls) {
  Table table = configured;
  table.resize(std::min(entries, table.size()));
  for (ArbitrationEntry& entry : table) entry.vl = fold(entry.vl, vls);
  return table;
}

// Each lane gets its class's whole weight. Classes have equally many lanes, so the shares hold
// with no rounding.
Weights moved_to_lanes(const Table& configured, std::span<const ClassVls> classes, VlSet others) {
  const Weights before = weights_in(configured);
  Weights after{};
  VlSet counted;
  for (const ClassVls& vls : classes) {
    for (const Vl lane : vls.lanes) {
      others.reset(raw(lane));
      if (!counted[raw(vls.configured)]) after[raw(lane)] += before[raw(vls.configured)];
    }
    counted.set(raw(vls.configured));
  }
  for (unsigned vl = 0; vl < kMaxDataVls; ++vl) {
    if (others[vl]) after[vl] = before[vl] * classes.front().lanes.size();
  }
  return after;
}

Table table_of(const Weights& weights) {
  const std::size_t largest = std::max(kMaxWeight, std::ranges::max(weights));
  Table table;
  for (std::uint8_t vl = 0; vl < kMaxDataVls; ++vl) {
    const std::size_t scaled = std::max<std::size_t>(1, weights[vl] * kMaxWeight / largest);
    if (weights[vl] > 0) table.push_back({Vl{vl}, static_cast<std::uint8_t>(scaled)});
  }
  return table;
}

}  // namespace

Vl fold(Vl vl, unsigned vls) { return vl == kDropVl ? vl : static_cast<Vl>(raw(vl) % vls); }

Arbitration share_out(const Arbitration& configured, std::span<const ClassVls> classes,
                      VlSet others, PortLanes port) {
  Arbitration stock{as_stock_writes_it(configured.high, port.high_entries, port.vls),
                    as_stock_writes_it(configured.low, port.low_entries, port.vls)};
  const bool stock_will_do = std::ranges::all_of(classes, [&](const ClassVls& vls) {
    const auto vl = raw(vls.configured);
    return vls.lanes == std::vector{vls.configured} &&
           weights_in(stock.high)[vl] + weights_in(stock.low)[vl] > 0;
  });
  if (stock_will_do) return stock;

  Weights high = moved_to_lanes(configured.high, classes, others);
  Weights low = moved_to_lanes(configured.low, classes, others);
  // The low table has an entry for every VL; the high one may be shorter.
  unsigned room = port.high_entries;
  for (unsigned vl = 0; vl < kMaxDataVls; ++vl) {
    if (high[vl] == 0) continue;
    if (room > 0) {
      --room;
    } else {
      low[vl] += std::exchange(high[vl], 0);
    }
  }
  for (const ClassVls& vls : classes) {
    for (const Vl lane : vls.lanes) {
      if (high[raw(lane)] + low[raw(lane)] == 0) low[raw(lane)] = 1;
    }
  }
  return {table_of(high), table_of(low)};
}

}  // namespace lanewise
