// Which buffers wait for which. It stays free of cycles: every wait leads to a higher label.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "routing/fabric/ids.hpp"

namespace lanewise::repair {

class WaitGraph {
 public:
  using Buffer = std::uint32_t;
  struct Wait {
    Buffer from;
    Buffer to;
    bool operator==(const Wait&) const = default;
  };

  explicit WaitGraph(std::size_t buffers) : nodes_(buffers) {}

  void reserve(std::size_t waits) { edges_.reserve(waits); }

  // For filling it at the start: no check until `sort`, which is false if there is a cycle.
  void add_unchecked(Wait wait);
  bool sort();

  [[nodiscard]] bool has(Wait wait) const;

  // False if it would close a cycle.
  bool add(Wait wait);

  // `rewind` takes back all that was added since `mark`, with no `remove` in between.
  [[nodiscard]] std::size_t mark() const { return edges_.size(); }
  void rewind(std::size_t mark);

  void remove(Wait wait);

  // The other waits of a shortest cycle that `wait` would close.
  std::vector<Wait> cycle_with(Wait wait);

 private:
  using Label = std::int64_t;
  using EdgeIndex = std::uint32_t;
  enum Side : std::uint8_t { ahead, behind };

  // Each edge is in a list of the buffer at either end.
  struct Edge {
    std::array<Buffer, 2> far;      // by Side
    std::array<EdgeIndex, 2> next;  // by Side
  };
  struct Node {
    Label label = 0;
    std::array<EdgeIndex, 2> first{kNone, kNone};  // by Side
    std::uint32_t seen = 0;
  };

  // Labels are negated for the side behind, so that both sides search upwards.
  struct Search {
    std::vector<Buffer> found;
    std::size_t done = 0;
    Label limit = 0;
    Label beyond = 0;  // the least label above the limit that a wait of `found` leads to
  };

  bool make_way(Wait wait);
  template <Side side>
  bool step();
  bool relabel(Side side);

  std::vector<Node> nodes_;
  std::vector<Edge> edges_;
  std::array<Search, 2> searches_;
  std::uint32_t stamp_ = 0;
};

}  // namespace lanewise::repair
