#include "sa/handler.hpp"

namespace lanewise::sa {

Reply handle(const Resolver& resolver, const wire::Request& request, EndIndex requester) {
  Reply reply;
  const auto answer = [&](const auto& query) {
    if (!query) {
      reply.answer.refuse(query.error(), Reason::bad_request);
      return;
    }
    reply.demands = query->demands;
    find_paths(resolver, *query, requester, reply.answer);
  };
  if (request.header.attribute == wire::kMultiPathRecord) {
    answer(wire::read_multipath_query(request));
  } else {
    answer(wire::read_path_query(request));
  }
  return reply;
}

}  // namespace lanewise::sa
