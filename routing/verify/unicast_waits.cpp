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
    waits_.asked.reserve(trace_.turns.size());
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

  // Of one turn, by the VL that a packet holds: the VLs that it waits for.
  struct Needs {
    std::array<VlMask, kSlCount> asked{};
    std::array<VlMask, kSlCount> unasked{};
    std::uint32_t held = 0;
  };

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
  [[nodiscard]] Needs needs_of(PortIndex port, std::uint32_t end_inlets, TurnTraffic turn,
                               const SlToVl& wanted) const {
    Needs needs;
    for (Inlet inlet = 0; inlet < lanes_.inlet_count; ++inlet) {
      const SlToVl& held = lanes_.profile(port).by_inlet[inlet];
      const TrafficMask traffic =
          (turn.relayed & fed_[port][inlet]) | ((end_inlets >> inlet & 1U) != 0 ? turn.fresh : 0);
      const auto note = [&](std::array<VlMask, kSlCount>& wanted_by_held, unsigned sl) {
        if (held[sl] == kDropVl || wanted[sl] == kDropVl) return;
        wanted_by_held[raw(held[sl])] |= static_cast<VlMask>(1U << raw(wanted[sl]));
        needs.held |= 1U << raw(held[sl]);
      };
      for_each_bit(sls_of(traffic & ~kUnasked), [&](unsigned sl) { note(needs.asked, sl); });
      if ((traffic & kUnasked) != 0) note(needs.unasked, 0);
    }
    return needs;
  }

  void add_waits_of(PortIndex port, std::uint32_t end_inlets) {
    const auto turns = turns_of(port);
    const auto& onward = onward_from(port);
    std::uint32_t held_vls = 0;
    needs_.clear();
    taken_.clear();
    const SlToVl* last_wanted = nullptr;
    TurnTraffic last_turn;
    for (std::size_t i = 0; i < onward.size(); ++i) {
      if (turns[i] == TurnTraffic{}) continue;
      const SlToVl* wanted = &lanes_.sl_to_vl(fabric_.port(port).peer, onward[i]);
      // In a tree, most turns of a cable are alike.
      if (wanted != last_wanted || turns[i] != last_turn)
        needs_.push_back(needs_of(port, end_inlets, turns[i], *wanted));
      last_wanted = wanted;
      last_turn = turns[i];
      held_vls |= needs_.back().held;
      taken_.emplace_back(onward[i], needs_.size() - 1);
    }
    for_each_bit(held_vls, [&](unsigned held) {
      const auto emit = [&](Waits& waits, PortIndex out, std::uint32_t vls) {
        for_each_bit(vls, [&](unsigned vl) {
          waits.emplace_back(buffer_of(port, static_cast<Vl>(held)),
                             buffer_of(out, static_cast<Vl>(vl)));
        });
      };
      for (const auto& [out, index] : taken_) {
        emit(waits_.asked, out, needs_[index].asked[held]);
        emit(waits_.unasked, out, needs_[index].unasked[held] & ~needs_[index].asked[held]);
      }
    });
  }

  const Fabric& fabric_;
  const LaneTables& lanes_;
  const Trace& trace_;
  std::array<std::uint32_t, kUnaskedBit + 1> sls_of_bit_{};
  Matrix<TrafficMask> fed_;  // [trunk port][inlet]: what it sends on for other switches
  std::vector<Needs> needs_;
  std::vector<std::pair<PortIndex, std::size_t>>
      taken_;  // the port in hand's turns, and their needs
  UnicastWaits waits_;
};

}  // namespace

Result<UnicastWaits> unicast_waits(const Fabric& fabric, const Routes& routes, const Trace& trace) {
  return WaitCollector(fabric, routes, trace).collect();
}

}  // namespace lanewise
