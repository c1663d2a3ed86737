#include "routing/formats/unreadable.hpp"
#include "tools/analysis/lane_sets.hpp"
#include "tools/commands.hpp"
#include "tools/input/port_names.hpp"
#include "tools/json_output.hpp"

namespace lanewise {
namespace {

void print_rules(const Explanation& explanation, std::size_t most) {
  if (explanation.level.empty()) return;
  const std::size_t shown =
      most == 0 ? explanation.missed.size() : std::min(most, explanation.missed.size());
  for (const auto& [where, why] : std::span(explanation.missed).first(shown))
    fmt::print("rule {}: no, {}\n", where, why);
  if (shown < explanation.missed.size())
    fmt::print("{} more rules do not match; --top 0 lists them\n",
               explanation.missed.size() - shown);
  if (!explanation.rule.empty()) fmt::print("rule {}: matches\n", explanation.rule);
  fmt::print("{} {}, at {}\n",
             explanation.rule.empty() ? "no rule matches: default level" : "level",
             in_quotes(explanation.level), explanation.level_place);
}

void print_way(const Fabric& fabric, std::string_view title, const Explanation::Way& way, Sl sl) {
  fmt::print("{}: valid_sl_mask {:#06x} (SL {})\n", title, way.valid_sls.to_ulong(),
             listed(way.valid_sls));
  for (const Explanation::Hop& hop : way.hops) {
    const Port& out = fabric.port(hop.out);
    fmt::print("  {:<5}{}{}{}{}\n", hop.vl ? fmt::format("VL{}", raw(*hop.vl)) : "",
               fabric.describe(hop.out),
               out.node < fabric.switch_count()
                   ? fmt::format(" from port {}", fabric.port(hop.in).number)
                   : "",
               hop.removed.any() ? ", removes SL " + listed(hop.removed) : "",
               sl != kNoSl && hop.removed[raw(sl)] ? "  <- DROPS THIS PATH" : "");
  }
  if (!way.arrives) fmt::print("  and never arrives\n");
}

void print_explanation(const Snapshot& snapshot, const Explanation& explanation, std::size_t most) {
  const Fabric& fabric = snapshot.fabric;
  fmt::print("from {}, LID {}, to {}, LID {}\n",
             fabric.describe(fabric.port_with(explanation.source)), raw(explanation.source),
             fabric.describe(fabric.port_with(explanation.destination)),
             raw(explanation.destination));
  for (const std::string& note : explanation.notes) fmt::print("{}\n", note);
  print_rules(explanation, most);
  if (explanation.hint != kNoSl) {
    fmt::print(
        "hint: SL {}{}\nengine{}: SL {}\n", raw(explanation.hint),
        explanation.hint_from == "none" ? "" : fmt::format(", from the {}", explanation.hint_from),
        snapshot.engine.empty() ? "" : fmt::format(" {}", in_quotes(snapshot.engine)),
        raw(explanation.engine_sl));
  }
  print_way(fabric, "way there", explanation.there, explanation.engine_sl);
  print_way(fabric, "way back", explanation.back, explanation.engine_sl);
  if (explanation.refusal) {
    fmt::print("refused: {}\n", to_string(*explanation.refusal));
    return;
  }
  const sa::Path& path = explanation.path;
  fmt::print("answer: SL {}, pkey {:#06x}, MTU {}, rate {} Gb/s, packet life {}, {}reversible\n",
             raw(path.sl), raw(path.pkey), 128U << raw(path.mtu),
             kRates.at(raw(path.rate)).gigabits, raw(path.packet_life),
             path.reversible ? "" : "not ");
}

}  // namespace

ExitCode run_explain(const Request& request) {
  Loaded loaded = load(request.source, Depth::tables);
  const auto is_planned = plan_if_unrouted(loaded, request.engine);
  if (!is_planned) return report(is_planned.error(), ExitCode::finding);
  const Snapshot& snapshot = loaded.snapshot;
  const Lid source = or_refuse(lid_named(snapshot.fabric, request.first), "");
  const Lid destination = or_refuse(lid_named(snapshot.fabric, request.second), "");
  const bool asks_sa = !*is_planned && loaded.live && loaded.live->has_sa();
  Explanation explanation = explain(snapshot, SaModel(snapshot), request.query, source, destination,
                                    asks_sa ? loaded.live.get() : nullptr);
  if (*is_planned)
    explanation.notes.emplace_back("these routes are planned, not read from the switches");
  if (request.json) {
    print_json(snapshot.fabric, explanation);
  } else {
    print_explanation(snapshot, explanation, request.most_listed);
  }
  return explanation.refusal ? ExitCode::finding : ExitCode::fine;
}

}  // namespace lanewise
