// Finds a path for a loose switch by having the switches ahead of it take other ports. Those along
// the *start* of a detour take its ports, and from there it goes on by the tree.
#pragma once

#include "routing/repair/growth.hpp"

namespace lanewise::repair {

class Detours {
 public:
  // Keeps references to all arguments.
  Detours(const Channels& channels, Turns& turns, const Trees& trees, Growth& growth,
          SwitchIndex switches);

  // A path that is taken is held until this is called, so each leaves one switch fewer that can be
  // stuck.
  void begin() { ++stamp_; }

  // Takes one whose start has at most `longest` hops. With a `force`, other paths may lose turns.
  bool take(SwitchIndex stuck, std::size_t longest, const Turns::Force* force = nullptr);

  // Follows the multicast tree until the path fits. With no other turns that must stay, all of it
  // does: paths within one spanning tree close no loop, whatever their VLs.
  void escape(SwitchIndex stuck, std::span<PortNumber> uplinks, const Turns::Force& force);

 private:
  [[nodiscard]] bool passes(const Path& path, SwitchIndex sw) const;
  void list_turns(std::span<const Channel> path, std::size_t sources);
  bool complete(const Path& start);
  float cost_of(const Path& start);
  void commit(const Path& start);
  bool take_one_of(std::span<const Path> starts, const Turns::Force* force);
  std::vector<Path> extended(std::vector<Path> starts, bool by_force);

  const Channels& channels_;
  Turns& turns_;
  const Trees& trees_;
  Growth& growth_;
  std::vector<std::uint32_t> held_;  // by switch: true if it equals the stamp
  std::uint32_t stamp_ = 0;
  std::vector<bool> visited_;  // by channel
  std::vector<SwitchIndex> displaced_;
  Path path_;  // these two are of the detour that was completed last
  std::vector<Turn> wanted_;
};

}  // namespace lanewise::repair
