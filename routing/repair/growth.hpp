// One tree while it is being mended. Its *loose* switches have no path yet.
#pragma once

#include "routing/repair/trees.hpp"

namespace lanewise::repair {

// A hop over a channel that is typically busy costs 1.
inline constexpr float kNewTurnCost = 0.3F;

class Growth {
 public:
  // Keeps references to all arguments. `trees` has been surveyed.
  Growth(const Channels& channels, Turns& turns, Trees& trees, SwitchIndex switches);

  // Loosens the `roots`, and all switches behind them.
  void begin(const Tree& tree, std::span<const SwitchIndex> roots);

  // Gives the loose switches the shortest paths that fit their layers.
  void regrow();

  // The switches along `start` take its ports, and all that were behind them come loose.
  void reroute(const Path& start);

  [[nodiscard]] const Tree& tree() const { return tree_; }
  [[nodiscard]] bool is_loose(SwitchIndex sw) const { return places_[sw].loose == stamp_; }
  // After `regrow`.
  [[nodiscard]] std::span<const SwitchIndex> loose() const { return loose_; }
  [[nodiscard]] float price(Channel channel) const;

 private:
  // The first two hold if they equal the stamp of their kind.
  struct Place {
    std::uint32_t loose = 0;
    std::uint32_t measured = 0;
    std::uint32_t hops = 0;  // if it is loose: the most that it has tried
    PortNumber old_port = kNoPort;
  };

  void loosen(SwitchIndex root);
  void attach(Channel channel);
  std::uint32_t hops_of(SwitchIndex sw);
  void list_turns_via(Channel channel);
  bool attach_at(SwitchIndex sw, std::uint32_t hops);

  const Channels& channels_;
  Turns& turns_;
  Trees& trees_;
  float typical_use_ = 1;
  Tree tree_;
  std::vector<Place> places_;
  std::uint32_t stamp_ = 0;
  std::uint32_t measure_stamp_ = 0;
  std::vector<SwitchIndex> loose_;
  std::vector<std::vector<SwitchIndex>> due_;  // by hops: the loose switches that may get so many
  std::vector<std::pair<float, Channel>> offers_;
  Path path_;
  std::vector<Turn> wanted_;
};

}  // namespace lanewise::repair
