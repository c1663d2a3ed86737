#include "sa/pair_search.hpp"

namespace lanewise::sa {

bool is_in_subnet(const Resolver& resolver, Gid gid) {
  constexpr std::uint64_t kScopeBits = 0xFFC0'0000'0000'0000;
  return (gid.prefix & kScopeBits) == kLinkLocalPrefix ||
         gid.prefix == resolver.settings.subnet_prefix;
}

bool PairSearch::may_see(const Side& source, const Side& destination) {
  const Directory& directory = *resolver_.directory;
  if (directory.see_each_other(source.end, destination.end) &&
      (requester_ == source.end || (directory.see_each_other(requester_, source.end) &&
                                    directory.see_each_other(requester_, destination.end))))
    return true;
  ++paths_tried_;
  answer_.tally.note({Reason::hidden}, source.first_lid, destination.first_lid);
  return false;
}

bool PairSearch::add_path(const Side& source, unsigned source_offset, const Side& destination,
                          unsigned destination_offset, std::uint8_t preference) {
  const Lid slid = source.lid_at(source_offset);
  const Lid dlid = destination.lid_at(destination_offset);
  ++paths_tried_;
  const Resolution found = resolver_.resolve(demands_, {source.end, slid}, {destination.end, dlid});
  if (found.refusal) {
    answer_.tally.note(*found.refusal, slid, dlid);
    return false;
  }
  if (found.sl_is_overridden)
    answer_.tally.note({Reason::sl_overridden, found.path.sl}, slid, dlid);
  answer_.records.push_back({source.gid, destination.gid, slid, dlid, found.path, preference});
  return true;
}

[[gnu::flatten]] void PairSearch::add_paths(const Side& source, const Side& destination,
                                            std::size_t most) {
  constexpr std::uint8_t kSharesBothLids = 2;
  if (!may_see(source, destination)) return;
  for (unsigned offset = 0; offset < std::min(source.lid_count, destination.lid_count); ++offset) {
    if (most > 0 && add_path(source, offset, destination, offset, 0)) --most;
  }
  for (unsigned from = 0; from < source.lid_count && most > 0; ++from) {
    for (unsigned to = 0; to < destination.lid_count && most > 0; ++to) {
      if (from != to && add_path(source, from, destination, to, kSharesBothLids)) --most;
    }
  }
}

}  // namespace lanewise::sa
