#include "routing/lash/many_layers.hpp"

#include <algorithm>
#include <deque>

#include "routing/lash/datelines.hpp"
#include "routing/lash/in_order.hpp"
#include "routing/lash/layers.hpp"
#include "routing/lash/shortest_trees.hpp"

namespace lanewise::lash {
namespace {

// Holds throughout: a path that reaches its target lies in a layer, and if the way back does too,
// both lie in the pair's layer. A tree with a path that breaks off is in `broken_`.
class LayeredRouter {
 public:
  LayeredRouter(const SwitchGraph& graph, const UpDown& up_down, LayerCount available,
                ShortestTrees shortest)
      : graph_(graph),
        up_down_(up_down),
        layers_(graph, up_down, available),
        trees_(std::move(shortest.trees)),
        price_(std::move(shortest.price)),
        is_broken_(graph.size()),
        escapes_(graph.size()),
        cost_(graph.size()) {}

  BaseRoutes route(std::span<const LinkOrder> orders) && {
    for (const LinkOrder& order : orders) layers_.open_layer(order);
    if (orders.empty()) {
      layer_of_ = Matrix<Layer>(graph_.size(), graph_.size());
      // Two hops make one turn, and the first layer exempts that.
      place_pairs([](Hops distance, Layer) { return distance > 2 && distance != kUnreachable; });
    } else {
      layer_of_ = place_in_order(graph_, trees_, layers_);
      place_pairs([](Hops, Layer layer) { return layer == kUnplaced; });
    }
    for (; !broken_.empty(); broken_.pop_front()) {
      const SwitchIndex target = broken_.front();
      is_broken_[target] = false;
      while (!regrow(target)) escape(target);
    }
    return {std::move(trees_), std::move(layer_of_), layers_.used(), layers_.allowed_turns(), true};
  }

 private:
  [[nodiscard]] LinkIndex next_link(SwitchIndex sw, SwitchIndex target) const {
    return graph_.link_at(sw, trees_[target][sw]);
  }

  // Notes the turns of the path that starts with `link`, unless it breaks off.
  void note_turns(LinkIndex link, SwitchIndex target) {
    const std::size_t before = turns_.size();
    for (LayerMask exempt = layers_.staged(); graph_.to(link) != target; exempt = 0) {
      if (trees_[target][graph_.to(link)] == kNoSlot) {
        turns_.resize(before);
        return;
      }
      turns_.push_back({link, next_link(graph_.to(link), target), exempt});
      link = turns_.back().out;
    }
  }

  // Finds a layer for the path that leaves `source` by `link`, together with the way back.
  bool place(SwitchIndex source, LinkIndex link, SwitchIndex target) {
    turns_.clear();
    note_turns(link, target);
    if (trees_[source][target] != kNoSlot) note_turns(next_link(target, source), source);
    const auto layer = layers_.place(turns_);
    if (layer) layer_of_[target][source] = layer_of_[source][target] = *layer;
    return layer.has_value();
  }

  // Long paths first: they are the hardest to fit, and most short ones are parts of them.
  template <class Wanted>
  void place_pairs(Wanted is_wanted) {
    using Pair = std::pair<std::uint16_t, std::uint16_t>;
    std::vector<std::vector<Pair>> by_distance(graph_.diameter() + 1U);
    for (const SwitchIndex one : graph_.switches()) {
      for (SwitchIndex other = 0; other < one; ++other) {
        const Hops distance = graph_.distances(one)[other];
        if (is_wanted(distance, layer_of_[one][other]))
          by_distance[distance].emplace_back(one, other);
      }
    }
    std::vector<Pair> unfit;
    for (; !by_distance.empty(); by_distance.pop_back()) {
      for (const auto& [one, other] : by_distance.back()) {
        if (!place(other, next_link(other, one), one)) unfit.emplace_back(one, other);
      }
    }
    for (const auto& [one, other] : unfit) {
      break_off(one, other);
      break_off(other, one);
    }
  }

  void break_off(SwitchIndex source, SwitchIndex target) {
    trees_[target][source] = kNoSlot;
    if (!is_broken_[target]) broken_.push_back(target);
    is_broken_[target] = true;
  }

  // Sorts the switches into `attached_` and `loose_`, from near to far.
  void survey(SwitchIndex target) {
    measure_tree(graph_, target, trees_[target], hops_);
    sort_by_hops(hops_, attached_);
    cost_[target] = 0;
    for (const SwitchIndex sw : std::span(attached_).subspan(1))
      cost_[sw] = cost_via(next_link(sw, target));
    sort_by_hops(graph_.distances(target), loose_);
    std::erase_if(loose_, [&](SwitchIndex sw) { return hops_[sw] != kUnreachable; });
    for (const SwitchIndex sw : loose_) trees_[target][sw] = kNoSlot;
  }

  [[nodiscard]] float cost_via(LinkIndex link) const {
    return cost_[graph_.to(link)] + price_[link];
  }

  bool attach(SwitchIndex sw, SwitchIndex target, Hops length) {
    choices_.clear();
    for (const LinkIndex link : graph_.links_from(sw)) {
      if (hops_[graph_.to(link)] + 1 == length) choices_.emplace_back(cost_via(link), link);
    }
    std::ranges::sort(choices_);
    const auto fitting = std::ranges::find_if(
        choices_, [&](const auto& choice) { return place(sw, choice.second, target); });
    if (fitting == choices_.end()) return false;
    trees_[target][sw] = graph_.slot_of(sw, fitting->second);
    hops_[sw] = length;
    cost_[sw] = fitting->first;
    return true;
  }

  // Gives each loose switch the shortest path that fits. False if some are left.
  bool regrow(SwitchIndex target) {
    survey(target);
    const auto distances = graph_.distances(target);
    Hops longest = hops_[attached_.back()];
    for (Hops length = 1; !loose_.empty() && length <= longest + 1; ++length) {
      std::erase_if(loose_, [&](SwitchIndex sw) {
        const bool attached = distances[sw] <= length && attach(sw, target, length);
        if (attached) longest = std::max(longest, length);
        return attached;
      });
    }
    return loose_.empty();
  }

  // An up*/down* tree that keeps as many of the present shortest paths as it may.
  std::vector<Slot> escape_tree(SwitchIndex target) {
    std::vector<Slot> tree(graph_.size(), kNoSlot);
    sort_by_hops(hops_, attached_);
    for (const SwitchIndex sw : std::span(attached_).subspan(1)) {
      const LinkIndex link = next_link(sw, target);
      const SwitchIndex next = graph_.to(link);
      const bool keeps_rule =
          next == target || (tree[next] != kNoSlot &&
                             (up_down_.climbs(link) || !up_down_.climbs(next_link(next, target))));
      if (keeps_rule && hops_[sw] == graph_.distances(target)[sw]) tree[sw] = trees_[target][sw];
    }
    up_down_.complete_tree(target, tree, hops_);
    return tree;
  }

  // Forces the loose switches onto the escape tree, which loosens whatever hung on the switches
  // along the way. Two escape paths always share layer 0, so none is ever broken off again, and
  // each call adds one: that is why routing ends.
  void escape(SwitchIndex target) {
    if (escapes_[target].empty()) escapes_[target] = escape_tree(target);
    const std::vector<Slot>& escape = escapes_[target];
    const auto tree = trees_[target];
    std::vector<bool> forced(graph_.size());
    for (const SwitchIndex stuck : loose_) {
      for (SwitchIndex sw = stuck; sw != target && !forced[sw];
           sw = graph_.to(graph_.link_at(sw, escape[sw]))) {
        forced[sw] = true;
        if (tree[sw] != escape[sw]) tree[sw] = kNoSlot;
      }
    }
    survey(target);
    std::erase_if(loose_, [&](SwitchIndex sw) { return !forced[sw]; });
    for (const SwitchIndex sw : loose_) tree[sw] = escape[sw];
    for (const SwitchIndex sw : loose_) {
      if (!place(sw, next_link(sw, target), target)) break_off(target, sw);
    }
  }

  const SwitchGraph& graph_;
  const UpDown& up_down_;
  Layers layers_;
  Matrix<Slot> trees_;
  std::vector<float> price_;
  Matrix<Layer> layer_of_;
  std::deque<SwitchIndex> broken_;
  std::vector<bool> is_broken_;
  std::vector<std::vector<Slot>> escapes_;  // by target, made when first needed

  // Of the tree in hand.
  std::vector<Hops> hops_;
  std::vector<float> cost_;
  std::vector<SwitchIndex> attached_;
  std::vector<SwitchIndex> loose_;
  std::vector<std::pair<float, LinkIndex>> choices_;
  std::vector<Turn> turns_;
};

}  // namespace

BaseRoutes route_in_layers(const SwitchGraph& graph, const UpDown& up_down, LayerCount available) {
  const std::vector<Dimension> dimension_of = find_dimensions(graph);
  ShortestTrees shortest = plant_shortest_trees(graph, dimension_of);
  const std::vector<LinkOrder> orders =
      dateline_orders(graph, dimension_of, shortest.trees, available.layers - 1);
  return LayeredRouter(graph, up_down, available, std::move(shortest)).route(orders);
}

}  // namespace lanewise::lash
