#include "plugins/opensm/sa_reply.hpp"

namespace lanewise::opensm {

namespace wire = sa::wire;

static_assert(sizeof(wire::Header) == IB_SA_MAD_HDR_SIZE &&
              sizeof(wire::Request) == MAD_BLOCK_SIZE);
static_assert(IB_MAX_RATE <= kHighestRateCode, "kRates lacks a rate that these headers have");

// OpenSM's buffers hold one whole packet at least, however short the request was.
wire::Request request_in(const osm_madw_t& message) {
  wire::Request request{};
  std::memcpy(&request, message.p_mad, sizeof request);
  return request;
}

// osm_sa_respond wants each record in an allocation of its own, which takes longer than finding it.
void send_reply(osm_sa_t& sa, osm_madw_t& message, const wire::Header& request,
                const sa::Reply& reply) {
  const auto& [status, records, tally] = reply.answer;
  if (status != sa::Status::ok) {
    osm_sa_send_error(&sa, &message, cl_hton16(raw(status)));
    return;
  }
  osm_madw_t* response = osm_mad_pool_get(
      sa.p_mad_pool, message.h_bind,
      sizeof(wire::Header) + records.size() * sizeof(wire::PathRecord), &message.mad_addr);
  if (response == nullptr) {
    osm_sa_send_error(&sa, &message, IB_SA_MAD_STATUS_NO_RESOURCES);
    return;
  }
  auto* header = reinterpret_cast<wire::Header*>(osm_madw_get_sa_mad_ptr(response));
  *header = wire::reply_header(request, records.size());
  wire::write_records(reply.demands, records, reinterpret_cast<wire::PathRecord*>(header + 1));
  osm_sa_send(&sa, response, FALSE);
}

}  // namespace lanewise::opensm
