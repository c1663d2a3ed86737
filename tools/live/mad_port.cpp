#include "tools/live/mad_port.hpp"

#include <infiniband/umad.h>

#include <algorithm>
#include <system_error>

#include "routing/fabric/ids.hpp"
#include "routing/formats/unreadable.hpp"

namespace lanewise {
namespace {

// VL15 has no flow control, and the SA has other clients. OpenSM itself allows four.
constexpr std::size_t kMostInFlight = 4;
constexpr int kTimeoutMs = 2'000;
constexpr int kRetries = 3;
constexpr unsigned kBusy = 1;
constexpr unsigned kMostTriesWhenBusy = 8;
// A PathRecord for every LID.
constexpr std::size_t kLongestAnswer =
    IB_SA_DATA_OFFS + std::size_t{IB_SA_PR_RECSZ} * kMaxUnicastLid;

MadAnswer answer_in(void* packet, std::size_t length) {
  if (umad_status(packet) != 0) return {MadAnswer::kTimedOut};
  auto* mad = static_cast<std::uint8_t*>(umad_get_mad(packet));
  if (mad_get_field(mad, 0, IB_MAD_MGMTCLASS_F) != IB_SA_CLASS)
    return {mad_get_field(mad, 0, IB_DRSMP_STATUS_F), {mad + IB_SMP_DATA_OFFS, IB_SMP_DATA_SIZE}};
  const std::size_t end = std::clamp<std::size_t>(length, IB_SA_DATA_OFFS, kLongestAnswer);
  return {mad_get_field(mad, 0, IB_MAD_STATUS_F),
          {mad + IB_SA_DATA_OFFS, mad + end},
          std::size_t{8} * mad_get_field(mad, 0, IB_SA_ATTROFFS_F)};
}

}  // namespace

void refuse_live(std::string message, std::string remedy) {
  refuse_input({"CLI008", std::move(message), std::move(remedy), "--live"});
}

MadPort::MadPort(std::string device, int port) : port_(nullptr, mad_rpc_close_port) {
  std::array<int, 2> classes{IB_SMI_DIRECT_CLASS, IB_SA_CLASS};
  port_.reset(mad_rpc_open_port(device.empty() ? nullptr : device.data(), port, classes.data(),
                                classes.size()));
  if (!port_) refuse_live("cannot open the port", "run as root, with the module ib_umad loaded");
  buffer_.resize(umad_size() + kLongestAnswer);
}

void MadPort::send(MadRequest request, Pending& pending) {
  request.header.trid = pending.transaction = ++last_transaction_;
  ++pending.tries;
  std::vector<std::uint8_t> packet(umad_size() + IB_MAD_SIZE);
  const int length =
      mad_build_pkt(packet.data(), &request.header, &request.address, nullptr, request.data.data());
  if (length < 0 || umad_send(mad_rpc_portid(port_.get()),
                              mad_rpc_class_agent(port_.get(), request.header.mgtclass),
                              packet.data(), length, kTimeoutMs, kRetries) < 0) {
    refuse_live("cannot send: " + std::generic_category().message(errno), "check the local port");
  }
}

void MadPort::exchange(std::size_t count, const std::function<MadRequest(std::size_t)>& request,
                       const std::function<void(std::size_t, const MadAnswer&)>& take) {
  std::vector<Pending> in_flight;
  for (std::size_t next = 0; next < count || !in_flight.empty();) {
    for (; next < count && in_flight.size() < kMostInFlight; ++next)
      send(request(next), in_flight.emplace_back(Pending{0, next, 0}));
    int length = kLongestAnswer;
    if (umad_recv(mad_rpc_portid(port_.get()), buffer_.data(), &length,
                  kTimeoutMs * (kRetries + 2)) < 0) {
      for (const Pending& lost : std::exchange(in_flight, {}))
        take(lost.index, {MadAnswer::kTimedOut});
      continue;
    }
    // The kernel uses the upper half of a transaction's number.
    const auto transaction =
        static_cast<std::uint32_t>(mad_get_field64(umad_get_mad(buffer_.data()), 0, IB_MAD_TRID_F));
    const auto pending = std::ranges::find(in_flight, transaction, &Pending::transaction);
    if (pending == in_flight.end()) continue;
    const MadAnswer answer = answer_in(buffer_.data(), length);
    if (answer.status == kBusy && pending->tries < kMostTriesWhenBusy) {
      send(request(pending->index), *pending);
      continue;
    }
    const std::size_t index = pending->index;
    in_flight.erase(pending);
    take(index, answer);
  }
}

}  // namespace lanewise
