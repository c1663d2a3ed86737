// Finds new paths for the switches that a tree has lost, each in the layer that it has.
#pragma once

#include "routing/repair/repair.hpp"
#include "routing/repair/trees.hpp"

namespace lanewise::repair {

class Mender {
 public:
  // Keeps references to all arguments.
  Mender(const Channels& channels, Turns& turns, Trees& trees, SwitchIndex switches);

  // `dropped` are turns that paths in the tables take, and may no longer. `uplinks` are those of
  // the whole multicast tree. False if it gives up.
  bool mend(Damage damage, std::vector<Turn> dropped, std::span<PortNumber> uplinks);

  [[nodiscard]] Widening widening() const { return widening_; }

  // How many paths take a turn.
  [[nodiscard]] Turns::Weigh weigher();

 private:
  // Of the tree in hand. The first three hold if they equal the stamp of their kind.
  struct Place {
    std::uint32_t loose = 0;
    std::uint32_t measured = 0;
    std::uint32_t held = 0;  // on a path that others have made way for, and not to move again
    std::uint32_t hops = 0;  // if it is loose: the most that it has tried
    PortNumber old_port = kNoPort;
  };

  bool mend_tree(std::span<const SwitchIndex> roots);
  [[nodiscard]] bool is_loose(SwitchIndex sw) const { return places_[sw].loose == stamp_; }
  void loosen(SwitchIndex root);
  void attach(Channel channel);
  [[nodiscard]] float price(Channel channel) const;
  std::uint32_t hops_of(SwitchIndex sw);
  bool attach_at(SwitchIndex sw, std::uint32_t hops);
  void list_turns_via(Channel channel);
  void regrow();

  struct Detour {
    float cost;
    Path start;  // the switches along it take its ports; then it goes on by the tree
    auto operator<=>(const Detour&) const = default;
  };
  bool make_way(bool by_force);
  void list_detours(Path& start, std::size_t length, bool by_force);
  bool list_turns_of_detour(const Path& start);
  void take_detour(const Path& start);
  void hold_path();
  bool borrow();
  void escape(SwitchIndex stuck);

  const Channels& channels_;
  Turns& turns_;
  Trees& trees_;
  float typical_use_ = 1;
  Widening widening_ = Widening::none;
  std::vector<Turn> dropped_;
  std::span<PortNumber> uplinks_;
  std::map<std::tuple<Channel, Channel, Feed, LayerMask>, std::size_t>
      weights_;  // as the tree in hand began
  std::size_t effort_ = 0;

  Lid lid_{};
  Tree tree_;
  std::vector<Place> places_;
  std::uint32_t stamp_ = 0;
  std::uint32_t measure_stamp_ = 0;
  std::uint32_t hold_stamp_ = 0;
  std::vector<SwitchIndex> loose_;
  std::vector<std::vector<SwitchIndex>> due_;  // by hops: the loose switches that may get so many
  std::vector<std::pair<float, Channel>> offers_;
  std::vector<Detour> detours_;
  Path path_;
  std::vector<Turn> wanted_;
};

}  // namespace lanewise::repair
