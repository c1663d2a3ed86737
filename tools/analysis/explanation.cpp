#include "tools/analysis/explanation.hpp"

#include <fmt/format.h>

#include <array>

namespace lanewise {
namespace {

std::string spelt(const qos::Ranges& ranges) {
  constexpr std::size_t kMostShown = 4;
  std::vector<std::string> parts;
  for (const auto& [first, last] :
       ranges.intervals().first(std::min(kMostShown, ranges.intervals().size())))
    parts.push_back(first == last ? fmt::format("{:#x}", first)
                                  : fmt::format("{:#x}-{:#x}", first, last));
  return fmt::format("{}{}", fmt::join(parts, ", "),
                     ranges.intervals().size() > kMostShown ? ", ..." : "");
}

std::string outside(std::string_view end, const qos::Policy& policy,
                    std::span<const qos::GroupIndex> groups) {
  std::vector<std::string> names;
  for (const qos::GroupIndex index : groups) {
    const qos::Group& group = policy.groups[index];
    names.push_back(group.name.empty() ? spelt(group.guids) : in_quotes(group.name));
  }
  return fmt::format("the {} is not in {}", end, fmt::join(names, " or "));
}

template <class Number>
std::string other_than(std::string_view field, std::optional<Number> given,
                       const qos::Ranges& wanted) {
  return given ? fmt::format("{} {:#x} is not in {}", field, *given, spelt(wanted))
               : fmt::format("the query names no {}, and the rule wants {}", field, spelt(wanted));
}

std::string why_not(const qos::BoundPolicy& bound, qos::RuleIndex index,
                    const qos::Traits& traits) {
  const qos::Rule& rule = bound.policy().rules[index];
  switch (bound.mismatch(index, traits).value()) {
    case qos::RuleField::source:
      return outside("source", bound.policy(), rule.sources);
    case qos::RuleField::destination:
      return outside("destination", bound.policy(), rule.destinations);
    case qos::RuleField::qos_class:
      return other_than("QoS class", traits.qos_class, rule.qos_classes);
    case qos::RuleField::service_id:
      return other_than("service ID", traits.service_id, rule.service_ids);
    case qos::RuleField::pkey:
      break;
  }
  return other_than("pkey", traits.pkey ? std::optional(base_of(*traits.pkey)) : std::nullopt,
                    rule.pkeys);
}

void add_rules(const qos::BoundPolicy& bound, const qos::Traits& traits,
               const sa::Resolution& found, Explanation& result) {
  const qos::Policy& policy = bound.policy();
  for (qos::RuleIndex rule = 0; rule < std::min<std::size_t>(found.rule, policy.rules.size());
       ++rule)
    result.missed.push_back({policy.where(policy.rules[rule].at), why_not(bound, rule, traits)});
  if (found.rule != kNone) result.rule = policy.where(policy.rules[found.rule].at);
  result.level = found.level->name;
  result.level_place = policy.where(found.level->at);
}

Explanation::Way way_between(const SaModel& model, Lid start, Lid end, Sl sl) {
  const sa::Directory& ports = *model.resolver.directory;
  const PortIndex from = ports[ports.end_with(start)].port;
  const PortIndex to = ports[ports.end_with(end)].port;
  const sa::PathTables& tables = *model.resolver.tables;
  Explanation::Way way{{}, SlSet().set(), tables.walk(from, to, end).end == sa::Walk::End::arrived};
  for (const sa::Step& step : tables.steps(from, to, end)) {
    way.hops.push_back({step.in, step.out, std::nullopt, way.valid_sls & ~step.carried});
    if (sl != kNoSl) way.hops.back().vl = model.lanes().sl_to_vl(step.in, step.out)[raw(sl)];
    way.valid_sls &= step.carried;
  }
  return way;
}

bool has_chosen_sl(const sa::Resolution& found) {
  return !found.refusal || found.refusal->reason >= sa::Reason::sl_dropped ||
         found.hint_source != sa::HintSource::none;
}

// Where the tables do not tell the engine's SL for every hint.
sa::PathSl from_answers(const Snapshot& snapshot, const SaModel& model, Explanation& result) {
  const bool has_answers = !snapshot.tables->classes.empty();
  const Sl plain_hint =
      model.resolver.resolve({}, model.endpoint(result.source), model.endpoint(result.destination))
          .hint;
  return [=, &model, &result, is_noted = false](Sl hint, Lid source, Lid destination) mutable {
    if (has_answers && hint == plain_hint) return model.resolver.path_sl(hint, source, destination);
    if (!std::exchange(is_noted, true))
      result.notes.emplace_back(
          "assumed: the engine's SL for this hint is not given, so it is the hint");
    return hint;
  };
}

}  // namespace

Explanation explain(const Snapshot& snapshot, const SaModel& model, const PathProbe& query,
                    Lid source, Lid destination, LiveSubnet* live) {
  Explanation result;
  result.source = source;
  result.destination = destination;
  for (const std::string& assumed : model.assumed) result.notes.push_back("assumed: " + assumed);

  sa::Resolver resolver = model.resolver;
  const Sl answered = live != nullptr ? live->path_sl(query, source, destination) : kNoSl;
  if (live != nullptr) {
    PathProbe open = query;
    open.sl.reset();
    const Sl sl =
        answered == kNoSl && query.sl ? live->path_sl(open, source, destination) : answered;
    resolver.path_sl = [sl](Sl hint, Lid, Lid) { return sl == kNoSl ? hint : sl; };
  } else if (!snapshot.tables->classes_are_by_hint) {
    resolver.path_sl = from_answers(snapshot, model, result);
  }
  sa::Demands demands{query.service_id, query.qos_class};
  if (query.pkey) demands.pkey = Pkey{*query.pkey};
  demands.sl = query.sl;
  sa::Resolution found =
      resolver.resolve(demands, model.endpoint(source), model.endpoint(destination));

  if (found.level != nullptr)
    add_rules(
        *resolver.policy,
        resolver.traits_of(demands, model.endpoint(source).end, model.endpoint(destination).end),
        found, result);
  if (has_chosen_sl(found)) {
    static constexpr std::array<std::string_view, 4> kSources{"none", "query", "policy",
                                                              "partition"};
    result.hint = found.hint;
    result.hint_from = kSources.at(raw(found.hint_source));
    result.engine_sl = found.path.sl;
  }
  result.there = way_between(model, source, destination, result.engine_sl);
  result.back = way_between(model, destination, source, result.engine_sl);
  result.path = found.path;
  if (!resolver.directory->see_each_other(model.endpoint(source).end,
                                          model.endpoint(destination).end))
    found.refusal = {sa::Reason::hidden};
  if (found.sl_is_overridden) result.notes.emplace_back(text_of(sa::Reason::sl_overridden).remedy);
  if (found.refusal) {
    const sa::ReasonText& text = text_of(found.refusal->reason);
    result.refusal = {std::string(text.code), std::string(text.meaning), std::string(text.remedy)};
    result.reason = text.name;
  }
  if (live != nullptr && (answered == kNoSl) != found.refusal.has_value()) {
    result.notes.push_back(
        fmt::format("THE LIVE SA {}: it has other settings, is stock OpenSM's, or hides the path "
                    "from this host",
                    answered == kNoSl ? "REFUSES" : "ANSWERS"));
  }
  return result;
}

}  // namespace lanewise
