#include "plugins/sa_adapter.hpp"

#include "plugins/opensm/log.hpp"
#include "plugins/opensm/sa_reply.hpp"

namespace lanewise {

using opensm::Interceptor;

SaAdapter::SaAdapter(osm_opensm_t& osm, const Options& options, SaGenerations::OwnSls own_sls)
    : osm_(osm),
      generations_(osm, options, std::move(own_sls)),
      log_([&osm](const Diagnostic& line) { opensm::log_warnings(osm, {line}); }),
      renames_([this] {
        opensm::guarded(osm_, "following a rename", false, [&] {
          generations_.renew_names();
          return true;
        });
      }) {
  for (cl_disp_reg_handle_t* handle : {&osm.sa.pr_disp_h, &osm.sa.mpr_disp_h})
    interceptors_.emplace_back(osm, *handle, std::bind_front(&SaAdapter::answer, this));
  for (cl_disp_reg_handle_t* handle : {&osm.sa.gir_disp_h, &osm.sa.gir_set_disp_h})
    interceptors_.emplace_back(osm, *handle, std::bind_front(&SaAdapter::watch_aliases, this));
  // The trap that announces a new description comes before OpenSM has fetched it.
  interceptors_.emplace_back(osm, osm.sm.nd_disp_h,
                             [this](osm_madw_t& message, const Interceptor& interceptor) {
                               interceptor.pass_to_stock(message);
                               renames_.request();
                             });
}

void SaAdapter::install() noexcept {
  for (Interceptor& interceptor : interceptors_) interceptor.install();
}

void SaAdapter::watch_aliases(osm_madw_t& message, const Interceptor& interceptor) {
  const std::uint8_t method = osm_madw_get_sa_mad_ptr(&message)->method;
  const bool edits = method == IB_MAD_METHOD_SET || method == IB_MAD_METHOD_DELETE;
  if (edits) ++alias_edits_begun_;
  interceptor.pass_to_stock(message);
  if (edits) ++alias_edits_done_;
}

void SaAdapter::catch_up_with_aliases() {
  if (alias_edits_seen_ == alias_edits_begun_) return;
  const std::uint64_t done = alias_edits_done_;
  generations_.renew_aliases();
  alias_edits_seen_ = done;
}

void SaAdapter::answer(osm_madw_t& message, const Interceptor& interceptor) {
  catch_up_with_aliases();
  const auto resolver = generations_.current();
  const sa::wire::Request request = opensm::request_in(message);
  if (!resolver || asks_for_multicast(request)) {
    interceptor.pass_to_stock(message);
    return;
  }
  const Lid lid{cl_ntoh16(message.mad_addr.dest_lid)};
  const qos::EndIndex requester = resolver->directory->end_with(lid);
  // As stock does. A port that is new asks again, by when it is known.
  if (requester == kNone) return;
  sa::Reply reply;
  try {
    reply = sa::handle(*resolver, request, requester);
  } catch (const std::bad_alloc&) {
    reply.answer.refuse(sa::Status::no_resources, sa::Reason::too_large);
  }
  log_.note(reply, lid);
  opensm::send_reply(osm_.sa, message, request.header, reply);
}

}  // namespace lanewise
