// A slow and plain second opinion on the verifier: it sends one packet after another.
#pragma once

#include <functional>
#include <map>
#include <set>
#include <string>

#include "routing/tables/multicast.hpp"

namespace lanewise::test {

// Tables from an engine, or read back from simulated switches.
struct Tables {
  std::function<PortNumber(SwitchIndex, Lid)> forward;
  std::function<Vl(PortIndex in, PortIndex out, Sl)> vl;
  std::function<bool(PortIndex, Vl)> sends_on;  // operational, and with arbitration weight
  std::function<Sl(Sl hint, Lid source, Lid destination)> path_sl;
  std::vector<Sl> hints;
  std::map<Sl, MulticastTree> groups;
};

// With a group of everyone for each class. Keeps references to both arguments.
Tables tables_of(const Fabric& fabric, const Routes& routes);

std::vector<PortIndex> end_ports(const Fabric& fabric);

struct Audit {
  std::set<std::string> faults;          // of "lost", "asymmetric" and "loop"
  std::map<Sl, std::set<Vl>> trunk_vls;  // by hint
  std::set<Sl> sls;
  std::map<PortIndex, unsigned> load;  // pairs of host LIDs on a trunk, for the first hint

  [[nodiscard]] std::string verdict() const;  // "safe", or the faults
};

// The fabric must be connected.
Audit audit(const Fabric& fabric, const Tables& tables);

}  // namespace lanewise::test
