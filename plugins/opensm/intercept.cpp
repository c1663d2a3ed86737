#include "plugins/opensm/intercept.hpp"

#include <utility>

#include "plugins/opensm/log.hpp"

namespace lanewise::opensm {

// Changing the registration in place cannot fail, as making a new one could.
void Interceptor::install() noexcept {
  if (handle_ == CL_DISP_INVALID_HANDLE) return;
  auto* registration = const_cast<cl_disp_reg_info_t*>(handle_);
  stock_ = std::exchange(registration->pfn_rcv_callback, receive);
  stock_context_ = const_cast<void*>(std::exchange(registration->context, this));
}

void Interceptor::receive(void* context, void* message) {
  const auto& self = *static_cast<const Interceptor*>(context);
  guarded(self.osm_, "handling a message", false, [&] {
    self.handler_(*static_cast<osm_madw_t*>(message), self);
    return true;
  });
}

}  // namespace lanewise::opensm
