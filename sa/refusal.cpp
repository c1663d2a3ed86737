#include "sa/refusal.hpp"

namespace lanewise::sa {

const ReasonText& text_of(Reason reason) {
  static constexpr std::array<ReasonText, kReasonCount> kTexts{{
      {"bad_request", "SA001", "the request is malformed", "see to the program that sent it"},
      {"too_large", "SA002", "the query covers too many paths",
       "ask for one source's paths at a time"},
      {"unknown_port", "SA003", "no port has that GID or LID, or no router that prefix",
       "see whether the node is up"},
      {"hidden", "SA004", "the two ports and the requester do not all share partitions",
       "check the partition file"},
      {"no_route", "SA005", "the switches have no route", "check cables and the routing engine"},
      {"forwarding_loop", "SA006", "the forwarding tables run in a circle",
       "check the routing engine"},
      {"no_pkey", "SA007", "the ports do not share the partition", "check the partition file"},
      {"pkey_not_in_level", "SA008", "the QoS level does not allow the partition",
       "check the level's pkey"},
      {"path_bits", "SA009", "the QoS level does not allow the LID",
       "ask by GID, or check the level's path-bits"},
      {"mtu", "SA010", "the path cannot have the MTU that was asked for",
       "check the ports, and the level's mtu-limit"},
      {"rate", "SA011", "the path cannot have the rate that was asked for",
       "check the cables, and the level's rate-limit"},
      {"packet_life", "SA012", "the path cannot have the packet lifetime that was asked for",
       "check subnet_timeout, and the level's packet-life"},
      {"sl_dropped", "SA013", "the path's SL would be dropped on the way",
       "map it to an operational VL in qos_sl2vl"},
      {"sl_not_in_level", "SA014", "the query names another SL than its QoS level has there",
       "leave the SL out of the query, or set lanewise.sl_conflict=override"},
      {"sl_not_routed", "SA015", "the query names an SL that the routing does not give the path",
       "leave the SL out of the query, or set lanewise.sl_conflict=override"},
      {"not_reversible", "SA016", "the path does not work the other way",
       "check the routes, SL2VL tables and QoS level of the way back"},
      {"sl_overridden", "SA017", "the query names an SL that the path does not have",
       "it was taken as a hint, since lanewise.sl_conflict=override is set"},
  }};
  return kTexts[raw(reason)];
}

}  // namespace lanewise::sa
