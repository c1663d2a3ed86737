#include "routing/lash/choices.hpp"

namespace lanewise::lash {

Choices::Choices(const SwitchGraph& graph, const BaseRoutes& base)
    : graph_(graph),
      base_(base),
      allowed_(base.allowed),
      nearer_(kMaxPorts + 1),
      choices_(graph.cables().size()),
      paths_(graph.size()) {
  allowed_.resize(allowed_.size() + kMaxPorts, kAllLayers);
}

void Choices::gather_needs(SwitchIndex target) {
  const LayerMask staged = layers_below(base_.used.staged);
  families_.assign(graph_.size(), {});
  for (std::size_t i = order_.size() - 1; i > 0; --i) {
    const SwitchIndex sw = order_[i];
    const LayerMask own = mask_of(base_.layer_of[target][sw]);
    const Link& link = graph_.link(graph_.link_at(sw, base_.trees[target][sw]));
    Family& family = families_[sw];
    Family& parent = families_[link.to];
    family.needs |= own & ~staged;
    family.slot_at_parent = link.reverse_slot;
    family.next_sibling = parent.first_child;
    parent.first_child = family.needs != 0 ? sw : parent.first_child;
    parent.needs |= family.needs | own;
  }
}

bool Choices::suits_children(SwitchIndex sw, const Link& link) const {
  unsigned missing = 0;
  for (SwitchIndex child = families_[sw].first_child; child != kNone;
       child = families_[child].next_sibling) {
    missing |=
        families_[child].needs & ~allowed_[link.first_turn + families_[child].slot_at_parent];
  }
  return missing == 0;
}

void Choices::aim_at(SwitchIndex target) {
  measure_tree(graph_, target, base_.trees[target], hops_);
  sort_by_hops(hops_, order_);
  gather_needs(target);
  paths_[target] = {graph_.turn_count(), kAllLayers};
  steps_.clear();
  std::uint32_t count = 0;
  for (const SwitchIndex sw : std::span(order_).subspan(1)) {
    std::size_t nearer = 0;
    for (const LinkIndex link : graph_.links_from(sw)) {
      nearer_[nearer] = link;
      nearer += hops_[graph_.to(link)] < hops_[sw] ? 1 : 0;
    }
    const std::uint32_t first = count;
    for (const LinkIndex link : std::span(nearer_).first(nearer)) {
      if (nearer > 1 && !suits_children(sw, graph_.link(link))) continue;
      for (const auto cable : graph_.cables_of(link))
        choices_[count++] = {graph_.cables()[cable].port, graph_.to(link)};
    }
    steps_.push_back({sw, graph_.port_zero(sw), first, count,
                      static_cast<std::uint16_t>(graph_.hosts(sw)), families_[sw].needs,
                      mask_of(base_.layer_of[target][sw])});
  }
}

}  // namespace lanewise::lash
