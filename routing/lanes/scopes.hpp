// Settings for some ports only. Ports are named, so these hold for any later state of the fabric.
#pragma once

#include <map>
#include <memory>
#include <string>

#include "routing/fabric/diagnostic.hpp"
#include "routing/tables/lane_tables.hpp"

namespace lanewise {

struct PortConfig;

using PortName = std::pair<Guid, PortNumber>;  // by its node's GUID

// For packets that come in by one of `from` and leave by one of `to`. A host's port is both.
struct SlMapScope {
  std::string where;
  SlToVl table{};
  std::vector<PortName> from;  // sorted
  std::vector<PortName> to;

  [[nodiscard]] bool takes_from(PortName port) const;
  [[nodiscard]] bool leads_to(PortName port) const;

  // The warning for where deadlock freedom rests on an engine's own tables.
  [[nodiscard]] Diagnostic kept_off_trunks() const;
};

struct Scopes {
  std::vector<SlMapScope> sl_maps;  // the first that covers a pair of ports counts
  std::map<PortName, std::shared_ptr<const PortConfig>> with_own_arbitration;
  std::map<PortName, std::uint8_t> high_limits;
};

}  // namespace lanewise
