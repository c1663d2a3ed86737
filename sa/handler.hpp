// From a request's bytes to its answer.
#pragma once

#include "sa/search.hpp"
#include "sa/wire.hpp"

namespace lanewise::sa {

struct Reply {
  Demands demands;
  Answer answer;
};

// Takes PathRecord and MultiPathRecord requests, however malformed, but for multicast ones.
Reply handle(const Resolver& resolver, const wire::Request& request, EndIndex requester);

}  // namespace lanewise::sa
