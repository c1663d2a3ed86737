#pragma once

#include <functional>

#include "plugins/opensm/headers.hpp"

namespace lanewise::opensm {

// Stands in for one of OpenSM's message handlers. OpenSM unregisters it at shutdown, before the
// plugin is deleted.
class Interceptor {
 public:
  using Handler = std::function<void(osm_madw_t& message, const Interceptor& self)>;

  // Does nothing until `install`. `handler` runs on several threads, and without OpenSM's lock.
  Interceptor(osm_opensm_t& osm, cl_disp_reg_handle_t& handle, Handler handler)
      : osm_(osm), handle_(handle), handler_(std::move(handler)) {}
  Interceptor(const Interceptor&) = delete;
  Interceptor& operator=(const Interceptor&) = delete;

  // Only while the plugin is being loaded, when no message can be under way.
  void install() noexcept;

  void pass_to_stock(osm_madw_t& message) const { stock_(stock_context_, &message); }

 private:
  static void receive(void* context, void* message);

  osm_opensm_t& osm_;
  cl_disp_reg_handle_t& handle_;
  Handler handler_;
  cl_pfn_msgrcv_cb_t stock_ = nullptr;
  void* stock_context_ = nullptr;
};

}  // namespace lanewise::opensm
