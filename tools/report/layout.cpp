#include "tools/report/layout.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <numbers>
#include <numeric>

namespace lanewise::page {
namespace {

using Switches = std::vector<SwitchIndex>;

constexpr double kWidestSpacing = 110;

// By switch, once for each cable.
std::vector<Switches> neighbours_in(const Fabric& fabric) {
  std::vector<Switches> neighbours(fabric.switch_count());
  for (PortIndex port = 0; port < fabric.ports().size(); ++port) {
    if (fabric.is_trunk(port))
      neighbours[fabric.port(port).node].push_back(fabric.port(port).peer_switch);
  }
  return neighbours;
}

// Hops from the nearest leaf. Spines have a host or two as well, so a leaf is a switch with many
// hosts that is not cabled to one with more.
std::vector<unsigned> ranks_of(const Fabric& fabric, const std::vector<Switches>& neighbours) {
  const auto hosts_on = [&](SwitchIndex sw) { return fabric.hosts_on(sw).size(); };
  Switches by_hosts(neighbours.size());
  std::iota(by_hosts.begin(), by_hosts.end(), 0);
  std::ranges::stable_sort(by_hosts, std::greater{}, hosts_on);
  std::vector<unsigned> ranks(neighbours.size(), kNone);
  Switches queue;
  for (const SwitchIndex sw : by_hosts) {
    if (hosts_on(sw) * 8 < hosts_on(by_hosts.front()) || hosts_on(sw) == 0) break;
    if (std::ranges::any_of(neighbours[sw], [&](SwitchIndex near) { return ranks[near] == 0; }))
      continue;
    ranks[sw] = 0;
    queue.push_back(sw);
  }
  for (std::size_t next = 0; next < queue.size(); ++next) {
    for (const SwitchIndex near : neighbours[queue[next]]) {
      if (ranks[near] != kNone) continue;
      ranks[near] = ranks[queue[next]] + 1;
      queue.push_back(near);
    }
  }
  std::ranges::replace(ranks, kNone, 0U);
  return ranks;
}

Layout tree_layout(const Fabric& fabric) {
  constexpr double kSide = 70;
  constexpr double kLabelRoom = 110;
  const std::vector<Switches> neighbours = neighbours_in(fabric);
  const std::vector<unsigned> ranks = ranks_of(fabric, neighbours);
  std::vector<Switches> rows(std::ranges::max(ranks) + 1);
  for (SwitchIndex sw = 0; sw < ranks.size(); ++sw) rows[ranks[sw]].push_back(sw);

  Layout layout;
  layout.kind = Layout::Kind::tree;
  layout.caption = fmt::format("A tree of {} ranks, with the leaves at the bottom.", rows.size());
  const double step = std::clamp(560.0 / static_cast<double>(rows.size()), 60.0, 260.0);
  layout.height = 2 * kLabelRoom + step * static_cast<double>(rows.size() - 1);
  layout.spacing = kWidestSpacing;
  layout.places.resize(ranks.size());
  for (unsigned rank = 0; rank < rows.size(); ++rank) {
    // Leaves of one pod stand together, and every other switch above those that it serves.
    std::vector<double> pull(ranks.size());
    for (const SwitchIndex sw : rows[rank]) {
      unsigned below = 0;
      for (const SwitchIndex near : neighbours[sw]) {
        if (ranks[near] + 1 == rank) pull[sw] += (layout.places[near].at.x - pull[sw]) / ++below;
      }
      if (rank == 0 && !neighbours[sw].empty()) pull[sw] = std::ranges::min(neighbours[sw]);
    }
    std::ranges::stable_sort(rows[rank], {}, [&](SwitchIndex sw) {
      return std::pair(std::lround(pull[sw]), std::string_view(fabric.switches()[sw].name));
    });
    const double gap = (Layout::kWidth - 2 * kSide) / static_cast<double>(rows[rank].size());
    const double y = layout.height - kLabelRoom - step * rank;
    layout.spacing = std::min(layout.spacing, gap);
    layout.headings.push_back({{4, y + 4}, fmt::format("rank {}", rank)});
    for (std::size_t i = 0; i < rows[rank].size(); ++i)
      layout.places[rows[rank][i]] = {{kSide + gap * (static_cast<double>(i) + 0.5), y},
                                      rank == 0 ? 55.0 : -55.0};
  }
  return layout;
}

Layout grid_layout(const Fabric& fabric, const TorusLayout& torus) {
  Layout layout;
  layout.kind = Layout::Kind::grid;
  std::vector<std::size_t> axes;
  for (std::size_t axis = 0; axis < torus.axes.size(); ++axis) {
    if (torus.axes[axis].radix == 1) continue;
    axes.push_back(axis);
    layout.radices.push_back(torus.axes[axis].radix);
  }
  layout.radices.resize(std::max<std::size_t>(2, axes.size()), 1);
  const unsigned planes =
      std::accumulate(layout.radices.begin() + 2, layout.radices.end(), 1U, std::multiplies{});
  const Point cells{layout.radices[0] + 1.0, layout.radices[1] + 1.0};
  const auto columns =
      std::clamp<unsigned>(std::lround(std::sqrt(1.5 * planes * cells.y / cells.x)), 1, planes);
  const unsigned rows = (planes + columns - 1) / columns;
  constexpr double kHeadingRoom = 16;
  layout.spacing = std::min(kWidestSpacing, Layout::kWidth / (columns * cells.x));
  const Point panel = cells * layout.spacing + Point{0, kHeadingRoom};
  layout.height = rows * panel.y;
  layout.caption = fmt::format(
      "A {}. Stubs at the edges are cables that wrap round{}.", torus.shape(),
      planes > 1 ? ", and slanted ones lead to the next plane (up) or the one before (down)" : "");

  std::map<Cell, unsigned> sharing;
  std::map<unsigned, Layout::Heading> headings;
  for (const Node& node : fabric.switches()) {
    const Cell cell = torus.cell_of(node.guid).value_or(0);
    const std::vector<unsigned> all = torus.coordinates(cell);
    std::vector<unsigned>& place = layout.coordinates.emplace_back(layout.radices.size());
    std::string heading;
    for (std::size_t i = 0; i < axes.size(); ++i) {
      place[i] = all[axes[i]];
      if (i >= 2) heading += fmt::format("{} = {}  ", axis_name(axes[i]), place[i]);
    }
    const unsigned plane = cell / (layout.radices[0] * layout.radices[1]);
    const unsigned row = plane / columns;
    const Point corner{(Layout::kWidth - columns * panel.x) / 2 + plane % columns * panel.x,
                       row * panel.y + kHeadingRoom};
    headings[plane] = {corner + Point{layout.spacing, layout.spacing / 4}, heading};
    // A spur shares its cell with the switch that it hangs on.
    const double aside = 0.3 * (1 - std::pow(0.5, sharing[cell]++));
    layout.places.push_back(
        {corner + Point{place[0] + 1 - 2 * aside, place[1] + 1 - 2 * aside} * layout.spacing, 30});
  }
  for (auto& entry : headings) layout.headings.push_back(std::move(entry.second));
  return layout;
}

// Each switch follows the one before it with the most cables to the last few, which keeps the
// groups of a dragonfly and the rows of a HyperX together.
Switches circle_order(const std::vector<Switches>& neighbours) {
  constexpr double kFading = 0.8;
  std::vector<double> pull(neighbours.size());
  Switches left(neighbours.size());
  std::iota(left.begin(), left.end(), 0);
  Switches order;
  while (!left.empty()) {
    const auto next = std::ranges::max_element(left, {}, [&](SwitchIndex sw) { return pull[sw]; });
    order.push_back(*next);
    left.erase(next);
    for (double& each : pull) each *= kFading;
    for (const SwitchIndex near : neighbours[order.back()]) ++pull[near];
  }
  return order;
}

Layout circle_layout(const Fabric& fabric, std::string caption) {
  constexpr double kLabelRoom = 110;
  const Switches order = circle_order(neighbours_in(fabric));
  const auto count = static_cast<double>(std::max<std::size_t>(1, order.size()));
  const double radius = std::clamp(20 * count, 120.0, 400.0);
  Layout layout;
  layout.caption = std::move(caption);
  layout.height = 2 * (radius + kLabelRoom);
  layout.spacing = std::min(kWidestSpacing, 2 * std::numbers::pi * radius / count);
  layout.places.resize(order.size());
  for (std::size_t i = 0; i < order.size(); ++i) {
    const double turn = static_cast<double>(i) / count;
    const Point outward{std::cos(2 * std::numbers::pi * turn),
                        std::sin(2 * std::numbers::pi * turn)};
    layout.places[order[i]] = {Point{Layout::kWidth / 2, layout.height / 2} + outward * radius,
                               360 * turn};
  }
  return layout;
}

bool is_ring(const TorusLayout& torus) {
  return std::ranges::count_if(torus.axes, [](const auto& axis) { return axis.radix > 1; }) == 1 &&
         std::ranges::any_of(torus.axes, [](const auto& axis) { return axis.wraps; });
}

}  // namespace

std::optional<Point> Layout::stub(SwitchIndex from, SwitchIndex to) const {
  constexpr double kLength = 0.42;
  for (std::size_t axis = 0; axis < radices.size(); ++axis) {
    const int step =
        static_cast<int>(coordinates[to][axis]) - static_cast<int>(coordinates[from][axis]);
    if (step == 0 || (axis < 2 && std::abs(step) == 1)) continue;
    const double sign = (step > 0) == (std::abs(step) == 1) ? 1 : -1;
    const double angle = axis < 2 ? std::numbers::pi / 2 * static_cast<double>(axis)
                                  : -std::numbers::pi / 2 * static_cast<double>(axis - 1) /
                                        static_cast<double>(radices.size() - 1);
    return Point{std::cos(angle), std::sin(angle)} * (sign * kLength * spacing);
  }
  return std::nullopt;
}

bool is_tree(const Fabric& fabric) {
  const std::vector<Switches> neighbours = neighbours_in(fabric);
  const std::vector<unsigned> ranks = ranks_of(fabric, neighbours);
  std::size_t cables = 0;
  std::size_t level_cables = 0;
  std::size_t hosts = 0;
  std::size_t high_hosts = 0;
  for (SwitchIndex sw = 0; sw < ranks.size(); ++sw) {
    cables += neighbours[sw].size();
    level_cables += std::ranges::count(neighbours[sw], ranks[sw],
                                       [&](SwitchIndex near) { return ranks[near]; });
    hosts += fabric.hosts_on(sw).size();
    high_hosts += ranks[sw] > 0 ? fabric.hosts_on(sw).size() : 0;
  }
  return hosts > 0 && cables > 0 && level_cables * 4 <= cables && high_hosts * 3 < hosts;
}

Layout lay_out(const Fabric& fabric, const std::optional<TorusLayout>& torus) {
  if (torus && is_ring(*torus)) return circle_layout(fabric, fmt::format("A {}.", torus->shape()));
  if (torus) return grid_layout(fabric, *torus);
  if (is_tree(fabric)) return tree_layout(fabric);
  return circle_layout(fabric, "Neither a tree nor a torus, so the switches stand on a circle.");
}

}  // namespace lanewise::page
