// What the switches do with packets, whichever engine has told them.
#pragma once

#include <functional>

#include "routing/fabric/fabric.hpp"
#include "routing/tables/lane_tables.hpp"
#include "routing/tables/matrix.hpp"
#include "sa/walk_memo.hpp"

namespace lanewise::sa {

struct PortLimits {
  Mtu mtu = kLargestMtu;
  Rate rate = kFastestRate;
};

// The SLs that a table maps to an operational VL.
SlSet carried_sls(const SlToVl& table, unsigned vls);

struct TableSource {
  // Fills a switch's forwarding table, which is by LID and preset to kNoPort.
  std::function<void(SwitchIndex, std::span<PortNumber>)> forwarding;
  std::function<PortLimits(PortIndex)> limits;
  // A host's port is passed as both `in` and `out`.
  std::function<SlSet(PortIndex in, PortIndex out)> carried;
};

struct Step {
  PortIndex in;  // as `out` on a host, and port 0 on a switch that sends
  PortIndex out;
  SlSet carried;
};

class PathTables {
 public:
  PathTables(const Fabric& fabric, const TableSource& source);

  // From one end port to another, which has `lid`.
  [[nodiscard]] Walk walk(PortIndex from, PortIndex to, Lid lid) const;
  [[nodiscard]] std::vector<Step> steps(PortIndex from, PortIndex to, Lid lid) const;

 private:
  // All that a walk needs in order to leave by one port, in a quarter of a cache line.
  struct Exit {
    PortIndex next = kNone;   // port 0 of the next switch, or else the end port that is reached
    std::uint32_t masks = 0;  // in `masks_`, where they are by input port
    std::uint16_t next_switch = kNoSwitch;
    std::uint16_t own_switch = kNoSwitch;
    PortNumber next_inlet = 0;
    Mtu mtu{};  // of both ends of the cable
    Rate rate{};
  };
  static constexpr std::uint16_t kNoSwitch = 0xFFFF;

  // kNone if there is no entry, or no cable.
  [[nodiscard]] PortIndex way_out(SwitchIndex sw, PortIndex port_zero, Lid lid) const {
    const PortNumber port = forwarding_[sw][raw(lid)];
    return port == kNoPort || exits_[port_zero + port].next == kNone ? kNone : port_zero + port;
  }
  [[nodiscard]] PortIndex first_exit(PortIndex from, Lid lid) const;
  [[nodiscard]] std::uint16_t mask_of(PortIndex out, PortNumber inlet) const {
    return masks_[exits_[out].masks + inlet];
  }

  // From the cable of `out` on, so without that port's own SL2VL table.
  template <class Visit>
  Walk follow(PortIndex out, PortIndex to, Lid lid, Visit visit) const;
  [[nodiscard, gnu::noinline]] Walk follow(PortIndex out, PortIndex to, Lid lid) const;

  Matrix<PortNumber> forwarding_;  // [switch][LID]
  std::vector<Exit> exits_;        // by PortIndex
  std::vector<std::uint16_t> masks_;
  WalkMemo memo_;
};

}  // namespace lanewise::sa
