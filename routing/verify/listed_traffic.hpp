// Unicast traffic whose SLs are listed pair by pair, as for an engine that is not ours.
#pragma once

#include "routing/tables/installed.hpp"
#include "routing/verify/lane_check.hpp"

namespace lanewise {

// Each kind of traffic adds to those before it.
enum class TrafficKind : std::uint8_t { fixed_sl, hosts, replies, multicast, port_zero };

struct ListedTraffic {
  const LaneTables& lanes;
  std::span<const PathSls> classes;
  Sl fixed_sl = kNoSl;  // what hosts also use for all their paths, without asking
  TrafficKind up_to = TrafficKind::port_zero;
};

// What every end port sends to one LID after another, and whether the end ports' cables carry it.
class Senders {
 public:
  // The end ports of one switch that are of one kind and share an inlet.
  struct Sender {
    std::uint32_t kind;
    Inlet inlet;
    std::uint16_t sls = 0;      // to the LID in hand, if that is on another switch
    std::uint16_t all_sls = 0;  // to all such LIDs so far
  };

  // Keeps references to its arguments.
  Senders(const Fabric& fabric, const ListedTraffic& traffic, std::span<const std::size_t> part_of);

  void aim_at(Lid destination);
  [[nodiscard]] std::span<const Sender> on(SwitchIndex sw) const {
    return std::span(senders_).subspan(first_[sw], first_[sw + 1] - first_[sw]);
  }
  // Packets for the LID in hand have reached its switch.
  void deliver(Inlet inlet, SlSet sls);

  // The first SL so far that an end port's cable drops or starves.
  [[nodiscard]] Diagnostics findings();

 private:
  struct End {
    PortIndex port;
    std::size_t sender;
    std::uint16_t local_sls = 0;  // to all LIDs of its own switch so far
  };
  // End ports of one kind are all hosts or none, and their LIDs are in the same groups.
  struct Kind {
    PortIndex sample;
    std::uint16_t sls = 0;  // to the LID in hand
  };

  [[nodiscard]] bool is_host(PortIndex end) const {
    return fabric_.port(end).node >= fabric_.switch_count();
  }
  [[nodiscard]] bool are_alike(Lid one, Lid other) const;
  [[nodiscard]] std::uint16_t sls_between(PortIndex source, Lid destination) const;
  void look_up_sls(Lid destination);

  const Fabric& fabric_;
  const ListedTraffic& traffic_;
  std::span<const std::size_t> part_of_;
  std::vector<Kind> kinds_;
  std::vector<Sender> senders_;
  std::vector<std::size_t> first_;      // by switch, and one past the last
  std::vector<std::vector<End>> ends_;  // by switch
  Lid looked_up_ = kNoLid;
  PortIndex delivering_ = kNone;
  LaneCheck check_;
  Result<void> carried_;
};

}  // namespace lanewise
