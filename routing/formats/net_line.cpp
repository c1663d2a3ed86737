#include "routing/formats/net_line.hpp"

#include <algorithm>
#include <charconv>
#include <tao/pegtl.hpp>

namespace lanewise {
namespace {

namespace peg = tao::pegtl;

// NOLINTBEGIN(readability-identifier-naming): rules are named as PEGTL's own are
template <class... Rules>
struct words : peg::seq<peg::seq<peg::star<peg::blank>, Rules>...> {};
struct decimal : peg::plus<peg::digit> {};
struct literal : peg::sor<peg::seq<TAO_PEGTL_ISTRING("0x"), peg::plus<peg::xdigit>>, decimal> {};
struct rest : peg::star<peg::any> {};
struct quote : peg::one<'"'> {};

// What ibnetdiscover adds after '#'. A description may itself hold quotes.
struct lid : decimal {};
struct lmc : decimal {};
struct own_address : words<TAO_PEGTL_ISTRING("lid"), lid, TAO_PEGTL_ISTRING("lmc"), lmc> {};
struct width : decimal {};
struct speed : peg::plus<peg::alnum> {};
struct rate : peg::seq<peg::at<decimal, peg::one<'x', 'X'>, peg::alpha>, width, peg::any, speed> {};
struct last_quote : peg::seq<quote, peg::at<peg::star<peg::not_one<'"'>>, peg::eof>> {};
struct description : peg::star<peg::not_at<last_quote>, peg::any> {};
struct whole_address : peg::seq<peg::at<own_address>, own_address> {};
struct word : peg::sor<peg::seq<quote, description, quote>, whole_address, rate,
                       peg::plus<peg::not_one<' ', '\t'>>> {};
struct comment : peg::seq<peg::one<'#'>, peg::star<words<word>>> {};
struct line_end : words<peg::opt<comment>, peg::eof> {};

struct switch_word : TAO_PEGTL_ISTRING("switch") {};
struct host_word : peg::sor<TAO_PEGTL_ISTRING("hca"), TAO_PEGTL_ISTRING("ca")> {};
struct router_word : TAO_PEGTL_ISTRING("rt") {};
struct node_word : peg::sor<switch_word, host_word, router_word> {};
struct id : peg::plus<peg::not_one<'"'>> {};
struct quoted_id : peg::seq<quote, id, quote> {};
struct number : decimal {};
struct node : words<node_word, number, quoted_id, line_end> {};

struct node_guid : literal {};
struct guid_offset : peg::one<'+'> {};
struct next_guid : words<node_word, TAO_PEGTL_ISTRING("guid"), peg::opt<peg::one<'s'>>,
                         peg::sor<peg::one<'='>, guid_offset>, node_guid, rest> {};

// ibsim's masks of enabled widths and speeds, for all cables that follow or for one.
struct width_mask : literal {};
struct speed_mask : literal {};
struct extended_mask : literal {};
template <class Name, class Value>
struct setting : words<Name, peg::one<'='>, Value> {};
struct defaults : words<peg::sor<setting<TAO_PEGTL_ISTRING("width"), width_mask>,
                                 setting<TAO_PEGTL_ISTRING("speed"), speed_mask>,
                                 setting<TAO_PEGTL_ISTRING("extspeed"), extended_mask>>,
                        line_end> {};
struct cable_option
    : peg::sor<setting<peg::one<'w'>, width_mask>, setting<peg::one<'s'>, speed_mask>,
               setting<peg::one<'e'>, extended_mask>> {};

template <class Number, class Guid>
struct port : words<peg::one<'['>, Number, peg::one<']'>,
                    peg::opt<TAO_PEGTL_ISTRING("[ext "), decimal, peg::one<']'>>,
                    peg::opt<peg::one<'('>, Guid, peg::one<')'>>> {};
struct port_guid : peg::plus<peg::xdigit> {};
struct peer_port : decimal {};
struct cable
    : words<port<number, port_guid>, quoted_id, peg::opt<port<peer_port, peg::plus<peg::xdigit>>>,
            peg::star<cable_option>, line_end> {};

// Identity that routing has no use for, the headings of `ibnetdiscover -g`, and ibsim's commands.
struct ignored
    : words<
          peg::sor<peg::eof, peg::one<'#'>, TAO_PEGTL_ISTRING("vendid"), TAO_PEGTL_ISTRING("devid"),
                   TAO_PEGTL_ISTRING("sysimgguid"), TAO_PEGTL_ISTRING("chassis"),
                   TAO_PEGTL_ISTRING("non-chassis"), TAO_PEGTL_ISTRING("hostname:"),
                   TAO_PEGTL_ISTRING("pdebug"), TAO_PEGTL_ISTRING("do ")>> {};
struct any_line : peg::sor<cable, next_guid, node, defaults, ignored> {};
// NOLINTEND(readability-identifier-naming)

std::uint64_t to_number(std::string_view digits, int base = 10) {
  if (digits.starts_with("0x") || digits.starts_with("0X")) return to_number(digits.substr(2), 16);
  std::uint64_t value = std::numeric_limits<std::uint64_t>::max();
  std::from_chars(digits.data(), digits.data() + digits.size(), value, base);
  return value;
}

template <class Rule>
struct Store {
  template <class Input>
  static void apply(const Input& input, NetLine& line) {
    const std::string_view text = input.string_view();
    if constexpr (std::is_same_v<Rule, cable>) line.kind = NetLine::Kind::cable;
    if constexpr (std::is_same_v<Rule, node>) line.kind = NetLine::Kind::node;
    if constexpr (std::is_same_v<Rule, next_guid>) line.kind = NetLine::Kind::next_guid;
    if constexpr (std::is_same_v<Rule, defaults>) line.kind = NetLine::Kind::defaults;
    if constexpr (std::is_same_v<Rule, switch_word>) line.node_kind = NodeKind::switch_node;
    if constexpr (std::is_same_v<Rule, router_word>) line.node_kind = NodeKind::router;
    if constexpr (std::is_same_v<Rule, number>) line.number = to_number(text);
    if constexpr (std::is_same_v<Rule, peer_port>) line.peer_port = to_number(text);
    if constexpr (std::is_same_v<Rule, node_guid>) line.guid = to_number(text);
    if constexpr (std::is_same_v<Rule, port_guid>) line.guid = to_number(text, 16);
    if constexpr (std::is_same_v<Rule, guid_offset>) line.guid_is_offset = true;
    if constexpr (std::is_same_v<Rule, id>) line.id = text;
    if constexpr (std::is_same_v<Rule, description>) line.description = text;
    if constexpr (std::is_same_v<Rule, lid>) line.lid = to_number(text);
    if constexpr (std::is_same_v<Rule, lmc>) line.lmc = to_number(text);
    if constexpr (std::is_same_v<Rule, width>) line.width = to_number(text);
    if constexpr (std::is_same_v<Rule, speed>) line.speed_name = text;
    if constexpr (std::is_same_v<Rule, speed>) line.speed = lane_speed_named(text);
    if constexpr (std::is_same_v<Rule, width_mask>)
      line.width = widest_of(to_number(text)).value_or(0);
    if constexpr (std::is_same_v<Rule, speed_mask>)
      line.speed = std::max(line.speed, fastest_of(to_number(text), 0));
    if constexpr (std::is_same_v<Rule, extended_mask>)
      line.speed = std::max(line.speed, fastest_of(0, to_number(text)));
  }
};

}  // namespace

std::optional<NetLine> parse_net_line(std::string_view line) {
  peg::memory_input<peg::tracking_mode::lazy> input(line, "");
  NetLine parsed;
  if (!peg::parse<any_line, Store>(input, parsed)) return std::nullopt;
  return parsed;
}

}  // namespace lanewise
