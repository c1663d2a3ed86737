#include "routing/torus/placement.hpp"

#include <iterator>
#include <numeric>
#include <random>
#include <tuple>

namespace lanewise::torus {
namespace {

// Grows like a crystal, always where the evidence is strongest, so it goes round damage and fills
// it in last. Evidence is counted and not demanded, since a cable may be in the wrong socket.
class Growth {
 public:
  Growth(const Neighbours& neighbours, const Grid& grid, const Start& start, unsigned attempt,
         Effort& effort)
      : neighbours_(neighbours),
        grid_(grid),
        effort_(effort),
        attempt_(attempt),
        random_(attempt),
        cell_of_(neighbours.size(), kNone),
        placed_near_(neighbours.size()),
        state_(grid.size(), State::free) {
    for (const Cell cell : start.reserved) state_[cell] = State::reserved;
    for (SwitchIndex sw = 0; sw < cell_of_.size(); ++sw) {
      if (start.cell_of[sw] != kNone) place(sw, start.cell_of[sw]);
    }
    if (placed_.empty() && !cell_of_.empty()) place(pick_root(), 0);
  }

  std::vector<Cell> grow() {
    do {
      place_corners();
    } while (!effort_.is_spent() && place_likeliest());
    attach_spurs();
    return cell_of_;
  }

  [[nodiscard]] bool has_guessed() const { return has_guessed_; }

 private:
  enum class State : std::uint8_t { free, reserved, taken };

  struct Option {
    Cell cell;
    unsigned links;        // to switches in the cells around it
    bool is_across;        // a dateline, which a mesh's links are not
    unsigned squares = 0;  // neighbours without a cell that could then stand next to it
  };
  using Options = std::vector<Option>;

  struct Choice {
    SwitchIndex sw = kNone;
    Cell cell = 0;
    bool is_sure = false;  // no other cell does as well
    unsigned links = 0;
    unsigned squares = 0;
    bool is_natural = false;  // none but those across a dateline does as well
    std::size_t degree = 0;
    std::uint32_t luck = 0;

    [[nodiscard]] auto merit() const {
      return std::tie(is_sure, links, squares, is_natural, degree, luck);
    }
  };

  // One whose cables are all there, if there is such a switch.
  SwitchIndex pick_root() {
    has_guessed_ = true;
    const auto oddness = [&](SwitchIndex sw) {
      const auto [fewer, more] = std::minmax({neighbours_[sw].size(), grid_.degree()});
      return more - fewer;
    };
    std::vector<SwitchIndex> order(cell_of_.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::rotate(order,
                        order.begin() + static_cast<std::ptrdiff_t>(chance() % order.size()));
    return *std::ranges::min_element(order, {}, oddness);
  }

  std::uint32_t chance() { return attempt_ == 0 ? 0 : random_(); }

  void place(SwitchIndex sw, Cell cell) {
    cell_of_[sw] = cell;
    state_[cell] = State::taken;
    placed_.push_back(sw);
    for (const SwitchIndex near : neighbours_[sw]) {
      if (cell_of_[near] != kNone) continue;
      (++placed_near_[near] == 1 ? frontier_ : corners_).push_back(near);
    }
  }

  // The free cells that are next to the most of the switch's placed neighbours.
  void list_options(SwitchIndex sw, Options& options) {
    effort_.spend(1);
    options.clear();
    unsigned most = 1;
    for (const SwitchIndex near : neighbours_[sw]) {
      if (cell_of_[near] == kNone) continue;
      for (const Cell cell : grid_.neighbours(cell_of_[near])) {
        if (state_[cell] == State::taken) continue;
        const auto known = std::ranges::find(options, cell, &Option::cell);
        if (known == options.end()) {
          options.push_back({cell, 1, grid_.is_across(cell_of_[near], cell)});
        } else {
          most = std::max(most, ++known->links);
        }
      }
    }
    std::erase_if(options, [&](const Option& option) { return option.links < most; });
  }

  // Three corners of a square fix the fourth.
  void place_corners() {
    for (; corners_done_ < corners_.size(); ++corners_done_) {
      const SwitchIndex sw = corners_[corners_done_];
      if (cell_of_[sw] != kNone) continue;
      list_options(sw, options_);
      if (options_.size() == 1 && options_[0].links > 1) place(sw, options_[0].cell);
    }
  }

  void count_squares(SwitchIndex sw) {
    for (const SwitchIndex near : neighbours_[sw]) {
      if (cell_of_[near] != kNone || placed_near_[near] == 0) continue;
      list_options(near, theirs_);
      for (Option& option : options_) {
        const auto is_beside = [&](const Option& other) {
          return grid_.adjacent(option.cell, other.cell);
        };
        if (std::ranges::any_of(theirs_, is_beside)) ++option.squares;
      }
    }
  }

  // All options explain as many cables. This one needs the fewest to have failed.
  [[nodiscard]] const Option& loneliest() const {
    return *std::ranges::min_element(options_, {}, [&](const Option& option) {
      return std::ranges::count_if(grid_.neighbours(option.cell), [&](Cell cell) {
        return state_[cell] == State::taken && !grid_.is_across(option.cell, cell);
      });
    });
  }

  Choice choose_for(SwitchIndex sw) {
    list_options(sw, options_);
    if (options_.empty()) return {};
    count_squares(sw);
    const auto worth = [&](const Option& option) {
      return 2 * option.squares + (state_[option.cell] == State::free ? 1 : 0);
    };
    const unsigned most = worth(std::ranges::max(options_, {}, worth));
    std::erase_if(options_, [&](const Option& option) { return worth(option) < most; });
    const bool is_sure = options_.size() == 1;
    if (attempt_ == 0 && !std::ranges::all_of(options_, &Option::is_across))
      std::erase_if(options_, [](const Option& option) { return option.is_across; });
    const Option& best = attempt_ == 0 ? loneliest() : options_[chance() % options_.size()];
    return {sw,
            best.cell,
            is_sure,
            best.links,
            best.squares,
            options_.size() == 1,
            neighbours_[sw].size(),
            chance()};
  }

  bool place_likeliest() {
    std::erase_if(frontier_, [&](SwitchIndex sw) { return cell_of_[sw] != kNone; });
    Choice best;
    for (const SwitchIndex sw : frontier_) {
      const Choice choice = choose_for(sw);
      if (choice.sw == kNone) continue;
      if (best.sw == kNone || choice.merit() > best.merit()) best = choice;
      if (choice.is_sure && choice.links + choice.squares > 1) break;
    }
    if (best.sw == kNone) return false;
    has_guessed_ |= !best.is_sure;
    place(best.sw, best.cell);
    return true;
  }

  void attach_spurs() {
    for (std::size_t done = 0; done < placed_.size();) {
      const SwitchIndex sw = placed_[done++];
      for (const SwitchIndex near : neighbours_[sw]) {
        if (cell_of_[near] == kNone) place(near, cell_of_[sw]);
      }
    }
    std::ranges::replace(cell_of_, kNone, 0);
  }

  const Neighbours& neighbours_;
  const Grid& grid_;
  Effort& effort_;
  unsigned attempt_;
  std::minstd_rand random_;
  std::vector<Cell> cell_of_;
  std::vector<unsigned> placed_near_;  // by switch: its neighbours that have a cell
  std::vector<State> state_;           // by cell
  std::vector<SwitchIndex> placed_;
  std::vector<SwitchIndex> frontier_;  // those with a placed neighbour
  std::vector<SwitchIndex> corners_;   // those with several, listed anew with each
  std::size_t corners_done_ = 0;
  Options options_;
  Options theirs_;
  bool has_guessed_ = false;
};

}  // namespace

Placement place_switches(const Neighbours& neighbours, std::span<const Axis> axes,
                         const Start& start, unsigned attempts, Effort& effort) {
  const Grid grid(axes);
  Placement best{{axes.begin(), axes.end()}, {}, {}};
  // A ring of four is also a square, so a line of four can be bent into another axis with no stray.
  const bool can_bend = std::ranges::contains(axes, 4U, &Axis::radix);
  const auto is_settled = [&] { return can_bend ? best.fit.cost() == 0 : best.fit.strays == 0; };
  for (unsigned attempt = 0; attempt < attempts; ++attempt) {
    effort.spend(grid.size());
    Growth growth(neighbours, grid, start, attempt, effort);
    std::vector<Cell> cell_of = growth.grow();
    Fit fit = measure_fit(neighbours, grid, cell_of);
    if (attempt == 0 || fit.cost() < best.fit.cost()) {
      best.cell_of = std::move(cell_of);
      best.fit = std::move(fit);
    }
    if (is_settled() || !growth.has_guessed() || effort.is_spent()) break;
  }
  return best;
}

TorusLayout layout_of(const Fabric& fabric, const Placement& placement,
                      std::span<const TorusLayout::Place> earlier) {
  std::vector<TorusLayout::Place> present;
  present.reserve(fabric.switch_count());
  for (SwitchIndex sw = 0; sw < fabric.switch_count(); ++sw)
    present.push_back({fabric.switches()[sw].guid, placement.cell_of[sw]});
  TorusLayout layout{placement.axes, {}};
  std::ranges::set_union(present, earlier, std::back_inserter(layout.places), {},
                         &TorusLayout::Place::guid, &TorusLayout::Place::guid);
  return layout;
}

}  // namespace lanewise::torus
