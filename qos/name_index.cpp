#include "qos/name_index.hpp"

#include <fmt/core.h>

#include <map>
#include <set>

#include "qos/name_pattern.hpp"
#include "qos/nearest.hpp"
#include "qos/words.hpp"

namespace lanewise::qos {

NameIndex::NameIndex(const Roster& roster, Findings& warnings)
    : roster_(roster), warnings_(warnings) {
  std::map<std::string_view, std::vector<EndIndex>> by_name;
  for (EndIndex end = 0; end < roster.ends.size(); ++end)
    by_name[trimmed(roster.ends[end].name)].push_back(end);
  for (auto& [text, ends] : by_name) {
    const Guid first_node = roster.ends[ends.front()].node;
    const bool is_shared = std::ranges::any_of(
        ends, [&](EndIndex end) { return roster.ends[end].node != first_node; });
    descriptions_.push_back({text, std::move(ends), is_shared});
  }
}

std::vector<NameIndex::Description*> NameIndex::matching(std::string_view pattern) {
  const auto first_from = [&](std::string_view text) {
    return std::ranges::lower_bound(descriptions_, text, {}, &Description::text);
  };
  // A name that is someone's whole description means just that, as it does to stock OpenSM.
  if (const auto same = first_from(pattern); same != descriptions_.end() && same->text == pattern)
    return {&*same};

  const bool may_name_host = pattern.find_first_of("* \t") == std::string_view::npos;
  const NamePattern compiled(pattern);
  std::vector<Description*> found;
  for (const std::string& prefix : compiled.prefixes()) {
    for (auto next = first_from(prefix);
         next != descriptions_.end() && next->text.starts_with(prefix); ++next) {
      if (compiled.matches(next->text) ||
          (may_name_host && compiled.matches(first_word(next->text))))
        found.push_back(&*next);
    }
  }
  return found;
}

std::vector<EndIndex> NameIndex::find(const PortName& name) {
  const std::vector<Description*> descriptions = matching(name.pattern);
  std::vector<EndIndex> found;
  for (Description* description : descriptions) {
    if (description->needs_warning) warn_of_duplicate(name, *description);
    for (const EndIndex index : description->ends) {
      // Any port of a switch names the switch.
      const End& end = roster_.ends[index];
      if (!name.port || (end.kind == NodeKind::switch_node ? *name.port <= end.node_ports
                                                           : *name.port == end.number))
        found.push_back(index);
    }
  }
  if (found.empty()) warn_of_miss(name, !descriptions.empty());
  return found;
}

void NameIndex::warn_of_duplicate(const PortName& name, Description& description) {
  description.needs_warning = false;
  std::set<Guid> nodes;
  for (const EndIndex end : description.ends) nodes.insert(roster_.ends[end].node);
  warnings_.add(name.at, "QOS023",
                fmt::format("{} nodes are described as {}, among them {:#018x} and {:#018x}, and "
                            "all of them match",
                            nodes.size(), in_quotes(description.text), raw(*nodes.begin()),
                            raw(*nodes.rbegin())),
                "give each its own description, or use port-guid");
}

void NameIndex::warn_of_miss(const PortName& name, bool has_node) {
  if (has_node) {
    warnings_.add(name.at, "QOS022",
                  fmt::format("{} has no port {} in the fabric", in_quotes(name.pattern),
                              name.port.value_or(0)),
                  "check the number and the cable, or leave the port out");
    return;
  }
  std::vector<std::string_view> known(warnings_.is_full() ? 0 : descriptions_.size());
  for (std::size_t i = 0; i < known.size(); ++i) known[i] = descriptions_[i].text;
  warnings_.add(name.at, "QOS022", "no description matches " + in_quotes(name.pattern),
                suggestion(name.pattern, known, "the node may be down; ibnodes lists the others"));
}

}  // namespace lanewise::qos
