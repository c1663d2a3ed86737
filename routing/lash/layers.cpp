#include "routing/lash/layers.hpp"

#include <algorithm>
#include <bit>
#include <random>

namespace lanewise::lash {

Layers::Layers(const SwitchGraph& graph, const UpDown& up_down, LayerCount available)
    : graph_(graph), available_(available) {
  states_.reserve(graph.turn_count());
  for (const LayerMask allowed : up_down.allowed_turns())
    states_.push_back({allowed, static_cast<LayerMask>(allowed ^ mask_of(0))});
}

std::vector<LayerMask> Layers::turns_in_order() const {
  std::vector<LayerMask> masks(graph_.turn_count());
  for (LinkIndex in = 0; in < graph_.link_count(); ++in) {
    for (const LinkIndex out : graph_.links_from(graph_.to(in))) {
      LayerMask layers = states_[graph_.turn(in, out)].present;
      for (unsigned layer = 1; layer <= further_.size(); ++layer)
        layers |= further_[layer - 1].in_order(in, out) ? mask_of(layer) : 0;
      masks[graph_.turn(in, out)] = layers;
    }
  }
  return masks;
}

void Layers::add_in_order(LinkIndex in, LinkIndex out, LayerMask layers) {
  LayerMask& present = states_[graph_.turn(in, out)].present;
  for (unsigned missing = layers & ~present; missing != 0; missing &= missing - 1)
    further_[std::countr_zero(missing) - 1].add(in, out);
  present |= layers;
}

std::optional<Layer> Layers::place(std::span<const Turn> turns) {
  LayerMask holding = layers_below(used().layers);
  LayerMask open = layers_below(available_.layers);
  for (const Turn& turn : turns) {
    const TurnState state = states_[graph_.turn(turn.in, turn.out)];
    holding &= state.present | turn.exempt;
    open &= ~state.blocked | turn.exempt;
  }
  // The last, since the first has multicast too, and so the least room for repairs.
  if (holding != 0) return std::bit_width(holding) - 1;
  for (; open != 0; open &= open - 1) {
    const auto layer = static_cast<Layer>(std::countr_zero(open));
    if (layer > further_.size()) open_random_layer();
    if (add_all(layer, turns)) return layer;
  }
  return std::nullopt;
}

bool Layers::add_all(Layer layer, std::span<const Turn> turns) {
  AcyclicTurns& acyclic = further_[layer - 1];
  const LayerMask bit = mask_of(layer);
  added_.clear();
  for (const Turn& turn : turns) {
    TurnState& state = states_[graph_.turn(turn.in, turn.out)];
    if (((state.present | turn.exempt) & bit) != 0) continue;
    if (!acyclic.add(turn.in, turn.out)) {
      // The cycle may run through turns that are taken back now; blocking is then only cautious.
      state.blocked |= bit;
      for (; !added_.empty(); added_.pop_back()) {
        acyclic.take_back(added_.back().in, added_.back().out);
        states_[graph_.turn(added_.back().in, added_.back().out)].present ^= bit;
      }
      return false;
    }
    state.present |= bit;
    added_.push_back(turn);
  }
  return true;
}

// A new layer starts in the up*/down* order of a random ranking, which admits two turns in three.
void Layers::open_random_layer() {
  std::mt19937 random(further_.size());
  std::vector<std::int64_t> height(graph_.size());
  for (auto& h : height) h = static_cast<std::int64_t>(random()) + 1;
  constexpr std::int64_t kBeforeAllDescents = -(std::int64_t{1} << 34);
  std::vector<std::pair<std::int64_t, LinkIndex>> keyed;
  for (LinkIndex link = 0; link < graph_.link_count(); ++link) {
    const auto from = height[graph_.from(link)];
    keyed.emplace_back(height[graph_.to(link)] > from ? kBeforeAllDescents + from : -from, link);
  }
  std::ranges::sort(keyed);
  std::vector<LinkIndex> order;
  order.reserve(keyed.size());
  for (const auto& [key, link] : keyed) order.push_back(link);
  open_layer(order);
}

LayerCount Layers::used() const {
  const auto layers = static_cast<unsigned>(further_.size() + 1);
  return {layers, std::min(layers, available_.staged)};
}

std::vector<LayerMask> Layers::allowed_turns() const {
  // Where two layers are enough, paths are short and easy to repair, and gain from every choice.
  const bool fill_up = further_.size() == 1;
  std::vector<LayerMask> allowed(graph_.turn_count());
  for (LinkIndex in = 0; in < graph_.link_count(); ++in) {
    for (const LinkIndex out : graph_.links_from(graph_.to(in))) {
      LayerMask layers = states_[graph_.turn(in, out)].present;
      if (fill_up && further_[0].in_order(in, out)) layers |= mask_of(1);
      allowed[graph_.turn(in, out)] = layers;
    }
  }
  return allowed;
}

}  // namespace lanewise::lash
