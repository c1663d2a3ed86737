#pragma once

#include "sa/search.hpp"

namespace lanewise::sa {

// The paths between pairs of ports, for one query. It keeps references to its arguments.
class PairSearch {
 public:
  // One side of a pair.
  struct Side {
    EndIndex end;
    Gid gid;
    Lid first_lid;
    unsigned lid_count;

    [[nodiscard]] Lid lid_at(unsigned offset) const {
      return static_cast<Lid>(raw(first_lid) + offset);
    }
  };

  PairSearch(const Resolver& resolver, const Demands& demands, EndIndex requester, Answer& answer)
      : resolver_(resolver), demands_(demands), requester_(requester), answer_(answer) {}

  [[nodiscard]] Side side_of(GuidTable::Entry port) const {
    const Directory::Entry& entry = (*resolver_.directory)[port.end];
    return {port.end, {entry.prefix, port.guid}, entry.lid, entry.lid_count};
  }

  // Whether all three share partitions, two by two.
  bool may_see(const Side& source, const Side& destination);

  // Adds `most` records at most. Those whose LIDs have the same offset come first.
  void add_paths(const Side& source, const Side& destination, std::size_t most);

  // False if there is no such path.
  bool add_path(const Side& source, unsigned source_offset, const Side& destination,
                unsigned destination_offset, std::uint8_t preference);

  [[nodiscard]] std::size_t paths_tried() const { return paths_tried_; }

 private:
  const Resolver& resolver_;
  const Demands& demands_;
  EndIndex requester_;
  Answer& answer_;
  std::size_t paths_tried_ = 0;
};

bool is_in_subnet(const Resolver& resolver, Gid gid);

}  // namespace lanewise::sa
