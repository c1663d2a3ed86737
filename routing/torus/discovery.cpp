#include "routing/torus/discovery.hpp"

#include <boost/pending/disjoint_sets.hpp>
#include <map>
#include <numeric>

#include "routing/lash/dimensions.hpp"
#include "routing/torus/orientation.hpp"

namespace lanewise::torus {
namespace {

// The lengths that the lines of one dimension have: the most usual, and the greatest.
struct Lengths {
  unsigned usual = 1;
  unsigned longest = 1;
};

Lengths line_lengths(const lash::SwitchGraph& graph, std::span<const lash::Dimension> dimension_of,
                     lash::Dimension dimension) {
  boost::disjoint_sets_with_storage<> lines(graph.size());
  for (lash::LinkIndex link = 0; link < graph.link_count(); ++link) {
    if (dimension_of[link] == dimension) lines.union_set(graph.from(link), graph.to(link));
  }
  std::vector<unsigned> length(graph.size());
  for (const SwitchIndex sw : graph.switches()) ++length[lines.find_set(sw)];
  std::map<unsigned, unsigned> switches_by_length;
  for (const unsigned count : length) switches_by_length[count] += count;
  Lengths lengths{1, switches_by_length.rbegin()->first};
  unsigned most = 0;
  for (const auto& [count, switches] : switches_by_length) {
    if (switches >= most) std::tie(lengths.usual, most) = std::pair(count, switches);
  }
  return lengths;
}

class Search {
 public:
  Search(const Fabric& fabric, const Neighbours& neighbours)
      : graph_(fabric),
        neighbours_(neighbours),
        effort_(neighbours.size()),
        links_(graph_.link_count() / 2),
        cost_to_beat_(links_ / 2 + 2) {
    for (const auto& near : neighbours) most_neighbours_ = std::max(most_neighbours_, near.size());
  }

  // The squares of the graph say which links are parallel, and so how long each axis is.
  void try_dimensions() {
    const std::vector<lash::Dimension> dimension_of = lash::find_dimensions(graph_);
    std::vector<Axis> usual;
    std::vector<Axis> longest;
    // They come by falling size, and a real one has a link at most switches.
    for (lash::Dimension dimension = 0; dimension < kMostAxes; ++dimension) {
      if (2 * std::ranges::count(dimension_of, dimension) <= graph_.size()) break;
      const Lengths lengths = line_lengths(graph_, dimension_of, dimension);
      usual.push_back({std::max(lengths.usual, 2U)});
      longest.push_back({lengths.longest});
    }
    try_hypothesis(dimension_of, usual);
    if (longest != usual) try_hypothesis(dimension_of, longest);
  }

  // A small or badly damaged fabric has too few squares for that, so every shape near its size is
  // tried.
  void try_all_shapes() {
    constexpr std::size_t kLinksPerStray = 128;
    constexpr std::size_t kMostSpurs = 8;
    const std::size_t switches = neighbours_.size();
    if (best_ && switches > kSmall && best_->fit.strays * kLinksPerStray < links_) return;
    std::vector<Axis> axes;
    for (std::size_t off = 0; off <= 2 + switches / 8; ++off) {
      try_factors(switches + off, axes);
      if (off > 0 && off <= kMostSpurs && 2 * off < switches) try_factors(switches - off, axes);
    }
  }

  std::optional<Placement> best() && { return std::move(best_); }

 private:
  static constexpr unsigned kMostAxes = 16;
  static constexpr unsigned kAttempts = 4;
  static constexpr unsigned kAttemptsIfSmall = 24;
  static constexpr std::size_t kSmall = 64;

  // Whether the fabric's links, width and greatest degree alone leave the shape a chance.
  [[nodiscard]] bool could_win(std::span<const Axis> axes) const {
    double cells = 1;
    for (const Axis& axis : axes) cells *= axis.radix;
    if (cells > kMaxCells) return false;
    std::size_t as_mesh = 0;
    std::size_t as_torus = 0;
    std::size_t width = 0;
    std::size_t degree = 0;
    for (const Axis& axis : axes) {
      width += axis.radix / 2;
      degree += std::min(axis.radix - 1, 2U);
      const std::size_t lines = static_cast<std::size_t>(cells) / axis.radix;
      as_mesh += lines * (axis.radix - 1);
      as_torus += lines * (axis.radix > 2 ? axis.radix : axis.radix - 1);
    }
    if (width > graph_.diameter() + 1U || degree > most_neighbours_ + 1) return false;
    const std::size_t missing = as_mesh - std::min(as_mesh, links_);
    const std::size_t strays = links_ - std::min(as_torus, links_);
    return missing + Fit::kCostOfStray * strays < cost_to_beat_ && !effort_.is_spent();
  }

  void try_shape(std::span<const Axis> axes, const Start& start) {
    const unsigned attempts = 2 * neighbours_.size() <= kSmall ? kAttemptsIfSmall : kAttempts;
    Placement placement = place_switches(neighbours_, axes, start, attempts, effort_);
    if (placement.fit.cost() >= cost_to_beat_) return;
    cost_to_beat_ = placement.fit.cost();
    best_ = std::move(placement);
  }

  // A switch at the origin, and a neighbour of it along each axis.
  [[nodiscard]] std::optional<Start> start_at(SwitchIndex sw,
                                              std::span<const lash::Dimension> dimension_of,
                                              std::span<const Axis> axes) const {
    Start start{std::vector<Cell>(graph_.size(), kNone)};
    start.cell_of[sw] = 0;
    const auto links = graph_.links_from(sw);
    Cell stride = 1;
    for (unsigned axis = 0; axis < axes.size(); stride *= axes[axis++].radix) {
      const auto link = std::find_if(links.begin(), links.end(), [&](lash::LinkIndex index) {
        return dimension_of[index] == axis;
      });
      if (link == links.end()) return std::nullopt;
      start.cell_of[graph_.to(*link)] = stride;
    }
    return start;
  }

  // From a corner, if there is one, a mesh grows without a guess. Further starts are for when the
  // first has a stray link.
  void try_hypothesis(std::span<const lash::Dimension> dimension_of, std::span<const Axis> axes) {
    std::vector<SwitchIndex> roots(graph_.size());
    std::iota(roots.begin(), roots.end(), 0);
    std::ranges::stable_sort(roots, {}, [&](SwitchIndex sw) { return neighbours_[sw].size(); });
    for (std::size_t next = 0; next < roots.size() && could_win(axes); ++next) {
      const auto start = start_at(roots[next], dimension_of, axes);
      if (!start) continue;
      try_shape(axes, *start);
      if (best_ && best_->fit.strays == 0) return;
      next += roots.size() / kAttempts;
    }
  }

  // In every order, since the first guesses decide which links belong to which axis.
  // NOLINTNEXTLINE(misc-no-recursion): as deep as a number has factors
  void try_factors(std::size_t cells, std::vector<Axis>& axes) {
    effort_.spend(1);
    if (cells == 1 && could_win(axes))
      try_shape(axes, {std::vector<Cell>(neighbours_.size(), kNone)});
    for (auto radix = static_cast<unsigned>(cells); radix > 1 && !effort_.is_spent(); --radix) {
      if (cells % radix != 0) continue;
      axes.push_back({radix});
      try_factors(cells / radix, axes);
      axes.pop_back();
    }
  }

  lash::SwitchGraph graph_;
  const Neighbours& neighbours_;
  Effort effort_;
  std::size_t links_;
  std::size_t cost_to_beat_;
  std::size_t most_neighbours_ = 0;
  std::optional<Placement> best_;
};

}  // namespace

std::optional<Placement> find_torus(const Fabric& fabric, const Neighbours& neighbours) {
  if (neighbours.empty()) return std::nullopt;
  Search search(fabric, neighbours);
  search.try_dimensions();
  search.try_all_shapes();
  const std::optional<Placement> best = std::move(search).best();
  return best ? std::optional(oriented(neighbours, *best)) : std::nullopt;
}

}  // namespace lanewise::torus
