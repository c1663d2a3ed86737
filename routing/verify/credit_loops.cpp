#include "routing/verify/credit_loops.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <boost/graph/compressed_sparse_row_graph.hpp>
#include <boost/graph/depth_first_search.hpp>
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

}  // namespace

Waits merged(const Waits& one, const Waits& other) {
  Waits both;
  both.reserve(one.size() + other.size());
  std::ranges::set_union(one, other, std::back_inserter(both));
  return both;
}

Result<void> check_for_credit_loop(const Fabric& fabric, const Waits& waits) {
  Buffer buffers = 0;
  for (const auto& [from, to] : waits) buffers = std::max({buffers, from + 1, to + 1});
  const Graph graph(boost::edges_are_sorted, waits.begin(), waits.end(), buffers, waits.size());
  std::vector<boost::default_color_type> colours(buffers, boost::white_color);
  std::vector<Buffer> path;
  std::vector<Buffer> cycle;
  const CycleFinder finder{{}, &path, &cycle};
  for (Buffer start = 0; start < buffers && cycle.empty(); ++start) {
    if (colours[start] != boost::white_color || out_degree(start, graph) == 0) continue;
    boost::depth_first_visit(graph, start, finder, colours.data(),
                             [&](Buffer, const Graph&) { return !cycle.empty(); });
  }
  if (cycle.empty()) return {};
  std::vector<std::string> steps;
  steps.reserve(cycle.size());
  for (const Buffer buffer : cycle) {
    steps.push_back(fmt::format("{} VL{}", fabric.describe(buffer / kSlCount), buffer % kSlCount));
  }
  return finding("VER003", "credit loop: " + describe_cycle(steps));
}

}  // namespace lanewise
