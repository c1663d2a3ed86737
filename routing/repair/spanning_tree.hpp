// The tree that multicast groups are cut from. Its turns are in the first layer.
#pragma once

#include "routing/repair/turns.hpp"

namespace lanewise::repair {

class SpanningTree {
 public:
  // Starts with those of `uplinks` that are on a trunk and close no circle. Keeps references.
  SpanningTree(const Channels& channels, Turns& turns, std::span<const PortNumber> uplinks);

  [[nodiscard]] std::vector<Turn> all_turns() const;

  // Joins its pieces by cables whose turns fit, or else by force.
  bool join(Turns::Force force);

  [[nodiscard]] std::vector<PortNumber> uplinks() const;

 private:
  SwitchIndex piece_of(SwitchIndex sw);
  void set(Channel channel, bool is_in);
  void list_turns(Channel in, std::vector<Turn>& turns) const;
  bool try_cables(const std::function<bool(std::span<const Turn>)>& accept);

  const Channels& channels_;
  Turns& turns_;
  std::vector<std::uint8_t> is_in_;  // by channel
  std::vector<SwitchIndex> above_;   // by switch: one that is nearer to the head of its piece
  std::vector<SwitchIndex> heads_;   // the switches that had no uplink
};

}  // namespace lanewise::repair
