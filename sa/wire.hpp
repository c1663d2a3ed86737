// SA requests and path records as they are on the wire (InfiniBand Architecture, 15.2).
#pragma once

#include <array>
#include <boost/endian/arithmetic.hpp>
#include <expected>
#include <span>

#include "sa/query.hpp"

namespace lanewise::sa::wire {

using Be16 = boost::endian::big_uint16_t;
using Be32 = boost::endian::big_uint32_t;
using Be64 = boost::endian::big_uint64_t;

inline constexpr std::uint8_t kGet = 0x01;
inline constexpr std::uint8_t kGetTable = 0x12;
inline constexpr std::uint8_t kGetMulti = 0x14;
inline constexpr std::uint16_t kPathRecord = 0x35;
inline constexpr std::uint16_t kMultiPathRecord = 0x3A;
inline constexpr std::uint8_t kRmppActive = 0x01;

struct Header {
  std::uint8_t base_version, management_class, class_version, method;
  Be16 status, class_specific;
  Be64 transaction;
  Be16 attribute, reserved;
  Be32 modifier;
  std::uint8_t rmpp_version, rmpp_type, rmpp_flags, rmpp_status;
  Be32 segment, length;
  Be64 sm_key;
  Be16 attribute_offset, reserved_too;
  Be64 components;
};

struct WireGid {
  Be64 prefix, guid;
};

// Both kinds of record have these fields, in this order.
struct Common {
  Be32 raw_flow_hops;
  std::uint8_t traffic_class, reversible_count;
  Be16 pkey, class_sl;
  std::uint8_t mtu, rate, packet_life;
};

struct PathRecord {
  Be64 service_id;
  WireGid dgid, sgid;
  Be16 dlid, slid;
  Common common;
  std::uint8_t preference;
  std::array<std::uint8_t, 6> reserved;
};

struct MultiPathRecord {
  Common common;
  std::uint8_t service_id_top, independence, sgid_count, dgid_count;
  boost::endian::big_uint56_t service_id_rest;
  std::array<WireGid, 11> gids;  // as many as fit in one packet
};

// A whole MAD.
struct Request {
  Header header;
  std::array<std::uint8_t, sizeof(MultiPathRecord)> payload;
};

static_assert(sizeof(Header) == 56 && sizeof(PathRecord) == 64 && sizeof(Request) == 256);

bool asks_for_multicast(const Request& request);

std::expected<PathQuery, Status> read_path_query(const Request& request);
std::expected<MultiPathQuery, Status> read_multipath_query(const Request& request);

void write_records(const Demands& demands, std::span<const Record> records, PathRecord* out);

// For an answer without an error.
Header reply_header(const Header& request, std::size_t record_count);

}  // namespace lanewise::sa::wire
