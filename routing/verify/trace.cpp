#include "routing/verify/trace.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "routing/tables/parallel.hpp"
#include "routing/verify/finding.hpp"

namespace lanewise {
namespace {

// Where a pass puts the variants that it does not trace: above all that is read.
constexpr unsigned kUntraced = kVariantsPerPass * kTrafficBits;

// What one step of a packet needs to know of a switch port, side by side.
struct Exit {
  TurnTraffic own = 0;      // what the switch's end ports send through it, were they all in layer 0
  TurnTraffic unasked = 0;  // what its hosts add on SL 0
  std::uint32_t first_turn = 0;
  SwitchIndex to = kNone;    // kNone unless it leads to another switch
  std::uint32_t shifts = 0;  // its row of Wiring::shifts
  std::uint8_t column = 0;   // its place among the switch's trunks
  Inlet inlet = 0;           // at the other end
};

struct Wiring {
  std::vector<Exit> exits;                      // by port
  std::vector<PortIndex> first_port;            // by switch, and one past the last
  std::vector<std::uint32_t> senders;           // by switch: its hosts' LIDs
  std::vector<std::vector<SwitchIndex>> parts;  // by part_of
  std::vector<std::uint8_t> shifts;             // [profile][inlet]: its place in a TurnTraffic
  std::uint32_t turn_count = 0;
};

Wiring lay_out(const Fabric& fabric, const LaneTables& lanes, std::span<const std::size_t> part_of,
               Trace& trace) {
  Wiring wiring;
  trace.trunks.resize(fabric.switch_count());
  wiring.parts.resize(fabric.switch_count());
  for (SwitchIndex sw = 0; sw < fabric.switch_count(); ++sw) {
    const Node& node = fabric.switches()[sw];
    wiring.first_port.push_back(node.first_port);
    trace.trunks[sw].reserve(node.port_count);
    for (PortIndex port = node.first_port; port <= node.first_port + node.port_count; ++port) {
      Exit& exit = wiring.exits.emplace_back();
      if (!fabric.is_trunk(port)) continue;
      exit.to = fabric.port(port).peer_switch;
      exit.shifts = lanes.profile_of[port] * lanes.inlet_count;
      exit.column = static_cast<std::uint8_t>(trace.trunks[sw].size());
      exit.inlet = lanes.inlet_of[fabric.port(port).peer];
      trace.trunks[sw].push_back(port);
    }
    wiring.senders.push_back(fabric.host_lids_on(sw));
    wiring.parts[part_of[sw]].push_back(sw);
  }
  wiring.first_port.push_back(static_cast<PortIndex>(wiring.exits.size()));
  for (Exit& exit : wiring.exits) {
    trace.first_turn.push_back(exit.first_turn = wiring.turn_count);
    if (exit.to != kNone) wiring.turn_count += trace.trunks[exit.to].size() + 1;
  }
  return wiring;
}

void set_pass(const Fabric& fabric, const LaneTables& lanes, const Trace& trace, unsigned pass,
              Wiring& wiring) {
  wiring.shifts.clear();
  for (const unsigned variant : trace.variants.of_inlet.cells()) {
    wiring.shifts.push_back(
        variant / kVariantsPerPass == pass ? variant % kVariantsPerPass * kTrafficBits : kUntraced);
  }
  for (SwitchIndex sw = 0; sw < fabric.switch_count(); ++sw) {
    for (const PortIndex port : trace.trunks[sw]) {
      Exit& exit = wiring.exits[port];
      const auto from = [&](PortIndex in) {
        return TurnTraffic{1} << wiring.shifts[exit.shifts + lanes.inlet_of[in]];
      };
      TurnTraffic hosts = 0;
      for (const PortIndex host : fabric.hosts_on(sw)) hosts |= from(fabric.port(host).peer);
      exit.own = hosts | from(wiring.first_port[sw]);
      exit.unasked = hosts << kUnaskedBit;
    }
  }
}

// Replies keep the request's SL, so this also makes the trace cover them.
Result<void> check_layers(const Fabric& fabric, const Routes& routes,
                          std::span<const std::size_t> part_of) {
  std::size_t layers = kUnaskedBit;
  for (const TrafficClass& traffic : routes.classes)
    layers = std::min(layers, traffic.sl_of_layer.size());
  // A few rows at a time, so that their columns stay in the cache.
  constexpr SwitchIndex kBand = 16;
  const SwitchIndex count = fabric.switch_count();
  for (SwitchIndex first = 0; first < count; first += kBand) {
    for (SwitchIndex sw = first; sw < count; ++sw) {
      const SwitchIndex last = std::min(sw + 1, first + kBand);
      const auto row = routes.layer_of[sw];
      for (SwitchIndex target = first; target < last; ++target) {
        if (row[target] < layers && row[target] == routes.layer_of[target][sw]) continue;
        if (part_of[sw] != part_of[target]) continue;
        return finding("VER004", fmt::format("{} and {} have no SL that is the same both ways",
                                             in_quotes(fabric.switches()[sw].name),
                                             in_quotes(fabric.switches()[target].name)));
      }
    }
  }
  return {};
}

// What one thread has found for its share of the destinations.
struct Share {
  Losses losses;
  Diagnostics end_lanes;
  std::vector<TurnTraffic> turns;
  std::vector<std::uint64_t> load;
};

// `Traffic` is an engine's Routes, whose LIDs share layers by switch, or ListedTraffic.
template <class Traffic>
class Tracer {
  static constexpr bool kIsListed = std::is_same_v<Traffic, ListedTraffic>;

 public:
  Tracer(const Fabric& fabric, const Matrix<PortNumber>& forwarding, const Traffic& traffic,
         const Wiring& wiring, std::span<const std::size_t> part_of, const Trace& trace)
      : fabric_(fabric),
        forwarding_(forwarding),
        traffic_(traffic),
        wiring_(wiring),
        part_of_(part_of),
        trace_(trace),
        visits_(fabric.switch_count()),
        queue_(fabric.switch_count() + 1),
        share_{{},
               {},
               std::vector<TurnTraffic>(wiring.turn_count),
               std::vector<std::uint64_t>(wiring.exits.size())} {
    if constexpr (kIsListed) senders_.emplace(fabric, traffic, part_of);
  }

  Share trace_every(std::size_t stride, std::size_t first) && {
    for (std::size_t sw = first; sw < visits_.size(); sw += stride) {
      target_ = static_cast<SwitchIndex>(sw);
      trees_.clear();
      list_trees(wiring_.first_port[sw], 0);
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
    PortIndex end;
    unsigned host_lids;
  };

  // `read` sets the first four. `send` leaves the others at zero.
  struct Visit {
    PortIndex out = 0;
    SwitchIndex next = 0;
    std::uint32_t shifts = 0;
    std::uint16_t column = 0;
    std::uint16_t feeders = 0;  // switches that send to it, and have not yet been followed
    TurnTraffic by_variant = 0;
    TrafficMask relayed = 0;
    std::uint32_t arriving = 0;  // host LIDs whose packets come in from other switches
  };

  [[nodiscard]] std::span<const SwitchIndex> connected() const {
    return wiring_.parts[part_of_[target_]];
  }

  [[nodiscard]] tl::unexpected<Diagnostics> dead_end(SwitchIndex sw, Lid lid, PortIndex end) const {
    const PortNumber entry = forwarding_[raw(lid)][sw];
    return finding(
        "VER001",
        fmt::format("dead end: {} {} for LID {}, of {}", in_quotes(fabric_.switches()[sw].name),
                    entry == kNoPort ? "has no entry" : fmt::format("has port {}", entry), raw(lid),
                    fabric_.describe(end)));
  }

  template <class Witness>
  void lose(std::uint64_t host_pairs, Witness&& witness) {
    Losses& losses = share_.losses;
    if (losses.witness.empty() || (host_pairs > 0 && losses.host_pairs == 0))
      losses.witness = witness().value();
    losses.host_pairs += host_pairs;
  }

  void list_trees(PortIndex end, unsigned hosts) {
    constexpr std::size_t kMostCompared = kIsListed ? 0 : 8;
    const Address& address = fabric_.port(end).address;
    for (unsigned offset = 0; offset < address.lid_count(); ++offset) {
      const Lid lid = address.lid_at(offset);
      const auto entries = forwarding_[raw(lid)];
      if (wiring_.first_port[target_] + entries[target_] != fabric_.delivering_port(end)) {
        std::uint64_t senders = 0;
        for (const SwitchIndex sw : connected()) senders += wiring_.senders[sw];
        lose(hosts > 0 ? senders - address.lid_count() : 0,
             [&] { return dead_end(target_, lid, end); });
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
        trees_.push_back({lid, end, hosts});
      } else {
        same->host_lids += hosts;
      }
    }
  }

  // A switch where packets end. The extra feeder keeps it from ever being followed.
  void make_sink(SwitchIndex sw) {
    Visit& visit = visits_[sw];
    visit.next = kNone;
    visit.shifts = 0;
    visit.column = static_cast<std::uint16_t>(trace_.trunks[sw].size());
    ++visit.feeders;
  }

  void read(const Tree& tree) {
    const auto entries = forwarding_[raw(tree.lid)];
    const std::span<const PortIndex> first_port = wiring_.first_port;
    const std::span<const Exit> exits = wiring_.exits;
    const std::span<Visit> visits = visits_;
    const SwitchIndex target = target_;
    make_sink(target);
    for (const SwitchIndex sw : connected()) {
      if (sw == target) continue;
      const PortIndex out = first_port[sw] + entries[sw];
      if (out >= first_port[sw + 1] || exits[out].to == kNone) [[unlikely]] {
        make_sink(sw);
        continue;
      }
      const Exit& exit = exits[out];
      Visit& visit = visits[sw];
      visit.out = out;
      visit.next = exit.to;
      visit.shifts = exit.shifts;
      visit.column = exit.column;
      ++visits[exit.to].feeders;
    }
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
    const std::span<const Exit> exits = wiring_.exits;
    const std::span<const std::uint8_t> shifts = wiring_.shifts;
    const std::span<const std::uint32_t> host_lids = wiring_.senders;
    std::span<const Layer> layers;
    if constexpr (!kIsListed) layers = traffic_.layer_of[target_];
    const std::span<Visit> visits = visits_;
    const std::span<SwitchIndex> queue = queue_;
    const std::span<TurnTraffic> turns = share_.turns;
    const std::span<std::uint64_t> load = share_.load;
    const std::uint64_t receivers = tree.host_lids;
    const TurnTraffic to_host = receivers > 0 ? ~TurnTraffic{0} : 0;
    std::size_t queued = 0;
    for (const SwitchIndex sw : connected()) {
      queue[queued] = sw;
      queued += visits[sw].feeders == 0 ? 1 : 0;
    }
    for (std::size_t place = 0; place < queued; ++place) {
      const SwitchIndex sw = queue[place];
      Visit& here = visits[sw];
      Visit& next = visits[here.next];
      const Exit& exit = exits[here.out];
      const std::uint32_t senders = std::exchange(here.arriving, 0) + host_lids[sw];
      TrafficMask traffic = std::exchange(here.relayed, 0);
      TurnTraffic turn = std::exchange(here.by_variant, 0);
      if constexpr (kIsListed) {
        const auto [all, by_variant] = listed_from(sw, exit);
        traffic |= all;
        turn |= by_variant;
        if (here.next == target_) senders_->deliver(exit.inlet, traffic);
      } else {
        const unsigned layer = layers[sw];
        traffic |= 1U << layer | ((host_lids[sw] > 0 ? 1U << kUnaskedBit : 0) & to_host);
        turn |= exit.own << layer | (exit.unasked & to_host);
      }
      turns[exit.first_turn + next.column] |= turn;
      load[here.out] += senders * receivers;
      next.by_variant |= TurnTraffic{traffic} << shifts[next.shifts + exit.inlet];
      next.relayed |= traffic;
      next.arriving += senders;
      queue[queued] = here.next;
      queued += --next.feeders == 0 ? 1 : 0;
    }
    visits[target_] = {};
    if (queued + 1 != connected().size()) clear_stranded(tree);
  }

  // Only dead ends and the switches of a circle are left with a feeder.
  void clear_stranded(const Tree& tree) {
    for (const SwitchIndex sw : connected()) {
      Visit& visit = visits_[sw];
      if (visit.feeders == 0) continue;
      lose(std::uint64_t{visit.arriving + wiring_.senders[sw]} * tree.host_lids, [&] {
        return visit.next == kNone ? dead_end(sw, tree.lid, tree.end) : circle(sw, tree.lid);
      });
      visit = {.out = visit.out, .next = visit.next};
    }
  }

  [[nodiscard]] tl::unexpected<Diagnostics> circle(SwitchIndex start, Lid lid) const {
    std::vector<std::string> steps{fabric_.describe(visits_[start].out)};
    for (SwitchIndex sw = visits_[start].next; sw != start; sw = visits_[sw].next)
      steps.push_back(fabric_.describe(visits_[sw].out));
    return finding("VER002",
                   fmt::format("packets for LID {} circle: {}", raw(lid), describe_cycle(steps)));
  }

  const Fabric& fabric_;
  const Matrix<PortNumber>& forwarding_;
  const Traffic& traffic_;
  std::optional<Senders> senders_;  // of listed traffic
  const Wiring& wiring_;
  std::span<const std::size_t> part_of_;
  const Trace& trace_;
  SwitchIndex target_ = 0;
  std::vector<Tree> trees_;
  std::vector<Visit> visits_;
  std::vector<SwitchIndex> queue_;
  Share share_;
};

void add_pass(std::span<Share> shares, Trace& trace) {
  auto& turns = trace.turns.emplace_back(std::move(shares.front().turns));
  trace.load = std::move(shares.front().load);
  trace.losses = {};
  for (const Share& share : shares) {
    if (trace.losses.witness.empty() ||
        (share.losses.host_pairs > 0 && trace.losses.host_pairs == 0))
      trace.losses.witness = share.losses.witness;
    trace.losses.host_pairs += share.losses.host_pairs;
    if (trace.end_lanes.empty()) trace.end_lanes = share.end_lanes;
    for (std::size_t port = 0; port < share.load.size(); ++port)
      trace.load[port] += share.load[port];
    for (std::size_t turn = 0; turn < share.turns.size(); ++turn) turns[turn] |= share.turns[turn];
  }
}

template <class Traffic>
Trace trace_all(const Fabric& fabric, const Matrix<PortNumber>& forwarding, const Traffic& traffic,
                std::span<const std::size_t> part_of, unsigned threads) {
  Trace trace{Variants(traffic.lanes)};
  Wiring wiring = lay_out(fabric, traffic.lanes, part_of, trace);
  // Each thread has its own copy of the turns.
  constexpr std::size_t kMostTurnsInMemory = std::size_t{32} << 20U;
  threads = static_cast<unsigned>(
      std::min<std::size_t>(threads, kMostTurnsInMemory / (wiring.turn_count + 1)));
  for (unsigned pass = 0; pass * kVariantsPerPass < trace.variants.most; ++pass) {
    set_pass(fabric, traffic.lanes, trace, pass, wiring);
    std::vector<Share> shares(kMostThreads);
    parallel_for(fabric.switch_count(), threads, [&](unsigned part, std::size_t parts) {
      shares[part] =
          Tracer(fabric, forwarding, traffic, wiring, part_of, trace).trace_every(parts, part);
    });
    add_pass(shares, trace);
  }
  return trace;
}

}  // namespace

Result<Trace> trace_unicast(const Fabric& fabric, const Routes& routes,
                            std::span<const std::size_t> part_of, unsigned threads) {
  return check_layers(fabric, routes, part_of).and_then([&]() -> Result<Trace> {
    Trace trace = trace_all(fabric, routes.forwarding, routes, part_of, threads);
    if (!trace.losses.witness.empty()) return tl::unexpected(trace.losses.witness);
    return trace;
  });
}

Trace trace_unicast(const Fabric& fabric, const Matrix<PortNumber>& forwarding,
                    const ListedTraffic& traffic, std::span<const std::size_t> part_of,
                    unsigned threads) {
  return trace_all(fabric, forwarding, traffic, part_of, threads);
}

}  // namespace lanewise
