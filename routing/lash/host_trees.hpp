// Routes each LID by its least loaded paths, as in Hoefler, Schneider and Lumsdaine (2009).
#pragma once

#include <optional>

#include "routing/lash/choices.hpp"
#include "routing/lash/favourites.hpp"

namespace lanewise::lash {

class HostTrees {
 public:
  // Keeps references to both arguments.
  HostTrees(const SwitchGraph& graph, const BaseRoutes& base);

  // Fills `trees`, which are those of the hosts on `target`, and adds their load to `prices`.
  void route(SwitchIndex target, std::span<const PortTree> trees, Prices& prices);

 private:
  static constexpr Price kStale = -1;
  static constexpr Price kNoTwin = -1;

  struct Decision {
    Choices::Choice choice{};
    Price cost_beyond = kStale;  // of the next switch, when this choice was the best
    Price own_price = 0;
    std::uint32_t index = 0;  // among all choices
    // Of a *twin*, which chooses among the same switches as the one before it: no price is lower.
    Price floor = kNoTwin;
  };
  // The choice with the cheapest switch beyond it.
  struct Lead {
    std::uint32_t place;
    Price margin;
  };

  template <class Visit>
  void for_each_choice(Visit visit) const;
  template <class Accept>
  [[nodiscard]] std::uint32_t cheapest_if(const Choices::Step& step, Accept accept) const;
  [[nodiscard]] Lead lead_of(const Choices::Step& step) const;
  std::uint32_t cheapest(const Choices::Step& step, std::optional<Lead>& lead) const;
  void find_twins();
  void decide(Decision& decision, std::uint32_t index) const;
  void choose_for(std::span<const Choices::Step> level);
  void choose(PortTree tree);
  void favour(std::span<const Choices::Step> level);
  void carry(std::int64_t crowding);

  const SwitchGraph& graph_;
  bool has_favourites_;
  Choices choices_;
  Favourites favourites_;

  // By choice, side by side for the cache. A price names its place among those of its switch.
  std::vector<Price> prices_;
  std::vector<std::uint16_t> crowded_;  // how often

  // By switch.
  std::vector<Decision> decisions_;
  std::vector<std::uint16_t> has_moved_;  // whether its path may differ from that in the last tree
  std::vector<Price> costs_;
  std::vector<unsigned> flows_;
};

}  // namespace lanewise::lash
