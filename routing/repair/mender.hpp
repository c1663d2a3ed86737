// Finds new paths for the switches that a tree has lost, each in the layer that it has.
#pragma once

#include "routing/repair/repair.hpp"
#include "routing/repair/trees.hpp"

namespace lanewise::repair {

class Mender {
 public:
  // Keeps references to all arguments.
  Mender(const Channels& channels, Turns& turns, Trees& trees, SwitchIndex switches);

  // `dropped` are turns that paths in the tables take, and may no longer. False if it gives up.
  bool mend(Damage damage, std::vector<Turn> dropped);

  [[nodiscard]] Widening widening() const { return widening_; }

  // How many paths take a turn.
  [[nodiscard]] Turns::Weigh weigher() const;

 private:
  // Of the tree in hand, if the stamps are its.
  struct Place {
    std::uint32_t loose = 0;
    std::uint32_t measured = 0;
    std::uint32_t held = 0;  // on a path that others have made way for, and not to move again
    std::uint32_t hops = 0;
    float cost = 0;
    PortNumber old_port = kNoPort;
  };
  struct Offer {
    std::uint32_t hops;
    float cost;
    Channel channel;
    auto operator<=>(const Offer&) const = default;
  };

  bool mend_tree(std::span<const SwitchIndex> roots);
  [[nodiscard]] bool is_loose(SwitchIndex sw) const { return places_[sw].loose == stamp_; }
  void loosen(SwitchIndex root);
  void attach(Channel channel);
  [[nodiscard]] float price(Channel channel) const;
  const Place& measure(SwitchIndex sw);
  void offer(Channel channel);
  void list_turns_via(Channel channel);
  void regrow();

  bool make_way(SwitchIndex stuck);
  void list_detours(Path& start, std::size_t length, std::vector<std::pair<float, Path>>& detours);
  bool list_turns_of_detour(const Path& start);
  bool force_way();

  const Channels& channels_;
  Turns& turns_;
  Trees& trees_;
  float typical_use_ = 1;
  Widening widening_ = Widening::none;
  std::vector<Turn> dropped_;
  std::size_t effort_left_ = 0;

  Tree tree_;
  std::vector<Place> places_;
  std::uint32_t stamp_ = 0;
  std::uint32_t measure_stamp_ = 0;
  std::uint32_t hold_stamp_ = 0;
  std::vector<SwitchIndex> loose_;
  std::vector<Offer> offers_;  // a heap
  Path path_;
  std::vector<Turn> wanted_;
};

}  // namespace lanewise::repair
