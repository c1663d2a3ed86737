#include "qos/grammar.hpp"

#include <algorithm>

namespace lanewise::qos {

bool BlockKind::has_field(std::string_view field) const {
  return std::ranges::count(single_fields, field) + std::ranges::count(repeatable_fields, field) >
         0;
}

std::span<const BlockKind> block_kinds() {
  static const std::vector<BlockKind> kinds{
      {"", "nothing"},
      {"qos-ulps", ""},
      {"port-groups", ""},
      {"port-group",
       "port-groups",
       {"name", "use"},
       {"port-guid", "port-name", "pkey", "partition", "node-type"}},
      {"qos-levels", ""},
      {"qos-level",
       "qos-levels",
       {"name", "use", "sl", "mtu-limit", "rate-limit", "packet-life"},
       {"pkey", "path-bits"}},
      {"qos-match-rules", ""},
      {"qos-match-rule",
       "qos-match-rules",
       {"qos-level-name", "use"},
       {"source", "destination", "qos-class", "service-id", "pkey"}},
      {"qos-setup", ""},
      {"vlarb-tables", "qos-setup"},
      {"vlarb-scope",
       "vlarb-tables",
       {},
       {"group", "across", "vlarb-high", "vlarb-low", "vl-high-limit"}},
      {"sl2vl-tables", "qos-setup"},
      {"sl2vl-scope",
       "sl2vl-tables",
       {"sl2vl-table"},
       {"group", "across", "across-from", "across-to", "from", "to"}}};
  return kinds;
}

const BlockKind* block_named(std::string_view name) {
  const auto kinds = block_kinds().subspan(1);
  const auto found = std::ranges::find(kinds, name, &BlockKind::name);
  return found == kinds.end() ? nullptr : &*found;
}

const BlockKind* block_with_field(std::string_view field) {
  const auto kinds = block_kinds();
  const auto found =
      std::ranges::find_if(kinds, [&](const BlockKind& kind) { return kind.has_field(field); });
  return found == kinds.end() ? nullptr : &*found;
}

}  // namespace lanewise::qos
