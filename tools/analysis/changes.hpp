// What differs between two snapshots. Nodes and ports are matched by GUID, never by name or LID.
#pragma once

#include "routing/formats/snapshot.hpp"

namespace lanewise {

// One kind of change: how many there are, and the first few in words.
struct ChangeList {
  std::uint64_t count = 0;
  std::vector<std::string> examples;
  bool is_complete = true;  // whether the examples are all
};

struct Changes {
  ChangeList nodes;
  ChangeList cables;
  ChangeList names;
  ChangeList lids;
  ChangeList routes;     // entries of forwarding tables
  ChangeList sls;        // ordered pairs of LIDs, once for each class
  ChangeList lanes;      // ports with other SL2VL or arbitration tables
  ChangeList multicast;  // groups
  ChangeList settings;
  std::vector<std::string> not_compared;  // what only one of the two has

  // Each with its name, in the order above.
  [[nodiscard]] std::vector<std::pair<std::string_view, const ChangeList*>> lists() const;
  [[nodiscard]] bool any() const;
};

Changes compare(const Snapshot& before, const Snapshot& after, std::size_t most_examples);

}  // namespace lanewise
