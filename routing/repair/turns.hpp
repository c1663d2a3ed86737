// The turns that each layer may take, and the waits between buffers that the lane tables make of
// them. Layers may share VLs.
#pragma once

#include <functional>
#include <optional>
#include <span>

#include "routing/repair/channels.hpp"
#include "routing/repair/wait_graph.hpp"
#include "routing/tables/routes.hpp"

namespace lanewise::repair {

using LayerMask = std::uint16_t;

// Where a packet came from, as far as that decides its VL: an end port, or an inlet of trunks.
using Feed = std::uint16_t;
inline constexpr Feed kFresh = 0;

// Packets that reach channel `in` from `feed`, and go on to `out`.
struct Turn {
  Channel in;
  Channel out;
  Feed feed;
  LayerMask layers;
};

// Each path that loses a turn may have to force its way in turn. That dies out only if few do, so
// all ways are tried on a small budget before any is on a larger one.
inline constexpr std::array<std::size_t, 5> kBudgets{10, 60, 360, 2'000, SIZE_MAX};

class Turns {
 public:
  // Keeps references to all arguments.
  Turns(const Fabric& fabric, const Channels& channels, const Routes& routes);

  // Of the packets that `channel` delivers.
  [[nodiscard]] Feed feed_from(Channel channel) const { return feed_from_[channel]; }

  // At the start and after `forget`, `note` takes what the tables hold. Then `settle` adds the
  // fixed turns, and drops others until no cycle is left. It gives up if they are many.
  void note(const Turn& turn) { state_of(turn).present |= turn.layers; }
  bool settle(std::vector<Turn>& dropped);
  void forget() { std::ranges::fill(states_, State{}); }

  [[nodiscard]] bool holds(const Turn& turn) const {
    return (turn.layers & ~state_of(turn).present) == 0;
  }
  [[nodiscard]] bool has_refused(const Turn& turn) const {
    return (turn.layers & state_of(turn).refused) != 0;
  }

  [[nodiscard]] bool has_refused(std::span<const Turn> turns) const {
    return std::ranges::any_of(turns, [&](const Turn& turn) { return has_refused(turn); });
  }

  // All of them, or none. Each is in one layer.
  bool admit(std::span<const Turn> turns);

  // These are never dropped. After `settle`, it must hold them.
  void fix(std::span<const Turn> turns);

  struct Force {
    std::function<std::size_t(const Turn&)> weigh;  // how many paths take it
    std::vector<Turn>* dropped;
    std::size_t budget = kBudgets.back();  // the most weight that may be dropped
  };

  // Admits them, and keeps them until `release`. Of each cycle in the way, it drops the lightest
  // turns. It fails, with no change, if those exceed the budget, or if a cycle is one of turns that
  // must stay.
  bool force(std::span<const Turn> turns, const Force& force);
  void release() { staying_.reset(); }

 private:
  using Wait = WaitGraph::Wait;
  struct State {
    LayerMask present = 0;
    LayerMask refused = 0;
  };

  [[nodiscard]] std::size_t index_of(const Turn& turn) const {
    return std::size_t{channels_.turn(turn.in, turn.out)} * feed_count_ + turn.feed;
  }
  [[nodiscard]] State& state_of(const Turn& turn) { return states_[index_of(turn)]; }
  [[nodiscard]] const State& state_of(const Turn& turn) const { return states_[index_of(turn)]; }

  template <class Visit>
  void for_each_wait(const Turn& turn, const Visit& visit) const;
  template <class Visit>
  void for_each_present(const Visit& visit) const;
  bool settle_one_by_one(std::vector<Turn>& dropped);
  [[nodiscard]] std::vector<Turn> causes_of(Wait wait) const;
  std::size_t break_cycle(Wait wait, const Force& force);
  bool try_to_force(std::span<const Turn> turns, const Force& force);

  const Channels& channels_;
  const LaneTables& lanes_;
  std::vector<std::vector<Sl>> sls_;            // by layer
  std::vector<std::vector<Inlet>> end_inlets_;  // by switch
  std::vector<Inlet> inlet_of_;                 // by feed
  std::vector<Feed> feed_from_;                 // by channel
  Feed feed_count_ = 0;
  unsigned vls_ = 1;
  std::vector<State> states_;
  WaitGraph graph_{0};
  std::vector<Turn> fixed_;
  std::optional<WaitGraph> staying_;  // those and the forced ones; few repairs need it
  std::vector<Turn> added_;
};

}  // namespace lanewise::repair
