// The syntax of one line of a topology file.
#pragma once

#include <optional>
#include <string_view>

#include "routing/fabric/fabric.hpp"

namespace lanewise {

// Numbers are not yet checked for range; one too large to hold reads as the largest.
struct NetLine {
  enum class Kind : std::uint8_t { ignored, next_guid, defaults, node, cable };

  Kind kind = Kind::ignored;
  NodeKind node_kind = NodeKind::host;
  std::uint64_t number = 0;  // a node's port count, or a cable's port
  std::optional<std::uint64_t> guid;
  bool guid_is_offset = false;
  std::string_view id;  // a node's own, or that of a cable's other end
  std::uint64_t peer_port = 1;
  std::string_view description;
  std::optional<std::uint64_t> lid;
  std::uint64_t lmc = 0;
  std::optional<std::uint64_t> width;
  std::optional<LaneSpeed> speed;
  std::string_view speed_name;
};

// The result points into `line`.
std::optional<NetLine> parse_net_line(std::string_view line);

}  // namespace lanewise
