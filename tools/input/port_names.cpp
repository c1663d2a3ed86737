#include "tools/input/port_names.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <boost/algorithm/string/predicate.hpp>
#include <charconv>
#include <functional>
#include <optional>

#include "routing/formats/port_finder.hpp"

namespace lanewise {
namespace {

using Ports = std::vector<PortIndex>;

std::optional<std::uint64_t> number_in(std::string_view text) {
  const bool is_hex = boost::istarts_with(text, "0x");
  text.remove_prefix(is_hex ? 2 : 0);
  std::uint64_t value = 0;
  const auto [end, error] =
      std::from_chars(text.data(), text.data() + text.size(), value, is_hex ? 16 : 10);
  if (error != std::errc{} || end != text.data() + text.size()) return std::nullopt;
  return value;
}

// The kernel writes 0002:c903:0001:0203, and ibnetdiscover leaves out the 0x.
std::optional<std::uint64_t> guid_in(std::string_view text) {
  constexpr std::size_t kDigits = 16;
  std::string digits(text);
  std::erase(digits, ':');
  return digits.size() == kDigits && !boost::istarts_with(text, "0x") ? number_in("0x" + digits)
                                                                      : number_in(text);
}

Ports end_ports_where(const Fabric& fabric,
                      const std::function<bool(const Node&, const Port&)>& is_meant) {
  Ports ports;
  for (PortIndex index = 0; index < fabric.ports().size(); ++index) {
    const Port& port = fabric.port(index);
    if (is_end_port(fabric, port) && is_meant(fabric.nodes()[port.node], port))
      ports.push_back(index);
  }
  return ports;
}

Ports with_description(const Fabric& fabric, std::string_view name) {
  return end_ports_where(fabric, [&](const Node& node, const Port&) { return node.name == name; });
}

Ports end_ports_named(const Fabric& fabric, std::string_view name) {
  Ports ports = with_description(fabric, name);
  const auto or_else = [&](const std::function<bool(const Node&, const Port&)>& is_meant) {
    if (ports.empty()) ports = end_ports_where(fabric, is_meant);
  };
  if (const auto number = guid_in(name)) {
    or_else([&](const Node&, const Port& port) {
      return *number - raw(port.address.lid) < port.address.lid_count();
    });
    or_else([&](const Node&, const Port& port) { return port.address.guid == Guid{*number}; });
    or_else([&](const Node& node, const Port&) { return node.guid == Guid{*number}; });
  }
  or_else([&](const Node& node, const Port&) {
    return boost::iequals(node.name.substr(0, node.name.find(' ')), name);
  });
  return ports;
}

Ports numbered_ports_named(const Fabric& fabric, std::string_view name) {
  if (name.ends_with(']')) name.remove_suffix(1);
  const std::size_t mark = name.find_last_of("/[:");
  if (mark == std::string_view::npos) return {};
  std::string_view digits = name.substr(mark + 1);
  if (boost::istarts_with(digits, "p")) digits.remove_prefix(1);
  const auto number = number_in(digits);
  name = name.substr(0, mark);
  // As the command itself prints it.
  if (name.size() >= 2 && name.starts_with('"') && name.ends_with('"'))
    name = name.substr(1, name.size() - 2);
  Ports ports;
  for (const PortIndex end : number ? end_ports_named(fabric, name) : Ports{}) {
    const Port& port = fabric.port(end);
    const Node& node = fabric.nodes()[port.node];
    if (node.kind == NodeKind::switch_node ? *number <= node.port_count : *number == port.number)
      ports.push_back(node.first_port + *number);
  }
  return ports;
}

std::string listed(const Fabric& fabric, const Ports& ports) {
  constexpr std::size_t kMostShown = 4;
  std::vector<std::string> names;
  for (const PortIndex port : std::span(ports).first(std::min(kMostShown, ports.size()))) {
    names.push_back(
        fmt::format("{} ({:#x})", fabric.describe(port), raw(fabric.port(port).address.guid)));
  }
  return fmt::format("{}{}", fmt::join(names, ", "), ports.size() > kMostShown ? ", ..." : "");
}

}  // namespace

Result<PortIndex> port_named(const Fabric& fabric, std::string_view name) {
  Ports ports = end_ports_named(fabric, name);
  if (ports.empty()) ports = numbered_ports_named(fabric, name);
  if (ports.size() == 1) return ports.front();
  if (!ports.empty()) {
    return fail(
        {"CLI007",
         fmt::format("{} names {} ports: {}", in_quotes(name), ports.size(), listed(fabric, ports)),
         "give the whole description and /P with the port's number, or a GUID or LID"});
  }
  const std::string_view stem = name.substr(0, name.find_first_of(" /[:"));
  const Ports near = end_ports_where(
      fabric, [&](const Node& node, const Port&) { return boost::icontains(node.name, stem); });
  return fail({"CLI006", fmt::format("no port is called {}", in_quotes(name)),
               near.empty() ? "give a node description, a GUID or a LID"
                            : "there are " + listed(fabric, near)});
}

Result<Lid> lid_named(const Fabric& fabric, std::string_view name) {
  return port_named(fabric, name).and_then([&](PortIndex port) -> Result<Lid> {
    const Address& address = fabric.port(port).address;
    if (address.lid == kNoLid) {
      return fail({"CLI006", fabric.describe(port) + " has no LID",
                   "name a host's port, or a switch without a port number"});
    }
    const std::uint64_t offset = number_in(name).value_or(0) - raw(address.lid);
    const bool is_lid = offset < address.lid_count() && with_description(fabric, name).empty();
    return address.lid_at(is_lid ? offset : 0);
  });
}

}  // namespace lanewise
