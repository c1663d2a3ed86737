// The turns of all layers. The first holds the up*/down* turns; the others fill up as paths need.
#pragma once

#include <optional>

#include "routing/lash/acyclic_turns.hpp"
#include "routing/lash/tree.hpp"
#include "routing/lash/up_down.hpp"

namespace lanewise::lash {

struct Turn {
  LinkIndex in;
  LinkIndex out;
  LayerMask exempt;  // the layers in which it needs no place
};

class Layers {
 public:
  // Keeps a reference to `graph`.
  Layers(const SwitchGraph& graph, const UpDown& up_down, LayerCount available);

  // The layers in which a path's first turn needs no place.
  [[nodiscard]] LayerMask staged() const { return layers_below(available_.staged); }

  // Opens a layer in which the links start out in `order`.
  void open_layer(std::span<const LinkIndex> order) { further_.emplace_back(graph_, order); }

  // By turn: the layers that take it as they are.
  [[nodiscard]] std::vector<LayerMask> turns_in_order() const;
  // For `layers` of those.
  void add_in_order(LinkIndex in, LinkIndex out, LayerMask layers);

  // Finds one layer for all of `turns`, and adds those that it lacks.
  std::optional<Layer> place(std::span<const Turn> turns);

  [[nodiscard]] LayerCount used() const;

  // By turn: the layers in which any path may take it. Where there are many layers, those are
  // only the ones that hold it, which leaves them room for repairs.
  [[nodiscard]] std::vector<LayerMask> allowed_turns() const;

 private:
  struct TurnState {
    LayerMask present = 0;
    LayerMask blocked = 0;
  };

  bool add_all(Layer layer, std::span<const Turn> turns);
  void open_random_layer();

  const SwitchGraph& graph_;
  LayerCount available_;
  std::vector<TurnState> states_;
  std::vector<AcyclicTurns> further_;  // layers 1 and up
  std::vector<Turn> added_;
};

}  // namespace lanewise::lash
