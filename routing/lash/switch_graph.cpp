#include "routing/lash/switch_graph.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <numeric>

#include "routing/fabric/builder.hpp"

namespace lanewise::lash {

static_assert(kMaxSwitches <= std::numeric_limits<ShortIndex>::max());

SwitchGraph::SwitchGraph(const Fabric& fabric) {
  for (SwitchIndex sw = 0; sw < fabric.switch_count(); ++sw) {
    hosts_.push_back(static_cast<unsigned>(fabric.hosts_on(sw).size()));
    port_zero_.push_back(fabric.port_index(sw, 0));
    port_limit_ = port_zero_.back() + fabric.switches()[sw].port_count + 1;
    most_hosts_ = std::max(most_hosts_, hosts_.back());
    all_hosts_ += hosts_.back();
  }
  add_links(fabric);
  pair_links();
  measure_distances();
}

void SwitchGraph::add_links(const Fabric& fabric) {
  unsigned fastest = 1;
  for (PortIndex port = 0; port < fabric.ports().size(); ++port) {
    if (fabric.is_trunk(port))
      fastest = std::max(fastest, fabric.port(port).rate.megabits_per_second());
  }
  std::vector<std::pair<SwitchIndex, PortIndex>> trunks;
  for (const Node& node : fabric.switches()) {
    first_link_.push_back(link_count());
    trunks.clear();
    for (PortIndex port = node.first_port; port <= node.first_port + node.port_count; ++port) {
      if (fabric.is_trunk(port)) trunks.emplace_back(fabric.port(port).peer_switch, port);
    }
    std::ranges::sort(trunks);
    for (const auto& [neighbour, port] : trunks) {
      if (link_count() == first_link_.back() || to_.back() != neighbour) {
        links_.emplace_back();
        to_.push_back(static_cast<ShortIndex>(neighbour));
        first_cable_.push_back(static_cast<std::uint32_t>(cables_.size()));
      }
      const auto rate = static_cast<float>(fabric.port(port).rate.megabits_per_second());
      const auto weight = std::lround(static_cast<float>(fastest) / rate * kFastestWeight);
      cables_.push_back({port, fabric.port(port).number, static_cast<Weight>(weight)});
    }
  }
  first_link_.push_back(link_count());
  first_cable_.push_back(static_cast<std::uint32_t>(cables_.size()));
  for (LinkIndex link = 0; link < link_count(); ++link) {
    float speed = 0;
    for (const auto cable : cables_of(link))
      speed += 1.0F / static_cast<float>(cables_[cable].weight);
    weights_.push_back(1 / speed);
  }
}

void SwitchGraph::pair_links() {
  // Neighbours are in ascending order, so each switch meets them in the order of its slots.
  std::vector<Slot> met(size());
  for (const SwitchIndex sw : switches()) {
    for (const LinkIndex index : links_from(sw)) {
      Link& link = links_[index];
      link.reverse_slot = met[to(index)]++;
      link.reverse = link_at(to(index), link.reverse_slot);
      link.first_turn = turn_count_;
      turn_count_ += links_from(sw).size();
    }
  }
}

// Breadth first from 64 targets at once, a bit for each.
void SwitchGraph::measure_distances() {
  constexpr SwitchIndex kBatch = 64;
  distances_ = Matrix<Hops>(size(), size(), kUnreachable);
  std::vector<std::uint64_t> reached;
  std::vector<std::uint64_t> before;
  for (SwitchIndex first = 0; first < size(); first += kBatch) {
    reached.assign(size(), 0);
    before.clear();
    for (SwitchIndex target = first; target < std::min(size(), first + kBatch); ++target) {
      reached[target] = std::uint64_t{1} << (target - first);
      distances_[target][target] = 0;
    }
    for (Hops hops = 1; reached != before; ++hops) {
      diameter_ = std::max<Hops>(diameter_, hops - 1);
      before = reached;
      for (const SwitchIndex sw : switches()) {
        std::uint64_t near = 0;
        for (const LinkIndex link : links_from(sw)) near |= before[to(link)];
        for (std::uint64_t news = near & ~before[sw]; news != 0; news &= news - 1) {
          distances_[sw][first + static_cast<unsigned>(std::countr_zero(news))] = hops;
        }
        reached[sw] |= near;
      }
    }
  }
}

void sort_by_hops(std::span<const Hops> hops, std::vector<SwitchIndex>& order) {
  Hops most = 0;
  for (const Hops count : hops) most = std::max(most, count == kUnreachable ? Hops{0} : count);
  std::vector<SwitchIndex> start(most + 2U);
  for (const Hops count : hops) {
    if (count != kUnreachable) ++start[count + 1U];
  }
  std::partial_sum(start.begin(), start.end(), start.begin());
  order.resize(start.back());
  for (SwitchIndex sw = 0; sw < hops.size(); ++sw) {
    if (hops[sw] != kUnreachable) order[start[hops[sw]]++] = sw;
  }
}

}  // namespace lanewise::lash
