#include "routing/lash/harm.hpp"

#include <algorithm>

#include "routing/lash/ranking.hpp"

namespace lanewise::lash {
namespace {

// The share of the hosts' shortest paths to `target` that is forbidden, if hops are picked at
// random, times the hosts there.
float harm_to(const SwitchGraph& graph, const UpDown& rule, bool staged, SwitchIndex target) {
  struct Shares {
    float forbidden = 0;
    float forbidden_or_climbing = 0;
  };
  std::vector<Shares> shares(graph.size());
  std::vector<SwitchIndex> order;
  const auto distances = graph.distances(target);
  sort_by_hops(distances, order);
  auto senders = static_cast<float>(graph.hosts(target));
  float harmed = 0;
  for (const SwitchIndex sw : std::span(order).subspan(1)) {
    Shares sum;
    float forbidden_later = 0;
    float choices = 0;
    for (const LinkIndex link : graph.links_from(sw)) {
      if (distances[graph.to(link)] >= distances[sw]) continue;
      const Shares next = shares[graph.to(link)];
      sum.forbidden += rule.climbs(link) ? next.forbidden : next.forbidden_or_climbing;
      sum.forbidden_or_climbing += rule.climbs(link) ? 1 : next.forbidden_or_climbing;
      forbidden_later += next.forbidden;
      ++choices;
    }
    shares[sw] = {sum.forbidden / choices, sum.forbidden_or_climbing / choices};
    senders += static_cast<float>(graph.hosts(sw));
    harmed +=
        static_cast<float>(graph.hosts(sw)) * (staged ? forbidden_later : sum.forbidden) / choices;
  }
  return harmed / senders * static_cast<float>(graph.hosts(target));
}

std::vector<SwitchIndex> switches_with_hosts(const SwitchGraph& graph) {
  std::vector<SwitchIndex> found;
  for (const SwitchIndex sw : graph.switches()) {
    if (graph.hosts(sw) > 0) found.push_back(sw);
  }
  return found;
}

float sampled_harm(const SwitchGraph& graph, const UpDown& rule) {
  constexpr std::size_t kSamples = 16;
  const std::vector<SwitchIndex> targets = switches_with_hosts(graph);
  const std::size_t samples = std::min(kSamples, targets.size());
  float harm = 0;
  for (std::size_t sample = 0; sample < samples; ++sample) {
    harm += harm_to(graph, rule, false, targets[sample * targets.size() / samples]);
  }
  return harm;
}

}  // namespace

UpDown least_harmful_rule(const SwitchGraph& graph) {
  const Rankings rankings = rank_switches(graph);
  const UpDown central_first(graph, rankings.central_first);
  const UpDown compact(graph, rankings.compact);
  // Where both forbid about as much, the fabric is no tree, and the compact rule balances far
  // better.
  constexpr float kAboutAsMuch = 1.1F;
  return sampled_harm(graph, compact) < kAboutAsMuch * sampled_harm(graph, central_first)
             ? compact
             : central_first;
}

bool is_harmless(const SwitchGraph& graph, const UpDown& rule, bool staged) {
  constexpr float kToleratedShare = 0.05F;
  const float tolerated = kToleratedShare * static_cast<float>(graph.most_hosts());
  return std::ranges::all_of(switches_with_hosts(graph), [&](SwitchIndex target) {
    return harm_to(graph, rule, staged, target) <= tolerated;
  });
}

}  // namespace lanewise::lash
