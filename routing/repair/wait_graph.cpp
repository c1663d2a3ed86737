#include "routing/repair/wait_graph.hpp"

#include <algorithm>

namespace lanewise::repair {
namespace {

// Between labels after a sort, so that buffers can later move in between.
constexpr std::int64_t kGap = std::int64_t{1} << 36;

}  // namespace

void WaitGraph::add_unchecked(Wait wait) {
  EdgeIndex& out = nodes_[wait.from].first[ahead];
  EdgeIndex& in = nodes_[wait.to].first[behind];
  edges_.push_back({{wait.to, wait.from}, {out, in}});
  out = in = static_cast<EdgeIndex>(edges_.size() - 1);
}

bool WaitGraph::sort() {
  std::vector<std::uint32_t> waiting(nodes_.size());
  for (const Edge& edge : edges_) {
    if (edge.far[ahead] != kNone) ++waiting[edge.far[ahead]];
  }
  std::vector<Buffer> order;
  order.reserve(nodes_.size());
  for (Buffer buffer = 0; buffer < nodes_.size(); ++buffer) {
    if (waiting[buffer] == 0) order.push_back(buffer);
  }
  for (std::size_t place = 0; place < order.size(); ++place) {
    Node& node = nodes_[order[place]];
    node.label = static_cast<Label>(place) * kGap;
    for (EdgeIndex edge = node.first[ahead]; edge != kNone; edge = edges_[edge].next[ahead]) {
      if (--waiting[edges_[edge].far[ahead]] == 0) order.push_back(edges_[edge].far[ahead]);
    }
  }
  return order.size() == nodes_.size();
}

bool WaitGraph::has(Wait wait) const {
  EdgeIndex edge = nodes_[wait.from].first[ahead];
  while (edge != kNone && edges_[edge].far[ahead] != wait.to) edge = edges_[edge].next[ahead];
  return edge != kNone;
}

bool WaitGraph::add(Wait wait) {
  if (nodes_[wait.from].label < nodes_[wait.to].label) {
    if (has(wait)) return true;
  } else if (!make_way(wait)) {
    return false;
  }
  add_unchecked(wait);
  return true;
}

void WaitGraph::rewind(std::size_t mark) {
  for (; edges_.size() > mark; edges_.pop_back()) {
    const Edge& edge = edges_.back();
    nodes_[edge.far[behind]].first[ahead] = edge.next[ahead];
    nodes_[edge.far[ahead]].first[behind] = edge.next[behind];
  }
}

void WaitGraph::remove(Wait wait) {
  const auto unlink = [&](Side side, Buffer near, Buffer far) {
    EdgeIndex* link = &nodes_[near].first[side];
    while (edges_[*link].far[side] != far) link = &edges_[*link].next[side];
    const EdgeIndex edge = *link;
    *link = edges_[edge].next[side];
    edges_[edge].far[side] = kNone;
  };
  unlink(ahead, wait.from, wait.to);
  unlink(behind, wait.to, wait.from);
}

// Searches from both ends by turns, between their labels. If the searches meet, there is a cycle.
// Otherwise the side that is exhausted first moves past the other end.
bool WaitGraph::make_way(Wait wait) {
  stamp_ += 2;
  const auto begin = [&](Side side, Buffer start, Label limit) {
    Search& search = searches_[side];
    search.found.assign(1, start);
    search.done = 0;
    search.limit = limit;
    search.beyond = limit + kGap;
    nodes_[start].seen = stamp_ + side;
  };
  begin(ahead, wait.to, nodes_[wait.from].label);
  begin(behind, wait.from, -nodes_[wait.to].label);
  for (;;) {
    const Side side =
        searches_[ahead].found.size() <= searches_[behind].found.size() ? ahead : behind;
    if (!(side == ahead ? step<ahead>() : step<behind>())) return false;
    if (searches_[side].done < searches_[side].found.size()) continue;
    if (relabel(side)) return true;
    sort();
    return nodes_[wait.from].label < nodes_[wait.to].label || make_way(wait);
  }
}

template <WaitGraph::Side side>
bool WaitGraph::step() {
  Search& search = searches_[side];
  for (EdgeIndex edge = nodes_[search.found[search.done++]].first[side]; edge != kNone;
       edge = edges_[edge].next[side]) {
    Node& node = nodes_[edges_[edge].far[side]];
    const Label label = side == ahead ? node.label : -node.label;
    if (label > search.limit) {
      search.beyond = std::min(search.beyond, label);
    } else if (node.seen < stamp_) {
      node.seen = stamp_ + side;
      search.found.push_back(edges_[edge].far[side]);
    } else if (node.seen != stamp_ + side) {
      return false;
    }
  }
  return true;
}

// False if the gap has become too narrow.
bool WaitGraph::relabel(Side side) {
  Search& search = searches_[side];
  const Label sign = side == ahead ? 1 : -1;
  const Label stride = (search.beyond - search.limit) / static_cast<Label>(search.found.size() + 1);
  if (stride == 0) return false;
  std::ranges::sort(search.found, {},
                    [&](Buffer buffer) { return std::pair(sign * nodes_[buffer].label, buffer); });
  Label label = search.limit;
  for (const Buffer buffer : search.found) nodes_[buffer].label = sign * (label += stride);
  return true;
}

std::vector<WaitGraph::Wait> WaitGraph::cycle_with(Wait wait) {
  stamp_ += 2;
  std::vector<std::pair<Buffer, std::size_t>> found{{wait.to, 0}};  // each with the one before it
  std::size_t place = 0;
  for (; found.at(place).first != wait.from; ++place) {
    for (EdgeIndex edge = nodes_[found[place].first].first[ahead]; edge != kNone;
         edge = edges_[edge].next[ahead]) {
      Node& node = nodes_[edges_[edge].far[ahead]];
      if (node.seen == stamp_ || node.label > nodes_[wait.from].label) continue;
      node.seen = stamp_;
      found.emplace_back(edges_[edge].far[ahead], place);
    }
  }
  std::vector<Wait> cycle;
  for (; place != 0; place = found[place].second)
    cycle.push_back({found[found[place].second].first, found[place].first});
  return cycle;
}

}  // namespace lanewise::repair
