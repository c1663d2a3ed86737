#include "tools/live/sa_client.hpp"

#include <fmt/core.h>

#include <boost/endian/conversion.hpp>

#include "tools/progress.hpp"

namespace lanewise {
namespace {

constexpr unsigned kNoRecords = 0x0300;

// Components and offsets of a PathRecord (InfiniBand Architecture, volume 1, 15.2.5.16).
constexpr std::uint64_t kServiceId = 3;
constexpr std::uint64_t kDlid = 1U << 4U;
constexpr std::uint64_t kSlid = 1U << 5U;
constexpr std::uint64_t kPkey = 1U << 13U;
constexpr std::uint64_t kQosClass = 1U << 14U;
constexpr std::uint64_t kSl = 1U << 15U;
constexpr std::size_t kPkeyOffset = 50;
constexpr std::size_t kQosClassOffset = 52;

constexpr std::uint64_t kMemberMlid = 1U << 3U;

bool has_records(const MadAnswer& answer) {
  if (answer.status == 0 || answer.status == kNoRecords) return answer.status == 0;
  refuse_live(answer.status == MadAnswer::kTimedOut
                  ? "the SA stopped answering"
                  : fmt::format("the SA answers with status {:#x}", answer.status),
              "try again, or leave it out with --no-sa");
}

}  // namespace

MadRequest SaClient::request(unsigned method, unsigned attribute) const {
  MadRequest request;
  request.header.mgtclass = IB_SA_CLASS;
  request.header.method = static_cast<int>(method);
  request.header.attr.id = attribute;
  request.header.dataoffs = IB_SA_DATA_OFFS;
  request.header.datasz = IB_SA_DATA_SIZE;
  request.address.lid = static_cast<int>(subnet_.port_info(subnet_.local_port(), IB_PORT_SMLID_F));
  request.address.sl = subnet_.port_info(subnet_.local_port(), IB_PORT_SMSL_F);
  request.address.qp = 1;
  request.address.qkey = IB_DEFAULT_QP1_QKEY;
  return request;
}

bool SaClient::answers() {
  const MadRequest greeting = request(IB_MAD_METHOD_GET, CLASS_PORT_INFO);
  bool is_there = false;
  port_.exchange(
      greeting.address.lid == 0 ? 0 : 1, [&](std::size_t) { return greeting; },
      [&](std::size_t, const MadAnswer& answer) { is_there = answer.status == 0; });
  return is_there;
}

MadRequest SaClient::path_request(const PathProbe& probe, Lid source, Lid destination) const {
  const bool is_row = destination == kNoLid;
  MadRequest query =
      request(is_row ? IB_MAD_METHOD_GET_TABLE : IB_MAD_METHOD_GET, IB_SA_ATTR_PATHRECORD);
  query.header.mask = kSlid | (is_row ? 0 : kDlid) | (probe.service_id ? kServiceId : 0) |
                      (probe.pkey ? kPkey : 0) | (probe.qos_class ? kQosClass : 0) |
                      (probe.sl ? kSl : 0);
  std::uint8_t* record = query.data.data();
  mad_set_field(record, 0, IB_SA_PR_SLID_F, raw(source));
  mad_set_field(record, 0, IB_SA_PR_DLID_F, raw(destination));
  boost::endian::store_big_u64(record, probe.service_id.value_or(0));
  boost::endian::store_big_u16(record + kPkeyOffset, probe.pkey.value_or(0));
  boost::endian::store_big_u16(record + kQosClassOffset,
                               probe.qos_class.value_or(0) << 4U | raw(probe.sl.value_or(Sl{})));
  return query;
}

bool SaClient::take_paths(const MadAnswer& answer, PathSls& paths) const {
  if (!has_records(answer)) return true;
  const std::size_t stride = std::max<std::size_t>(answer.record_size, IB_SA_PR_RECSZ);
  for (std::size_t at = 0; at < answer.data.size(); at += stride) {
    if (at + IB_SA_PR_RECSZ > answer.data.size()) return false;
    std::uint8_t* record = &answer.data[at];
    const auto source = static_cast<Lid>(mad_get_field(record, 0, IB_SA_PR_SLID_F));
    const auto destination = static_cast<Lid>(mad_get_field(record, 0, IB_SA_PR_DLID_F));
    if (source == kNoLid) return false;
    const Fabric& fabric = subnet_.fabric();
    if (fabric.port_with(source) != kNone && fabric.port_with(destination) != kNone)
      paths.set(source, destination, static_cast<Sl>(mad_get_field(record, 0, IB_SA_PR_SL_F)));
  }
  return true;
}

PathSls SaClient::path_sls(const PathProbe& probe) {
  const Fabric& fabric = subnet_.fabric();
  std::optional<PathSls> paths = PathSls::by_lid(fabric);
  if (!paths) {
    refuse_live(fmt::format("the SA is asked for at most {} LIDs", PathSls::kMostGroups),
                "use the plugin's snapshot, or --no-sa");
  }
  std::vector<Lid> lids;
  for (std::size_t lid = 0; lid < fabric.lid_limit(); ++lid) {
    if (paths->group_of[lid] != kNone) lids.push_back(static_cast<Lid>(lid));
  }
  std::vector<Lid> cut_short;
  std::optional<Progress> progress(std::in_place, "asking the SA for paths", lids.size());
  port_.exchange(
      lids.size(), [&](std::size_t i) { return path_request(probe, lids[i], kNoLid); },
      [&](std::size_t i, const MadAnswer& answer) {
        if (!take_paths(answer, *paths)) cut_short.push_back(lids[i]);
        progress->advance();
      });
  // Without RMPP, as under ibsim, an answer holds three records.
  const std::size_t pairs = cut_short.size() * lids.size();
  progress.emplace("asking the SA for paths, pair by pair", pairs);
  port_.exchange(
      pairs,
      [&](std::size_t i) {
        return path_request(probe, cut_short[i / lids.size()], lids[i % lids.size()]);
      },
      [&](std::size_t, const MadAnswer& answer) {
        take_paths(answer, *paths);
        progress->advance();
      });
  paths->hints = probe.hints;
  return paths->compacted(fabric);
}

Sl SaClient::path_sl(const PathProbe& probe, Lid source, Lid destination) {
  Sl sl = kNoSl;
  port_.exchange(
      1, [&](std::size_t) { return path_request(probe, source, destination); },
      [&](std::size_t, const MadAnswer& answer) {
        if (has_records(answer) && answer.data.size() >= IB_SA_PR_RECSZ)
          sl = static_cast<Sl>(mad_get_field(answer.data.data(), 0, IB_SA_PR_SL_F));
      });
  return sl;
}

void SaClient::add_sls(std::vector<MulticastGroup>& groups) {
  port_.exchange(
      groups.size(),
      [&](std::size_t i) {
        MadRequest query = request(IB_MAD_METHOD_GET_TABLE, IB_SA_ATTR_MCRECORD);
        query.header.mask = kMemberMlid;
        mad_set_field(query.data.data(), 0, IB_SA_MCM_MLID_F, raw(groups[i].mlid));
        return query;
      },
      [&](std::size_t i, const MadAnswer& answer) {
        // The SA shows no group of a partition that the local port is not in.
        if (has_records(answer) && answer.record_size > 0 &&
            answer.data.size() >= answer.record_size)
          groups[i].sl = static_cast<Sl>(mad_get_field(answer.data.data(), 0, IB_SA_MCM_SL_F));
      });
}

}  // namespace lanewise
