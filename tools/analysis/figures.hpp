// How well forwarding tables spread the traffic between hosts.
#pragma once

#include <span>

#include "routing/summary.hpp"
#include "routing/tables/matrix.hpp"

namespace lanewise {

struct CableLoad {
  PortIndex port = kNone;  // the one that sends
  std::uint64_t host_pairs = 0;
};

struct Figures {
  Summary summary;
  std::size_t cables = 0;          // between switches
  std::vector<CableLoad> busiest;  // for their rates, the worst first

  // A flow's mean share of line rate when hosts are paired at random, all cables being equally
  // fast.
  double bisection = 1;
};

// `load` is that of a Proof or a Judgement.
Figures figures_of(const Fabric& fabric, const Matrix<PortNumber>& forwarding,
                   std::span<const std::uint64_t> load);

// By the number of cables between switches on the way: the pairs of host LIDs that arrive.
std::vector<std::uint64_t> hop_histogram(const Fabric& fabric,
                                         const Matrix<PortNumber>& forwarding);

// "a"[1] -> "b"[2]
std::string describe_cable(const Fabric& fabric, PortIndex port);

// The bisection and the busiest cables, as lines of text.
std::string describe_balance(const Fabric& fabric, const Figures& figures);

}  // namespace lanewise
