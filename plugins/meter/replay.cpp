#include "plugins/meter/replay.hpp"

#include <dlfcn.h>

#include <utility>

namespace lanewise::meter {
namespace {

// Set while this thread replays: where a handler's reply goes in the place of the wire.
thread_local osm_madw_t** caught = nullptr;

const cl_disp_reg_info_t& handler_of(const osm_sa_t& sa, const sa::wire::Header& request) {
  const ib_net16_t attribute = cl_hton16(request.attribute);
  if (attribute == IB_MAD_ATTR_GUIDINFO_RECORD) return *sa.gir_disp_h;
  if (attribute == IB_MAD_ATTR_MCMEMBER_RECORD) return *sa.mcmr_disp_h;
  return attribute == IB_MAD_ATTR_MULTIPATH_RECORD ? *sa.mpr_disp_h : *sa.pr_disp_h;
}

osm_madw_t* reply_to(osm_opensm_t& osm, const sa::wire::Request& request) {
  osm_mad_addr_t sender{};
  sender.dest_lid = cl_hton16(static_cast<std::uint16_t>(request.header.transaction));
  osm_madw_t* message =
      osm_mad_pool_get(&osm.mad_pool, osm.sa.mad_ctrl.h_bind, sizeof request, &sender);
  std::memcpy(osm_madw_get_sa_mad_ptr(message), &request, sizeof request);
  osm_madw_t* reply = nullptr;
  caught = &reply;
  const cl_disp_reg_info_t& handler = handler_of(osm.sa, request.header);
  handler.pfn_rcv_callback(const_cast<void*>(handler.context), message);
  caught = nullptr;
  osm_mad_pool_put(&osm.mad_pool, message);
  return reply;
}

}  // namespace

Reading replay(osm_opensm_t& osm, std::span<const sa::wire::Request> requests,
               std::string* replies) {
  Reading reading;
  const Clock::time_point start = Clock::now();
  for (const sa::wire::Request& request : requests) {
    osm_madw_t* reply = reply_to(osm, request);
    const sa::wire::Be32 size = reply != nullptr ? reply->mad_size : 0;
    if (replies != nullptr) replies->append(reinterpret_cast<const char*>(&size), sizeof size);
    if (reply == nullptr) continue;
    if (replies != nullptr) replies->append(reinterpret_cast<const char*>(reply->p_mad), size);
    if (reply->p_mad->status == 0) reading.count += size - sizeof(sa::wire::Header);
    osm_mad_pool_put(&osm.mad_pool, reply);
  }
  reading.time = Clock::now() - start;
  return reading;
}

}  // namespace lanewise::meter

// Takes effect where the meter is in LD_PRELOAD too.
ib_api_status_t osm_vendor_send(osm_bind_handle_t h_bind, osm_madw_t* const p_madw,
                                const boolean_t resp_expected) {
  static const auto send =
      reinterpret_cast<decltype(&osm_vendor_send)>(dlsym(RTLD_NEXT, "osm_vendor_send"));
  if (lanewise::meter::caught == nullptr || p_madw->p_mad->mgmt_class != IB_MCLASS_SUBN_ADM)
    return send(h_bind, p_madw, resp_expected);
  *lanewise::meter::caught = p_madw;
  return IB_SUCCESS;
}
