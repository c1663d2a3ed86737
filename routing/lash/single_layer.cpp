#include "routing/lash/single_layer.hpp"

#include "routing/tables/parallel.hpp"

namespace lanewise::lash {
namespace {

class TreeBuilder {
 public:
  TreeBuilder(const SwitchGraph& graph, const UpDown& up_down, bool staged)
      : graph_(graph), up_down_(up_down), staged_(staged) {}

  // From far to near, each switch takes the freedom that those behind it leave. It prefers to
  // climb, since the next switch may then go on in any direction, and balancing has more choice.
  void build(SwitchIndex target, std::span<Slot> tree) {
    up_down_.complete_tree(target, tree, hops_);
    sort_by_hops(hops_, order_);
    duty_.assign(graph_.size(), Duty::none);
    for (; order_.size() > 1; order_.pop_back()) {
      const SwitchIndex sw = order_.back();
      const bool exempt = staged_ && duty_[sw] == Duty::none;
      LinkIndex best = graph_.link_at(sw, tree[sw]);
      const auto rank = [&](LinkIndex link) {
        return 2U * hops_[graph_.to(link)] + (up_down_.climbs(link) ? 0U : 1U);
      };
      const bool is_ideal =
          hops_[sw] == graph_.distances(target)[sw] && (up_down_.climbs(best) || hops_[sw] == 1);
      if (duty_[sw] != Duty::descend && !is_ideal) {
        for (const LinkIndex link : graph_.links_from(sw)) {
          if (rank(link) < rank(best) && (exempt || up_down_.climbs(link))) best = link;
        }
      }
      tree[sw] = graph_.slot_of(sw, best);
      Duty& next = duty_[graph_.to(best)];
      next = std::max(next, exempt || up_down_.climbs(best) ? Duty::relay : Duty::descend);
    }
  }

 private:
  enum class Duty : std::uint8_t { none, relay, descend };

  const SwitchGraph& graph_;
  const UpDown& up_down_;
  bool staged_;
  std::vector<Hops> hops_;
  std::vector<SwitchIndex> order_;
  std::vector<Duty> duty_;
};

}  // namespace

BaseRoutes route_in_one_layer(const SwitchGraph& graph, const UpDown& up_down, bool staged,
                              unsigned threads) {
  BaseRoutes base{{graph.size(), graph.size(), kNoSlot},
                  {graph.size(), graph.size()},
                  {1, staged ? 1U : 0U},
                  up_down.allowed_turns()};
  parallel_for(graph.size(), threads, [&](unsigned part, std::size_t parts) {
    TreeBuilder builder(graph, up_down, staged);
    for (SwitchIndex target = part; target < graph.size(); target += parts)
      builder.build(target, base.trees[target]);
  });
  return base;
}

}  // namespace lanewise::lash
