// Finds the paths that a query asks for.
#pragma once

#include "sa/resolver.hpp"

namespace lanewise::sa {

// 128 MiB of records: all pairs of 1,448 LIDs.
inline constexpr std::size_t kMaxPaths = std::size_t{1} << 21;

struct Answer {
  Status status = Status::ok;
  std::vector<Record> records{};
  Tally tally{};

  void refuse(Status error, Reason reason) {
    status = error;
    records.clear();
    tally.note({reason});
  }
};

// Each adds to an empty `answer`.
void find_paths(const Resolver& resolver, const PathQuery& query, EndIndex requester,
                Answer& answer);
void find_paths(const Resolver& resolver, const MultiPathQuery& query, EndIndex requester,
                Answer& answer);

}  // namespace lanewise::sa
