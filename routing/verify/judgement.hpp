// The verifier's checks, for tables of any engine. Unlike a Proof it goes on after a finding.
#pragma once

#include "routing/verify/credit_loops.hpp"
#include "routing/verify/listed_traffic.hpp"

namespace lanewise {

struct Judgement {
  Diagnostics findings;              // none if the tables are safe
  std::vector<std::string> assumed;  // in place of what the input lacks

  std::vector<Buffer> loop;  // a credit loop, or empty
  TrafficKind loop_closed_by = TrafficKind::hosts;
  std::uint64_t lost_host_pairs = 0;
  std::uint64_t asymmetric_pairs = 0;  // of LIDs, whose SL differs by direction

  // By switch port: the pairs of host LIDs that it carries to another switch.
  std::vector<std::uint64_t> load;
  // By SL: the VLs that its unicast packets ride between switches.
  std::array<VlSet, kSlCount> trunk_vls{};

  [[nodiscard]] bool is_safe() const { return findings.empty(); }
};

// With `fixed_sl`, hosts also send on that SL to everyone, without asking the SA.
Judgement judge(const Fabric& fabric, const InstalledTables& tables, unsigned threads = 1,
                Sl fixed_sl = kNoSl);

// What is taken for tables that do not tell: SL n rides VL n, folded onto the VLs of each port.
LaneTables assumed_lanes(const Fabric& fabric);

std::string_view name_of(TrafficKind kind);

}  // namespace lanewise
