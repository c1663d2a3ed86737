#pragma once

#include "plugins/opensm/headers.hpp"
#include "sa/handler.hpp"

namespace lanewise::opensm {

sa::wire::Request request_in(const osm_madw_t& message);

void send_reply(osm_sa_t& sa, osm_madw_t& message, const sa::wire::Header& request,
                const sa::Reply& reply);

}  // namespace lanewise::opensm
