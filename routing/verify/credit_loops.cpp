#include "routing/verify/credit_loops.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <boost/graph/compressed_sparse_row_graph.hpp>
#include <boost/graph/depth_first_search.hpp>
#include <boost/range/iterator_range_core.hpp>
#include <iterator>

#include "routing/verify/finding.hpp"

namespace lanewise {
namespace {

using Graph =
    boost::compressed_sparse_row_graph<boost::directedS, boost::no_property, boost::no_property,
                                       boost::no_property, Buffer, std::size_t>;

struct CycleFinder : boost::default_dfs_visitor {
  std::vector<Buffer>* path;
  std::vector<Buffer>* cycle;

  void discover_vertex(Buffer buffer, const Graph& /*graph*/) const { path->push_back(buffer); }
  void finish_vertex(Buffer /*buffer*/, const Graph& /*graph*/) const { path->pop_back(); }
  void back_edge(Graph::edge_descriptor edge, const Graph& graph) const {
    if (cycle->empty()) cycle->assign(std::ranges::find(*path, target(edge, graph)), path->end());
  }
};

// A depth-first search wanders, and an operator has to read the loop.
std::vector<Buffer> shortened(const Graph& graph, std::vector<Buffer> cycle) {
  constexpr std::size_t kMostStarts = 8;
  const std::vector<Buffer> starts = cycle;
  for (std::size_t i = 0; i < starts.size(); i += 1 + starts.size() / kMostStarts) {
    std::vector<Buffer> before(num_vertices(graph), kNone);
    std::vector<Buffer> order{starts[i]};
    for (std::size_t next = 0; before[starts[i]] == kNone; ++next) {
      for (const Buffer to : boost::make_iterator_range(adjacent_vertices(order[next], graph))) {
        if (before[to] != kNone) continue;
        before[to] = order[next];
        order.push_back(to);
      }
    }
    std::vector<Buffer> way{before[starts[i]]};
    while (way.back() != starts[i]) way.push_back(before[way.back()]);
    if (way.size() < cycle.size()) cycle.assign(way.rbegin(), way.rend());
  }
  return cycle;
}

Graph graph_of(const Waits& waits) {
  Buffer buffers = 0;
  for (const auto& [from, to] : waits) buffers = std::max({buffers, from + 1, to + 1});
  return {boost::edges_are_sorted, waits.begin(), waits.end(), buffers, waits.size()};
}

std::vector<Buffer> any_cycle(const Graph& graph) {
  const Buffer buffers = num_vertices(graph);
  std::vector<boost::default_color_type> colours(buffers, boost::white_color);
  std::vector<Buffer> path;
  std::vector<Buffer> cycle;
  const CycleFinder finder{{}, &path, &cycle};
  for (Buffer start = 0; start < buffers && cycle.empty(); ++start) {
    if (colours[start] != boost::white_color || out_degree(start, graph) == 0) continue;
    boost::depth_first_visit(graph, start, finder, colours.data(),
                             [&](Buffer, const Graph&) { return !cycle.empty(); });
  }
  return cycle;
}

}  // namespace

Waits merged(const Waits& one, const Waits& other) {
  Waits both;
  both.reserve(one.size() + other.size());
  std::ranges::set_union(one, other, std::back_inserter(both));
  return both;
}

std::vector<Buffer> find_credit_loop(const Waits& waits) {
  const Graph graph = graph_of(waits);
  return shortened(graph, any_cycle(graph));
}

std::unexpected<Diagnostics> credit_loop_finding(const Fabric& fabric,
                                                 std::span<const Buffer> loop) {
  std::vector<std::string> steps;
  for (const Buffer buffer : loop)
    steps.push_back(fmt::format("{} VL{}", fabric.describe(buffer / kSlCount), buffer % kSlCount));
  return finding("VER003", "credit loop: " + describe_cycle(steps));
}

Result<void> check_for_credit_loop(const Fabric& fabric, const Waits& waits) {
  const std::vector<Buffer> loop = any_cycle(graph_of(waits));
  return loop.empty() ? Result<void>{} : credit_loop_finding(fabric, loop);
}

}  // namespace lanewise
