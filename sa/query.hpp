// A path query and its answer, with nothing left of the wire.
#pragma once

#include <optional>
#include <vector>

#include "qos/path_units.hpp"

namespace lanewise::sa {

struct Gid {
  std::uint64_t prefix = 0;
  Guid guid{};
};

enum class Selector : std::uint8_t { greater, less, exactly, best };

template <class Unit>
struct Wanted {
  Selector selector = Selector::best;
  Unit value{};
};

// What PathRecord and MultiPathRecord queries share. Whatever is not set does not matter.
struct Demands {
  std::optional<std::uint64_t> service_id{};
  std::optional<std::uint16_t> qos_class{};
  std::optional<Pkey> pkey{};
  std::optional<Sl> sl{};
  std::optional<Wanted<Mtu>> mtu{};
  std::optional<Wanted<Rate>> rate{};
  std::optional<Wanted<PacketLife>> packet_life{};
  bool reversible = false;
  bool raw_traffic = false;
  std::optional<std::uint8_t> path_count{};

  // Every path can have these, so they are only repeated in the answer.
  std::uint32_t flow_label = 0;
  std::uint8_t hop_limit = 0;
  std::uint8_t traffic_class = 0;
};

struct PathQuery {
  Demands demands;
  std::optional<Gid> sgid{};
  std::optional<Gid> dgid{};
  std::optional<Lid> slid{};
  std::optional<Lid> dlid{};
  bool wants_one = false;  // Get, not GetTable
};

struct MultiPathQuery {
  Demands demands;
  std::vector<Gid> sgids{};
  std::vector<Gid> dgids{};
};

struct Path {
  Pkey pkey{};
  Sl sl{};
  Mtu mtu{};
  Rate rate{};
  PacketLife packet_life{};
  bool reversible = false;
  std::uint16_t switches = 0;  // that it passes
};

struct Record {
  Gid sgid;
  Gid dgid;
  Lid slid{};
  Lid dlid{};
  Path path;
  std::uint8_t preference = 0;
  bool leaves_subnet = false;
};

// As in a MAD's header.
enum class Status : std::uint16_t {
  ok = 0,
  unsupported_method = 0x000C,
  no_resources = 0x0100,
  invalid_request = 0x0200,
  no_records = 0x0300,
  invalid_gid = 0x0500,
  insufficient_components = 0x0600
};

}  // namespace lanewise::sa
