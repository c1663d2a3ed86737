#include "routing/repair/detours.hpp"

namespace lanewise::repair {
namespace {

constexpr float kHopCost = 2;
constexpr float kRefusedCost = 10;
constexpr float kDisplacedCost = 0.5F;

// Of each length, since every try searches the tables.
constexpr std::size_t kMostForcedTries = 4;

}  // namespace

Detours::Detours(const Channels& channels, Turns& turns, const Trees& trees, Growth& growth,
                 SwitchIndex switches)
    : channels_(channels), turns_(turns), trees_(trees), growth_(growth), held_(switches) {}

bool Detours::passes(const Path& path, SwitchIndex sw) const {
  return std::ranges::any_of(path, [&](Channel channel) { return channels_[channel].from == sw; });
}

// Of the packets of its first `sources` switches.
void Detours::list_turns(std::span<const Channel> path, std::size_t sources) {
  wanted_.clear();
  for (std::size_t i = 0; i < sources; ++i)
    trees_.list_turns(growth_.tree(), path.subspan(i), wanted_);
}

// False if the tree does not lead on from its end, or leads back to one of its switches.
bool Detours::complete(const Path& start) {
  const SwitchIndex end = channels_[start.back()].to;
  if (growth_.is_loose(end)) return false;
  path_ = start;
  trees_.follow(growth_.tree(), end, path_);
  for (const Channel later : std::span(path_).subspan(start.size())) {
    if (passes(start, channels_[later].from)) return false;
  }
  list_turns(path_, start.size());
  return true;
}

float Detours::cost_of(const Path& start) {
  float cost = 0;
  for (const Turn& turn : wanted_) {
    if (!turns_.holds(turn)) cost += turns_.has_refused(turn) ? kRefusedCost : kNewTurnCost;
  }
  for (const Channel channel : path_) cost += kHopCost + growth_.price(channel);
  displaced_.clear();
  for (const Channel channel : start) {
    const SwitchIndex sw = channels_[channel].from;
    if (!growth_.is_loose(sw) && trees_.next(growth_.tree(), sw) != channel)
      trees_.list_behind(growth_.tree(), sw, displaced_);
  }
  return cost + kDisplacedCost * static_cast<float>(displaced_.size());
}

void Detours::commit(const Path& start) {
  growth_.reroute(start);
  for (const Channel channel : path_) held_[channels_[channel].from] = stamp_;
}

// The cheapest that fits.
bool Detours::take_one_of(std::span<const Path> starts, const Turns::Force* force) {
  std::vector<std::pair<float, const Path*>> detours;
  for (const Path& start : starts) {
    const bool was_tried_shorter =
        trees_.next(growth_.tree(), channels_[start.back()].from) == start.back();
    if (!was_tried_shorter && complete(start) && (force != nullptr || !turns_.has_refused(wanted_)))
      detours.emplace_back(cost_of(start), &start);
  }
  std::ranges::sort(detours);
  if (force != nullptr && detours.size() > kMostForcedTries) detours.resize(kMostForcedTries);
  return std::ranges::any_of(detours, [&](const auto& detour) {
    complete(*detour.second);
    if (!(force != nullptr ? turns_.force(wanted_, *force) : turns_.admit(wanted_))) return false;
    commit(*detour.second);
    return true;
  });
}

// Each channel is reached once, so a search of any length is linear in the fabric's size.
std::vector<Path> Detours::extended(std::vector<Path> starts, bool by_force) {
  std::vector<Path> longer;
  for (Path& start : starts) {
    const SwitchIndex sw = channels_[start.back()].to;
    if (sw == growth_.tree().target || held_[sw] == stamp_) continue;
    for (const Channel out : channels_.from(sw)) {
      if (visited_[out] || passes(start, channels_[out].to)) continue;
      start.push_back(out);
      list_turns(start, start.size());
      visited_[out] = by_force || !turns_.has_refused(wanted_);
      if (visited_[out]) longer.push_back(start);
      start.pop_back();
    }
  }
  return longer;
}

bool Detours::take(SwitchIndex stuck, std::size_t longest, const Turns::Force* force) {
  visited_.assign(channels_.size(), false);
  std::vector<Path> starts;
  for (const Channel out : channels_.from(stuck)) starts.push_back({out});
  for (; !starts.empty(); starts = extended(std::move(starts), force != nullptr)) {
    if (take_one_of(starts, force)) return true;
    if (starts.front().size() == longest) break;
  }
  return false;
}

void Detours::escape(SwitchIndex stuck, std::span<PortNumber> uplinks, const Turns::Force& force) {
  const auto way_up = [&](SwitchIndex sw) {
    Path up;
    trees_.follow({.ports = uplinks}, sw, up);
    return up;
  };
  Path whole = way_up(stuck);
  Path down = way_up(growth_.tree().target);
  for (; !whole.empty() && !down.empty() && whole.back() == down.back(); down.pop_back())
    whole.pop_back();
  for (; !down.empty(); down.pop_back()) whole.push_back(channels_[down.back()].reverse);
  Path start;
  do {
    start.push_back(whole.at(start.size()));
  } while (!complete(start) || !turns_.force(wanted_, force));
  commit(start);
}

}  // namespace lanewise::repair
