#include "routing/verify/verifier.hpp"

#include <algorithm>
#include <boost/pending/disjoint_sets.hpp>

#include "routing/verify/multicast_waits.hpp"
#include "routing/verify/unicast_waits.hpp"

namespace lanewise {
namespace {

// Every group's tree is part of this one.
Result<Waits> broadcast_waits(const Fabric& fabric, const Routes& routes,
                              std::span<const std::size_t> part_of) {
  std::vector<PortIndex> everyone;
  for (PortIndex index = 0; index < fabric.ports().size(); ++index) {
    if (fabric.port(index).address.lid != kNoLid) everyone.push_back(index);
  }
  SlSet sls;
  for (const TrafficClass& traffic : routes.classes) {
    // A class that is served on other SLs has its own dropped, and with that its groups.
    sls[raw(traffic.hint)] = traffic.sl_of_layer.front() == traffic.hint;
  }
  return multicast_waits(fabric, routes.lanes, part_of, everyone,
                         multicast_tree(fabric, routes, everyone), sls);
}

}  // namespace

std::vector<std::size_t> connected_parts(const Fabric& fabric) {
  boost::disjoint_sets_with_storage<> sets(fabric.switch_count());
  for (PortIndex index = 0; index < fabric.ports().size(); ++index) {
    if (fabric.is_trunk(index))
      sets.union_set(fabric.port(index).node, fabric.port(index).peer_switch);
  }
  std::vector<std::size_t> part_of(fabric.switch_count());
  for (SwitchIndex sw = 0; sw < part_of.size(); ++sw) part_of[sw] = sets.find_set(sw);
  return part_of;
}

Result<Proof> Proof::of(const Fabric& fabric, const Routes& routes, unsigned threads) {
  Proof proof;
  proof.part_of_ = connected_parts(fabric);
  auto trace = trace_unicast(fabric, routes, proof.part_of_, threads);
  if (!trace) return std::unexpected(trace.error());
  const auto unicast = unicast_waits(fabric, routes, *trace);
  if (!unicast) return std::unexpected(unicast.error());
  const auto broadcast = broadcast_waits(fabric, routes, proof.part_of_);
  if (!broadcast) return std::unexpected(broadcast.error());

  proof.waits_ = merged(unicast->asked, *broadcast);
  if (auto safe = check_for_credit_loop(fabric, proof.waits_); !safe)
    return std::unexpected(safe.error());
  proof.sl0_is_safe_ = routes.classes.front().sl_of_layer.front() == Sl{0} &&
                       (unicast->unasked.empty() ||
                        check_for_credit_loop(fabric, merged(proof.waits_, unicast->unasked)));
  // No later group may take away what the log has promised.
  if (proof.sl0_is_safe_ && !unicast->unasked.empty())
    proof.waits_ = merged(proof.waits_, unicast->unasked);
  proof.load_ = std::move(trace->load);
  return proof;
}

Result<void> Proof::admit(const Fabric& fabric, const Routes& routes,
                          std::span<const PortIndex> members, const MulticastTree& tree,
                          SlSet sls) {
  return multicast_waits(fabric, routes.lanes, part_of_, members, tree, sls)
      .and_then([&](const Waits& group) -> Result<void> {
        const auto is_known = [&](const auto& wait) {
          return std::ranges::binary_search(waits_, wait);
        };
        if (std::ranges::all_of(group, is_known)) return {};
        Waits all = merged(waits_, group);
        return check_for_credit_loop(fabric, all).transform([&] { waits_ = std::move(all); });
      });
}

}  // namespace lanewise
