#include "routing/repair/growth.hpp"

#include <utility>

namespace lanewise::repair {
namespace {

constexpr float kNewEntryCost = 0.1F;

}  // namespace

Growth::Growth(const Channels& channels, Turns& turns, Trees& trees, SwitchIndex switches)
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

void Growth::begin(const Tree& tree, std::span<const SwitchIndex> roots) {
  tree_ = tree;
  ++stamp_;
  loose_.clear();
  for (const SwitchIndex root : roots) loosen(root);
}

void Growth::reroute(const Path& start) {
  for (const Channel channel : start) loosen(channels_[channel].from);
  std::for_each(start.rbegin(), start.rend(), [&](Channel channel) { attach(channel); });
}

void Growth::loosen(SwitchIndex root) {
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

void Growth::attach(Channel channel) {
  const SwitchIndex sw = channels_[channel].from;
  tree_.ports[sw] = channels_[channel].number;
  places_[sw].loose = 0;
  trees_.carry(tree_, sw, 1);
}

// Steep, so that the busiest channel of a path decides.
float Growth::price(Channel channel) const {
  const float use = trees_.use(channel, 1) / typical_use_;
  return use * use * use * use;
}

std::uint32_t Growth::hops_of(SwitchIndex sw) {
  Place& place = places_[sw];
  if (place.measured != measure_stamp_) {
    const Channel out = trees_.next(tree_, sw);
    place.measured = measure_stamp_;
    place.hops = out == kNone ? 0 : hops_of(channels_[out].to) + 1;
  }
  return place.hops;
}

void Growth::list_turns_via(Channel channel) {
  path_.assign(1, channel);
  trees_.follow(tree_, channels_[channel].to, path_);
  wanted_.clear();
  trees_.list_turns(tree_, path_, wanted_);
}

// Takes the cheapest path of that length that fits the switch's layer.
bool Growth::attach_at(SwitchIndex sw, std::uint32_t hops) {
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

// From near to far.
void Growth::regrow() {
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

}  // namespace lanewise::repair
