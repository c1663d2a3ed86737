// MultiPathRecord queries: paths from any of some GIDs to any of some others.
#include <bit>
#include <limits>

#include "sa/pair_search.hpp"

namespace lanewise::sa {
namespace {

using Side = PairSearch::Side;

constexpr std::uint8_t kDefaultPathCount = 127;

// The same LID offset as stock OpenSM's, whichever side asks. It spreads pairs over the offsets.
unsigned first_offset(Lid a, Lid b, unsigned lmc) {
  constexpr unsigned kPrime = 103;
  const unsigned x = std::byteswap(raw(a));
  const unsigned y = std::byteswap(raw(b));
  return ((std::min(x, y) >> lmc) << 4 | std::max(x, y) >> lmc) % kPrime;
}

void add_one(PairSearch& search, const Side& source, const Side& destination, unsigned offset) {
  if (!search.may_see(source, destination)) return;
  for (unsigned step = 0; step < std::min(source.lid_count, destination.lid_count); ++step) {
    if (search.add_path(source, (offset + step) % source.lid_count, destination,
                        (offset + step) % destination.lid_count, 0))
      return;
  }
}

// Two paths between two ports on each side, with no port in both: one to use, one to migrate to.
void add_redundant_pair(const Resolver& resolver, PairSearch& search, std::vector<Side> sources,
                        std::vector<Side> destinations, Answer& answer) {
  for (std::vector<Side>* sides : {&sources, &destinations})
    std::ranges::sort(*sides, {}, [](const Side& side) { return stock_rank(side.gid.guid); });
  const unsigned offset =
      first_offset(sources[0].first_lid, destinations[0].first_lid, resolver.settings.lmc);
  const auto paired = [&](std::size_t first) {
    add_one(search, sources[0], destinations[first], offset);
    add_one(search, sources[1], destinations[1 - first], offset + 1);
    return std::exchange(answer.records, {});
  };
  // More paths are better, and then a shorter best one.
  const auto cost = [](const std::vector<Record>& records) {
    std::uint16_t shortest = std::numeric_limits<std::uint16_t>::max();
    for (const Record& record : records) shortest = std::min(shortest, record.path.switches);
    return std::pair(2 - records.size(), shortest);
  };
  const std::vector<Record> straight = paired(0);
  const std::vector<Record> crossed = paired(1);
  answer.records = cost(straight) <= cost(crossed) ? straight : crossed;
}

}  // namespace

void find_paths(const Resolver& resolver, const MultiPathQuery& query, EndIndex requester,
                Answer& answer) {
  PairSearch search(resolver, query.demands, requester, answer);
  const auto sides_of = [&](const std::vector<Gid>& gids) {
    std::vector<Side> sides;
    for (const Gid gid : gids) {
      const auto found = resolver.guids->with(gid.guid);
      if (!found.empty() && is_in_subnet(resolver, gid)) sides.push_back(search.side_of(found[0]));
    }
    return sides;
  };
  const std::vector<Side> sources = sides_of(query.sgids);
  const std::vector<Side> destinations = sides_of(query.dgids);
  const std::size_t most = query.demands.path_count.value_or(kDefaultPathCount);
  if (sources.size() != query.sgids.size() || destinations.size() != query.dgids.size()) {
    answer.refuse(Status::invalid_gid, Reason::unknown_port);
  } else if (sources.empty() || destinations.empty()) {
    answer.refuse(Status::invalid_request, Reason::bad_request);
  } else if (sources.size() == 2 && destinations.size() == 2 && most == 2) {
    add_redundant_pair(resolver, search, sources, destinations, answer);
  } else {
    for (const Side& source : sources) {
      for (const Side& destination : destinations)
        search.add_paths(source, destination, most - answer.records.size());
    }
  }
}

}  // namespace lanewise::sa
