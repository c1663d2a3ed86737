// What the simulated switches hold and the SA answers.
#pragma once

#include "test/ibsim/subnet.hpp"
#include "test/support/audit.hpp"

namespace lanewise::test {

inline constexpr const char* kAskPaths = LANEWISE_PROGRAMS "/ask_paths";

Fabric discover(const Subnet& subnet);

// A line that the program ask_paths has printed.
struct Answer {
  Lid from;
  Lid to;
  unsigned service;
  int sl;  // or kRefused
};
inline constexpr int kRefused = -1;
std::vector<Answer> answers_in(const std::string& output);

// By saquery, with a hint's partition: 0x7fff for SL 0, and the SL itself as the key for the
// others.
Sl ask_for_sl(const Subnet& subnet, Sl hint, Lid from, Lid to);

// Reads the tables now, and asks for all SLs of a hint when one is first needed, so both arguments
// must outlive the result.
Tables read_tables(const Subnet& subnet, const Fabric& fabric);

MulticastTree read_multicast_tree(const Subnet& subnet, const Fabric& fabric, Lid mlid);

}  // namespace lanewise::test
