// What must outlive the subnet manager, as bytes. docs/faults.md describes the format.
#pragma once

#include <memory>
#include <optional>
#include <string>

#include "routing/fabric/diagnostic.hpp"
#include "routing/tables/routed.hpp"

namespace lanewise {

struct State {
  // Null if none of our engines has routed. Names, and the lane tables, which follow from the pins
  // and the configuration, are not stored.
  std::shared_ptr<const Routed> routing;
  std::optional<std::string> policy;  // the text of the last good one
};

std::string encode_state(const State& state);
Result<State> decode_state(std::string_view bytes);

}  // namespace lanewise
