#include "routing/repair/spanning_tree.hpp"

#include <numeric>

namespace lanewise::repair {

SpanningTree::SpanningTree(const Channels& channels, Turns& turns,
                           std::span<const PortNumber> uplinks)
    : channels_(channels), turns_(turns), is_in_(channels.size()), above_(uplinks.size()) {
  std::iota(above_.begin(), above_.end(), 0);
  for (SwitchIndex sw = 0; sw < uplinks.size(); ++sw) {
    const Channel up = channels.at(sw, uplinks[sw]);
    if (up == kNone || piece_of(channels[up].to) == sw) {
      // The old root comes first, and so stays the root.
      heads_.insert(uplinks[sw] == kNoPort ? heads_.begin() : heads_.end(), sw);
    } else {
      set(up, true);
      above_[sw] = piece_of(channels[up].to);
    }
  }
}

SwitchIndex SpanningTree::piece_of(SwitchIndex sw) {
  while (above_[sw] != sw) sw = above_[sw] = above_[above_[sw]];
  return sw;
}

void SpanningTree::set(Channel channel, bool is_in) {
  is_in_[channel] = is_in_[channels_[channel].reverse] = is_in ? 1 : 0;
}

void SpanningTree::list_turns(Channel in, std::vector<Turn>& turns) const {
  const std::size_t first = turns.size();
  const auto add = [&](Feed feed) {
    if (std::ranges::any_of(std::span(turns).subspan(first),
                            [&](const Turn& turn) { return turn.feed == feed; }))
      return;
    for (const Channel out : channels_.from(channels_[in].to)) {
      if (is_in_[out] != 0 && out != channels_[in].reverse) turns.push_back({in, out, feed, 1});
    }
  };
  add(kFresh);
  if (turns.size() == first) return;
  for (const Channel other : channels_.from(channels_[in].from)) {
    if (is_in_[other] != 0 && other != in) add(turns_.feed_from(channels_[other].reverse));
  }
}

std::vector<Turn> SpanningTree::all_turns() const {
  std::vector<Turn> turns;
  for (Channel channel = 0; channel < channels_.size(); ++channel) {
    if (is_in_[channel] != 0) list_turns(channel, turns);
  }
  return turns;
}

// Takes one cable between two pieces, with as few new turns as can be. False if there is none.
bool SpanningTree::try_cables(const std::function<bool(std::span<const Turn>)>& accept) {
  std::vector<Turn> turns;
  const auto list_with = [&](Channel cable) {
    turns.clear();
    set(cable, true);
    for (const SwitchIndex end : {channels_[cable].from, channels_[cable].to}) {
      for (const Channel out : channels_.from(end)) {
        if (is_in_[out] == 0) continue;
        list_turns(out, turns);
        list_turns(channels_[out].reverse, turns);
      }
    }
    set(cable, false);
  };
  std::vector<std::pair<std::ptrdiff_t, Channel>> candidates;
  constexpr std::size_t kMostCandidates = 256;
  for (Channel cable = 0; cable < channels_.size() && candidates.size() < kMostCandidates;
       ++cable) {
    if (piece_of(channels_[cable].from) >= piece_of(channels_[cable].to)) continue;
    list_with(cable);
    candidates.emplace_back(
        std::ranges::count_if(turns, [&](const Turn& turn) { return !turns_.holds(turn); }), cable);
  }
  std::ranges::sort(candidates);
  return std::ranges::any_of(candidates, [&](const auto& candidate) {
    const Channel cable = candidate.second;
    list_with(cable);
    if (!accept(turns)) return false;
    turns_.fix(turns);
    set(cable, true);
    above_[piece_of(channels_[cable].from)] = piece_of(channels_[cable].to);
    return true;
  });
}

bool SpanningTree::join(Turns::Force force) {
  std::size_t pieces = heads_.size();
  for (SwitchIndex sw = 0; sw < above_.size(); ++sw) pieces -= channels_.part_of(sw) == sw ? 1 : 0;
  const auto joins_within = [&](std::size_t budget) {
    force.budget = budget;
    return try_cables([&](auto turns) { return turns_.force(turns, force); });
  };
  for (; pieces > 0; --pieces) {
    if (!try_cables([&](auto turns) { return turns_.admit(turns); }) &&
        std::ranges::none_of(kBudgets, joins_within))
      return false;
  }
  return true;
}

std::vector<PortNumber> SpanningTree::uplinks() const {
  std::vector<PortNumber> uplinks(above_.size(), kNoPort);
  std::vector<bool> reached(above_.size());
  std::vector<SwitchIndex> open;
  for (const SwitchIndex root : heads_) {
    if (reached[root]) continue;
    reached[root] = true;
    for (open.assign(1, root); !open.empty();) {
      const SwitchIndex sw = open.back();
      open.pop_back();
      for (const Channel down : channels_.from(sw)) {
        const SwitchIndex child = channels_[down].to;
        if (is_in_[down] == 0 || reached[child]) continue;
        reached[child] = true;
        uplinks[child] = channels_[channels_[down].reverse].number;
        open.push_back(child);
      }
    }
  }
  return uplinks;
}

}  // namespace lanewise::repair
