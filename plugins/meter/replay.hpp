#pragma once

#include <span>
#include <string>

#include "plugins/meter/reading.hpp"
#include "plugins/opensm/headers.hpp"
#include "sa/wire.hpp"

namespace lanewise::meter {

// Hands each request to the handler that OpenSM has registered for it, as if it came from the LID
// in its transaction ID, and counts the bytes after the replies' headers. If `replies` is given,
// each request adds the size of its reply, as a Be32, and the reply.
Reading replay(osm_opensm_t& osm, std::span<const sa::wire::Request> requests,
               std::string* replies);

}  // namespace lanewise::meter
