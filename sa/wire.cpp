#include "sa/wire.hpp"

#include <cstring>

namespace lanewise::sa::wire {
namespace {

// The bits of the component mask that the two kinds of record have for the same fields.
struct Components {
  unsigned service_id_top, service_id_rest;
  unsigned raw_traffic;
  // In both, the bits for the other fields of Common follow in their order.
};
constexpr Components kOfPath{0, 1, 6};
constexpr Components kOfMultiPath{16, 21, 0};

enum AfterRawTraffic : std::uint8_t {
  flow_label = 2,
  hop_limit,
  traffic_class,
  reversible,
  path_count,
  pkey,
  qos_class,
  sl,
  mtu_selector,
  mtu_value,
  rate_selector,
  rate_value,
  life_selector
};
enum OfPath : std::uint8_t { dgid = 2, sgid, dlid, slid };
enum OfMultiPath : std::uint8_t { sgid_count = 19, dgid_count };

constexpr std::uint8_t kTopBit = 0x80;
constexpr std::uint8_t kValueBits = 0x3F;
constexpr std::uint32_t kRawTraffic = 0x8000'0000;
constexpr std::uint32_t kFlowLabelBits = 0xFFFFF;
constexpr std::uint8_t kExactly = raw(Selector::exactly) << 6;

bool has(std::uint64_t mask, unsigned bit) { return ((mask >> bit) & 1U) != 0; }

template <class Payload>
Payload payload_of(const Request& request) {
  Payload payload{};
  std::memcpy(&payload, request.payload.data(), sizeof payload);
  return payload;
}

Gid gid_of(const WireGid& gid) { return {gid.prefix, Guid{gid.guid.value()}}; }

// A value counts only with its selector, and a selector only with its value.
template <class Unit>
std::optional<Wanted<Unit>> wanted(std::uint64_t mask, unsigned selector_bit, std::uint8_t field) {
  if (!has(mask, selector_bit) || !has(mask, selector_bit + 1)) return std::nullopt;
  return Wanted<Unit>{static_cast<Selector>(field >> 6), static_cast<Unit>(field & kValueBits)};
}

std::expected<Demands, Status> read_demands(const Common& common, std::uint64_t service_id,
                                            std::uint64_t components, Components bits) {
  const std::uint64_t mask = components >> bits.raw_traffic;
  Demands demands;
  demands.mtu = wanted<Mtu>(mask, mtu_selector, common.mtu);
  demands.rate = wanted<Rate>(mask, rate_selector, common.rate);
  demands.packet_life = wanted<PacketLife>(mask, life_selector, common.packet_life);
  // The specification has the value ignored where the best is asked for.
  const auto is_outside = [](const auto& field, unsigned least, unsigned most) {
    return field && field->selector != Selector::best &&
           (raw(field->value) < least || raw(field->value) > most);
  };
  if (is_outside(demands.mtu, raw(kSmallestMtu), raw(kLargestMtu)) ||
      is_outside(demands.rate, kLowestRateCode, kHighestRateCode))
    return std::unexpected(Status::invalid_request);
  if (demands.rate) demands.rate->value = rate_with_code(raw(demands.rate->value));

  if (has(components, bits.service_id_top) != has(components, bits.service_id_rest))
    return std::unexpected(Status::insufficient_components);
  if (has(components, bits.service_id_top)) demands.service_id = service_id;
  if (has(mask, qos_class)) demands.qos_class = common.class_sl >> 4;
  if (has(mask, sl)) demands.sl = static_cast<Sl>(common.class_sl % kSlCount);
  if (has(mask, pkey)) demands.pkey = Pkey{common.pkey.value()};
  if (has(mask, path_count)) demands.path_count = common.reversible_count % kTopBit;
  if (has(mask, flow_label)) demands.flow_label = (common.raw_flow_hops >> 8) & kFlowLabelBits;
  if (has(mask, hop_limit)) demands.hop_limit = static_cast<std::uint8_t>(common.raw_flow_hops);
  if (has(mask, traffic_class)) demands.traffic_class = common.traffic_class;
  demands.reversible = has(mask, reversible) && (common.reversible_count & kTopBit) != 0;
  demands.raw_traffic = has(mask, 0) && (common.raw_flow_hops & kRawTraffic) != 0;
  return demands;
}

}  // namespace

bool asks_for_multicast(const Request& request) {
  constexpr std::uint8_t kMulticast = 0xFF;
  return request.header.attribute == kPathRecord && has(request.header.components, dgid) &&
         request.payload[offsetof(PathRecord, dgid)] == kMulticast;
}

std::expected<PathQuery, Status> read_path_query(const Request& request) {
  const Header& header = request.header;
  if (header.method != kGet && header.method != kGetTable)
    return std::unexpected(Status::unsupported_method);
  const auto record = payload_of<PathRecord>(request);
  const std::uint64_t mask = header.components;
  return read_demands(record.common, record.service_id, mask, kOfPath)
      .transform([&](Demands demands) {
        PathQuery query{.demands = demands, .wants_one = header.method == kGet};
        if (has(mask, sgid)) query.sgid = gid_of(record.sgid);
        if (has(mask, dgid)) query.dgid = gid_of(record.dgid);
        if (has(mask, slid)) query.slid = Lid{record.slid.value()};
        if (has(mask, dlid)) query.dlid = Lid{record.dlid.value()};
        return query;
      });
}

std::expected<MultiPathQuery, Status> read_multipath_query(const Request& request) {
  const Header& header = request.header;
  const std::uint64_t mask = header.components;
  if ((header.rmpp_flags & kRmppActive) == 0) return std::unexpected(Status::invalid_request);
  if (header.method != kGetMulti) return std::unexpected(Status::unsupported_method);
  if (!has(mask, sgid_count) || !has(mask, dgid_count))
    return std::unexpected(Status::insufficient_components);
  const auto record = payload_of<MultiPathRecord>(request);
  const std::uint64_t service_id =
      std::uint64_t{record.service_id_top} << 56 | record.service_id_rest;
  return read_demands(record.common, service_id, mask, kOfMultiPath)
      .transform([&](Demands demands) {
        MultiPathQuery query{demands};
        const std::size_t count =
            std::min<std::size_t>(record.gids.size(), record.sgid_count + record.dgid_count);
        for (std::size_t i = 0; i < count; ++i)
          (i < record.sgid_count ? query.sgids : query.dgids).push_back(gid_of(record.gids[i]));
        return query;
      });
}

void write_records(const Demands& demands, std::span<const Record> records, PathRecord* out) {
  constexpr std::uint8_t kMostHops = 255;
  const std::uint32_t raw_and_flow = (demands.raw_traffic ? kRawTraffic : 0) | demands.flow_label
                                                                                   << 8;
  // Field by field, since copying a record that was just put together stalls the processor.
  for (const Record& record : records) {
    const Path& path = record.path;
    out->service_id = demands.service_id.value_or(0);
    out->dgid.prefix = record.dgid.prefix;
    out->dgid.guid = raw(record.dgid.guid);
    out->sgid.prefix = record.sgid.prefix;
    out->sgid.guid = raw(record.sgid.guid);
    out->reserved = {};
    out->common.traffic_class = demands.traffic_class;
    out->dlid = raw(record.dlid);
    out->slid = raw(record.slid);
    out->common.raw_flow_hops =
        raw_and_flow |
        (record.leaves_subnet && demands.hop_limit == 0 ? kMostHops : demands.hop_limit);
    out->common.reversible_count = path.reversible ? kTopBit : 0;
    out->common.pkey = raw(path.pkey);
    out->common.class_sl = demands.qos_class.value_or(0) << 4 | raw(path.sl);
    out->common.mtu = kExactly | raw(path.mtu);
    out->common.rate = kExactly | code_of(path.rate);
    out->common.packet_life = kExactly | raw(path.packet_life);
    out->preference = record.preference;
    ++out;
  }
}

Header reply_header(const Header& request, std::size_t record_count) {
  constexpr std::size_t kOffsetUnit = 8;
  Header reply = request;
  reply.method |= kTopBit;
  reply.attribute = kPathRecord;
  reply.sm_key = 0;
  reply.attribute_offset = record_count == 0 ? 0 : sizeof(PathRecord) / kOffsetUnit;
  if (request.method == kGetTable) reply.rmpp_flags = kRmppActive;
  return reply;
}

}  // namespace lanewise::sa::wire
