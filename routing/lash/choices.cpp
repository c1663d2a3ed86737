#include "routing/lash/choices.hpp"

#include <algorithm>
#include <utility>

namespace lanewise::lash {

Choices::Choices(const SwitchGraph& graph, const BaseRoutes& base)
    : graph_(graph),
      base_(base),
      allowed_(kMaxPorts, kAllLayers),
      by_port_(graph.port_limit()),
      choices_(graph.cables().size()),
      paths_(graph.size()) {
  cables_.reserve(graph.cables().size());
  for (const SwitchIndex sw : graph.switches()) {
    const auto first = static_cast<std::uint32_t>(cables_.size());
    const auto first_row = static_cast<TurnIndex>(allowed_.size());
    const Indices links = graph.links_from(sw);
    for (const LinkIndex link : links) {
      const auto row = static_cast<std::uint16_t>(share_row(
          first_row, std::span(base.allowed).subspan(graph.link(link).first_turn, links.size())));
      for (const auto index : graph.cables_of(link)) {
        const Cable& cable = graph.cables()[index];
        cables_.push_back({static_cast<ShortIndex>(graph.to(link)), cable.weight, row,
                           graph.link(link).reverse_slot, cable.number});
        by_port_[cable.port] = cables_.back();
      }
    }
    std::ranges::sort(std::span(cables_).subspan(first), {}, &Choice::number);
    blank_steps_.push_back({first, first_row, static_cast<ShortIndex>(sw), 0, 0,
                            static_cast<std::uint8_t>(cables_.size() - first),
                            static_cast<std::uint8_t>(graph.hosts(sw))});
  }
}

// Where `row` is, counting from `first_row`. Adds it if it is new.
TurnIndex Choices::share_row(TurnIndex first_row, std::span<const LayerMask> row) {
  std::size_t start = first_row;
  while (start < allowed_.size() && !std::equal(row.begin(), row.end(), &allowed_[start]))
    start += row.size();
  if (start == allowed_.size()) allowed_.insert(allowed_.end(), row.begin(), row.end());
  return static_cast<TurnIndex>(start - first_row);
}

void Choices::gather_needs(SwitchIndex target) {
  const LayerMask staged = layers_below(base_.used.staged);
  families_.assign(graph_.size(), {});
  for (std::size_t i = order_.size() - 1; i > 0; --i) {
    const SwitchIndex sw = order_[i];
    const LayerMask own = mask_of(base_.layer_of[target][sw]);
    const LinkIndex link = graph_.link_at(sw, base_.trees[target][sw]);
    Family& family = families_[sw];
    Family& parent = families_[graph_.to(link)];
    family.needs |= own & ~staged;
    parent.needs |= family.needs | own;
    if (family.needs == 0) continue;
    family.slot_at_parent = graph_.link(link).reverse_slot;
    family.next_sibling = std::exchange(parent.first_child, sw);
  }
}

bool Choices::suits_children(const Step& step, const Choice& choice) const {
  unsigned missing = 0;
  for (SwitchIndex child = families_[step.sw].first_child; child != kNone;
       child = families_[child].next_sibling) {
    missing |=
        families_[child].needs & ~allowed_[row_of(step, choice) + families_[child].slot_at_parent];
  }
  return missing == 0;
}

void Choices::aim_at(SwitchIndex target) {
  measure_tree(graph_, target, base_.trees[target], hops_);
  sort_by_hops(hops_, order_);
  gather_needs(target);
  paths_[target] = {0, kAllLayers};
  steps_.clear();
  const std::span<const Hops> hops = hops_;
  Choice* end = choices_.data();
  for (const SwitchIndex sw : std::span(order_).subspan(1)) {
    Step step = blank_steps_[sw];
    Choice* const first = end;
    const Hops own_hops = hops[sw];
    for (const Choice& cable : std::span(cables_).subspan(step.first_choice, step.choice_count)) {
      *end = cable;
      end += hops[cable.to] < own_hops ? 1 : 0;
    }
    if (end - first > 1 && families_[sw].first_child != kNone) {
      end = std::remove_if(first, end,
                           [&](const Choice& choice) { return !suits_children(step, choice); });
    }
    step.first_choice = static_cast<std::uint32_t>(first - choices_.data());
    step.choice_count = static_cast<std::uint8_t>(end - first);
    step.whole = families_[sw].needs;
    step.after_first = mask_of(base_.layer_of[target][sw]);
    steps_.push_back(step);
  }
  choice_count_ = static_cast<std::size_t>(end - choices_.data());
  levels_.clear();
  for (auto first = steps_.cbegin(); first != steps_.cend(); first += std::ssize(levels_.back())) {
    levels_.emplace_back(first, std::partition_point(first, steps_.cend(), [&](const Step& step) {
                           return hops[step.sw] == hops[first->sw];
                         }));
  }
}

}  // namespace lanewise::lash
