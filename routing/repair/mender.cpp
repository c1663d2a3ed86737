#include "routing/repair/mender.hpp"

#include <utility>
namespace lanewise::repair {
namespace {

// A hop over a channel that is typically busy costs 1.
constexpr float kNewTurnCost = 0.3F;
constexpr float kNewEntryCost = 0.1F;
constexpr float kRefusedCost = 10;
constexpr float kDisplacedCost = 0.5F;
constexpr float kDetourHopCost = 2;

// The switches at the start of a detour, which take other ports than they have.
constexpr std::size_t kLongestDetour = 4;
constexpr std::size_t kMostDetours = 2'000;

// In searches of the tables for a turn's users. The most takes about as long as ten fresh routings.
constexpr std::size_t kEffortPerSwitch = 100;
constexpr std::size_t kLeastEffort = 10'000;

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

Turns::Weigh Mender::weigher() {
  return [this](const Turn& turn) {
    const auto [entry, is_new] = weights_.try_emplace({turn.in, turn.out, turn.feed, turn.layers});
    if (is_new) {
      ++effort_;
      Damage users;
      trees_.find_users(turn, users);
      for (const auto& [lid, sources] : users) entry->second += sources.size();
    }
    return entry->second;
  };
}

bool Mender::mend(Damage damage, std::vector<Turn> dropped, std::span<PortNumber> uplinks) {
  uplinks_ = uplinks;
  dropped_ = std::move(dropped);
  for (;;) {
    for (; !dropped_.empty(); dropped_.pop_back()) {
      trees_.find_users(dropped_.back(), damage);
      widening_ = Widening::other_trees;
    }
    weights_.clear();
    if (damage.empty()) return true;
    const auto broken = damage.extract(damage.begin());
    tree_ = trees_.of(lid_ = broken.key());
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
    if (make_way(false)) continue;
    if (borrow()) continue;
    if (++effort_ > kEffortPerSwitch * places_.size() + kLeastEffort) return false;
    if (make_way(true)) continue;
    turns_.release();
    if (!make_way(true)) escape(loose_.front());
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

std::uint32_t Mender::hops_of(SwitchIndex sw) {
  Place& place = places_[sw];
  if (place.measured != measure_stamp_) {
    const Channel out = trees_.next(tree_, sw);
    place.measured = measure_stamp_;
    place.hops = out == kNone ? 0 : hops_of(channels_[out].to) + 1;
  }
  return place.hops;
}

void Mender::list_turns_via(Channel channel) {
  path_.assign(1, channel);
  trees_.follow(tree_, channels_[channel].to, path_);
  wanted_.clear();
  trees_.list_turns(tree_, path_, wanted_);
}

// Takes the cheapest path of that length that fits the switch's layer.
bool Mender::attach_at(SwitchIndex sw, std::uint32_t hops) {
  offers_.clear();
  for (const Channel out : channels_.from(sw)) {
    if (is_loose(channels_[out].to) || hops_of(channels_[out].to) + 1 != hops) continue;
    list_turns_via(out);
    float cost = places_[sw].old_port == channels_[out].number ? 0 : kNewEntryCost;
    for (const Channel channel : path_) cost += price(channel);
    for (const Turn& turn : wanted_) cost += turns_.holds(turn) ? 0 : kNewTurnCost;
    offers_.emplace_back(cost, out);
  }
  std::ranges::sort(offers_);
  return std::ranges::any_of(offers_, [&](const auto& offer) {
    if (offers_.size() > 1) list_turns_via(offer.second);
    if (!turns_.admit(wanted_)) return false;
    attach(offer.second);
    return true;
  });
}

// Gives the loose switches the shortest paths that fit, from near to far.
void Mender::regrow() {
  ++measure_stamp_;
  const auto invite = [&](SwitchIndex sw, std::uint32_t hops) {
    if (hops >= due_.size()) due_.resize(hops + 1);
    due_[hops].push_back(sw);
  };
  std::erase_if(loose_, [&](SwitchIndex sw) { return !is_loose(sw); });
  for (const SwitchIndex sw : loose_) {
    places_[sw].hops = 0;
    for (const Channel out : channels_.from(sw)) {
      if (!is_loose(channels_[out].to)) invite(sw, hops_of(channels_[out].to) + 1);
    }
  }
  for (std::uint32_t hops = 1; hops < due_.size(); ++hops) {
    for (std::size_t place = 0; place < due_[hops].size(); ++place) {
      const SwitchIndex sw = due_[hops][place];
      if (!is_loose(sw) || std::exchange(places_[sw].hops, hops) == hops || !attach_at(sw, hops))
        continue;
      for (const Channel out : channels_.from(sw)) {
        if (is_loose(channels_[out].to)) invite(channels_[out].to, hops + 1);
      }
    }
    due_[hops].clear();
  }
  std::erase_if(loose_, [&](SwitchIndex sw) { return !is_loose(sw); });
}

// False if the tree leads back to one of the detour's switches.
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
  return true;
}

void Mender::list_detours(Path& start, std::size_t length, bool by_force) {
  const SwitchIndex sw = channels_[start.back()].to;
  if (start.size() == length) {
    if (is_loose(sw) || !list_turns_of_detour(start)) return;
    float cost = 0;
    for (const Turn& turn : wanted_) {
      if (turns_.has_refused(turn) && !by_force) return;
      cost += turns_.holds(turn) ? 0 : turns_.has_refused(turn) ? kRefusedCost : kNewTurnCost;
    }
    for (const Channel channel : path_) cost += kDetourHopCost + price(channel);
    std::vector<SwitchIndex> displaced;
    for (const Channel channel : start) {
      if (!is_loose(channels_[channel].from) &&
          trees_.next(tree_, channels_[channel].from) != channel)
        trees_.list_behind(tree_, channels_[channel].from, displaced);
    }
    detours_.push_back({cost + kDisplacedCost * static_cast<float>(displaced.size()), start});
    return;
  }
  const auto passes = [&](SwitchIndex other) {
    return std::ranges::any_of(start,
                               [&](Channel channel) { return channels_[channel].from == other; });
  };
  if (sw == tree_.target || places_[sw].held == hold_stamp_) return;
  for (const Channel out : channels_.from(sw)) {
    const bool is_shorter_detour = start.size() + 1 == length && out == trees_.next(tree_, sw);
    if (is_shorter_detour || passes(channels_[out].to) || detours_.size() >= kMostDetours) continue;
    start.push_back(out);
    wanted_.clear();
    trees_.list_turns(tree_, start, wanted_);
    if (by_force || !turns_.has_refused(wanted_.back())) list_detours(start, length, by_force);
    start.pop_back();
  }
}

// Has the switches ahead of a loose one take other ports. Its path is then held, so each call
// leaves one switch fewer that can be stuck.
bool Mender::make_way(bool by_force) {
  const Turns::Weigh weigh = weigher();
  for (std::size_t length = by_force ? 1 : 2; length <= kLongestDetour; ++length) {
    for (const SwitchIndex stuck : loose_) {
      detours_.clear();
      for (const Channel out : channels_.from(stuck)) {
        Path start{out};
        list_detours(start, length, by_force);
      }
      std::ranges::sort(detours_);
      for (const Detour& detour : detours_) {
        list_turns_of_detour(detour.start);
        if (!(by_force ? turns_.force(wanted_, weigh, dropped_) : turns_.admit(wanted_))) continue;
        take_detour(detour.start);
        hold_path();
        return true;
      }
    }
  }
  return false;
}

void Mender::take_detour(const Path& start) {
  for (const Channel channel : start) loosen(channels_[channel].from);
  std::for_each(start.rbegin(), start.rend(), [&](Channel channel) { attach(channel); });
}

// Follows the multicast tree until the path fits. With no other turns that must stay, all of it
// does: paths within one spanning tree close no loop, whatever their VLs.
void Mender::escape(SwitchIndex stuck) {
  const auto way_up = [&](SwitchIndex sw) {
    Path up;
    trees_.follow({.ports = uplinks_}, sw, up);
    return up;
  };
  Path whole = way_up(stuck);
  Path down = way_up(tree_.target);
  for (; !whole.empty() && !down.empty() && whole.back() == down.back(); down.pop_back())
    whole.pop_back();
  for (; !down.empty(); down.pop_back()) whole.push_back(channels_[down.back()].reverse);
  Path start;
  do {
    start.push_back(whole.at(start.size()));
  } while (is_loose(channels_[start.back()].to) || !list_turns_of_detour(start) ||
           !turns_.force(wanted_, weigher(), dropped_));
  take_detour(start);
  hold_path();
}

void Mender::hold_path() {
  for (const Channel channel : path_) places_[channels_[channel].from].held = hold_stamp_;
}

// Another LID of the same switch has the same layers, so its paths fit. Each loose switch takes
// that path; since the last of them stay, this ends with the other tree at worst.
bool Mender::borrow() {
  for (const Lid lid : trees_.lids_on(tree_.target)) {
    const Tree other = trees_.of(lid);
    if (lid == lid_ || !trees_.is_sound(other)) continue;
    while (!loose_.empty()) {
      Path whole;
      trees_.follow(other, loose_.back(), whole);
      while (whole.size() > 1 && trees_.next(tree_, channels_[whole.back()].from) == whole.back())
        whole.pop_back();
      take_detour(whole);
      regrow();
    }
    return true;
  }
  return false;
}

}  // namespace lanewise::repair
