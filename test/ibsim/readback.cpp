#include "test/ibsim/readback.hpp"

#include <fmt/core.h>

#include <sstream>
#include <tuple>

#include "test/ibsim/actions.hpp"
#include "test/support/fabrics.hpp"

namespace lanewise::test {
namespace {

enum class Attribute : std::uint8_t {
  port_info = 0x15,
  sl_to_vl = 0x17,
  arbitration = 0x18,
  forwarding = 0x19,
  multicast = 0x1B,
};

constexpr unsigned kBlockSize = 64;  // in bytes, of every attribute

// Attributes of ports, all fetched by one client. Directed routes work whatever the tables hold,
// and however far away the node is.
class Readings {
 public:
  explicit Readings(const Fabric& fabric) : fabric_(fabric), routes_(fabric.switch_count()) {
    routes_.at(0) = "0";
    std::vector<SwitchIndex> reached{0};
    for (std::size_t place = 0; place < reached.size(); ++place) {
      const Node& node = fabric.switches()[reached[place]];
      for (const Port& out : fabric.ports().subspan(node.first_port, node.port_count + 1U)) {
        if (out.peer_switch == kNone || !routes_[out.peer_switch].empty()) continue;
        routes_[out.peer_switch] = route_through(out);
        reached.push_back(out.peer_switch);
      }
    }
  }

  void want(PortIndex index, Attribute attribute, unsigned modifier) {
    const Port& port = fabric_.port(index);
    wanted_ +=
        fmt::format("{} {} {}\n",
                    port.node < fabric_.switch_count() ? routes_[port.node]
                                                       : route_through(fabric_.port(port.peer)),
                    raw(attribute), modifier);
    line_of_.try_emplace({index, attribute, modifier}, line_of_.size());
  }

  void fetch(const Subnet& subnet) {
    subnet.write("requests", wanted_);
    answers_ = subnet.run({LANEWISE_PROGRAMS "/ask_ports", "requests"}, simulator_name(fabric_, 0));
  }

  // Field number `place`, of fields that have so many hex digits.
  [[nodiscard]] unsigned field(PortIndex index, Attribute attribute, unsigned modifier,
                               std::size_t place, std::size_t digits) const {
    const std::size_t line = line_of_.at({index, attribute, modifier});
    return std::stoul(answers_.substr(line * (2 * kBlockSize + 1) + place * digits, digits),
                      nullptr, 16);
  }

 private:
  [[nodiscard]] std::string route_through(const Port& out) const {
    return fmt::format("{},{}", routes_[out.node], out.number);
  }

  const Fabric& fabric_;
  std::vector<std::string> routes_;  // by switch
  std::string wanted_;
  std::map<std::tuple<PortIndex, Attribute, unsigned>, std::size_t> line_of_;
  std::string answers_;
};

// For the first blocks of the low and the high priority.
std::array<unsigned, 2> arbitration_modifiers(const Port& port) {
  return {1U << 16U | port.number, 3U << 16U | port.number};
}

unsigned sl_to_vl_modifier(const Port& in, const Port& out) {
  return in.number * 256U + out.number;
}

// Whether data leaves by it, from a switch or into one.
bool sends(const Fabric& fabric, const Port& port) {
  return port.peer != kNone && (port.node < fabric.switch_count() || port.peer_switch != kNone);
}

void want_tables_of(const Fabric& fabric, PortIndex index, Readings& readings) {
  const Port& port = fabric.port(index);
  const Node& node = fabric.nodes()[port.node];
  const bool is_on_switch = node.kind == NodeKind::switch_node;
  for (unsigned block = 0;
       is_on_switch && port.number == 0 && std::size_t{block} * kBlockSize < fabric.lid_limit();
       ++block)
    readings.want(index, Attribute::forwarding, block);
  if (!sends(fabric, port)) return;
  readings.want(index, Attribute::port_info, port.number);
  for (const unsigned modifier : arbitration_modifiers(port))
    readings.want(index, Attribute::arbitration, modifier);
  for (const Port& in : fabric.ports().subspan(node.first_port, node.port_count + 1U)) {
    if (is_on_switch ? in.number == 0 || in.peer != kNone : &in == &port)
      readings.want(index, Attribute::sl_to_vl, sl_to_vl_modifier(in, port));
  }
}

VlSet vls_that_send(const Readings& readings, PortIndex index, const Port& port) {
  constexpr std::size_t kOperationalVls = 86;
  const unsigned code =
      readings.field(index, Attribute::port_info, port.number, kOperationalVls, 1);
  const unsigned vls = std::min(1U << (code - 1), kMaxDataVls);
  VlSet sending(vls == 1 ? 1 : 0);
  for (const unsigned modifier : arbitration_modifiers(port)) {
    for (unsigned place = 0; place < kBlockSize / 2; ++place) {
      const unsigned entry = readings.field(index, Attribute::arbitration, modifier, place, 4);
      if (entry / 256 < vls && entry % 256 > 0) sending.set(entry / 256);
    }
  }
  return sending;
}

std::string pkey_of(Sl hint) { return std::to_string(hint == Sl{0} ? 0xFFFF : 0x8000 + raw(hint)); }

std::runtime_error no_path(Lid from, Lid to) {
  return std::runtime_error(fmt::format("no path from LID {} to {}", raw(from), raw(to)));
}

}  // namespace

std::vector<Answer> answers_in(const std::string& output) {
  std::vector<Answer> answers;
  std::istringstream lines(output);
  for (std::string line; std::getline(lines, line);) {
    std::uint16_t from = 0;
    std::uint16_t to = 0;
    unsigned service = 0;
    int sl = 0;
    if (std::istringstream(line) >> from >> to >> service >> sl)
      answers.push_back({Lid{from}, Lid{to}, service, sl});
  }
  return answers;
}

Sl ask_for_sl(const Subnet& subnet, Sl hint, Lid from, Lid to) {
  const std::string record = subnet.run({"saquery", "-p", "--pkey", pkey_of(hint), "--src-to-dst",
                                         fmt::format("{}:{}", raw(from), raw(to))});
  const std::size_t line = record.find("\tsl.");
  if (line == std::string::npos) throw no_path(from, to);
  return static_cast<Sl>(std::stoul(record.substr(record.find("0x", line)), nullptr, 16));
}

Fabric discover(const Subnet& subnet) { return parsed(subnet.run({"ibnetdiscover"})); }

Tables read_tables(const Subnet& subnet, const Fabric& fabric) {
  const auto readings = std::make_shared<Readings>(fabric);
  for (PortIndex index = 0; index < fabric.ports().size(); ++index)
    want_tables_of(fabric, index, *readings);
  readings->fetch(subnet);
  Tables tables;
  tables.forward = [readings, &fabric](SwitchIndex sw, Lid lid) {
    return static_cast<PortNumber>(readings->field(fabric.port_index(sw, 0), Attribute::forwarding,
                                                   raw(lid) / kBlockSize, raw(lid) % kBlockSize,
                                                   2));
  };
  tables.vl = [readings, &fabric](PortIndex in, PortIndex out, Sl sl) {
    if (fabric.port(out).peer == kNone) return kDropVl;
    const unsigned modifier = sl_to_vl_modifier(fabric.port(in), fabric.port(out));
    return static_cast<Vl>(readings->field(out, Attribute::sl_to_vl, modifier, raw(sl), 1));
  };
  std::vector<VlSet> sending(fabric.ports().size());
  for (PortIndex index = 0; index < sending.size(); ++index) {
    const Port& port = fabric.port(index);
    if (sends(fabric, port)) sending[index] = vls_that_send(*readings, index, port);
  }
  tables.sends_on = [sending](PortIndex port, Vl vl) { return sending[port][raw(vl)]; };
  const auto answers = std::make_shared<std::map<Sl, std::map<std::pair<Lid, Lid>, int>>>();
  tables.path_sl = [answers, &subnet, &fabric](Sl hint, Lid from, Lid to) {
    const auto [known, is_new] = answers->try_emplace(hint);
    if (is_new) {
      for (const Answer& answer : answers_in(subnet.run(
               {kAskPaths, "once", std::to_string(fabric.lid_limit() - 1), pkey_of(hint), "1"})))
        known->second[{answer.from, answer.to}] = answer.sl;
    }
    if (!known->second.contains({from, to})) throw no_path(from, to);
    return static_cast<Sl>(known->second.at({from, to}));
  };
  tables.hints = {Sl{0}};
  return tables;
}

MulticastTree read_multicast_tree(const Subnet& subnet, const Fabric& fabric, Lid mlid) {
  // A block has the masks of 32 groups for 16 ports.
  const unsigned group = raw(mlid) - kMaxUnicastLid - 1;
  const auto modifier = [&](unsigned number) { return number / 16 << 28U | group / 32; };
  Readings readings(fabric);
  for (const Node& sw : fabric.switches()) {
    for (unsigned number = 0; number <= sw.port_count; number += 16)
      readings.want(sw.first_port, Attribute::multicast, modifier(number));
  }
  readings.fetch(subnet);
  MulticastTree tree;
  for (const Node& sw : fabric.switches()) {
    for (unsigned number = 0; number <= sw.port_count; ++number) {
      const unsigned mask =
          readings.field(sw.first_port, Attribute::multicast, modifier(number), group % 32, 4);
      if ((mask >> number % 16 & 1U) != 0) tree.push_back(sw.first_port + number);
    }
  }
  return tree;
}

}  // namespace lanewise::test
