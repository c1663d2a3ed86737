#include "test/ibsim/readback.hpp"

#include <fmt/core.h>

#include <regex>
#include <tuple>

#include "test/support/fabrics.hpp"

namespace lanewise::test {
namespace {

// The first group of each match.
std::vector<unsigned> numbers(const std::string& text, const std::regex& pattern, int base) {
  std::vector<unsigned> found;
  for (std::sregex_iterator match(text.begin(), text.end(), pattern);
       match != std::sregex_iterator(); ++match) {
    found.push_back(std::stoul((*match)[1], nullptr, base));
  }
  return found;
}

template <class Key, class Ask>
auto remembering(Ask ask) {
  auto known = std::make_shared<std::map<Key, decltype(ask(Key{}))>>();
  return [ known, ask ](const Key& key) -> const auto& {
    const auto found = known->find(key);
    return (found != known->end() ? found : known->emplace(key, ask(key)).first)->second;
  };
}

// Directed routes work whatever the tables hold, and however far away the node is.
std::string route_to(const Fabric& fabric, PortIndex port) {
  std::map<std::uint32_t, std::string> routes{{0, "0"}};
  for (std::vector<std::uint32_t> queue{0}; !queue.empty(); queue.erase(queue.begin())) {
    const Node& node = fabric.nodes()[queue.front()];
    for (const Port& out : fabric.ports().subspan(node.first_port, node.port_count + 1)) {
      std::string route = fmt::format("{},{}", routes[queue.front()], out.number);
      if (out.peer == port && out.peer_switch == kNone) return route;
      if (out.peer_switch != kNone && routes.emplace(out.peer_switch, route).second)
        queue.push_back(out.peer_switch);
    }
  }
  return routes.at(fabric.port(port).node);
}

std::string query(const Subnet& subnet, const Fabric& fabric, std::vector<std::string> command,
                  PortIndex port) {
  command.insert(command.end(), {"-D", route_to(fabric, port)});
  if (command.front() == "smpquery") command.push_back(std::to_string(fabric.port(port).number));
  return subnet.run(command, fmt::format("S-{:016x}", raw(fabric.switches()[0].guid)));
}

VlSet vls_that_send(const std::string& port_info, const std::string& arbitration) {
  static const std::regex highest_vl(R"(OperVLs:\.*VL(?:0-)?(\d+))");
  static const std::regex cell(R"(\|0x([0-9A-F]+))");
  const unsigned vls = numbers(port_info, highest_vl, 10).at(0) + 1;
  VlSet sending(vls == 1 ? 1 : 0);
  // Each table is a row of eight VLs, then one of their weights.
  const auto cells = numbers(arbitration, cell, 16);
  for (std::size_t i = 0; i < cells.size(); ++i) {
    if (i % 16 < 8 && cells[i] < vls && cells.at(i + 8) > 0) sending.set(cells[i]);
  }
  return sending;
}

}  // namespace

Fabric discover(const Subnet& subnet) { return parsed(subnet.run({"ibnetdiscover"})); }

Tables read_tables(const Subnet& subnet, const Fabric& fabric) {
  const auto forwarding = remembering<SwitchIndex>([&](SwitchIndex sw) {
    static const std::regex entry(R"(\n0x[0-9a-f]{4} (\d{3}))");
    return numbers(query(subnet, fabric, {"ibroute", "-a", "-n"}, fabric.port_index(sw, 0)), entry,
                   10);
  });
  const auto sl_to_vl = remembering<PortIndex>([&](PortIndex out) {
    static const std::regex cell(R"((\d+)\|)");
    const std::string text = query(subnet, fabric, {"smpquery", "sl2vl"}, out);
    return numbers(text.substr(text.find("ports: in")), cell, 10);
  });
  const auto sending = remembering<PortIndex>([&](PortIndex port) {
    return vls_that_send(query(subnet, fabric, {"smpquery", "portinfo"}, port),
                         query(subnet, fabric, {"smpquery", "vlarb"}, port));
  });
  const auto answer =
      remembering<std::tuple<Sl, Lid, Lid>>([&](const std::tuple<Sl, Lid, Lid>& path) {
        static const std::regex sl(R"(\ssl\.+0x(\w+))");
        const auto [hint, from, to] = path;
        const std::string record =
            subnet.run({"saquery", "-p", "--pkey",
                        hint == Sl{0} ? "0xffff" : std::to_string(0x8000 + raw(hint)),
                        "--src-to-dst", fmt::format("{}:{}", raw(from), raw(to))});
        const auto found = numbers(record, sl, 16);
        if (found.empty())
          throw std::runtime_error(fmt::format("no path from LID {} to {}", raw(from), raw(to)));
        return static_cast<Sl>(found.front());
      });
  Tables tables;
  tables.forward = [forwarding](SwitchIndex sw, Lid lid) {
    return static_cast<PortNumber>(forwarding(sw).at(raw(lid)));
  };
  tables.vl = [sl_to_vl, &fabric](PortIndex in, PortIndex out, Sl sl) {
    const unsigned row = fabric.port(out).node < fabric.switch_count() ? fabric.port(in).number : 0;
    return static_cast<Vl>(sl_to_vl(out).at(row * kSlCount + raw(sl)));
  };
  tables.sends_on = [sending](PortIndex port, Vl vl) { return sending(port)[raw(vl)]; };
  tables.path_sl = [answer](Sl hint, Lid from, Lid to) { return answer({hint, from, to}); };
  tables.hints = {Sl{0}};
  return tables;
}

MulticastTree read_multicast_tree(const Subnet& subnet, const Fabric& fabric, Lid mlid) {
  MulticastTree tree;
  for (const Node& sw : fabric.switches()) {
    // After the LID, a column of two characters for each port.
    constexpr std::size_t kFirstColumn = 12;
    const std::string text = query(subnet, fabric, {"ibroute", "-M"}, sw.first_port);
    const std::size_t row = text.find(fmt::format("\n{:#x} ", raw(mlid)));
    for (unsigned port = 0; row != std::string::npos && port <= sw.port_count; ++port) {
      if (text.at(row + 1 + kFirstColumn + std::size_t{2} * port) == 'x')
        tree.push_back(sw.first_port + port);
    }
  }
  return tree;
}

}  // namespace lanewise::test
