// One layer's turns, kept free of cycles by a topological order of the links that is updated as
// turns are added (Pearce and Kelly, 2006).
#pragma once

#include <vector>

#include "routing/lash/switch_graph.hpp"

namespace lanewise::lash {

class AcyclicTurns {
 public:
  // `order` is where the links start out.
  AcyclicTurns(const SwitchGraph& graph, std::span<const LinkIndex> order);

  // Any set of such turns is free of cycles. All that were added are among them.
  [[nodiscard]] bool in_order(LinkIndex in, LinkIndex out) const {
    return position_[in] < position_[out];
  }

  // False if the turn would close a cycle, or if it takes too long to find out.
  bool add(LinkIndex in, LinkIndex out);

  // Only for the turn that was added last.
  void take_back(LinkIndex in, LinkIndex out);

 private:
  // The links next to each link on one side. A link's row has room for all there can be.
  struct Neighbours {
    std::vector<LinkIndex> rows;
    std::vector<TurnIndex> begin;
    std::vector<TurnIndex> end;

    [[nodiscard]] std::span<const LinkIndex> of(LinkIndex link) const {
      return {rows.data() + begin[link], rows.data() + end[link]};
    }
  };

  bool make_way(LinkIndex in, LinkIndex out);

  std::size_t search_limit_;
  Neighbours after_;
  Neighbours before_;
  std::vector<std::uint32_t> position_;
  std::vector<std::uint32_t> mark_;
  std::uint32_t search_ = 0;
  std::vector<LinkIndex> ahead_;
  std::vector<LinkIndex> behind_;
  std::vector<std::uint32_t> places_;
};

}  // namespace lanewise::lash
