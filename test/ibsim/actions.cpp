#include "test/ibsim/actions.hpp"

#include <fmt/core.h>

namespace lanewise::test {
namespace {

std::string socket_name(const Fabric& fabric, PortIndex index) {
  const Port& port = fabric.port(index);
  return fmt::format(R"("{}"[{}])", simulator_name(fabric, port.node), port.number);
}

}  // namespace

std::string simulator_name(const Fabric& fabric, std::uint32_t node) {
  const NodeKind kind = fabric.nodes()[node].kind;
  const char* end_node = kind == NodeKind::host ? "H" : "R";
  const char* letter = kind == NodeKind::switch_node ? "S" : end_node;
  return fmt::format("{}-{:016x}", letter, raw(fabric.nodes()[node].guid));
}

void pull_cable(Subnet& subnet, const Fabric& fabric, PortIndex port) {
  subnet.tell_simulator("Unlink " + socket_name(fabric, port));
}

void plug_cable(Subnet& subnet, const Fabric& fabric, PortIndex port) {
  subnet.tell_simulator(fmt::format("Link {} {}", socket_name(fabric, port),
                                    socket_name(fabric, fabric.port(port).peer)));
}

Lid join_group(const Subnet& subnet, const Fabric& fabric, const std::vector<SwitchIndex>& switches,
               unsigned sl) {
  std::string mlid;
  for (const SwitchIndex sw : switches) {
    mlid = subnet.run({LANEWISE_PROGRAMS "/join_group", std::to_string(sl)},
                      simulator_name(fabric, fabric.port(fabric.hosts_on(sw)[0]).node));
  }
  return static_cast<Lid>(std::stoul(mlid));
}

}  // namespace lanewise::test
