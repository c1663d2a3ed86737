#include "routing/repair/turns.hpp"

#include <bit>
#include <optional>

namespace lanewise::repair {
namespace {

LayerMask lowest_of(unsigned layers) { return static_cast<LayerMask>(layers & -layers); }

}  // namespace

Turns::Turns(const Fabric& fabric, const Channels& channels, const Routes& routes)
    : channels_(channels),
      lanes_(routes.lanes),
      sls_(kSlCount),
      end_inlets_(fabric.switch_count()),
      inlet_of_(1) {
  for (const TrafficClass& traffic : routes.classes) {
    for (std::size_t layer = 0; layer < traffic.sl_of_layer.size(); ++layer)
      sls_.at(layer).push_back(traffic.sl_of_layer[layer]);
  }
  for (SwitchIndex sw = 0; sw < fabric.switch_count(); ++sw) {
    std::vector<Inlet>& inlets = end_inlets_[sw];
    inlets.push_back(lanes_.inlet_of[fabric.port_index(sw, 0)]);
    for (const PortIndex host : fabric.hosts_on(sw)) {
      const Inlet inlet = lanes_.inlet_of[fabric.port(host).peer];
      if (!std::ranges::contains(inlets, inlet)) inlets.push_back(inlet);
    }
  }
  std::vector<bool> is_trunk_profile(lanes_.profiles.size());
  for (Channel channel = 0; channel < channels.size(); ++channel) {
    const Inlet inlet = lanes_.inlet_of[channels[channels[channel].reverse].port];
    feed_from_.push_back(static_cast<Feed>(
        std::find(inlet_of_.begin() + 1, inlet_of_.end(), inlet) - inlet_of_.begin()));
    if (feed_from_.back() == inlet_of_.size()) inlet_of_.push_back(inlet);
    is_trunk_profile[lanes_.profile_of[channels[channel].port]] = true;
  }
  for (std::size_t profile = 0; profile < lanes_.profiles.size(); ++profile) {
    if (!is_trunk_profile[profile]) continue;
    for (const SlToVl& map : lanes_.profiles[profile].by_inlet) {
      for (const TrafficClass& traffic : routes.classes) {
        for (const Sl sl : traffic.sl_of_layer) vls_ = std::max(vls_, raw(map[raw(sl)]) + 1U);
      }
    }
  }
  feed_count_ = static_cast<Feed>(inlet_of_.size());
  states_.resize(std::size_t{channels.turn_count()} * feed_count_);
}

template <class Visit>
void Turns::for_each_wait(const Turn& turn, const Visit& visit) const {
  const Channels::Ends& in = channels_[turn.in];
  const SlToVl& wanted =
      lanes_.profile(channels_[turn.out].port).by_inlet[inlet_of_[feed_from_[turn.in]]];
  const std::span<const Inlet> inlets =
      turn.feed == kFresh ? std::span(end_inlets_[in.from]) : std::span(&inlet_of_[turn.feed], 1);
  for (const Inlet inlet : inlets) {
    const SlToVl& held = lanes_.profile(in.port).by_inlet[inlet];
    for (unsigned layers = turn.layers; layers != 0; layers &= layers - 1) {
      for (const Sl sl : sls_[std::countr_zero(layers)])
        visit(Wait{turn.in * vls_ + raw(held[raw(sl)]), turn.out * vls_ + raw(wanted[raw(sl)])});
    }
  }
}

// The feeds of one pair of channels come one after another.
template <class Visit>
void Turns::for_each_present(const Visit& visit) const {
  const State* state = states_.data();
  for (Channel in = 0; in < channels_.size(); ++in) {
    for (const Channel out : channels_.from(channels_[in].to)) {
      for (Feed feed = 0; feed < feed_count_; ++feed, ++state) {
        if (state->present != 0) visit(Turn{in, out, feed, state->present});
      }
    }
  }
}

bool Turns::settle(std::vector<Turn>& dropped) {
  for (const Turn& turn : fixed_) note(turn);
  graph_ = WaitGraph(std::size_t{channels_.size()} * vls_);
  graph_.reserve(states_.size());
  Turn last{kNone, kNone, 0, 0};
  std::array<std::uint16_t, kSlCount> known{};  // of those channels: by VL held, the VLs wanted
  for_each_present([&](const Turn& turn) {
    if (turn.in != last.in || turn.out != last.out) known = {};
    last = turn;
    for_each_wait(turn, [&](Wait wait) {
      std::uint16_t& wanted = known[wait.from - turn.in * vls_];
      const unsigned bit = 1U << (wait.to - turn.out * vls_);
      if ((wanted & bit) == 0) graph_.add_unchecked(wait);
      wanted |= bit;
    });
  });
  return graph_.sort() || settle_one_by_one(dropped);
}

bool Turns::settle_one_by_one(std::vector<Turn>& dropped) {
  std::vector<Turn> wanted;
  for_each_present([&](Turn turn) {
    for (unsigned layers = turn.layers; layers != 0; layers &= layers - 1)
      wanted.push_back({turn.in, turn.out, turn.feed, lowest_of(layers)});
  });
  forget();
  graph_ = WaitGraph(std::size_t{channels_.size()} * vls_);
  graph_.sort();
  // Past this, mending takes longer than starting again, and ends no better.
  const std::size_t most_dropped = std::clamp<std::size_t>(wanted.size() / 100, 64, 2'000);
  if (!admit(fixed_)) return false;
  for (const Turn& turn : wanted) {
    if (!admit({&turn, 1})) dropped.push_back(turn);
    if (dropped.size() > most_dropped) return false;
  }
  return true;
}

bool Turns::admit(std::span<const Turn> turns) {
  if (has_refused(turns)) return false;
  const std::size_t mark = graph_.mark();
  added_.clear();
  for (const Turn& turn : turns) {
    if (holds(turn)) continue;
    bool fits = true;
    for_each_wait(turn, [&](Wait wait) { fits = fits && graph_.add(wait); });
    if (!fits) {
      // The cycle may run through turns that are taken back now; refusing is then only cautious.
      state_of(turn).refused |= turn.layers;
      for (const Turn& added : added_) state_of(added).present ^= added.layers;
      graph_.rewind(mark);
      return false;
    }
    note(turn);
    added_.push_back(turn);
  }
  return true;
}

std::vector<Turn> Turns::causes_of(Wait wait) const {
  std::vector<Turn> causes;
  for (Feed feed = 0; feed < feed_count_; ++feed) {
    Turn cause{wait.from / vls_, wait.to / vls_, feed, 0};
    for (unsigned layers = state_of(cause).present; layers != 0; layers &= layers - 1) {
      for_each_wait({cause.in, cause.out, feed, lowest_of(layers)}, [&](Wait made) {
        if (made == wait) cause.layers |= lowest_of(layers);
      });
    }
    if (cause.layers != 0) causes.push_back(cause);
  }
  return causes;
}

// Returns the weight that it has dropped.
std::size_t Turns::break_cycle(Wait wait, const Force& force) {
  std::optional<Wait> lightest;
  std::size_t least = 0;
  for (const Wait other : graph_.cycle_with(wait)) {
    if (staying_->has(other)) continue;
    std::size_t weight = 0;
    for (const Turn& cause : causes_of(other)) weight += force.weigh(cause);
    if (lightest && weight >= least) continue;
    lightest = other;
    least = weight;
  }
  for (const Turn& cause : causes_of(lightest.value())) {
    state_of(cause).present ^= cause.layers;
    force.dropped->push_back(cause);
  }
  graph_.remove(*lightest);
  return least;
}

void Turns::fix(std::span<const Turn> turns) {
  fixed_.insert(fixed_.end(), turns.begin(), turns.end());
  release();
}

bool Turns::try_to_force(std::span<const Turn> turns, const Force& force) {
  std::vector<State> states = states_;
  WaitGraph graph = graph_;
  const std::size_t dropped_before = force.dropped->size();
  std::size_t weight = 0;
  for (const Turn& turn : turns) {
    for_each_wait(turn, [&](Wait wait) {
      while (weight <= force.budget && !graph_.add(wait)) weight += break_cycle(wait, force);
    });
    note(turn);
  }
  if (weight <= force.budget) return true;
  states_ = std::move(states);
  graph_ = std::move(graph);
  force.dropped->resize(dropped_before);
  return false;
}

bool Turns::force(std::span<const Turn> turns, const Force& force) {
  bool fits = true;
  const auto stay = [&](Wait wait) { fits = fits && staying_->add(wait); };
  if (!staying_) {
    staying_.emplace(std::size_t{channels_.size()} * vls_).sort();
    for (const Turn& turn : fixed_) for_each_wait(turn, stay);
  }
  const std::size_t mark = staying_->mark();
  for (const Turn& turn : turns) for_each_wait(turn, stay);
  if (!fits || !try_to_force(turns, force)) {
    staying_->rewind(mark);
    return false;
  }
  for (State& state : states_) state.refused = 0;
  return true;
}

}  // namespace lanewise::repair
