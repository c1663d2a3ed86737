#include "routing/verify/trace.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>
#include <utility>

#include "routing/tables/parallel.hpp"
#include "routing/verify/finding.hpp"

namespace lanewise {
namespace {

// What one step of a packet needs to know of a switch port, side by side.
struct Exit {
  std::size_t first_turn = 0;
  SwitchIndex to = kNone;  // kNone unless it leads to another switch
  std::uint32_t column = 0;
};

struct Wiring {
  std::vector<Exit> exits;             // by port
  std::vector<PortIndex> first_port;   // by switch, and one past the last
  std::vector<std::uint32_t> senders;  // by switch: its hosts' LIDs
  std::size_t turn_count = 0;
};

Wiring lay_out(const Fabric& fabric, Trace& trace) {
  Wiring wiring;
  trace.trunks.resize(fabric.switch_count());
  for (SwitchIndex sw = 0; sw < fabric.switch_count(); ++sw) {
    const Node& node = fabric.switches()[sw];
    wiring.first_port.push_back(node.first_port);
    for (PortIndex port = node.first_port; port <= node.first_port + node.port_count; ++port) {
      Exit& exit = wiring.exits.emplace_back();
      if (!fabric.is_trunk(port)) continue;
      exit.to = fabric.port(port).peer_switch;
      exit.column = static_cast<std::uint32_t>(trace.trunks[sw].size());
      trace.trunks[sw].push_back(port);
    }
    wiring.senders.push_back(fabric.host_lids_on(sw));
  }
  wiring.first_port.push_back(static_cast<PortIndex>(wiring.exits.size()));
  for (Exit& exit : wiring.exits) {
    trace.first_turn.push_back(exit.first_turn = wiring.turn_count);
    if (exit.to != kNone) wiring.turn_count += trace.trunks[exit.to].size() + 1;
  }
  return wiring;
}

// What one thread has found for its share of the destinations.
struct Share {
  Result<void> outcome;
  std::vector<TurnTraffic> turns;
  std::vector<std::uint64_t> load;
};

class Tracer {
 public:
  Tracer(const Fabric& fabric, const Routes& routes, const Wiring& wiring,
         std::span<const std::size_t> part_of, const Trace& trace)
      : fabric_(fabric),
        routes_(routes),
        wiring_(wiring),
        part_of_(part_of),
        trace_(trace),
        visits_(fabric.switch_count()),
        share_{{},
               std::vector<TurnTraffic>(wiring.turn_count),
               std::vector<std::uint64_t>(wiring.exits.size())} {}

  // Stops at the first finding.
  Share trace_every(std::size_t stride, std::size_t first) && {
    for (std::size_t sw = first; sw < visits_.size() && share_.outcome; sw += stride) {
      target_ = static_cast<SwitchIndex>(sw);
      share_.outcome =
          read_layers().and_then([&] { return trace_end_port(wiring_.first_port[sw], false); });
      for (const PortIndex host : fabric_.hosts_on(target_)) {
        if (share_.outcome) share_.outcome = trace_end_port(host, true);
      }
    }
    return std::move(share_);
  }

 private:
  struct Visit {
    PortIndex out = 0;
    std::uint32_t column = 0;
    std::uint32_t hops = 0;
    TrafficMask own = 0;
    TrafficMask relayed = 0;
    std::uint32_t arriving = 0;  // host LIDs whose packets come in from other switches
  };
  static constexpr std::uint32_t kUnknown = kNone;
  static constexpr std::uint32_t kOnTheWay = kNone - 1;

  [[nodiscard]] std::string name(SwitchIndex sw) const {
    return in_quotes(fabric_.switches()[sw].name);
  }
  [[nodiscard]] SwitchIndex after(SwitchIndex sw) const {
    return wiring_.exits[visits_[sw].out].to;
  }

  Result<void> read_layers() {
    std::size_t layers = kUnaskedBit;
    for (const TrafficClass& traffic : routes_.classes)
      layers = std::min(layers, traffic.sl_of_layer.size());
    sources_.clear();
    for (SwitchIndex sw = 0; sw < visits_.size(); ++sw) {
      if (part_of_[sw] != part_of_[target_]) continue;
      const Layer there = routes_.layer_of[target_][sw];
      // Replies keep the request's SL, so this also makes the trace cover them.
      if (there >= layers || there != routes_.layer_of[sw][target_]) {
        return finding("VER004", fmt::format("{} and {} have no SL that is the same both ways",
                                             name(sw), name(target_)));
      }
      visits_[sw].own =
          TrafficMask{1} << there | (wiring_.senders[sw] > 0 ? TrafficMask{1} << kUnaskedBit : 0);
      visits_[sw].hops = 0;
      if (sw != target_) sources_.push_back(sw);
    }
    visits_[target_].column = static_cast<std::uint32_t>(trace_.trunks[target_].size());
    return {};
  }

  Result<void> trace_end_port(PortIndex end, bool is_host) {
    const Address& address = fabric_.port(end).address;
    for (unsigned offset = 0; offset < address.lid_count(); ++offset) {
      if (auto valid = read_tree(address.lid_at(offset), end); !valid) return valid;
      send(is_host);
    }
    return {};
  }

  Result<void> read_tree(Lid lid, PortIndex end) {
    const auto entries = routes_.forwarding[raw(lid)];
    const auto dead_end = [&](SwitchIndex sw) {
      return finding("VER001",
                     fmt::format("dead end: {} {} for LID {}, of {}", name(sw),
                                 entries[sw] == kNoPort ? "has no entry"
                                                        : fmt::format("has port {}", entries[sw]),
                                 raw(lid), fabric_.describe(end)));
    };
    if (wiring_.first_port[target_] + entries[target_] != fabric_.delivering_port(end))
      return dead_end(target_);
    // The trees to one switch mostly share an order from far to near. Falling hop counts prove it.
    bool order_holds = true;
    for (const SwitchIndex sw : sources_) {
      const PortIndex out = wiring_.first_port[sw] + entries[sw];
      if (out >= wiring_.first_port[sw + 1] || wiring_.exits[out].to == kNone) return dead_end(sw);
      Visit& visit = visits_[sw];
      visit.out = out;
      visit.column = wiring_.exits[out].column;
      order_holds &= visits_[wiring_.exits[out].to].hops < visit.hops;
    }
    return order_holds ? Result<void>{} : sort_sources(lid);
  }

  Result<void> sort_sources(Lid lid) {
    for (const SwitchIndex sw : sources_) visits_[sw].hops = kUnknown;
    std::vector<std::uint32_t> at_hops(1);
    for (const SwitchIndex start : sources_) {
      way_.clear();
      SwitchIndex sw = start;
      for (; visits_[sw].hops == kUnknown; sw = after(sw)) {
        visits_[sw].hops = kOnTheWay;
        way_.push_back(sw);
      }
      if (visits_[sw].hops == kOnTheWay) return forwarding_loop(sw, lid);
      for (std::uint32_t hops = visits_[sw].hops; !way_.empty(); way_.pop_back()) {
        visits_[way_.back()].hops = ++hops;
        if (hops == at_hops.size()) at_hops.push_back(0);
        ++at_hops[hops];
      }
    }
    std::exclusive_scan(at_hops.rbegin(), at_hops.rend(), at_hops.rbegin(), 0U);
    way_.resize(sources_.size());
    for (const SwitchIndex sw : sources_) way_[at_hops[visits_[sw].hops]++] = sw;
    sources_.swap(way_);
    return {};
  }

  [[nodiscard]] Result<void> forwarding_loop(SwitchIndex start, Lid lid) const {
    std::vector<std::string> steps{fabric_.describe(visits_[start].out)};
    for (SwitchIndex sw = after(start); sw != start; sw = after(sw))
      steps.push_back(fabric_.describe(visits_[sw].out));
    return finding("VER002",
                   fmt::format("packets for LID {} circle: {}", raw(lid), describe_cycle(steps)));
  }

  void send(bool to_host) {
    const TrafficMask kinds = to_host ? ~TrafficMask{0} : ~(TrafficMask{1} << kUnaskedBit);
    for (const SwitchIndex sw : sources_) {
      Visit& here = visits_[sw];
      const Exit& exit = wiring_.exits[here.out];
      Visit& next = visits_[exit.to];
      const TrafficMask fresh = here.own & kinds;
      const TrafficMask relayed = std::exchange(here.relayed, 0);
      const std::uint32_t senders =
          std::exchange(here.arriving, 0) + (to_host ? wiring_.senders[sw] : 0);
      TurnTraffic& turn = share_.turns[exit.first_turn + next.column];
      turn.fresh |= fresh;
      turn.relayed |= relayed;
      next.relayed |= fresh | relayed;
      next.arriving += senders;
      share_.load[here.out] += senders;
    }
    visits_[target_].relayed = visits_[target_].arriving = 0;
  }

  const Fabric& fabric_;
  const Routes& routes_;
  const Wiring& wiring_;
  std::span<const std::size_t> part_of_;
  const Trace& trace_;
  SwitchIndex target_ = 0;
  std::vector<Visit> visits_;
  std::vector<SwitchIndex> sources_;  // every other switch that is connected to the target
  std::vector<SwitchIndex> way_;
  Share share_;
};

}  // namespace

Trace trace_unicast(const Fabric& fabric, const Routes& routes,
                    std::span<const std::size_t> part_of, unsigned threads) {
  Trace trace;
  const Wiring wiring = lay_out(fabric, trace);
  // Each thread has its own copy of the turns.
  constexpr std::size_t kMostTurnsInMemory = std::size_t{32} << 20U;
  threads = static_cast<unsigned>(
      std::min<std::size_t>(threads, kMostTurnsInMemory / (wiring.turn_count + 1)));
  std::vector<Share> shares(kMostThreads);
  parallel_for(fabric.switch_count(), threads, [&](unsigned part, std::size_t parts) {
    shares[part] = Tracer(fabric, routes, wiring, part_of, trace).trace_every(parts, part);
  });
  trace.turns = std::move(shares.front().turns);
  trace.load.resize(wiring.exits.size());
  for (const Share& share : shares) {
    if (!share.outcome && trace.findings.empty()) trace.findings = share.outcome.error();
    for (std::size_t port = 0; port < share.load.size(); ++port)
      trace.load[port] += share.load[port];
    for (std::size_t turn = 0; turn < share.turns.size(); ++turn) {
      trace.turns[turn].fresh |= share.turns[turn].fresh;
      trace.turns[turn].relayed |= share.turns[turn].relayed;
    }
  }
  return trace;
}

}  // namespace lanewise
