#include "routing/state/moves.hpp"

#include <fmt/core.h>

#include <set>

#include "routing/state/pins.hpp"

namespace lanewise {
namespace {

template <class Visit>
void for_each_move(const Pins& before, const Routed& after, const Visit& visit) {
  const auto position = positions_in(before.switches, after.fabric);
  std::set<Sl> hints;
  for (const auto* classes : {&before.classes, &after.routes.classes}) {
    for (const TrafficClass& traffic : *classes) hints.insert(traffic.hint);
  }
  for (const Sl hint : hints) {
    const auto& old_sls = class_of(before.classes, before.hint_mask, hint).sl_of_layer;
    const auto& new_sls = class_of(after.routes.classes, after.routes.hint_mask, hint).sl_of_layer;
    for (SwitchIndex one = 0; one < position.size(); ++one) {
      for (SwitchIndex other = one; position[one] != kNone && other < position.size(); ++other) {
        if (position[other] == kNone) continue;
        const Sl was = old_sls[before.layer_of[position[one]][position[other]]];
        const Sl is = new_sls[after.routes.layer_of[one][other]];
        if (was != is) visit(hint, one, other, was, is);
      }
    }
  }
}

}  // namespace

std::uint64_t count_moves(const Pins& before, const Routed& after) {
  std::uint64_t count = 0;
  for_each_move(before, after, [&](auto...) { ++count; });
  return count;
}

std::string list_moves(const Pins& before, const Routed& after) {
  std::string text = "# switch switch class old-SL new-SL\n";
  const auto switches = after.fabric.switches();
  for_each_move(before, after, [&](Sl hint, SwitchIndex one, SwitchIndex other, Sl was, Sl is) {
    fmt::format_to(std::back_inserter(text), "{:#018x} {:#018x} {} {} {}\n",
                   raw(switches[one].guid), raw(switches[other].guid), raw(hint), raw(was),
                   raw(is));
  });
  return text;
}

}  // namespace lanewise
