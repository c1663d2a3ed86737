// Draws all senders to a LID onto one path. Flows to one host never run at once, so a cable that
// serves few LIDs is seldom contended, however many pairs it carries.
#pragma once

#include "routing/lash/cable_loads.hpp"
#include "routing/lash/choices.hpp"

namespace lanewise::lash {

// Of the switches at each distance from the target, one is made cheaper than it is. Without that,
// near ties between the cables into the target would be settled by each sender in its own way.
class Favourites {
 public:
  struct Favourite {
    SwitchIndex sw;
    Price discount;
  };

  explicit Favourites(const SwitchGraph& graph)
      : relays_(graph.size()), hosts_(graph.all_hosts()) {}

  // `prices` are by choice.
  void aim_at(const Choices& choices, std::span<const Price> prices);

  // The switch of `level` through which senders have the cheapest paths. `costs` are by switch.
  Favourite pick(std::span<const Choices::Step> level, std::span<const Price> costs);

 private:
  struct Relay {
    std::int64_t senders = 0;  // that could pass it, counted once for each way
    double approach = 0;       // what it costs them to get there, together
    Price mean_approach = 0;
  };

  std::vector<Relay> relays_;  // by switch
  std::int64_t hosts_;
};

}  // namespace lanewise::lash
