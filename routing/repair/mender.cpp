#include "routing/repair/mender.hpp"

#include <utility>
namespace lanewise::repair {
namespace {

// A hop over a channel that is typically busy costs 1.
constexpr float kNewTurnCost = 0.3F;
constexpr float kNewEntryCost = 0.1F;
constexpr float kDisplacedCost = 0.5F;
constexpr float kDetourHopCost = 2;

// The switches at the start of a detour, which take other ports than they have.
constexpr std::size_t kLongestDetour = 4;
constexpr std::size_t kMostDetours = 2'000;

}  // namespace

Mender::Mender(const Channels& channels, Turns& turns, Trees& trees, SwitchIndex switches)
    : channels_(channels), turns_(turns), trees_(trees), places_(switches) {
  // The use that the mean pair meets.
  double sum = 1;
  double squares = 1;
  for (Channel channel = 0; channel < channels.size(); ++channel) {
    const double use = trees.use(channel);
    sum += use;
    squares += use * use;
  }
  typical_use_ = std::max(static_cast<float>(squares / sum), static_cast<float>(switches));
}

Turns::Weigh Mender::weigher() const {
  return [this](const Turn& turn) {
    Damage users;
    trees_.find_users(turn, users);
    std::size_t paths = 0;
    for (const auto& [lid, sources] : users) paths += sources.size();
    return paths;
  };
}

bool Mender::mend(Damage damage, std::vector<Turn> dropped) {
  dropped_ = std::move(dropped);
  effort_left_ = 2000;
  for (;;) {
    for (; !dropped_.empty(); dropped_.pop_back()) {
      trees_.find_users(dropped_.back(), damage);
      widening_ = Widening::other_trees;
    }
    if (damage.empty()) return true;
    const auto broken = damage.extract(damage.begin());
    tree_ = trees_.of(broken.key());
    if (!mend_tree(broken.mapped())) return false;
  }
}

bool Mender::mend_tree(std::span<const SwitchIndex> roots) {
  ++stamp_;
  ++hold_stamp_;
  loose_.clear();
  for (const SwitchIndex root : roots) loosen(root);
  for (regrow(); !loose_.empty(); regrow()) {
    widening_ = std::max(widening_, Widening::same_tree);
    if (std::ranges::any_of(std::vector(loose_), [&](SwitchIndex sw) { return make_way(sw); }))
      continue;
    if (!force_way()) return false;
  }
  return true;
}

void Mender::loosen(SwitchIndex root) {
  if (is_loose(root)) return;
  const std::size_t first = loose_.size();
  trees_.list_behind(tree_, root, loose_);
  const auto cut_off = std::span(loose_).subspan(first);
  for (const SwitchIndex sw : cut_off) trees_.carry(tree_, sw, -1);
  for (const SwitchIndex sw : cut_off) {
    places_[sw].loose = stamp_;
    places_[sw].old_port = std::exchange(tree_.ports[sw], kNoPort);
  }
}

void Mender::attach(Channel channel) {
  const SwitchIndex sw = channels_[channel].from;
  tree_.ports[sw] = channels_[channel].number;
  places_[sw].loose = 0;
  trees_.carry(tree_, sw, 1);
}

// Steep, so that the busiest channel of a path decides.
float Mender::price(Channel channel) const {
  const float use = trees_.use(channel, 1) / typical_use_;
  return use * use * use * use;
}

const Mender::Place& Mender::measure(SwitchIndex sw) {
  Place& place = places_[sw];
  if (place.measured == measure_stamp_) return place;
  place.measured = measure_stamp_;
  place.hops = 0;
  place.cost = 0;
  if (const Channel out = trees_.next(tree_, sw); out != kNone) {
    const Place& next = measure(channels_[out].to);
    place.hops = next.hops + 1;
    place.cost = next.cost + price(out);
  }
  return place;
}

void Mender::list_turns_via(Channel channel) {
  path_.assign(1, channel);
  trees_.follow(tree_, channels_[channel].to, path_);
  wanted_.clear();
  trees_.list_turns(tree_, path_, wanted_);
}

void Mender::offer(Channel channel) {
  const Channels::Ends& ends = channels_[channel];
  const Place& next = measure(ends.to);
  float cost = next.cost + price(channel);
  if (places_[ends.from].old_port != ends.number) cost += kNewEntryCost;
  list_turns_via(channel);
  for (const Turn& turn : wanted_) {
    if (turns_.has_refused(turn)) return;
    if (!turns_.holds(turn)) cost += kNewTurnCost;
  }
  offers_.push_back({next.hops + 1, cost, channel});
  std::ranges::push_heap(offers_, std::greater{});
}

// From near to far, each loose switch takes the cheapest of the shortest paths that fit its layer.
void Mender::regrow() {
  ++measure_stamp_;
  std::erase_if(loose_, [&](SwitchIndex sw) { return !is_loose(sw); });
  offers_.clear();
  for (const SwitchIndex sw : loose_) {
    for (const Channel out : channels_.from(sw)) {
      if (!is_loose(channels_[out].to)) offer(out);
    }
  }
  for (std::size_t left = loose_.size(); left > 0 && !offers_.empty();) {
    std::ranges::pop_heap(offers_, std::greater{});
    const Channel channel = offers_.back().channel;
    offers_.pop_back();
    const SwitchIndex sw = channels_[channel].from;
    if (!is_loose(sw)) continue;
    list_turns_via(channel);
    if (!turns_.admit(wanted_)) continue;
    attach(channel);
    --left;
    for (const Channel out : channels_.from(sw)) {
      if (is_loose(channels_[out].to)) offer(channels_[out].reverse);
    }
  }
  std::erase_if(loose_, [&](SwitchIndex sw) { return !is_loose(sw); });
}

// A detour sets the ports of the switches along `start`, and goes on by the tree. False if that
// leads back to one of them, or takes a turn that has been refused.
bool Mender::list_turns_of_detour(const Path& start) {
  path_ = start;
  trees_.follow(tree_, channels_[start.back()].to, path_);
  for (const Channel later : std::span(path_).subspan(start.size())) {
    for (const Channel own : start) {
      if (channels_[later].from == channels_[own].from) return false;
    }
  }
  wanted_.clear();
  for (std::size_t i = 0; i < start.size(); ++i)
    trees_.list_turns(tree_, std::span(path_).subspan(i), wanted_);
  return std::ranges::none_of(wanted_, [&](const Turn& turn) { return turns_.has_refused(turn); });
}

void Mender::list_detours(Path& start, std::size_t length,
                          std::vector<std::pair<float, Path>>& detours) {
  const SwitchIndex sw = channels_[start.back()].to;
  if (start.size() == length) {
    if (is_loose(sw) || !list_turns_of_detour(start)) return;
    float cost = 0;
    for (const Channel channel : path_) cost += kDetourHopCost + price(channel);
    for (const Turn& turn : wanted_) cost += turns_.holds(turn) ? 0 : kNewTurnCost;
    std::vector<SwitchIndex> displaced;
    for (const Channel channel : start) {
      if (!is_loose(channels_[channel].from) &&
          trees_.next(tree_, channels_[channel].from) != channel)
        trees_.list_behind(tree_, channels_[channel].from, displaced);
    }
    detours.emplace_back(cost + kDisplacedCost * static_cast<float>(displaced.size()), start);
    return;
  }
  const auto passes = [&](SwitchIndex other) {
    return std::ranges::any_of(start,
                               [&](Channel channel) { return channels_[channel].from == other; });
  };
  if (sw == tree_.target || places_[sw].held == hold_stamp_) return;
  for (const Channel out : channels_.from(sw)) {
    const bool is_shorter_detour = start.size() + 1 == length && out == trees_.next(tree_, sw);
    if (is_shorter_detour || passes(channels_[out].to) || detours.size() >= kMostDetours) continue;
    start.push_back(out);
    wanted_.clear();
    trees_.list_turns(tree_, start, wanted_);
    if (!turns_.has_refused(wanted_.back())) list_detours(start, length, detours);
    start.pop_back();
  }
}

// Has the switches ahead of a stuck one take other ports, and loosens those behind them. Its path
// is then held, so each call leaves one switch fewer that can be stuck.
bool Mender::make_way(SwitchIndex stuck) {
  std::vector<std::pair<float, Path>> detours;
  for (std::size_t length = 2; length <= kLongestDetour; ++length) {
    detours.clear();
    for (const Channel out : channels_.from(stuck)) {
      Path start{out};
      list_detours(start, length, detours);
    }
    std::ranges::sort(detours);
    for (const auto& [cost, start] : detours) {
      if (!list_turns_of_detour(start) || !turns_.admit(wanted_)) continue;
      for (const Channel channel : start) loosen(channels_[channel].from);
      std::for_each(start.rbegin(), start.rend(), [&](Channel channel) { attach(channel); });
      for (const Channel channel : path_) places_[channels_[channel].from].held = hold_stamp_;
      return true;
    }
  }
  return false;
}

// Gives one stuck switch the path that lacks the fewest turns, whatever else has to move for it.
bool Mender::force_way() {
  std::vector<std::pair<std::size_t, Channel>> ways;
  for (const SwitchIndex sw : loose_) {
    for (const Channel out : channels_.from(sw)) {
      if (is_loose(channels_[out].to)) continue;
      list_turns_via(out);
      std::size_t cost = wanted_.size();
      for (const Turn& turn : wanted_)
        cost += (turns_.holds(turn) ? 0 : 1) + (turns_.has_refused(turn) ? 2 : 0);
      ways.emplace_back(cost, out);
    }
  }
  std::ranges::sort(ways);
  const Turns::Weigh weigh = weigher();
  for (const auto& [cost, channel] : ways) {
    if (effort_left_ == 0) break;
    --effort_left_;
    list_turns_via(channel);
    if (!turns_.force(wanted_, weigh, dropped_)) continue;
    attach(channel);
    return true;
  }
  return false;
}

}  // namespace lanewise::repair
