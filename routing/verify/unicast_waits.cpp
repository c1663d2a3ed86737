#include "routing/verify/unicast_waits.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <functional>
#include <utility>

#include "routing/verify/lane_check.hpp"

namespace lanewise {
namespace {

constexpr TrafficMask kUnasked = TrafficMask{1} << kUnaskedBit;

template <class Visit>
void for_each_bit(std::uint32_t bits, Visit&& visit) {
  for (; bits != 0; bits &= bits - 1) visit(static_cast<unsigned>(std::countr_zero(bits)));
}

// The VLs that a packet waits for; above them, those that only unasked traffic adds.
using Wanted = std::uint32_t;

// Of one turn, by the VL that a packet holds.
struct Needs {
  std::array<Wanted, kSlCount> wanted{};
  std::uint32_t held = 0;
};

class WaitCollector {
 public:
  WaitCollector(const Fabric& fabric, const Routes& routes, const Trace& trace)
      : fabric_(fabric), lanes_(routes.lanes), trace_(trace), check_(fabric, routes.lanes) {
    for (const TrafficClass& traffic : routes.classes) {
      for (std::size_t layer = 0; layer < traffic.sl_of_layer.size(); ++layer)
        sls_of_layer_.at(layer) |= 1U << raw(traffic.sl_of_layer[layer]);
    }
  }

  WaitCollector(const Fabric& fabric, const LaneTables& lanes, const Trace& trace)
      : fabric_(fabric), lanes_(lanes), trace_(trace), check_(fabric, lanes) {
    for (unsigned sl = 0; sl < kSlCount; ++sl) sls_of_layer_[sl] = 1U << sl;
  }

  Waits collect_listed(Diagnostics& findings) {
    Result<void> carried;
    for (const std::vector<PortIndex>& trunks : trace_.trunks) {
      for (const PortIndex port : trunks) {
        if (carried) carried = check_trunk(port);
        add_waits_of(port);
      }
    }
    if (!carried) findings.push_back(carried.error().front());
    return std::move(waits_.asked);
  }

  Result<UnicastWaits> collect() {
    waits_.asked.reserve(2 * trace_.turns.front().size());
    for (SwitchIndex sw = 0; sw < fabric_.switch_count(); ++sw) {
      if (auto carried = check_end_ports(sw); !carried) return std::unexpected(carried.error());
      for (const PortIndex port : trace_.trunks[sw]) {
        if (auto carried = check_trunk(port); !carried) return std::unexpected(carried.error());
        add_waits_of(port);
      }
    }
    return std::move(waits_);
  }

 private:
  // A regular fabric has few kinds of turn, so their needs are worked out once.
  struct KindOfTurn {
    const SlToVl* held = nullptr;
    const SlToVl* wanted = nullptr;
    TrafficMask traffic = 0;
    Needs needs;
  };
  static constexpr unsigned kKindBits = 9;

  [[nodiscard]] std::uint32_t sls_of(TrafficMask traffic) const {
    std::uint32_t sls = 0;
    for_each_bit(traffic & (kUnasked - 1), [&](unsigned layer) { sls |= sls_of_layer_[layer]; });
    return sls;
  }

  [[nodiscard]] const std::vector<PortIndex>& onward_from(PortIndex port) const {
    return trace_.trunks[fabric_.port(port).peer_switch];
  }
  [[nodiscard]] const std::vector<Inlet>& variants_of(PortIndex port) const {
    return trace_.variants.an_inlet[lanes_.profile_of[port]];
  }

  // Any end port may be given any of the SLs, and be sent to from any side.
  Result<void> check_end_ports(SwitchIndex sw) {
    const PortIndex port_zero = fabric_.port_index(sw, 0);
    inlets_.clear();
    const auto note_inlet = [&](PortIndex in) {
      if (!std::ranges::contains(inlets_, lanes_.inlet_of[in]))
        inlets_.push_back(lanes_.inlet_of[in]);
    };
    note_inlet(port_zero);
    for (const PortIndex host : fabric_.hosts_on(sw)) note_inlet(fabric_.port(host).peer);
    for (const PortIndex trunk : trace_.trunks[sw]) note_inlet(trunk);

    const SlSet sls = sls_of(kUnasked - 1);
    const auto check_end = [&](PortIndex end) {
      Result<void> outcome = check_(end, lanes_.inlet_of[end], sls);
      for (const Inlet inlet : inlets_) {
        if (outcome) outcome = check_(fabric_.delivering_port(end), inlet, sls);
      }
      return outcome;
    };
    for (const PortIndex host : fabric_.hosts_on(sw)) {
      if (auto carried = check_end(host); !carried) return carried;
    }
    return fabric_.port(port_zero).address.lid == kNoLid ? Result<void>{} : check_end(port_zero);
  }

  Result<void> check_trunk(PortIndex port) {
    const std::vector<Inlet>& inlets = variants_of(port);
    for (unsigned variant = 0; variant < inlets.size(); ++variant) {
      const TrafficMask traffic = trace_.sent_by(fabric_, port, variant);
      if (auto sent = check_(port, inlets[variant], sls_of(traffic)); !sent) return sent;
    }
    return {};
  }

  const Needs& needs_of(const SlToVl& held, const SlToVl& wanted, TrafficMask traffic) {
    constexpr std::uint64_t kMixer = 0x9E37'79B9'7F4A'7C15;
    const std::hash<const SlToVl*> hash;
    const std::uint64_t key = ((hash(&held) * kMixer + hash(&wanted)) * kMixer + traffic) * kMixer;
    KindOfTurn& kind = kinds_[key >> (std::numeric_limits<std::uint64_t>::digits - kKindBits)];
    if (kind.held == &held && kind.wanted == &wanted && kind.traffic == traffic) return kind.needs;
    kind = {&held, &wanted, traffic, {}};
    const auto note = [&](unsigned sl, unsigned first_bit) {
      if (held[sl] == kDropVl || wanted[sl] == kDropVl) return;
      kind.needs.wanted[raw(held[sl])] |= 1U << (first_bit + raw(wanted[sl]));
      kind.needs.held |= 1U << raw(held[sl]);
    };
    for_each_bit(sls_of(traffic), [&](unsigned sl) { note(sl, 0); });
    if ((traffic & kUnasked) != 0) note(0, kSlCount);
    return kind.needs;
  }

  // Fills `wanted_` for a trunk, and gives the VLs that its packets hold.
  std::uint32_t gather_needs(PortIndex port) {
    const std::vector<Inlet>& inlets = variants_of(port);
    const std::span<const PortIndex> onward = onward_from(port);
    const Inlet next_inlet = lanes_.inlet_of[fabric_.port(port).peer];
    std::uint32_t held_vls = 0;
    for (unsigned variant = 0; variant < inlets.size(); ++variant) {
      const SlToVl& held = lanes_.profile(port).by_inlet[inlets[variant]];
      const auto turns = trace_.turns_of(fabric_, port, variant);
      const Needs* needs = nullptr;
      std::pair<TrafficMask, unsigned> last;
      for (std::size_t i = 0; i < onward.size(); ++i) {
        const std::pair<TrafficMask, unsigned> kind(traffic_in(turns[i], variant),
                                                    lanes_.profile_of[onward[i]]);
        if (kind.first == 0) continue;
        if (std::exchange(last, kind) != kind || needs == nullptr)
          needs = &needs_of(held, lanes_.profile(onward[i]).by_inlet[next_inlet], kind.first);
        held_vls |= needs->held;
        for_each_bit(needs->held, [&](unsigned vl) { wanted_[vl][i] |= needs->wanted[vl]; });
      }
    }
    return held_vls;
  }

  void add_waits_of(PortIndex port) {
    const std::span<const PortIndex> onward = onward_from(port);
    for_each_bit(gather_needs(port), [&](unsigned held) {
      const Buffer from = buffer_of(port, static_cast<Vl>(held));
      for (std::size_t i = 0; i < onward.size(); ++i) {
        const Wanted wanted = std::exchange(wanted_[held][i], 0);
        if (wanted == 0) continue;
        const auto emit = [&](Waits& waits, std::uint16_t vls) {
          for_each_bit(vls, [&](unsigned vl) {
            waits.emplace_back(from, buffer_of(onward[i], static_cast<Vl>(vl)));
          });
        };
        emit(waits_.asked, wanted);
        emit(waits_.unasked, wanted >> kSlCount & ~wanted);
      }
    });
  }

  const Fabric& fabric_;
  const LaneTables& lanes_;
  const Trace& trace_;
  LaneCheck check_;
  std::array<std::uint32_t, kUnaskedBit> sls_of_layer_{};
  std::vector<KindOfTurn> kinds_ = std::vector<KindOfTurn>(1U << kKindBits);
  std::vector<Inlet> inlets_;                   // of the switch in hand
  Matrix<Wanted> wanted_{kSlCount, kMaxPorts};  // [VL held][turn] of the port in hand
  UnicastWaits waits_;
};

}  // namespace

Result<UnicastWaits> unicast_waits(const Fabric& fabric, const Routes& routes, const Trace& trace) {
  return WaitCollector(fabric, routes, trace).collect();
}

Waits unicast_waits(const Fabric& fabric, const LaneTables& lanes, const Trace& trace,
                    Diagnostics& findings) {
  return WaitCollector(fabric, lanes, trace).collect_listed(findings);
}

}  // namespace lanewise
