#include "routing/formats/cable_lists.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <boost/algorithm/string/predicate.hpp>
#include <iterator>
#include <map>

#include "routing/fabric/builder.hpp"
#include "routing/formats/scanner.hpp"

namespace lanewise {
namespace {

// By LaneSpeed, as opensm-subnet.lst spells them.
constexpr std::array<std::string_view, 9> kSignalRates{"2.5", "5",  "10",  "FDR10", "14",
                                                       "25",  "50", "100", "200"};

struct End {
  NodeKind kind = NodeKind::host;
  Guid node{};
  std::string_view name;
  PortNumber port_count = 0;
  PortNumber number = 0;
  Address address;
};

class CableList {
 public:
  void add_node(const End& end, const Scanner& in) {
    const auto [found, is_new] = nodes_.try_emplace(end.node, end);
    End& node = found->second;
    if (nodes_.size() > kMaxUnicastLid) {
      in.refuse("DMP002", fmt::format("more than {} nodes", kMaxUnicastLid),
                "a subnet has no more LIDs than that");
    }
    const bool is_switch = end.kind == NodeKind::switch_node;
    if (node.kind != end.kind || (is_switch && node.address.lid != end.address.lid)) {
      in.refuse("DMP004",
                fmt::format("an earlier line gives {:#x} another type or LID", raw(end.node)),
                "dump the fabric again while nothing changes");
    }
    node.port_count = std::max({node.port_count, end.port_count, end.number});
  }

  void add_cable(const End& from, const End& to, LinkRate rate, const Scanner& in) {
    if (from.number == 0 || to.number == 0) in.refuse_line();
    add_node(from, in);
    add_node(to, in);
    const Cable cable{from, to, rate, in.line_number()};
    const Cable& known = cables_.try_emplace(key_of(from), cable).first->second;
    if (key_of(known.to) != key_of(to)) disagree(from, known.line_number, in.where());
  }

  [[nodiscard]] Fabric build(std::string_view source) const {
    if (nodes_.empty())
      refuse_input({"DMP003", "no cable is listed", "dump the fabric again", std::string(source)});
    FabricBuilder builder;
    std::map<Guid, std::uint32_t> handles;
    for (const auto& [guid, node] : nodes_) {
      handles[guid] = builder.add_node(node.kind, guid, std::string(node.name), node.port_count);
      if (node.kind == NodeKind::switch_node) builder.set_address({handles[guid], 0}, node.address);
    }
    for (const auto& [key, cable] : cables_) {
      const FabricBuilder::PortRef from{handles[cable.from.node], cable.from.number};
      check_way_back(cable, source);
      if (!builder.connect(from, {handles[cable.to.node], cable.to.number}, cable.rate))
        disagree(cable.from, cable.line_number, fmt::format("{}:{}", source, cable.line_number));
      if (cable.from.kind != NodeKind::switch_node) builder.set_address(from, cable.from.address);
    }
    return or_refuse(builder.build(), source);
  }

 private:
  using Key = std::pair<Guid, PortNumber>;
  struct Cable {
    End from;
    End to;
    LinkRate rate;
    std::size_t line_number;
  };

  static Key key_of(const End& end) { return {end.node, end.number}; }

  [[noreturn]] static void disagree(const End& end, std::size_t line_number, std::string where) {
    refuse_input({"DMP004",
                  fmt::format("the cable at {}[{}] disagrees with line {}", in_quotes(end.name),
                              end.number, line_number),
                  "a port takes one cable, and both ends must name each other", std::move(where)});
  }

  void check_way_back(const Cable& cable, std::string_view source) const {
    const auto back = cables_.find(key_of(cable.to));
    if (back != cables_.end() && key_of(back->second.to) == key_of(cable.from) &&
        back->second.to.address.lid == cable.from.address.lid)
      return;
    const std::string where = fmt::format("{}:{}", source, cable.line_number);
    if (back != cables_.end()) disagree(cable.to, back->second.line_number, where);
    refuse_input({"DMP003",
                  fmt::format("{}[{}], the other end of this cable, has no line of its own",
                              in_quotes(cable.to.name), cable.to.number),
                  "the file is cut short or was filtered; dump the fabric again", where});
  }

  std::map<Guid, End> nodes_;
  std::map<Key, Cable> cables_;
};

NodeKind read_kind(Scanner& in) {
  if (in.take("SW")) return NodeKind::switch_node;
  if (in.take("RT")) return NodeKind::router;
  in.expect("CA");
  return NodeKind::host;
}

// A width or speed that the dumping tool could not name stays at the default: it decides no route.
std::uint8_t read_width(Scanner& in) {
  if (!in.at_digit()) {
    in.take_word();
    return LinkRate{}.width;
  }
  const auto width = static_cast<std::uint8_t>(in.decimal("width", 12));
  if (width == 0) in.refuse_line();
  in.expect("x");
  return width;
}

End read_listed_port(Scanner& in) {
  End end;
  end.kind = read_kind(in);
  end.address.lid = static_cast<Lid>(in.decimal("LID", kMaxUnicastLid));
  end.number = static_cast<PortNumber>(in.decimal("port", kMaxPorts));
  end.node = end.address.guid = Guid{in.hex("GUID")};
  return end;
}

// What stands between `open` at the start of the rest of the line and `close` at its end.
std::string_view enclosed(Scanner& in, std::string_view open, std::string_view close) {
  in.expect(open);
  std::string_view text = in.rest();
  for (const char closing : close) {
    text = trimmed(text);
    if (!text.ends_with(closing)) in.refuse_line();
    text.remove_suffix(1);
  }
  return text;
}

End read_braced_port(Scanner& in) {
  End end;
  in.expect("{");
  end.kind = read_kind(in);
  in.expect_through("Ports:");
  end.port_count = static_cast<PortNumber>(in.hex("port count", kMaxPorts));
  in.expect_through("NodeGUID:");
  end.node = Guid{in.hex("GUID")};
  in.expect("PortGUID:");
  end.address.guid = Guid{in.hex("GUID")};
  in.expect_through("{");
  const std::string_view from_name = in.rest();
  in.expect_through("} LID:");
  end.name = from_name.substr(0, from_name.size() - in.rest().size());
  end.name = end.name.substr(0, end.name.rfind('}'));
  end.address.lid = static_cast<Lid>(in.hex("LID", kMaxUnicastLid));
  in.expect("PN:");
  end.number = static_cast<PortNumber>(in.hex("port", end.port_count));
  in.expect("}");
  return end;
}

std::string braced_port(const Fabric& fabric, const Port& port) {
  static constexpr std::array<std::string_view, 3> kKinds{"CA", "Rt", "SW"};
  const Node& node = fabric.nodes()[port.node];
  const Address& address =
      node.kind == NodeKind::switch_node ? fabric.port(node.first_port).address : port.address;
  return fmt::format(
      "{{ {0} Ports:{1:02X} SystemGUID:{2:016x} NodeGUID:{2:016x} PortGUID:{3:016x} VenID:000000 "
      "DevID:0000 Rev:00000000 {{{4}}} LID:{5:04X} PN:{6:02X} }}",
      kKinds.at(raw(node.kind)), node.port_count, raw(node.guid), raw(address.guid),
      plain_name(node.name, "{}"), raw(address.lid), port.number);
}

}  // namespace

Fabric read_port_list(std::string_view text, std::string_view source) {
  Scanner in(text, source,
             "a line of ibnetdiscover -p (SW 2 1 0x... 4x QDR - CA 3 1 0x... ( ... ))");
  CableList list;
  while (in.next_line()) {
    if (take_chatter(in)) continue;
    End from = read_listed_port(in);
    LinkRate rate{read_width(in)};
    rate.speed = lane_speed_named(in.take_word()).value_or(rate.speed);
    if (!in.take("-")) {
      from.name = enclosed(in, "'", "'");
      if (from.kind == NodeKind::switch_node) list.add_node(from, in);
      continue;
    }
    End to = read_listed_port(in);
    constexpr std::string_view kBetween = "' - '";
    const std::string_view names = enclosed(in, "( '", ")'");
    const std::size_t between = names.find(kBetween);
    if (between == std::string_view::npos) in.refuse_line();
    from.name = names.substr(0, between);
    to.name = names.substr(between + kBetween.size());
    list.add_cable(from, to, rate, in);
  }
  return list.build(source);
}

Fabric read_subnet_list(std::string_view text, std::string_view source) {
  Scanner in(text, source,
             "a line of opensm-subnet.lst ({ SW Ports:24 ... } { CA ... } PHY=4x ...)");
  CableList list;
  while (in.next_line()) {
    const End from = read_braced_port(in);
    const End to = read_braced_port(in);
    in.expect("PHY=");
    LinkRate rate{read_width(in)};
    in.expect_through("SPD=");
    const std::string_view speed = in.take_word();
    for (std::size_t i = 0; i < kSignalRates.size(); ++i) {
      if (boost::iequals(kSignalRates[i], speed)) rate.speed = static_cast<LaneSpeed>(i);
    }
    list.add_cable(from, to, rate, in);
  }
  return list.build(source);
}

std::string write_subnet_list(const Fabric& fabric) {
  std::string text;
  for (const Port& port : fabric.ports()) {
    if (port.peer == kNone) continue;
    fmt::format_to(std::back_inserter(text), "{} {} PHY={}x LOG=ACT SPD={}\n",
                   braced_port(fabric, port), braced_port(fabric, fabric.port(port.peer)),
                   port.rate.width, kSignalRates.at(raw(port.rate.speed)));
  }
  return text;
}

std::string plain_name(std::string_view name, std::string_view reserved) {
  std::string plain(name);
  std::ranges::replace_if(
      plain,
      [&](unsigned char c) {
        return std::iscntrl(c) != 0 || reserved.contains(static_cast<char>(c));
      },
      ' ');
  return plain;
}

}  // namespace lanewise
