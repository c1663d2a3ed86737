// The paths whose SL an edit of the policy changes.
#pragma once

#include "sa/resolver.hpp"

namespace lanewise::sa {

struct PolicyMoves {
  // Between any of some ports and any of some others.
  struct Move {
    std::uint32_t sources;  // in `port_sets`
    std::uint32_t destinations;
    Demands demands;
    Sl old_hint;
    Sl new_hint;
  };

  std::vector<std::vector<EndIndex>> port_sets;  // of ports that both policies treat alike
  std::vector<Move> moves;
  std::uint64_t port_pairs = 0;
  bool is_complete = true;  // or else there were too many kinds of path to try all
};

// `before` and `after` differ in their policy alone. Of the services, classes and pkeys that a
// changed rule names, it tries the first of each range.
PolicyMoves policy_moves(const Resolver& before, const Resolver& after, const qos::Roster& roster);

// For the file of moved SLs.
std::string describe(const PolicyMoves& moves, const qos::Roster& roster);

}  // namespace lanewise::sa
