// The switches and their neighbours. Parallel cables make one link, and a cable from a switch to
// itself makes none.
#pragma once

#include <boost/range/irange.hpp>
#include <span>
#include <vector>

#include "routing/fabric/fabric.hpp"
#include "routing/tables/matrix.hpp"

namespace lanewise::lash {

using LinkIndex = std::uint32_t;  // links are directed
using TurnIndex = std::uint32_t;  // a link into a switch, followed by one out of it
using Hops = std::uint16_t;

// A link's place among those that leave its switch.
using Slot = std::uint8_t;
inline constexpr Slot kNoSlot = 255;
inline constexpr Hops kUnreachable = 0x7FFF;

// A SwitchIndex in the inner loops, whose speed is that of the cache.
using ShortIndex = std::uint16_t;

// What a pair adds to a cable's use, in inverse proportion to its rate.
using Weight = std::uint16_t;
inline constexpr Weight kFastestWeight = 16;

struct Link {
  LinkIndex reverse;
  TurnIndex first_turn;  // of the turns that end in this link
  Slot reverse_slot;
};

struct Cable {
  PortIndex port;
  PortNumber number;
  Weight weight;
};

// A loop over consecutive indices. Clang 14 cannot compile std::views::iota.
using Indices = boost::integer_range<std::uint32_t>;

class SwitchGraph {
 public:
  explicit SwitchGraph(const Fabric& fabric);

  [[nodiscard]] SwitchIndex size() const { return static_cast<SwitchIndex>(hosts_.size()); }
  [[nodiscard]] Indices switches() const { return {0, size()}; }
  [[nodiscard]] unsigned hosts(SwitchIndex sw) const { return hosts_[sw]; }
  [[nodiscard]] PortIndex port_zero(SwitchIndex sw) const { return port_zero_[sw]; }
  // One more than the last switch's last port.
  [[nodiscard]] PortIndex port_limit() const { return port_limit_; }
  [[nodiscard]] unsigned most_hosts() const { return most_hosts_; }
  [[nodiscard]] unsigned all_hosts() const { return all_hosts_; }

  [[nodiscard]] LinkIndex link_count() const { return static_cast<LinkIndex>(links_.size()); }
  [[nodiscard]] Indices links_from(SwitchIndex sw) const {
    return {first_link_[sw], first_link_[sw + 1]};
  }
  [[nodiscard]] const Link& link(LinkIndex index) const { return links_[index]; }
  [[nodiscard]] SwitchIndex to(LinkIndex index) const { return to_[index]; }
  // By slot.
  [[nodiscard]] std::span<const ShortIndex> neighbours(SwitchIndex sw) const {
    return {to_.data() + first_link_[sw], to_.data() + first_link_[sw + 1]};
  }
  [[nodiscard]] SwitchIndex from(LinkIndex index) const { return to(links_[index].reverse); }
  [[nodiscard]] LinkIndex link_at(SwitchIndex sw, Slot slot) const {
    return first_link_[sw] + slot;
  }
  [[nodiscard]] Slot slot_of(SwitchIndex sw, LinkIndex index) const {
    return static_cast<Slot>(index - first_link_[sw]);
  }

  [[nodiscard]] TurnIndex turn_count() const { return turn_count_; }
  [[nodiscard]] TurnIndex turn(LinkIndex in, LinkIndex out) const {
    return links_[out].first_turn + links_[in].reverse_slot;
  }

  [[nodiscard]] std::span<const Cable> cables() const { return cables_; }
  [[nodiscard]] Indices cables_of(LinkIndex index) const {
    return {first_cable_[index], first_cable_[index + 1]};
  }
  // Of the link's cables together.
  [[nodiscard]] float weight(LinkIndex index) const { return weights_[index]; }
  [[nodiscard]] PortNumber a_port_of(SwitchIndex sw, Slot slot) const {
    return cables_[first_cable_[link_at(sw, slot)]].number;
  }

  // By switch: the hops of a shortest path to `target`.
  [[nodiscard]] std::span<const Hops> distances(SwitchIndex target) const {
    return distances_[target];
  }
  [[nodiscard]] Hops diameter() const { return diameter_; }

 private:
  void add_links(const Fabric& fabric);
  void pair_links();
  void measure_distances();

  std::vector<unsigned> hosts_;
  unsigned most_hosts_ = 0;
  unsigned all_hosts_ = 0;
  std::vector<PortIndex> port_zero_;
  PortIndex port_limit_ = 0;
  std::vector<LinkIndex> first_link_;
  std::vector<Link> links_;
  std::vector<ShortIndex> to_;  // by link
  std::vector<float> weights_;
  std::vector<std::uint32_t> first_cable_;
  std::vector<Cable> cables_;
  TurnIndex turn_count_ = 0;
  Matrix<Hops> distances_;
  Hops diameter_ = 0;
};

// Fills `order` with the switches that have a hop count, lowest first.
void sort_by_hops(std::span<const Hops> hops, std::vector<SwitchIndex>& order);

}  // namespace lanewise::lash
