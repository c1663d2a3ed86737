#include "routing/lanes/scopes.hpp"

#include <algorithm>

namespace lanewise {

bool SlMapScope::takes_from(PortName port) const { return std::ranges::binary_search(from, port); }

bool SlMapScope::leads_to(PortName port) const { return std::ranges::binary_search(to, port); }

Diagnostic SlMapScope::kept_off_trunks() const {
  return {"QOS028",
          "this sl2vl-scope has no effect on cables between switches, where the engine's tables "
          "prevent deadlock",
          "it holds on cables to hosts; use `to` to say so", where};
}

}  // namespace lanewise
