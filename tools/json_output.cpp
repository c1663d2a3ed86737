#include "tools/json_output.hpp"

#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "routing/torus/engine.hpp"
#include "tools/analysis/lane_sets.hpp"

namespace lanewise {
namespace {

using Json = nlohmann::ordered_json;

// In ASCII, so that no description can steer the terminal.
void print(const Json& value) {
  fmt::print("{}\n", value.dump(-1, ' ', true, Json::error_handler_t::replace));
}

template <class Range, class Convert>
Json list_of(const Range& range, Convert&& convert) {
  Json list = Json::array();
  for (const auto& element : range) list.push_back(convert(element));
  return list;
}

Json port(const Fabric& fabric, PortIndex index) {
  const Node& node = fabric.nodes()[fabric.port(index).node];
  return {{"name", node.name},
          {"guid", fmt::format("{:#018x}", raw(node.guid))},
          {"port", fabric.port(index).number}};
}

Json cable(const Fabric& fabric, PortIndex from) {
  return {{"from", port(fabric, from)}, {"to", port(fabric, fabric.port(from).peer)}};
}

Json diagnostic(const Diagnostic& from) {
  return {{"code", from.code},
          {"where", from.where},
          {"message", from.message},
          {"remedy", from.remedy}};
}

Json figures_json(const Fabric& fabric, const Figures& figures) {
  return {{"switches", fabric.switch_count()},
          {"end_ports", figures.summary.end_ports},
          {"cables", figures.cables},
          {"stretch", figures.summary.stretch},
          {"max_load", figures.summary.max_load},
          {"bisection", figures.bisection},
          {"busiest", list_of(figures.busiest, [&](const CableLoad& load) {
             Json busy = cable(fabric, load.port);
             busy["load"] = load.host_pairs;
             return busy;
           })}};
}

Json effect_json(const Fabric& fabric, const FaultEffect& effect) {
  const auto fault = [&](PortIndex index) {
    return fabric.port(index).number == 0 ? Json{{"switch", port(fabric, index)}}
                                          : Json{{"cable", cable(fabric, index)}};
  };
  return {{"faults", list_of(effect.faults, fault)},
          {"safe", effect.is_safe},
          {"sl0_safe", effect.sl0_is_safe},
          {"repair", name_of(effect.widening)},
          {"hosts_lost", effect.hosts_lost},
          {"hosts_cut_off", effect.hosts_cut_off},
          {"routes_changed", effect.routes_changed},
          {"sls_moved", effect.sls_moved},
          {"max_load", effect.summary.max_load},
          {"stretch", effect.summary.stretch},
          {"problems", list_of(effect.problems, diagnostic)}};
}

Json way_json(const Fabric& fabric, const Explanation::Way& way) {
  return {{"valid_sl_mask", way.valid_sls.to_ulong()},
          {"arrives", way.arrives},
          {"hops", list_of(way.hops, [&](const Explanation::Hop& hop) {
             Json json = port(fabric, hop.out);
             json["in_port"] = fabric.port(hop.in).number;
             json["vl"] = hop.vl ? Json(raw(*hop.vl)) : Json();
             json["removed_sls"] = members_of(hop.removed);
             return json;
           })}};
}

Json answer_json(const sa::Path& path) {
  return {{"sl", raw(path.sl)},
          {"pkey", raw(path.pkey)},
          {"mtu", raw(path.mtu)},
          {"rate", code_of(path.rate)},
          {"packet_life", raw(path.packet_life)},
          {"reversible", path.reversible}};
}

}  // namespace

void print_json(const PlanOutput& plan) {
  const Fabric& fabric = plan.planned.fabric;
  const SafeRouting& routing = plan.planned.routing;
  // A SafeRouting exists only with its proof.
  Json json{{"safe", true},
            {"sl0_safe", routing.proof.sl0_is_safe()},
            {"engine", plan.planned.engine.name},
            {"layers", summarise(fabric, routing).layers}};
  json.update(figures_json(fabric, plan.figures));
  json["classes"] = list_of(routing.routes.classes, [](const TrafficClass& traffic) {
    return Json{{"hint", raw(traffic.hint)},
                {"sls", list_of(traffic.sl_of_layer, [](Sl sl) { return raw(sl); })}};
  });
  if (const auto torus = torus_layout(routing.pins.memory)) json["shape"] = torus->shape();
  json["problems"] = list_of(routing.setbacks, diagnostic);
  if (plan.healthy) {
    json["what_if"] = effect_json(plan.healthy->first, plan.what_if);
    json["healthy"] = {{"max_load", plan.healthy->second.max_load},
                       {"stretch", plan.healthy->second.stretch}};
  }
  if (plan.ranking) {
    json["each_fault"] = list_of(
        *plan.ranking, [&](const FaultEffect& effect) { return effect_json(fabric, effect); });
  }
  print(json);
}

void print_json(const Fabric& fabric, const Judgement& judgement, const Figures& figures) {
  Json json{
      {"safe", judgement.is_safe()},
      {"findings", list_of(judgement.findings, diagnostic)},
      {"loop", list_of(judgement.loop,
                       [&](Buffer buffer) {
                         Json step = cable(fabric, buffer / kSlCount);
                         step["vl"] = buffer % kSlCount;
                         return step;
                       })},
      {"loop_closed_by", judgement.loop.empty() ? Json() : Json(name_of(judgement.loop_closed_by))},
      {"lost_host_pairs", judgement.lost_host_pairs},
      {"asymmetric_pairs", judgement.asymmetric_pairs},
      {"assumed", judgement.assumed}};
  json.update(figures_json(fabric, figures));
  print(json);
}

void print_json(const Fabric& fabric, const Explanation& explanation) {
  const auto end = [&](Lid lid) {
    Json json = port(fabric, fabric.port_with(lid));
    json["lid"] = raw(lid);
    return json;
  };
  const auto text_or_null = [](const std::string& text) {
    return text.empty() ? Json() : Json(text);
  };
  const auto sl_or_null = [](Sl sl) { return sl == kNoSl ? Json() : Json(raw(sl)); };
  Json json{{"source", end(explanation.source)},
            {"destination", end(explanation.destination)},
            {"answer", explanation.refusal ? Json() : answer_json(explanation.path)},
            {"refusal", nullptr},
            {"missed_rules", list_of(explanation.missed,
                                     [](const Explanation::Miss& miss) {
                                       return Json{{"where", miss.where}, {"why", miss.why}};
                                     })},
            {"rule", text_or_null(explanation.rule)},
            {"level", text_or_null(explanation.level)},
            {"hint", sl_or_null(explanation.hint)},
            {"hint_from", explanation.hint_from},
            {"engine_sl", sl_or_null(explanation.engine_sl)},
            {"there", way_json(fabric, explanation.there)},
            {"back", way_json(fabric, explanation.back)},
            {"notes", explanation.notes}};
  if (explanation.refusal) {
    json["refusal"] = diagnostic(*explanation.refusal);
    json["refusal"]["reason"] = explanation.reason;
  }
  print(json);
}

void print_json(const Diagnostics& errors, const Diagnostics& warnings) {
  print({{"errors", list_of(errors, diagnostic)}, {"warnings", list_of(warnings, diagnostic)}});
}

void print_json(const Checkup& checkup) {
  print({{"passed", checkup.passed},
         {"problems", list_of(checkup.problems, diagnostic)},
         {"lines_to_add", checkup.lines_to_add}});
}

void print_json(const Changes& changes) {
  Json json{{"same", !changes.any()}, {"not_compared", changes.not_compared}};
  for (const auto& [name, list] : changes.lists())
    json[std::string(name)] = {{"count", list->count}, {"examples", list->examples}};
  print(json);
}

}  // namespace lanewise
