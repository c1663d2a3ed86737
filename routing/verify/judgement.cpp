#include "routing/verify/judgement.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <flat_map>

#include "routing/verify/multicast_waits.hpp"
#include "routing/verify/unicast_waits.hpp"
#include "routing/verify/verifier.hpp"

namespace lanewise {
namespace {

struct Wording {
  std::string_view name;
  std::string_view traffic;
  std::string_view remedy;
};

constexpr std::string_view kUseSafeEngine = "route with lanewise-lash";
constexpr std::array<Wording, 5> kKinds{{
    {"fixed_sl", "hosts that use one SL without asking",
     "have them ask the SA, or route with lanewise-lash and lanewise.layers=1"},
    {"hosts", "traffic between hosts", kUseSafeEngine},
    {"replies", "replies, which keep the request's SL", kUseSafeEngine},
    {"multicast", "multicast beside the hosts' unicast", kUseSafeEngine},
    {"port_zero", "traffic to and from switches' own ports; hosts alone close none",
     kUseSafeEngine},
}};

std::string_view remedy_for(std::string_view code) {
  if (code == "VER005") return "map that SL to an operational VL, or use another SL";
  if (code == "VER006") return "give that VL weight in qos_vlarb_low or qos_vlarb_high";
  return "have the subnet manager route again, and check its log";
}

class Judge {
 public:
  Judge(const Fabric& fabric, const InstalledTables& tables, unsigned threads, Sl fixed_sl)
      : fabric_(fabric),
        tables_(tables),
        threads_(threads),
        fixed_sl_(fixed_sl),
        part_of_(connected_parts(fabric)),
        assumed_lanes_(tables.lanes ? LaneTables{} : assumed_lanes(fabric)),
        lanes_(tables.lanes ? *tables.lanes : assumed_lanes_),
        assumed_paths_{PathSls::all_on(fabric, fixed_sl == kNoSl ? Sl{0} : fixed_sl)},
        classes_(tables.classes.empty() ? assumed_paths_ : tables.classes) {}

  Judgement run() && {
    note_assumptions();
    Trace trace = trace_up_to(TrafficKind::port_zero);
    note_losses(trace.losses);
    Diagnostics lanes = std::move(trace.end_lanes);
    const Waits unicast = unicast_waits(fabric_, lanes_, trace, lanes);
    for (Diagnostic& finding : lanes) add(std::move(finding));
    collect_multicast();
    result_.loop = find_credit_loop(merged(unicast, multicast_));
    if (!result_.loop.empty()) blame_loop();
    for (const PathSls& paths : tables_.classes) count_pairs(paths);
    for (const std::vector<PortIndex>& trunks : trace.trunks) {
      for (const PortIndex port : trunks) note_vls(trace, port);
    }
    result_.load = std::move(trace.load);
    return std::move(result_);
  }

 private:
  [[nodiscard]] Trace trace_up_to(TrafficKind kind) const {
    return trace_unicast(fabric_, tables_.forwarding, {lanes_, classes_, fixed_sl_, kind}, part_of_,
                         threads_);
  }

  void add(Diagnostic finding) {
    finding.remedy = remedy_for(finding.code);
    result_.findings.push_back(std::move(finding));
  }

  void note_assumptions() {
    std::vector<std::string>& assumed = result_.assumed;
    assumed = tables_.assumed;
    if (tables_.classes.empty()) {
      assumed.push_back(fmt::format("no path SLs are given, so every path uses SL {}",
                                    raw(classes_.front().sls[0][0])));
    }
    if (!tables_.lanes) assumed.emplace_back("no SL2VL tables are given, so SL n rides VL n");
    if (!tables_.knows_arbitration)
      assumed.emplace_back("no arbitration tables are given, so every VL has weight");
    if (!tables_.groups) {
      assumed.emplace_back("no multicast tables are given, so there is no multicast");
    } else if (std::ranges::contains(*tables_.groups, kNoSl, &MulticastGroup::sl)) {
      assumed.emplace_back("multicast groups whose SL is not given use SL 0");
    }
  }

  void note_losses(const Losses& losses) {
    result_.lost_host_pairs = losses.host_pairs;
    if (losses.witness.empty()) return;
    Diagnostic finding = losses.witness.front();
    finding.message += losses.host_pairs > 0
                           ? fmt::format(" (pairs of hosts lost in all: {})", losses.host_pairs)
                           : " (only traffic of switches' own ports is lost)";
    add(std::move(finding));
  }

  void note_vls(const Trace& trace, PortIndex port) {
    const std::vector<Inlet>& inlets = trace.variants.an_inlet[lanes_.profile_of[port]];
    for (unsigned variant = 0; variant < inlets.size(); ++variant) {
      const SlSet sls = trace.sent_by(fabric_, port, variant);
      for (unsigned sl = 0; sl < kSlCount; ++sl) {
        if (sls[sl])
          result_.trunk_vls[sl].set(raw(lanes_.profile(port).by_inlet[inlets[variant]][sl]));
      }
    }
  }

  void collect_multicast() {
    if (!tables_.groups) return;
    bool has_finding = false;
    for (const MulticastGroup& group : *tables_.groups) {
      std::vector<PortIndex> members;
      for (const PortIndex index : group.tree) {
        const Port& port = fabric_.port(index);
        if (port.number == 0) members.push_back(index);
        if (port.peer != kNone && port.peer_switch == kNone) members.push_back(port.peer);
      }
      const auto waits = multicast_waits(fabric_, lanes_, part_of_, members, group.tree,
                                         1U << (group.sl == kNoSl ? 0 : raw(group.sl)));
      if (waits) {
        multicast_ = merged(multicast_, *waits);
      } else if (!std::exchange(has_finding, true)) {
        Diagnostic finding = waits.error().front();
        finding.where = fmt::format("multicast LID {:#x}", raw(group.mlid));
        add(std::move(finding));
      }
    }
  }

  // The least traffic that closes a loop tells how urgent it is.
  void blame_loop() {
    result_.loop_closed_by = TrafficKind::port_zero;
    Waits waits;
    for (const TrafficKind kind : {TrafficKind::fixed_sl, TrafficKind::hosts, TrafficKind::replies,
                                   TrafficKind::multicast}) {
      if (kind == TrafficKind::fixed_sl && fixed_sl_ == kNoSl) continue;
      Diagnostics known;
      waits = kind == TrafficKind::multicast
                  ? merged(waits, multicast_)
                  : unicast_waits(fabric_, lanes_, trace_up_to(kind), known);
      std::vector<Buffer> loop = find_credit_loop(waits);
      if (loop.empty()) continue;
      result_.loop = std::move(loop);
      result_.loop_closed_by = kind;
      break;
    }
    const Wording& wording = kKinds.at(raw(result_.loop_closed_by));
    Diagnostic finding = credit_loop_finding(fabric_, result_.loop).error().front();
    finding.message += fmt::format(" (closed by {})", wording.traffic);
    finding.remedy = wording.remedy;
    result_.findings.push_back(std::move(finding));
  }

  // The number of LIDs in each group, by part: ports that are not connected have no path to list.
  [[nodiscard]] auto group_sizes(const PathSls& paths) const {
    std::vector<std::flat_map<std::uint32_t, std::uint64_t>> parts(part_of_.size());
    for (std::size_t lid = 0; lid < fabric_.lid_limit(); ++lid) {
      const SwitchIndex sw = fabric_.switch_of(static_cast<Lid>(lid));
      if (sw == kNone || paths.group_of[lid] == kNone) continue;
      ++parts[part_of_[sw]][paths.group_of[lid]];
    }
    return parts;
  }

  void count_pairs(const PathSls& paths) {
    std::uint64_t unlisted = 0;
    for (const auto& groups : group_sizes(paths)) {
      for (const auto& [to, receivers] : groups) {
        for (const auto& [from, senders] : groups) {
          const Sl there = paths.sls[to][from];
          const Sl back = paths.sls[from][to];
          if (there == kNoSl) unlisted += receivers * (senders - (from == to ? 1 : 0));
          if (from < to && there != back && there != kNoSl && back != kNoSl)
            result_.asymmetric_pairs += receivers * senders;
        }
      }
    }
    if (unlisted > 0 && &paths == &tables_.classes.front()) {
      result_.assumed.push_back(
          fmt::format("{} pairs of LIDs are given no SL, so they send nothing", unlisted));
    }
  }

  const Fabric& fabric_;
  const InstalledTables& tables_;
  unsigned threads_;
  Sl fixed_sl_;
  std::vector<std::size_t> part_of_;
  LaneTables assumed_lanes_;
  const LaneTables& lanes_;
  std::vector<PathSls> assumed_paths_;
  std::span<const PathSls> classes_;
  Waits multicast_;
  Judgement result_;
};

}  // namespace

Judgement judge(const Fabric& fabric, const InstalledTables& tables, unsigned threads,
                Sl fixed_sl) {
  return Judge(fabric, tables, threads, fixed_sl).run();
}

LaneTables assumed_lanes(const Fabric& fabric) {
  LaneTables lanes;
  lanes.inlet_of.resize(fabric.ports().size());
  for (unsigned vls = 1; vls <= kMaxDataVls; ++vls) {
    PortProfile& profile = lanes.profiles.emplace_back(PortProfile{{SlToVl{}}, {}});
    for (unsigned sl = 0; sl < kSlCount; ++sl) profile.by_inlet[0][sl] = static_cast<Vl>(sl % vls);
    for (unsigned vl = 0; vl < vls; ++vl)
      profile.arbitration.low.push_back({static_cast<Vl>(vl), 1});
  }
  for (const Port& port : fabric.ports()) lanes.profile_of.push_back(port.lanes.vls - 1);
  return lanes;
}

std::string_view name_of(TrafficKind kind) { return kKinds.at(raw(kind)).name; }

}  // namespace lanewise
