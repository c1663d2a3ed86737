// For one target: where each switch may send, so that every path stays in its pair's layer.
#pragma once

#include <boost/range/adaptor/reversed.hpp>

#include "routing/lash/tree.hpp"

namespace lanewise::lash {

// Switches choose from near to far. Each must leave the layers that its subtree in the base tree
// needs, so whatever the nearer ones chose, its own base link is still a valid choice.
class Choices {
 public:
  // One cable. A switch's are in the order of their ports.
  struct alignas(std::uint64_t) Choice {
    ShortIndex to;
    Weight weight;
    std::uint16_t row;  // of the turns into it, from its switch's `first_row`
    Slot reverse_slot;
    PortNumber number;
  };
  struct Step {
    std::uint32_t first_choice;
    TurnIndex first_row;
    ShortIndex sw;
    LayerMask whole;        // must hold its whole path
    LayerMask after_first;  // must hold its path but for the first turn
    std::uint8_t choice_count;
    std::uint8_t hosts;
  };

  // Keeps references to both arguments.
  Choices(const SwitchGraph& graph, const BaseRoutes& base);

  void aim_at(SwitchIndex target);

  // Every other switch that reaches the target, from near to far.
  [[nodiscard]] std::span<const Step> steps() const { return steps_; }
  [[nodiscard]] auto steps_from_afar() const { return boost::adaptors::reverse(steps_); }
  // The same, by their hops.
  [[nodiscard]] std::span<const std::span<const Step>> levels() const { return levels_; }
  [[nodiscard]] Hops hops(SwitchIndex sw) const { return hops_[sw]; }

  [[nodiscard]] std::span<const Choice> all() const { return {choices_.data(), choice_count_}; }
  [[nodiscard]] std::span<const Choice> of(const Step& step) const {
    return all().subspan(step.first_choice, step.choice_count);
  }

  // Whichever the target is.
  [[nodiscard]] const Choice& on_port(PortIndex port) const { return by_port_[port]; }

  // Both need that the switch at the cable's far end has chosen.
  [[nodiscard]] bool permits(const Step& step, const Choice& choice) const {
    return ((step.whole & ~layers_via(choice)) | (step.after_first & ~paths_[choice.to].layers)) ==
           0;
  }
  void take(const Step& step, const Choice& choice) {
    paths_[step.sw] = {row_of(step, choice), layers_via(choice)};
  }

 private:
  struct Path {
    TurnIndex row;     // of the turns into its first link
    LayerMask layers;  // that hold all its turns
  };
  struct Family {
    SwitchIndex first_child = kNone;  // of those that need a layer for the turn through here
    SwitchIndex next_sibling = kNone;
    Slot slot_at_parent = 0;
    LayerMask needs = 0;
  };

  static TurnIndex row_of(const Step& step, const Choice& choice) {
    return step.first_row + choice.row;
  }
  [[nodiscard]] LayerMask layers_via(const Choice& choice) const {
    const Path& next = paths_[choice.to];
    return next.layers & allowed_[next.row + choice.reverse_slot];
  }
  TurnIndex share_row(TurnIndex first_row, std::span<const LayerMask> row);
  void gather_needs(SwitchIndex target);
  [[nodiscard]] bool suits_children(const Step& step, const Choice& choice) const;

  const SwitchGraph& graph_;
  const BaseRoutes& base_;
  // The rows of BaseRoutes::allowed, after one for leaving the last switch. A switch's links share
  // those that are alike, which keeps them in the cache: in a tree it has only two.
  std::vector<LayerMask> allowed_;
  std::vector<Choice> cables_;
  std::vector<Choice> by_port_;
  std::vector<Step> blank_steps_;  // by switch, with all of `cables_` to choose from
  std::vector<Hops> hops_;
  std::vector<SwitchIndex> order_;
  std::vector<Family> families_;
  std::vector<Step> steps_;
  std::vector<std::span<const Step>> levels_;
  std::vector<Choice> choices_;
  std::size_t choice_count_ = 0;
  std::vector<Path> paths_;
};

}  // namespace lanewise::lash
