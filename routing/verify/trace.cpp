#include "routing/verify/trace.hpp"

#include <algorithm>
#include <functional>
#include <utility>

#include "routing/tables/parallel.hpp"
#include "routing/verify/layer_check.hpp"
#include "routing/verify/wiring.hpp"

namespace lanewise {
namespace {

// What one thread has found for its share of the destinations.
struct Share {
  Losses losses;
  Diagnostics end_lanes;
  std::vector<TurnTraffic> turns;
  Matrix<std::uint64_t> load;  // as Wiring::exits
};

// `Traffic` is an engine's Routes, whose LIDs share layers by switch, or ListedTraffic.
template <class Traffic>
class Tracer {
  static constexpr bool kIsListed = std::is_same_v<Traffic, ListedTraffic>;

 public:
  Tracer(const Fabric& fabric, const Matrix<PortNumber>& forwarding, const Traffic& traffic,
         const Wiring& wiring, std::span<const std::size_t> part_of)
      : fabric_(fabric),
        forwarding_(forwarding),
        traffic_(traffic),
        wiring_(wiring),
        part_of_(part_of),
        taken_(fabric.switch_count()),
        feeders_(fabric.switch_count()),
        visits_(fabric.switch_count()),
        queue_(fabric.switch_count() + 1),
        hops_(fabric.switch_count()),
        share_{{},
               {},
               std::vector<TurnTraffic>(wiring.turn_count),
               Matrix<std::uint64_t>(wiring.most_ports + 1U, fabric.switch_count())} {
    if constexpr (kIsListed) senders_.emplace(fabric, traffic, part_of);
  }

  Share trace_every(std::size_t stride, std::size_t first) && {
    for (std::size_t sw = first; sw < visits_.size(); sw += stride) {
      target_ = static_cast<SwitchIndex>(sw);
      trees_.clear();
      list_trees(fabric_.port_index(target_, 0), 0);
      for (const PortIndex host : fabric_.hosts_on(target_)) list_trees(host, 1);
      for (const Tree& tree : trees_) {
        if constexpr (kIsListed) senders_->aim_at(tree.lid);
        read(tree);
        send(tree);
      }
      if (!kIsListed && !share_.losses.witness.empty()) break;
    }
    if constexpr (kIsListed) share_.end_lanes = senders_->findings();
    return std::move(share_);
  }

 private:
  // The LIDs of one switch that all other switches forward alike.
  struct Tree {
    Lid lid;
    unsigned host_lids;
  };

  // `send` leaves all at zero.
  struct Visit {
    TurnTraffic by_variant = 0;
    TrafficMask relayed = 0;
    std::uint32_t arriving = 0;  // host LIDs whose packets come in from other switches
  };

  // What one switch sends to one tree's LIDs.
  struct Hop {
    TurnTraffic traffic;
    std::uint32_t turn;  // that it takes at the next switch
    SwitchIndex sw;
    std::uint32_t senders;
  };

  [[nodiscard]] std::span<const SwitchIndex> connected() const {
    return wiring_.parts[part_of_[target_]];
  }

  void list_trees(PortIndex end, unsigned hosts) {
    constexpr std::size_t kMostCompared = kIsListed ? 0 : 8;
    const Address& address = fabric_.port(end).address;
    for (unsigned offset = 0; offset < address.lid_count(); ++offset) {
      const Lid lid = address.lid_at(offset);
      const auto entries = forwarding_[raw(lid)];
      if (fabric_.port_index(target_, entries[target_]) != fabric_.delivering_port(end)) {
        std::uint64_t senders = 0;
        for (const SwitchIndex sw : connected()) senders += wiring_.senders[sw];
        share_.losses.add(hosts > 0 ? senders - address.lid_count() : 0,
                          [&] { return dead_end_at(fabric_, target_, lid, entries); });
        continue;
      }
      const auto known = std::span(trees_).first(std::min(kMostCompared, trees_.size()));
      const auto same = std::ranges::find_if(known, [&](const Tree& tree) {
        const auto other = forwarding_[raw(tree.lid)];
        return std::equal(other.data(), other.data() + target_, entries.data()) &&
               std::equal(other.data() + target_ + 1, other.data() + other.size(),
                          entries.data() + target_ + 1);
      });
      if (same == known.end()) {
        trees_.push_back({lid, hosts});
      } else {
        same->host_lids += hosts;
      }
    }
  }

  void read(const Tree& tree) {
    const auto entries = forwarding_[raw(tree.lid)];
    const std::span<const Exit> exits = wiring_.exits.cells();
    const std::span<Exit> taken = taken_;
    const std::span<std::uint16_t> feeders = feeders_;
    const std::size_t most_ports = wiring_.most_ports;
    for (const SwitchIndex sw : connected())
      taken[sw] = exits[(entries[sw] <= most_ports ? entries[sw] : 0) * taken.size() + sw];
    taken[target_] = exits[target_];
    for (const SwitchIndex sw : connected()) ++feeders[taken[sw].to];
  }

  // What a switch's end ports send to the LID in hand: all of it, and by variant of `exit`.
  [[nodiscard]] std::pair<TrafficMask, TurnTraffic> listed_from(SwitchIndex sw,
                                                                const Exit& exit) const {
    std::pair<TrafficMask, TurnTraffic> own;
    for (const Senders::Sender& sender : senders_->on(sw)) {
      own.first |= sender.sls;
      own.second |= TurnTraffic{sender.sls} << wiring_.shifts[exit.shifts + sender.inlet];
    }
    return own;
  }

  // From the leaves inwards: a switch is followed once all that feed it have been.
  void send(const Tree& tree) {
    const std::span<const Exit> taken = taken_;
    const std::span<std::uint16_t> feeders = feeders_;
    const std::span<const std::uint8_t> shifts = wiring_.shifts;
    const std::span<const std::uint32_t> host_lids = wiring_.senders;
    std::span<const Layer> layers;
    if constexpr (!kIsListed) layers = traffic_.layer_of[target_];
    const std::span<Visit> visits = visits_;
    const std::span<SwitchIndex> queue = queue_;
    const std::span<Hop> hops = hops_;
    const TurnTraffic* const turns = share_.turns.data();
    const TurnTraffic to_host = tree.host_lids > 0 ? ~TurnTraffic{0} : 0;
    std::size_t queued = 0;
    for (const SwitchIndex sw : connected()) {
      queue[queued] = sw;
      queued += feeders[sw] == 0 ? 1 : 0;
    }
    for (std::size_t place = 0; place < queued; ++place) {
      const SwitchIndex sw = queue[place];
      Visit& here = visits[sw];
      const Exit& exit = taken[sw];
      Visit& next = visits[exit.to];
      const std::uint32_t senders = std::exchange(here.arriving, 0) + host_lids[sw];
      TrafficMask traffic = std::exchange(here.relayed, 0);
      TurnTraffic turn = std::exchange(here.by_variant, 0);
      if constexpr (kIsListed) {
        const auto [all, by_variant] = listed_from(sw, exit);
        traffic |= all;
        turn |= by_variant;
        if (exit.to == target_) senders_->deliver(exit.inlet, traffic);
      } else {
        const unsigned layer = layers[sw];
        traffic |= 1U << layer | ((host_lids[sw] > 0 ? 1U << kUnaskedBit : 0) & to_host);
        turn |= kOnVariants[exit.from_ends] << layer |
                (kOnVariants[exit.from_hosts] << kUnaskedBit & to_host);
      }
      hops[place] = {turn, taken[exit.to].first_turn + exit.place, sw, senders};
      __builtin_prefetch(turns + hops[place].turn);
      next.by_variant |= TurnTraffic{traffic} << shifts[taken[exit.to].shifts + exit.inlet];
      next.relayed |= traffic;
      next.arriving += senders;
      queue[queued] = exit.to;
      queued += --feeders[exit.to] == 0 ? 1 : 0;
    }
    record(hops.first(queued), tree);
    visits[target_] = {};
    feeders[target_] = 0;
    if (queued + 1 != connected().size()) clear_stranded(tree);
  }

  // Most of these miss the cache. In a loop of their own, many are under way at once.
  void record(std::span<const Hop> hops, const Tree& tree) {
    const auto entries = forwarding_[raw(tree.lid)];
    const std::uint64_t receivers = tree.host_lids;
    const std::span<TurnTraffic> turns = share_.turns;
    std::uint64_t* const load = share_.load[0].data();
    const std::size_t switches = entries.size();
    for (const Hop& hop : hops) {
      turns[hop.turn] |= hop.traffic;
      load[entries[hop.sw] * switches + hop.sw] += hop.senders * receivers;
    }
  }

  // Only dead ends and the switches of a circle are left with a feeder.
  void clear_stranded(const Tree& tree) {
    for (const SwitchIndex sw : connected()) {
      Visit& visit = visits_[sw];
      if (std::exchange(feeders_[sw], 0) == 0) continue;
      const auto witness = taken_[sw].to == sw ? dead_end_at : circle_through;
      share_.losses.add(std::uint64_t{visit.arriving + wiring_.senders[sw]} * tree.host_lids,
                        [&] { return witness(fabric_, sw, tree.lid, forwarding_[raw(tree.lid)]); });
      visit = {};
    }
  }

  const Fabric& fabric_;
  const Matrix<PortNumber>& forwarding_;
  const Traffic& traffic_;
  std::optional<Senders> senders_;  // of listed traffic
  const Wiring& wiring_;
  std::span<const std::size_t> part_of_;
  SwitchIndex target_ = 0;
  std::vector<Tree> trees_;
  std::vector<Exit> taken_;  // by switch
  // By switch: those that send to it and have not been followed. Where packets end, it counts
  // itself.
  std::vector<std::uint16_t> feeders_;
  std::vector<Visit> visits_;
  std::vector<SwitchIndex> queue_;
  std::vector<Hop> hops_;
  Share share_;
};

void add_pass(const Fabric& fabric, std::span<std::optional<Share>> shares, Trace& trace) {
  auto& turns = trace.turns.emplace_back();
  trace.load.assign(trace.first_turn.size(), 0);
  trace.losses = {};
  for (std::optional<Share>& share : shares) {
    if (!share) continue;
    trace.losses.add(share->losses.host_pairs, [&] { return share->losses.witness; });
    if (trace.end_lanes.empty()) trace.end_lanes = share->end_lanes;
    for (SwitchIndex sw = 0; sw < fabric.switch_count(); ++sw) {
      for (const PortIndex port : trace.trunks[sw])
        trace.load[port] += share->load[fabric.port(port).number][sw];
    }
    if (turns.empty()) turns.swap(share->turns);
    std::ranges::transform(share->turns, turns, turns.begin(), std::bit_or<>());
  }
  reorder_turns(trace, turns);
}

template <class Traffic>
Trace trace_all(const Fabric& fabric, const Matrix<PortNumber>& forwarding, const Traffic& traffic,
                std::span<const std::size_t> part_of, unsigned threads) {
  Trace trace{Variants(traffic.lanes)};
  Wiring wiring(fabric, traffic.lanes, part_of, trace);
  // Each thread has its own copy of the turns.
  constexpr std::size_t kMostTurnsInMemory = std::size_t{32} << 20U;
  threads = static_cast<unsigned>(
      std::min<std::size_t>(threads, kMostTurnsInMemory / (wiring.turn_count + 1)));
  for (unsigned pass = 0; pass * kVariantsPerPass < trace.variants.most; ++pass) {
    wiring.begin_pass(fabric, traffic.lanes, trace, pass);
    std::vector<std::optional<Share>> shares(kMostThreads);
    parallel_for(fabric.switch_count(), threads, [&](unsigned part, std::size_t parts) {
      shares[part] = Tracer(fabric, forwarding, traffic, wiring, part_of).trace_every(parts, part);
    });
    add_pass(fabric, shares, trace);
  }
  return trace;
}

}  // namespace

Result<Trace> trace_unicast(const Fabric& fabric, const Routes& routes,
                            std::span<const std::size_t> part_of, unsigned threads) {
  return check_layers(fabric, routes, part_of).and_then([&]() -> Result<Trace> {
    Trace trace = trace_all(fabric, routes.forwarding, routes, part_of, threads);
    if (!trace.losses.witness.empty()) return std::unexpected(trace.losses.witness);
    return trace;
  });
}

Trace trace_unicast(const Fabric& fabric, const Matrix<PortNumber>& forwarding,
                    const ListedTraffic& traffic, std::span<const std::size_t> part_of,
                    unsigned threads) {
  return trace_all(fabric, forwarding, traffic, part_of, threads);
}

}  // namespace lanewise
