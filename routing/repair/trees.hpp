// The forwarding tables as one tree for each LID, and the load that they put on each channel.
#pragma once

#include <map>

#include "routing/repair/turns.hpp"

namespace lanewise::repair {

using Path = std::vector<Channel>;

// By LID: switches whose paths, and those of all behind them, must be found again.
using Damage = std::map<Lid, std::vector<SwitchIndex>>;

struct Tree {
  SwitchIndex target = kNone;
  std::span<PortNumber> ports{};    // by switch
  std::span<const Layer> layers{};  // by switch
  unsigned weight = 0;              // 1 for a host's LID, 0 for a switch's
};

class Trees {
 public:
  // Keeps references to all arguments.
  Trees(const Fabric& fabric, const Channels& channels, Turns& turns, Routes& routes);

  // Notes the turns and the load of every entry, those of broken paths too. Clears entries that
  // lead nowhere or in a circle, and sets those that deliver.
  Damage survey();

  // Its target is kNone if the LID is on no switch.
  [[nodiscard]] Tree of(Lid lid) const;

  // Its own first.
  [[nodiscard]] std::vector<Lid> lids_on(SwitchIndex sw) const;

  // Whether every switch has a path, and its layer holds that.
  [[nodiscard]] bool is_sound(const Tree& tree) const;

  // kNone at the target, and where there is no entry.
  [[nodiscard]] Channel next(const Tree& tree, SwitchIndex sw) const {
    return channels_.at(sw, tree.ports[sw]);
  }

  // Appends the channels from `sw` on.
  void follow(const Tree& tree, SwitchIndex sw, Path& path) const;

  // Appends `sw` and all switches whose paths lead through it, each after the one that it sends to.
  void list_behind(const Tree& tree, SwitchIndex sw, std::vector<SwitchIndex>& switches) const;

  // Appends the turns that the packets of the path's first switch take.
  void list_turns(const Tree& tree, std::span<const Channel> path, std::vector<Turn>& turns) const;

  // Visits each switch whose own packets to a LID take `turn`.
  void find_users(const Turn& turn, const std::function<void(Lid, SwitchIndex)>& visit) const;

  // Adds or removes the load of one switch's hosts.
  void carry(const Tree& tree, SwitchIndex source, int sign);

  // Pairs of host LIDs, times how much slower than the fastest the channel is.
  [[nodiscard]] float use(Channel channel, unsigned more = 0) const {
    return static_cast<float>(load_[channel] + more) * slowness_[channel];
  }
  [[nodiscard]] unsigned senders(const Tree& tree, SwitchIndex sw) const {
    return tree.weight * senders_[sw];
  }

 private:
  class Surveyor;

  const Fabric& fabric_;
  const Channels& channels_;
  Turns& turns_;
  Routes& routes_;
  std::vector<unsigned> senders_;  // by switch: its hosts' LIDs
  std::vector<std::int64_t> load_;
  std::vector<float> slowness_;
};

}  // namespace lanewise::repair
