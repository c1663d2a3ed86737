#include "routing/state/state_file.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <boost/crc.hpp>
#include <charconv>
#include <nlohmann/json.hpp>

#include "routing/fabric/builder.hpp"
#include "routing/state/pins.hpp"

namespace lanewise {
namespace {

using Json = nlohmann::json;

constexpr std::string_view kMagic = "lanewise state ";
constexpr unsigned kVersion = 1;

std::string first_line(std::string_view body) {
  boost::crc_32_type crc;
  crc.process_bytes(body.data(), body.size());
  return fmt::format("{}{} {:08x}\n", kMagic, kVersion, crc.checksum());
}

void require(bool holds, const char* what) {
  if (!holds) throw std::runtime_error(what);
}

Json binary(const auto& bytes) { return Json::binary({bytes.begin(), bytes.end()}); }

std::string text_of(const Json& json) {
  return {json.get_binary().begin(), json.get_binary().end()};
}

Matrix<std::uint8_t> matrix_of(const Json& json, std::size_t rows, std::size_t columns) {
  require(json.get_binary().size() == rows * columns, "a table has the wrong size");
  Matrix<std::uint8_t> matrix(rows, columns);
  std::ranges::copy(json.get_binary(), matrix[0].data());
  return matrix;
}

Json encode(const Fabric& fabric) {
  Json nodes = Json::array();
  Json cables = Json::array();
  Json addresses = Json::array();
  for (const Node& node : fabric.nodes()) nodes.push_back({node.kind, node.guid, node.port_count});
  for (PortIndex index = 0; index < fabric.ports().size(); ++index) {
    const Port& port = fabric.port(index);
    if (port.peer != kNone) {
      const Port& peer = fabric.port(port.peer);
      cables.push_back({port.node, port.number, peer.node, peer.number, port.lanes.vls});
    }
    const auto& [guid, lid, lmc] = port.address;
    if (lid != kNoLid) addresses.push_back({port.node, port.number, guid, lid, lmc});
  }
  return {{"nodes", std::move(nodes)},
          {"cables", std::move(cables)},
          {"addresses", std::move(addresses)}};
}

Fabric decode_fabric(const Json& json) {
  FabricBuilder builder;
  for (const Json& node : json.at("nodes"))
    builder.add_node(node.at(0), node.at(1), "", node.at(2));
  for (const Json& cable : json.at("cables")) {
    const FabricBuilder::PortRef port{cable.at(0), cable.at(1)};
    builder.connect(port, {cable.at(2), cable.at(3)});
    builder.set_lanes(port, {cable.at(4), cable.at(4), cable.at(4)});
  }
  for (const Json& end : json.at("addresses")) {
    require(end.at(4).get<unsigned>() <= kMaxLmc, "an LMC is out of range");
    builder.set_address({end.at(0), end.at(1)}, {end.at(2), end.at(3), end.at(4)});
  }
  Result<Fabric> fabric = builder.build();
  require(fabric.has_value(), "its fabric is impossible");
  return std::move(*fabric);
}

Json encode(const Routed& routed) {
  const Pins& pins = routed.pins;
  Json classes = Json::array();
  for (const TrafficClass& traffic : pins.classes)
    classes.push_back(
        {{"hint", traffic.hint}, {"sls", traffic.sl_of_layer}, {"vls", traffic.trunk_vls}});
  Json json = encode(routed.fabric);
  json["forwarding"] = binary(routed.routes.forwarding.cells());
  json["multicast"] = binary(routed.routes.multicast_uplink);
  json["hint_mask"] = pins.hint_mask;
  json["hosted"] = binary(pins.hosted);
  json["planned_hosts"] = pins.planned_hosts;
  json["last_resort"] = pins.is_last_resort;
  json["max_layers"] = pins.max_layers;
  json["engine"] = pins.engine;
  json["memory"] = binary(pins.memory);
  json["switches"] = pins.switches;
  json["layers"] = binary(pins.layer_of.cells());
  json["classes"] = std::move(classes);
  return json;
}

Pins decode_pins(const Json& json) {
  Pins pins{json.at("engine"),
            text_of(json.at("memory")),
            json.at("switches"),
            {},
            {},
            json.at("hint_mask"),
            json.at("hosted").get_binary(),
            json.at("planned_hosts"),
            json.at("max_layers"),
            json.at("last_resort")};
  pins.layer_of = matrix_of(json.at("layers"), pins.switches.size(), pins.switches.size());
  for (const Json& traffic : json.at("classes"))
    pins.classes.push_back({traffic.at("hint"), traffic.at("sls"), traffic.at("vls")});
  require(is_sound(pins), "its SLs are impossible");
  return pins;
}

Routed decode_routing(const Json& json) {
  Routed routed{decode_fabric(json), {}, decode_pins(json)};
  auto& [fabric, routes, pins] = routed;
  routes.forwarding = matrix_of(json.at("forwarding"), fabric.lid_limit(), fabric.switch_count());
  routes.multicast_uplink = json.at("multicast").get_binary();
  require(routes.multicast_uplink.size() == fabric.switch_count(), "a table has the wrong size");
  routes.hint_mask = pins.hint_mask;
  routes.classes = pins.classes;
  routes.layer_of = {fabric.switch_count(), fabric.switch_count()};
  impose_layers(pins, fabric, routes.layer_of);
  return routed;
}

std::unexpected<Diagnostics> damaged(std::string_view how) {
  return fail({"STA001", fmt::format("the state file is damaged: {}", how),
               "check the disk that holds it"});
}

}  // namespace

std::string encode_state(const State& state) {
  Json json = Json::object();
  if (state.routing) json["routing"] = encode(*state.routing);
  if (state.policy) json["policy"] = binary(*state.policy);
  std::string body;
  Json::to_cbor(json, body);
  return first_line(body) + body;
}

Result<State> decode_state(std::string_view bytes) {
  if (!bytes.starts_with(kMagic))
    return fail(
        {"STA002", "this is not a Lanewise state file", "keep other files under other names"});
  unsigned version = 0;
  std::from_chars(bytes.data() + kMagic.size(), bytes.data() + bytes.size(), version);
  if (version > kVersion) {
    return fail({"STA003",
                 fmt::format("the state file has format {}, and this release reads up to {}",
                             version, kVersion),
                 "run the release that wrote it"});
  }
  const std::string_view body = bytes.substr(bytes.find('\n') + 1);
  if (!bytes.starts_with(first_line(body))) return damaged("its checksum is wrong");
  try {
    const Json json = Json::from_cbor(body);
    State state;
    if (json.contains("routing"))
      state.routing = std::make_shared<const Routed>(decode_routing(json["routing"]));
    if (json.contains("policy")) state.policy = text_of(json["policy"]);
    return state;
  } catch (const std::exception& error) {
    return damaged(error.what());
  }
}

}  // namespace lanewise
