// PathRecord queries: each end is named by GID, by LID, by both or not at all.
#include "sa/pair_search.hpp"

namespace lanewise::sa {
namespace {

using Ports = std::span<const GuidTable::Entry>;
using Side = PairSearch::Side;

constexpr std::size_t kAllPaths = std::size_t{1} << (2 * kMaxLmc);

Guid router_for(const Resolver& resolver, std::uint64_t prefix) {
  for (const PrefixRoute& route : resolver.settings.prefix_routes) {
    if (route.prefix == 0 || route.prefix == prefix) return route.router;
  }
  return Guid{};
}

class Search {
 public:
  Search(const Resolver& resolver, const PathQuery& query, EndIndex requester, Answer& answer)
      : resolver_(resolver),
        query_(query),
        requester_(requester),
        answer_(answer),
        pairs_(resolver, query.demands, requester, answer),
        leaves_subnet_(query.dgid && !is_in_subnet(resolver, *query.dgid)),
        most_per_pair_(
            query.wants_one
                ? 1
                : std::optional<std::size_t>(query.demands.path_count).value_or(kAllPaths)) {}

  void run() {
    std::optional<Guid> source_guid;
    std::optional<Guid> destination_guid;
    if (query_.sgid)
      source_guid = is_in_subnet(resolver_, *query_.sgid) ? query_.sgid->guid : Guid{};
    if (query_.dgid)
      destination_guid =
          leaves_subnet_ ? router_for(resolver_, query_.dgid->prefix) : query_.dgid->guid;
    const Ports sources = named(source_guid, query_.slid);
    const Ports destinations = named(destination_guid, query_.dlid);

    if (sources.empty() || destinations.empty()) {
      answer_.tally.note({Reason::unknown_port}, query_.slid.value_or(kNoLid),
                         query_.dlid.value_or(kNoLid));
    } else if (lacks(sources.front(), query_.slid) || lacks(destinations.front(), query_.dlid)) {
      answer_.refuse(Status::invalid_request, Reason::bad_request);
    } else if (most_per_pair_ > 0 &&
               (is_too_large(sources, destinations) || !add_all(sources, destinations))) {
      answer_.refuse(Status::no_resources, Reason::too_large);
    }
    if (!leaves_subnet_) return;
    for (Record& record : answer_.records) record.leaves_subnet = true;
  }

 private:
  [[nodiscard]] Ports named(std::optional<Guid> guid, std::optional<Lid> lid) const {
    const EndIndex owner = lid ? resolver_.directory->end_with(*lid) : kNone;
    if (lid && owner == kNone) return {};
    if (guid) return resolver_.guids->with(*guid);
    return lid ? resolver_.guids->of(owner) : resolver_.guids->all();
  }

  [[nodiscard]] bool lacks(GuidTable::Entry port, std::optional<Lid> lid) const {
    return lid && resolver_.directory->end_with(*lid) != port.end;
  }

  [[nodiscard]] Side side_of(GuidTable::Entry port, std::optional<Lid> lid, const Gid* gid) const {
    Side side = pairs_.side_of(port);
    if (gid != nullptr) side.gid = *gid;
    if (lid) {
      side.first_lid = *lid;
      side.lid_count = 1;
    }
    return side;
  }

  // Refuses before the work what would otherwise be refused after it.
  [[nodiscard]] bool is_too_large(Ports sources, Ports destinations) const {
    if (query_.wants_one || sources.size() == 1 || destinations.size() == 1) return false;
    const auto count = [&](Ports ports, std::optional<Lid> lid) {
      std::pair<std::size_t, std::size_t> ports_and_lids;
      for (const GuidTable::Entry& port : ports) {
        if (!resolver_.directory->see_each_other(requester_, port.end)) continue;
        ++ports_and_lids.first;
        ports_and_lids.second += side_of(port, lid, nullptr).lid_count;
      }
      return ports_and_lids;
    };
    const auto from = count(sources, query_.slid);
    const auto to = count(destinations, query_.dlid);
    return std::min(from.first * to.first * most_per_pair_, from.second * to.second) > kMaxPaths;
  }

  void add_pair(GuidTable::Entry source, GuidTable::Entry destination) {
    pairs_.add_paths(side_of(source, query_.slid, query_.sgid ? &*query_.sgid : nullptr),
                     side_of(destination, query_.dlid, leaves_subnet_ ? &*query_.dgid : nullptr),
                     most_per_pair_);
  }

  // In stock OpenSM's order. False if it has tried too many.
  bool add_all(Ports sources, Ports destinations) {
    std::vector<GuidTable::Entry> visible;
    if (std::min(sources.size(), destinations.size()) > 1 && !query_.slid && !query_.dlid) {
      std::ranges::copy_if(sources, std::back_inserter(visible), [&](GuidTable::Entry port) {
        return resolver_.directory->see_each_other(requester_, port.end);
      });
      sources = destinations = visible;
    }
    if (!query_.wants_one) answer_.records.reserve(std::max(sources.size(), destinations.size()));
    const bool by_source = query_.sgid || query_.slid;
    for (const GuidTable::Entry& outer : by_source ? sources : destinations) {
      for (const GuidTable::Entry& inner : by_source ? destinations : sources) {
        add_pair(by_source ? outer : inner, by_source ? inner : outer);
        if (query_.wants_one && !answer_.records.empty()) return true;
        if (pairs_.paths_tried() > kMaxPaths) return false;
      }
    }
    return true;
  }

  const Resolver& resolver_;
  const PathQuery& query_;
  EndIndex requester_;
  Answer& answer_;
  PairSearch pairs_;
  bool leaves_subnet_;
  std::size_t most_per_pair_;
};

}  // namespace

void find_paths(const Resolver& resolver, const PathQuery& query, EndIndex requester,
                Answer& answer) {
  Search(resolver, query, requester, answer).run();
  if (query.wants_one && answer.status == Status::ok && answer.records.empty())
    answer.status = Status::no_records;
}

}  // namespace lanewise::sa
