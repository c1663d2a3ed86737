// For one target: where each switch may send, so that every path stays in its pair's layer.
#pragma once

#include "routing/lash/tree.hpp"

namespace lanewise::lash {

// Switches choose from near to far. Each must leave the layers that its subtree in the base tree
// needs, so whatever the nearer ones chose, its own base link is still a valid choice.
class Choices {
 public:
  struct Choice {
    PortIndex port;
    SwitchIndex to;
  };
  struct Step {
    SwitchIndex sw;
    PortIndex port_zero;
    std::uint32_t first_choice;
    std::uint32_t end_choice;
    std::uint16_t hosts;
    LayerMask whole;        // must hold its whole path
    LayerMask after_first;  // must hold its path but for the first turn
  };

  // Keeps references to both arguments.
  Choices(const SwitchGraph& graph, const BaseRoutes& base);

  void aim_at(SwitchIndex target);

  // Every other switch that reaches the target, from near to far.
  [[nodiscard]] std::span<const Step> steps() const { return steps_; }
  [[nodiscard]] std::span<const Choice> of(const Step& step) const {
    return {choices_.data() + step.first_choice, choices_.data() + step.end_choice};
  }

  // Both need that the switch at the link's far end has chosen.
  [[nodiscard]] bool permits(const Step& step, const Link& link) const {
    return ((step.whole & ~layers_via(link)) | (step.after_first & ~paths_[link.to].layers)) == 0;
  }
  void take(const Step& step, const Link& link) {
    paths_[step.sw] = {link.first_turn, layers_via(link)};
  }

 private:
  struct Path {
    TurnIndex first_turn;  // of the turns into its first link
    LayerMask layers;      // that hold all its turns
  };
  struct Family {
    SwitchIndex first_child = kNone;  // of those that need a layer for the turn through here
    SwitchIndex next_sibling = kNone;
    Slot slot_at_parent = 0;
    LayerMask needs = 0;
  };

  [[nodiscard]] LayerMask layers_via(const Link& link) const {
    const Path& next = paths_[link.to];
    return next.layers & allowed_[next.first_turn + link.reverse_slot];
  }
  void gather_needs(SwitchIndex target);
  [[nodiscard]] bool suits_children(SwitchIndex sw, const Link& link) const;

  const SwitchGraph& graph_;
  const BaseRoutes& base_;
  std::vector<LayerMask> allowed_;  // with one more row, for leaving the last switch
  std::vector<Hops> hops_;
  std::vector<SwitchIndex> order_;
  std::vector<Family> families_;
  std::vector<LinkIndex> nearer_;
  std::vector<Step> steps_;
  std::vector<Choice> choices_;
  std::vector<Path> paths_;
};

}  // namespace lanewise::lash
