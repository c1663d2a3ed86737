#include "routing/verify/unicast_waits.hpp"

#include <array>
#include <bit>

#include "routing/verify/lane_check.hpp"

namespace lanewise {
namespace {

constexpr TrafficMask kUnasked = TrafficMask{1} << kUnaskedBit;

template <class Visit>
void for_each_bit(std::uint32_t bits, Visit&& visit) {
  for (; bits != 0; bits &= bits - 1) visit(static_cast<unsigned>(std::countr_zero(bits)));
}

class WaitCollector {
 public:
  WaitCollector(const Fabric& fabric, const Routes& routes, const Trace& trace)
      : fabric_(fabric),
        lanes_(routes.lanes),
        trace_(trace),
        fed_(trace.first_turn.size(), lanes_.inlet_count) {
    for (const TrafficClass& traffic : routes.classes) {
      for (std::size_t layer = 0; layer < traffic.sl_of_layer.size(); ++layer) {
        sls_of_bit_.at(layer) |= 1U << raw(traffic.sl_of_layer[layer]);
      }
    }
    sls_of_bit_[kUnaskedBit] = 1;
  }

  Result<UnicastWaits> collect() {
    if (auto carried = check_end_ports(); !carried) return tl::unexpected(carried.error());
    note_feeds();
    for (SwitchIndex sw = 0; sw < fabric_.switch_count(); ++sw) {
      const std::uint32_t end_inlets = end_inlets_of(sw);
      for (const PortIndex port : trace_.trunks[sw]) {
        if (auto carried = check_trunk(port, end_inlets); !carried)
          return tl::unexpected(carried.error());
        add_waits_of(port, end_inlets);
      }
    }
    return std::move(waits_);
  }

 private:
  using VlMask = std::uint16_t;

  [[nodiscard]] std::uint32_t sls_of(TrafficMask traffic) const {
    std::uint32_t sls = 0;
    for_each_bit(traffic, [&](unsigned bit) { sls |= sls_of_bit_[bit]; });
    return sls;
  }

  [[nodiscard]] std::span<const TurnTraffic> turns_of(PortIndex port) const {
    return std::span(trace_.turns).subspan(trace_.first_turn[port], onward_from(port).size() + 1);
  }
  [[nodiscard]] const std::vector<PortIndex>& onward_from(PortIndex port) const {
    return trace_.trunks[fabric_.port(port).peer_switch];
  }

  [[nodiscard]] std::uint32_t end_inlets_of(SwitchIndex sw) const {
    std::uint32_t inlets = 1U << lanes_.inlet_of[fabric_.port_index(sw, 0)];
    for (const PortIndex host : fabric_.hosts_on(sw))
      inlets |= 1U << lanes_.inlet_of[fabric_.port(host).peer];
    return inlets;
  }

  [[nodiscard]] Result<void> check_port(PortIndex port, Inlet inlet, TrafficMask traffic) const {
    Result<void> outcome;
    for_each_bit(sls_of(traffic & ~kUnasked), [&](unsigned sl) {
      if (outcome) outcome = check_lane(fabric_, lanes_, port, inlet, static_cast<Sl>(sl));
    });
    return outcome;
  }

  // Any end port may be given any of the SLs.
  [[nodiscard]] Result<void> check_end_ports() const {
    for (PortIndex end = 0; end < fabric_.ports().size(); ++end) {
      const PortIndex delivering = fabric_.delivering_port(end);
      if (fabric_.port(end).address.lid == kNoLid || delivering == kNone) continue;
      Result<void> outcome = check_port(end, lanes_.inlet_of[end], ~kUnasked);
      for (Inlet inlet = 0; outcome && inlet < lanes_.inlet_count; ++inlet)
        outcome = check_port(delivering, inlet, ~kUnasked);
      if (!outcome) return outcome;
    }
    return {};
  }

  void note_feeds() {
    for (const auto& trunks : trace_.trunks) {
      for (const PortIndex port : trunks) {
        const Inlet inlet = lanes_.inlet_of[fabric_.port(port).peer];
        const auto turns = turns_of(port);
        const auto& onward = onward_from(port);
        for (std::size_t i = 0; i < onward.size(); ++i)
          fed_[onward[i]][inlet] |= turns[i].fresh | turns[i].relayed;
      }
    }
  }

  [[nodiscard]] Result<void> check_trunk(PortIndex port, std::uint32_t end_inlets) const {
    TrafficMask fresh = 0;
    for (const TurnTraffic& turn : turns_of(port)) fresh |= turn.fresh;
    Result<void> outcome;
    for (Inlet inlet = 0; outcome && inlet < lanes_.inlet_count; ++inlet) {
      outcome = check_port(port, inlet,
                           fed_[port][inlet] | ((end_inlets >> inlet & 1U) != 0 ? fresh : 0));
    }
    return outcome;
  }

  // Relayed traffic counts as coming from every inlet that feeds the port in its layer. That can
  // only add waits, and is exact where all trunks are one inlet.
  void add_waits_of(PortIndex port, std::uint32_t end_inlets) {
    const auto turns = turns_of(port);
    const auto& onward = onward_from(port);
    const PortIndex arrival = fabric_.port(port).peer;
    std::uint32_t held_vls = 0;
    for (std::size_t i = 0; i < onward.size(); ++i) {
      if ((turns[i].fresh | turns[i].relayed) == 0) continue;
      const SlToVl& wanted = lanes_.sl_to_vl(arrival, onward[i]);
      for (Inlet inlet = 0; inlet < lanes_.inlet_count; ++inlet) {
        const SlToVl& held = lanes_.profile(port).by_inlet[inlet];
        const TrafficMask traffic = (turns[i].relayed & fed_[port][inlet]) |
                                    ((end_inlets >> inlet & 1U) != 0 ? turns[i].fresh : 0);
        const auto note = [&](auto& needs, unsigned sl) {
          if (held[sl] == kDropVl || wanted[sl] == kDropVl) return;
          needs[raw(held[sl])][i] |= static_cast<VlMask>(1U << raw(wanted[sl]));
          held_vls |= 1U << raw(held[sl]);
        };
        for_each_bit(sls_of(traffic & ~kUnasked), [&](unsigned sl) { note(asked_, sl); });
        if ((traffic & kUnasked) != 0) note(unasked_, 0);
      }
    }
    for_each_bit(held_vls, [&](unsigned held) {
      const Buffer from = buffer_of(port, static_cast<Vl>(held));
      for (std::size_t i = 0; i < onward.size(); ++i) {
        const auto emit = [&](Waits& waits, std::uint32_t vls) {
          for_each_bit(vls, [&](unsigned vl) {
            waits.emplace_back(from, buffer_of(onward[i], static_cast<Vl>(vl)));
          });
        };
        const std::uint32_t asked = std::exchange(asked_[held][i], 0);
        emit(waits_.asked, asked);
        emit(waits_.unasked, std::exchange(unasked_[held][i], 0) & ~asked);
      }
    });
  }

  const Fabric& fabric_;
  const LaneTables& lanes_;
  const Trace& trace_;
  std::array<std::uint32_t, kUnaskedBit + 1> sls_of_bit_{};
  Matrix<TrafficMask> fed_;  // [trunk port][inlet]: what it sends on for other switches
  // For the port in hand, [held VL][onward trunk]: the VLs that are waited for.
  Matrix<VlMask> asked_{kSlCount, kMaxPorts};
  Matrix<VlMask> unasked_{kSlCount, kMaxPorts};
  UnicastWaits waits_;
};

}  // namespace

Result<UnicastWaits> unicast_waits(const Fabric& fabric, const Routes& routes, const Trace& trace) {
  return WaitCollector(fabric, routes, trace).collect();
}

}  // namespace lanewise
