// SA requests as a client would write them, from the InfiniBand specification's tables.
#pragma once

#include <cstring>

#include "routing/fabric/fabric.hpp"
#include "sa/directory.hpp"
#include "sa/wire.hpp"

namespace lanewise::test {

// The component mask of a PathRecord. Those from kRawTraffic on, shifted down to bit 0, are a
// MultiPathRecord's too.
inline constexpr std::uint64_t kServiceId = 3;
inline constexpr std::uint64_t kDgid = 1U << 2;
inline constexpr std::uint64_t kSgid = 1U << 3;
inline constexpr std::uint64_t kDlid = 1U << 4;
inline constexpr std::uint64_t kSlid = 1U << 5;
inline constexpr std::uint64_t kRawTraffic = 1U << 6;
inline constexpr std::uint64_t kReversible = 1U << 11;
inline constexpr std::uint64_t kPathCount = 1U << 12;
inline constexpr std::uint64_t kPkey = 1U << 13;
inline constexpr std::uint64_t kQosClass = 1U << 14;
inline constexpr std::uint64_t kSl = 1U << 15;
inline constexpr std::uint64_t kMtu = 3U << 16;  // with its selector, as the next two
inline constexpr std::uint64_t kRate = 3U << 18;
inline constexpr std::uint64_t kPacketLife = 3U << 20;

inline sa::wire::WireGid gid_of(Guid guid) { return {sa::kLinkLocalPrefix, raw(guid)}; }

// The transaction ID holds the requester, as the meter wants it.
template <class Record>
sa::wire::Request request_of(std::uint8_t method, std::uint16_t attribute, std::uint64_t components,
                             const Record& record, Lid requester) {
  sa::wire::Request request{};
  request.header.base_version = 1;
  request.header.management_class = 3;
  request.header.class_version = 2;
  request.header.method = method;
  request.header.transaction = raw(requester);
  request.header.attribute = attribute;
  request.header.components = components;
  std::memcpy(request.payload.data(), &record, sizeof record);
  return request;
}

// One reversible path to `to`, or with no `to` one to each port.
inline sa::wire::Request path_request(const Address& from, const Address* to,
                                      std::optional<std::uint64_t> service = {}) {
  sa::wire::PathRecord record{};
  record.sgid = gid_of(from.guid);
  record.dgid = gid_of(to != nullptr ? to->guid : Guid{});
  record.common.reversible_count = 0x81;
  record.service_id = service.value_or(0);
  return request_of(
      to != nullptr ? sa::wire::kGet : sa::wire::kGetTable, sa::wire::kPathRecord,
      kSgid | kReversible | kPathCount | (to != nullptr ? kDgid : 0) | (service ? kServiceId : 0),
      record, from.lid);
}

// `components` are those of a PathRecord, and select from `like`.
inline sa::wire::Request multipath_request(std::span<const Address> from,
                                           std::span<const Address> to, std::uint64_t components,
                                           const sa::wire::PathRecord& like) {
  constexpr std::uint64_t kGidCounts = 3U << 19;
  constexpr std::uint64_t kSplitServiceId = 1U << 16 | 1U << 21;
  sa::wire::MultiPathRecord record{};
  record.common = like.common;
  record.service_id_top = like.service_id >> 56;
  record.service_id_rest = like.service_id;
  record.sgid_count = from.size();
  record.dgid_count = to.size();
  for (std::size_t i = 0; i < from.size() + to.size(); ++i)
    record.gids.at(i) = gid_of(i < from.size() ? from[i].guid : to[i - from.size()].guid);
  auto request = request_of(sa::wire::kGetMulti, sa::wire::kMultiPathRecord,
                            components / kRawTraffic | kGidCounts |
                                ((components & kServiceId) != 0 ? kSplitServiceId : 0),
                            record, from.front().lid);
  request.header.rmpp_flags = sa::wire::kRmppActive;
  return request;
}

// Hosts' and routers' ports, and with `with_switches` each port 0 too.
inline std::vector<Address> addresses_in(const Fabric& fabric, bool with_switches = false) {
  std::vector<Address> addresses;
  for (const Port& port : fabric.ports()) {
    if (port.address.lid != kNoLid && (with_switches || port.number != 0))
      addresses.push_back(port.address);
  }
  return addresses;
}

}  // namespace lanewise::test
