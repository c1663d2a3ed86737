// Packets that meet a dead end or a circle.
#pragma once

#include "routing/fabric/diagnostic.hpp"
#include "routing/fabric/fabric.hpp"

namespace lanewise {

struct Losses {
  std::uint64_t host_pairs = 0;  // of LIDs
  Diagnostics witness{};         // of one between hosts if there is one; empty if nothing is lost

  // Calls `make_witness` only if it will be kept.
  template <class MakeWitness>
  void add(std::uint64_t pairs, MakeWitness&& make_witness) {
    if (witness.empty() || (pairs > 0 && host_pairs == 0)) witness = make_witness();
    host_pairs += pairs;
  }
};

// Witnesses. `entries` are those of all switches for the LID.
Diagnostics dead_end_at(const Fabric& fabric, SwitchIndex sw, Lid lid,
                        std::span<const PortNumber> entries);
Diagnostics circle_through(const Fabric& fabric, SwitchIndex start, Lid lid,
                           std::span<const PortNumber> entries);

}  // namespace lanewise
