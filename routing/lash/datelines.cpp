#include "routing/lash/datelines.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <numeric>
#include <random>

namespace lanewise::lash {
namespace {

using Centres = std::uint64_t;  // a bit for each candidate
constexpr unsigned kCandidates = std::numeric_limits<Centres>::digits;

std::uint32_t depth_of(const SwitchGraph& graph, SwitchIndex centre, SwitchIndex sw) {
  return std::uint32_t{graph.distances(centre)[sw]} << 16U | sw;
}

// Dimension by dimension, and in each as up*/down* has it: towards the centre, then away from it.
LinkOrder order_around(const SwitchGraph& graph, std::span<const Dimension> dimension_of,
                       SwitchIndex centre) {
  std::vector<SwitchIndex> outwards(graph.size());
  std::iota(outwards.begin(), outwards.end(), 0);
  std::ranges::sort(outwards, {}, [&](SwitchIndex sw) { return depth_of(graph, centre, sw); });
  std::vector<LinkOrder> by_dimension(std::ranges::max(dimension_of) + 1U);
  const auto add_links = [&](SwitchIndex sw, bool inwards) {
    for (const LinkIndex link : graph.links_from(sw)) {
      if ((depth_of(graph, centre, graph.to(link)) < depth_of(graph, centre, sw)) == inwards)
        by_dimension[dimension_of[link]].push_back(link);
    }
  };
  std::for_each(outwards.rbegin(), outwards.rend(), [&](SwitchIndex sw) { add_links(sw, true); });
  for (const SwitchIndex sw : outwards) add_links(sw, false);
  LinkOrder order;
  for (const LinkOrder& links : by_dimension) order.insert(order.end(), links.begin(), links.end());
  return order;
}

// `pairs` has the candidates that each pair fits. Those that fit just one of `chosen` count a
// little too, since they stand for the rare pairs that the sample has missed.
Centres best_beside(Centres chosen, std::span<const Centres> pairs) {
  constexpr unsigned kOfLeftOut = 8;
  std::array<unsigned, kCandidates> gain{};
  for (const Centres fitting : pairs) {
    const Centres held = fitting & chosen;
    if ((held & (held - 1)) != 0) continue;
    for (Centres left = fitting & ~chosen; left != 0; left &= left - 1)
      gain[std::countr_zero(left)] += held == 0 ? kOfLeftOut : 1;
  }
  return Centres{1} << (std::ranges::max_element(gain) - gain.begin());
}

class Chooser {
 public:
  Chooser(const SwitchGraph& graph, std::span<const Dimension> dimension_of,
          const Matrix<Slot>& trees)
      : graph_(graph), dimension_of_(dimension_of), trees_(trees), inwards_(graph.link_count()) {
    for (unsigned bit = 0; bit < kCandidates; ++bit) {
      const SwitchIndex centre = candidates_[bit] = any_switch();
      for (const SwitchIndex sw : graph.switches()) {
        const auto own = depth_of(graph, centre, sw);
        for (const LinkIndex link : graph.links_from(sw))
          inwards_[link] |= Centres{depth_of(graph, centre, graph.to(link)) < own} << bit;
      }
    }
  }

  std::vector<SwitchIndex> choose(unsigned most) {
    constexpr unsigned kSamplesPerSwitch = 4;
    std::vector<Centres> pairs;
    for (unsigned sample = 0; sample < kSamplesPerSwitch * graph_.size(); ++sample) {
      const SwitchIndex one = any_switch();
      const SwitchIndex other = any_switch();
      if (graph_.distances(one)[other] == kUnreachable || one == other) continue;
      const Centres fitting = fit(one, other) & fit(other, one);
      if (fitting != 0) pairs.push_back(fitting);
    }
    Centres chosen = 0;
    const auto is_left_out = [&](Centres fitting) { return (fitting & chosen) == 0; };
    std::vector<SwitchIndex> centres;
    while (centres.size() < most && std::ranges::any_of(pairs, is_left_out)) {
      const Centres best = best_beside(chosen, pairs);
      chosen |= best;
      centres.push_back(candidates_[std::countr_zero(best)]);
    }
    return centres;
  }

 private:
  SwitchIndex any_switch() { return random_() % graph_.size(); }

  [[nodiscard]] Centres fit(SwitchIndex source, SwitchIndex target) const {
    const auto tree = trees_[target];
    Centres fitting = ~Centres{0};
    for (LinkIndex in = graph_.link_at(source, tree[source]); graph_.to(in) != target;) {
      const LinkIndex out = graph_.link_at(graph_.to(in), tree[graph_.to(in)]);
      if (dimension_of_[out] < dimension_of_[in]) return 0;
      if (dimension_of_[out] == dimension_of_[in]) fitting &= inwards_[in] | ~inwards_[out];
      in = out;
    }
    return fitting;
  }

  const SwitchGraph& graph_;
  std::span<const Dimension> dimension_of_;
  const Matrix<Slot>& trees_;
  std::minstd_rand random_;  // NOLINT(cert-msc51-cpp): the routes must be repeatable
  std::array<SwitchIndex, kCandidates> candidates_{};
  std::vector<Centres> inwards_;  // by link: the candidates that it leads towards
};

}  // namespace

std::vector<LinkOrder> dateline_orders(const SwitchGraph& graph,
                                       std::span<const Dimension> dimension_of,
                                       const Matrix<Slot>& trees, unsigned most) {
  std::vector<LinkOrder> orders;
  if (!is_grid(dimension_of)) return orders;
  for (const SwitchIndex centre : Chooser(graph, dimension_of, trees).choose(most))
    orders.push_back(order_around(graph, dimension_of, centre));
  return orders;
}

}  // namespace lanewise::lash
