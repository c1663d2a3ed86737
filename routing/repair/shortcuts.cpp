#include "routing/repair/shortcuts.hpp"

#include <utility>

#include "routing/lash/switch_graph.hpp"

namespace lanewise::repair {
namespace {

class Shortener {
 public:
  Shortener(const Channels& channels, Turns& turns, Trees& trees, SwitchIndex switches)
      : channels_(channels), turns_(turns), trees_(trees), hops_(switches) {}

  void take(const Tree& tree) {
    tree_ = tree;
    hops_[tree.target] = 0;
    behind_.clear();
    trees_.list_behind(tree, tree.target, behind_);
    measure(std::span(behind_).subspan(1));
  }

  void shorten(SwitchIndex sw, unsigned distance) {
    if (hops_[sw] == distance) return;
    std::vector<std::tuple<unsigned, float, Channel>> ways;
    for (const Channel out : channels_.from(sw)) {
      const unsigned hops = hops_[channels_[out].to] + 1;
      if (hops < hops_[sw]) ways.emplace_back(hops, peak_via(out, 0), out);
    }
    std::ranges::sort(ways);
    for (const auto& [hops, peak, out] : ways) {
      if (move(out)) return;
    }
  }

  void even_out(Channel idle) {
    const SwitchIndex sw = channels_[idle].from;
    const Channel old = trees_.next(tree_, sw);
    if (old == kNone || hops_[channels_[idle].to] >= hops_[sw] ||
        trees_.use(idle) >= trees_.use(old))
      return;
    behind_.clear();
    trees_.list_behind(tree_, sw, behind_);
    unsigned flow = 0;
    for (const SwitchIndex source : behind_) flow += trees_.senders(tree_, source);
    if (flow == 0 || trees_.use(idle, flow) > trees_.use(old)) return;
    carry(-1);
    const bool is_no_worse = peak_via(idle, flow) <= peak_via(old, flow);
    carry(1);
    if (is_no_worse) move(idle);
  }

 private:
  void measure(std::span<const SwitchIndex> switches) {
    for (const SwitchIndex sw : switches)
      hops_[sw] = hops_[channels_[trees_.next(tree_, sw)].to] + 1;
  }

  void carry(int sign) {
    for (const SwitchIndex source : behind_) trees_.carry(tree_, source, sign);
  }

  [[nodiscard]] float peak_via(Channel first, unsigned flow) const {
    float peak = 0;
    for (Channel out = first; out != kNone; out = trees_.next(tree_, channels_[out].to))
      peak = std::max(peak, trees_.use(out, flow));
    return peak;
  }

  // `out` leads to a switch with fewer hops, which so is not behind its own.
  bool move(Channel out) {
    const SwitchIndex sw = channels_[out].from;
    behind_.clear();
    trees_.list_behind(tree_, sw, behind_);
    const PortNumber old = std::exchange(tree_.ports[sw], channels_[out].number);
    wanted_.clear();
    for (const SwitchIndex source : behind_) {
      path_.clear();
      trees_.follow(tree_, source, path_);
      trees_.list_turns(tree_, path_, wanted_);
    }
    tree_.ports[sw] = old;
    if (!turns_.admit(wanted_)) return false;
    carry(-1);
    tree_.ports[sw] = channels_[out].number;
    carry(1);
    measure(behind_);
    return true;
  }

  const Channels& channels_;
  Turns& turns_;
  Trees& trees_;
  Tree tree_;
  std::vector<unsigned> hops_;
  std::vector<SwitchIndex> behind_;
  Path path_;
  std::vector<Turn> wanted_;
};

}  // namespace

void take_shortcuts(const Fabric& fabric, const Channels& channels, Turns& turns, Trees& trees,
                    std::span<const Channel> idle) {
  const lash::SwitchGraph graph(fabric);
  Shortener shortener(channels, turns, trees, fabric.switch_count());
  std::vector<SwitchIndex> near_to_far;
  // Hosts choose first, as every new turn leaves less room.
  for (const unsigned weight : {1U, 0U}) {
    for (std::size_t lid = 0; lid < fabric.lid_limit(); ++lid) {
      const Tree tree = trees.of(static_cast<Lid>(lid));
      if (tree.target == kNone || tree.weight != weight) continue;
      const auto distances = graph.distances(tree.target);
      lash::sort_by_hops(distances, near_to_far);
      shortener.take(tree);
      for (const SwitchIndex sw : near_to_far) shortener.shorten(sw, distances[sw]);
      for (const Channel channel : idle) shortener.even_out(channel);
    }
  }
}

}  // namespace lanewise::repair
