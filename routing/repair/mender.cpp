#include "routing/repair/mender.hpp"

#include <set>
#include <utility>

#include "routing/repair/detours.hpp"
#include "routing/repair/spanning_tree.hpp"

namespace lanewise::repair {
namespace {

// A wide search is made for so many of a tree's loose switches.
constexpr std::size_t kMostSearched = 4;

// Repairs that need more have seldom come to an end, and broken paths are waiting meanwhile.
constexpr unsigned kMostForced = 100;
constexpr unsigned kMostRounds = 20;

// It works in rounds. The first forces nothing. Each later one starts from the turns that the
// tables still take, and forces paths only for the trees that the one before has left unfinished.
class Mender {
 public:
  // `trees` has been surveyed.
  Mender(const Channels& channels, Turns& turns, Trees& trees, std::vector<PortNumber>& uplinks)
      : channels_(channels),
        turns_(turns),
        trees_(trees),
        uplinks_(uplinks),
        growth_(channels, turns, trees, uplinks.size()),
        detours_(channels, turns, trees, growth_, uplinks.size()) {}

  std::optional<Widening> mend(Damage damage) && {
    if (!mend_multicast()) return std::nullopt;
    for (unsigned round = 1; !mend_trees(std::move(damage)); ++round) {
      if (forced_ >= kMostForced || round == kMostRounds) return std::nullopt;
      widening_ = Widening::other_trees;
      turns_.forget();
      damage = trees_.survey();
      if (!turns_.settle(dropped_)) return std::nullopt;
    }
    return widening_;
  }

 private:
  Turns::Force force(std::size_t budget = kBudgets.back()) {
    const auto weigh = [this](const Turn& turn) {
      const auto [entry, is_new] =
          weights_.try_emplace({turn.in, turn.out, turn.feed, turn.layers});
      std::size_t& weight = entry->second;
      if (is_new) trees_.find_users(turn, [&](Lid, SwitchIndex) { ++weight; });
      return weight;
    };
    return {weigh, &dropped_, budget};
  }

  bool mend_multicast() {
    SpanningTree multicast(channels_, turns_, uplinks_);
    turns_.fix(multicast.all_turns());
    if (!turns_.settle(dropped_) || !multicast.join(force())) return false;
    uplinks_ = multicast.uplinks();
    return true;
  }

  // One round. False if some are unfinished.
  bool mend_trees(Damage damage) {
    std::set<Lid> may_force = std::exchange(unfinished_, {});
    while (forced_ < kMostForced) {
      for (; !dropped_.empty(); dropped_.pop_back()) {
        trees_.find_users(dropped_.back(),
                          [&](Lid lid, SwitchIndex sw) { damage[lid].push_back(sw); });
        widening_ = Widening::other_trees;
      }
      weights_.clear();
      if (damage.empty()) return unfinished_.empty();
      const auto broken = damage.extract(damage.begin());
      const Lid lid = broken.key();
      growth_.begin(trees_.of(lid), broken.mapped());
      if (!unfinished_.contains(lid) && !mend_tree(lid, may_force.erase(lid) > 0))
        unfinished_.insert(lid);
    }
    return false;
  }

  bool mend_tree(Lid lid, bool may_force) {
    detours_.begin();
    for (growth_.regrow(); !growth_.loose().empty(); growth_.regrow()) {
      widening_ = std::max(widening_, Widening::same_tree);
      // The LIDs of one switch are mostly stuck alike, and the searches that fail take longest.
      if (!may_force && std::ranges::any_of(trees_.lids_on(growth_.tree().target),
                                            [&](Lid other) { return unfinished_.contains(other); }))
        return false;
      const auto all = growth_.loose();
      const auto few = all.first(std::min(kMostSearched, all.size()));
      if (make_way(all, 2) || make_way(all, 4) || borrow(lid) || make_way(few, uplinks_.size()))
        continue;
      if (!may_force || ++forced_ > kMostForced) return false;
      force_way(few);
    }
    return true;
  }

  bool make_way(std::span<const SwitchIndex> stuck, std::size_t longest,
                const Turns::Force* by = nullptr) {
    return std::ranges::any_of(stuck,
                               [&](SwitchIndex sw) { return detours_.take(sw, longest, by); });
  }

  void force_way(std::span<const SwitchIndex> stuck) {
    const auto succeeds_within = [&](std::size_t budget) {
      const Turns::Force by = force(budget);
      return make_way(stuck, 3, &by);
    };
    if (std::ranges::any_of(kBudgets, succeeds_within)) return;
    turns_.release();
    if (std::ranges::none_of(kBudgets, succeeds_within))
      detours_.escape(stuck.front(), uplinks_, force());
  }

  // Another LID of the same switch has the same layers, so its paths fit. Each loose switch takes
  // that path; since the last of them stay, this ends with the other tree at worst.
  bool borrow(Lid own) {
    const Tree& tree = growth_.tree();
    for (const Lid lid : trees_.lids_on(tree.target)) {
      const Tree other = trees_.of(lid);
      if (lid == own || !trees_.is_sound(other)) continue;
      while (!growth_.loose().empty()) {
        Path whole;
        trees_.follow(other, growth_.loose().back(), whole);
        while (whole.size() > 1 && trees_.next(tree, channels_[whole.back()].from) == whole.back())
          whole.pop_back();
        growth_.reroute(whole);
        growth_.regrow();
      }
      return true;
    }
    return false;
  }

  const Channels& channels_;
  Turns& turns_;
  Trees& trees_;
  std::vector<PortNumber>& uplinks_;
  Growth growth_;
  Detours detours_;
  Widening widening_ = Widening::none;
  unsigned forced_ = 0;
  std::set<Lid> unfinished_;
  std::vector<Turn> dropped_;  // turns that paths in the tables take, and may no longer
  // As the tree in hand began.
  std::map<std::tuple<Channel, Channel, Feed, LayerMask>, std::size_t> weights_;
};

}  // namespace

std::optional<Widening> mend_tables(const Channels& channels, Turns& turns, Trees& trees,
                                    std::vector<PortNumber>& uplinks) {
  Damage damage = trees.survey();
  return Mender(channels, turns, trees, uplinks).mend(std::move(damage));
}

}  // namespace lanewise::repair
