// Which buffer waits for which. A cycle is a credit loop (Dally and Seitz, 1987).
#pragma once

#include <utility>
#include <vector>

#include "routing/fabric/diagnostic.hpp"
#include "routing/fabric/fabric.hpp"

namespace lanewise {

// One VL of the cable on which a port sends.
using Buffer = std::uint32_t;

inline Buffer buffer_of(PortIndex port, Vl vl) { return port * kSlCount + raw(vl); }

// A packet in the first buffer needs room in the second. Sorted, without repeats.
using Waits = std::vector<std::pair<Buffer, Buffer>>;

Waits merged(const Waits& one, const Waits& other);

// A loop in the order in which its buffers wait, and a short one; empty if there is none.
std::vector<Buffer> find_credit_loop(const Waits& waits);

std::unexpected<Diagnostics> credit_loop_finding(const Fabric& fabric,
                                                 std::span<const Buffer> loop);

// The finding names the cables and VLs of one loop.
Result<void> check_for_credit_loop(const Fabric& fabric, const Waits& waits);

}  // namespace lanewise
