// The cables between switches, laid out for following packets. That is as quick as the cache lets
// it be, so whatever one step needs lies side by side.
#pragma once

#include <array>

#include "routing/verify/trace.hpp"

namespace lanewise {

// A switch's port.
struct Exit {
  std::uint32_t first_turn = 0;  // of those that leave by it, one for each trunk of its switch
  std::uint32_t shifts = 0;      // its row of Wiring::shifts
  std::uint16_t to = 0;          // its own switch, unless it leads to another
  std::uint8_t place = 0;        // of the other end, among the trunks of its switch
  Inlet inlet = 0;               // of the other end
  // The variants of this pass, a bit for each, by which its own switch's end ports send.
  std::uint8_t from_ends = 0;
  std::uint8_t from_hosts = 0;
};

// By such bits: traffic in layer 0 on those variants.
inline constexpr auto kOnVariants = [] {
  std::array<TurnTraffic, 1U << kVariantsPerPass> table{};
  for (unsigned bits = 1; bits < table.size(); ++bits)
    table[bits] = table[bits / 2] << kTrafficBits | bits % 2;
  return table;
}();

struct Wiring {
  // Also fills in the trace's `trunks` and `first_turn`.
  Wiring(const Fabric& fabric, const LaneTables& lanes, std::span<const std::size_t> part_of,
         Trace& trace);

  void begin_pass(const Fabric& fabric, const LaneTables& lanes, const Trace& trace, unsigned pass);

  // [port number][switch], since the switches of a regular fabric send by the same few numbers.
  // Port 0 stands for all that lead to no other switch.
  Matrix<Exit> exits;
  PortNumber most_ports = 0;
  std::vector<std::uint32_t> senders;           // by switch: its hosts' LIDs
  std::vector<std::vector<SwitchIndex>> parts;  // by part_of
  std::vector<std::uint8_t> shifts;             // [profile][inlet]: its place in a TurnTraffic
  std::uint32_t turn_count = 0;

 private:
  void add_trunks(const Fabric& fabric, const LaneTables& lanes, SwitchIndex sw, Trace& trace);
};

// A tree enters a switch by many ports and leaves it by one, so an Exit has a switch's turns in
// the order of the ports that they leave by. This puts them in that of a Trace.
void reorder_turns(const Trace& trace, std::span<TurnTraffic> turns);

}  // namespace lanewise
