#include <fmt/core.h>

#include <array>
#include <iterator>

#include "routing/formats/cable_lists.hpp"
#include "routing/formats/net_file.hpp"

namespace lanewise {
namespace {

struct Spelling {
  std::string_view record;
  std::string_view guid_key;
  char id_prefix;
};

const Spelling& spelling_of(const Node& node) {
  static constexpr std::array<Spelling, 3> kByKind{
      {{"Ca", "caguid", 'H'}, {"Rt", "rtguid", 'R'}, {"Switch", "switchguid", 'S'}}};
  return kByKind.at(raw(node.kind));
}

std::string id_of(const Node& node) {
  return fmt::format("\"{}-{:016x}\"", spelling_of(node).id_prefix, raw(node.guid));
}

std::string lids_of(const Address& address) {
  return fmt::format("lid {} lmc {}", raw(address.lid), address.lmc);
}

void write_node(const Fabric& fabric, const Node& node, std::string& text) {
  const auto out = std::back_inserter(text);
  const bool is_switch = node.kind == NodeKind::switch_node;
  fmt::format_to(out, "{}={:#x}\n{}\t{} {}\t# \"{}\"", spelling_of(node).guid_key, raw(node.guid),
                 spelling_of(node).record, node.port_count, id_of(node),
                 plain_name(node.name, "\""));
  if (is_switch) text += " base port 0 " + lids_of(fabric.port(node.first_port).address);
  text += '\n';
  for (const Port& port : fabric.ports().subspan(node.first_port + 1, node.port_count)) {
    if (port.peer == kNone) continue;
    const Port& peer = fabric.port(port.peer);
    const Node& peer_node = fabric.nodes()[peer.node];
    const Lid peer_lid =
        fabric.port(port.peer_switch == kNone ? port.peer : peer_node.first_port).address.lid;
    // ibsim finds the rate only after a quote and the peer's LID.
    fmt::format_to(out, "[{}]{}\t{}[{}]\t# {}\"\" lid {} {}x{}\n", port.number,
                   is_switch ? "" : fmt::format("({:x})", raw(port.address.guid)), id_of(peer_node),
                   peer.number, is_switch ? "" : lids_of(port.address) + " ", raw(peer_lid),
                   port.rate.width, name_of(port.rate.speed));
  }
  text += '\n';
}

}  // namespace

std::string write_net_file(const Fabric& fabric) {
  std::string text;
  for (const Node& node : fabric.nodes()) write_node(fabric, node, text);
  return text;
}

}  // namespace lanewise
