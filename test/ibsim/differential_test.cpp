// Our SA and policy engine against stock's, on random subnets and queries. Where the two are meant
// to differ (docs/migration.md), the queries keep away or the field is blanked.
#include <fmt/format.h>

#include <catch2/catch.hpp>
#include <random>

#include "routing/formats/net_file.hpp"
#include "test/ibsim/meter.hpp"
#include "test/ibsim/readback.hpp"
#include "test/support/fabrics.hpp"
#include "test/support/requests.hpp"

namespace lanewise::test {
namespace {

namespace wire = sa::wire;

class Dice {
 public:
  explicit Dice(unsigned seed) : random_(seed) {}
  unsigned below(std::size_t limit) { return random_() % limit; }
  bool one_in(unsigned times) { return below(times) == 0; }
  template <class Items>
  auto one_of(const Items& items) {
    return items[below(items.size())];
  }

 private:
  std::mt19937 random_;
};

constexpr std::array<std::uint16_t, 4> kPkeys{0x7FFF, 0x0010, 0x0201, 0x0102};
constexpr std::array<std::uint64_t, 6> kServices{0x10050,   0x10051, 0x10648CA,
                                                 0x1060CBC, 0x1234,  0xAB00'0000'0000'0007};

std::string partitions(Dice& dice, std::span<const Address> ports, bool allows_both) {
  std::string text;
  for (const std::uint16_t pkey : kPkeys) {
    text += fmt::format("p{0}={0:#x},sl={1}: SELF=full", pkey, dice.below(kSlCount));
    for (const Address& port : ports) {
      const char* full = allows_both && dice.one_in(3) ? "both" : "full";
      if (!dice.one_in(3))
        text += fmt::format(",{:#x}={}", raw(port.guid), dice.one_in(3) ? "limited" : full);
    }
    text += ";\n";
  }
  return text;
}

std::string policy(Dice& dice, const Fabric& fabric) {
  const auto ports = addresses_in(fabric);
  const auto guid = [&] { return raw(dice.one_of(ports).guid); };
  const auto sometimes = [&](const char* field, const auto& value) {
    return dice.one_in(3) ? fmt::format("{}: {}\n", field, value) : "";
  };
  std::string text;
  for (unsigned i = 0; i < 4; ++i) {
    const Port& named = fabric.port(fabric.port_with(dice.one_of(ports).lid));
    const std::uint64_t first = guid();
    text += fmt::format("port-groups\nport-group\nname: G{}\nport-guid: {:#x}-{:#x},{}\n", i, first,
                        first + dice.below(9), guid());
    text += sometimes("port-name",
                      fmt::format("\"{}/P{}\"", fabric.nodes()[named.node].name, named.number));
    text += sometimes("node-type", dice.one_of(std::array{"SWITCH", "ROUTER", "SELF", "ca"}));
    text += sometimes(i % 2 == 0 ? "pkey" : "partition", i % 2 == 0 ? "0x8010" : "p513");
    text +=
        fmt::format("end-port-group\nend-port-groups\nqos-levels\nqos-level\nname: {}\nsl: {}\n",
                    i == 0 ? "default" : fmt::format("L{}", i), dice.below(kSlCount));
    text += sometimes("mtu-limit", 1 + dice.below(5));
    text += sometimes("rate-limit", 2 + dice.below(16));
    text += sometimes("packet-life", dice.below(30));
    text += sometimes("pkey", "0x100-0x300,0x10");
    text += "end-qos-level\nend-qos-levels\n";
  }
  text += "qos-match-rules\n";
  for (unsigned i = 0; i < 6; ++i) {
    text += fmt::format("qos-match-rule\nqos-level-name: l{}\n{}: g{}\n", 1 + dice.below(3),
                        i % 2 == 0 ? "source" : "destination", dice.below(4));
    text += sometimes(i % 2 == 0 ? "destination" : "source", "G1,G3");
    text += sometimes("qos-class", "3-1,7");
    text += sometimes("service-id", dice.one_of(kServices));
    text += sometimes("pkey", dice.one_of(kPkeys));
    text += "end-qos-match-rule\n";
  }
  return text + fmt::format(
                    "end-qos-match-rules\nqos-ulps\nsdp, port-num 80 : 1\nsdp : 2\nrds : 3\niser : "
                    "4\nany, pkey 0x201 : 5\nany, source-port-guid {:#x} : 6\n"
                    "srp, target-port-guid {:#x} : 9\nend-qos-ulps\n",
                    guid(), guid());
}

// Registers a second GUID for the port.
wire::Request alias_request(const Address& port, Guid alias) {
  struct {
    wire::Be16 lid;
    std::array<std::uint8_t, 6> block_and_reserved;
    std::array<wire::Be64, 8> guids;
  } record{raw(port.lid), {}, {0, raw(alias)}};
  constexpr std::uint64_t kLidBlockAndSecondGuid = 0x23;
  return request_of(0x02, 0x30, kLidBlockAndSecondGuid, record, port.lid);
}

struct Scenario {
  std::vector<Address> ports;
  bool has_policy;
  bool engine_sets_sls;
};

wire::PathRecord random_record(Dice& dice, const Address& from, const Address& to) {
  constexpr std::uint8_t kExactlyFastest = 0x80 | 16;
  const auto selector = [&] { return dice.below(4) << 6; };
  wire::PathRecord record{};
  record.service_id = dice.one_of(kServices);
  record.sgid = gid_of(dice.one_in(40) ? Guid{1} : from.guid);
  record.dgid = gid_of(dice.one_in(40) ? Guid{1} : to.guid);
  record.slid = raw(from.lid_at(dice.below(from.lid_count())));
  record.dlid = dice.one_in(40) ? 999 : raw(to.lid_at(dice.below(to.lid_count())));
  wire::Common& common = record.common;
  common.raw_flow_hops = dice.below(2) << 31;
  common.reversible_count = dice.below(2) << 7 | (1 + dice.below(5));
  common.pkey = dice.one_of(kPkeys) | dice.below(2) << 15;
  common.class_sl = dice.below(8) << 4 | dice.below(kSlCount);
  common.mtu = selector() | (1 + dice.below(5));
  common.rate = selector() | (2 + dice.below(17));
  if (common.rate >> 6 == 2) common.rate = kExactlyFastest;
  common.packet_life = selector() | dice.below(24);
  return record;
}

wire::Request random_request(Dice& dice, const Scenario& scenario) {
  const std::array ends{dice.one_of(scenario.ports), dice.one_of(scenario.ports),
                        dice.one_of(scenario.ports), dice.one_of(scenario.ports)};
  const wire::PathRecord record = random_record(dice, ends[0], ends[1]);
  std::uint64_t components = 0;
  for (const std::uint64_t part : {kServiceId, kReversible, kPathCount, kPkey, kQosClass})
    components |= dice.one_in(3) ? part : 0;
  for (const std::uint64_t part : {kRawTraffic, kMtu, kRate, kPacketLife})
    components |= dice.one_in(6) ? part : 0;
  if (!scenario.engine_sets_sls && !scenario.has_policy && dice.one_in(4)) components |= kSl;
  if (!scenario.engine_sets_sls && dice.one_in(6)) {
    components |= kPathCount;  // stock heeds the count even where the mask does not name it
    // Two paths between two ports on each side are a redundant pair, where it ignores partitions.
    const std::size_t most = record.common.reversible_count % 0x80 == 2 ? 1 : 2;
    return multipath_request(std::span(ends).first(1 + dice.below(2)),
                             std::span(ends).last(1 + dice.below(most)), components, record);
  }
  for (const std::uint64_t part : {kSgid, kDgid, kSlid, kDlid})
    components |= dice.one_in(3) ? 0 : part;
  // Stock fails a Get that names nothing but one LID, if that port has an alias.
  const std::uint64_t named = components & (kSgid | kDgid | kSlid | kDlid);
  const bool wants_one = named != kSlid && named != kDlid && dice.one_in(3);
  return request_of(wants_one ? wire::kGet : wire::kGetTable, wire::kPathRecord, components, record,
                    ends[dice.below(3)].lid);
}

template <class Wire>
std::string hex_of(const Wire& part, std::size_t size = sizeof(Wire)) {
  return fmt::format("{:02x}",
                     fmt::join(std::span(reinterpret_cast<const std::uint8_t*>(&part), size), ""));
}

std::string text_of(Meter::Reply reply) {
  std::string text = fmt::format("status {:#x}\n", reply.header.status.value());
  if (reply.header.status == 0) text += hex_of(reply.header) + '\n';
  for (wire::PathRecord& record : reply.records) {
    // Only we repeat these from the query.
    record.service_id = 0;
    record.common.class_sl &= 0xF;
    record.common.raw_flow_hops &= 0x7FFF'FFFF;
    text += hex_of(record) + '\n';
  }
  return text;
}

}  // namespace

TEST_CASE("path queries get stock's answers wherever stock is right") {
  const unsigned seed = GENERATE(range(0U, 12U)) + 100 * Catch::rngSeed();
  CAPTURE(seed);
  Dice dice(seed);
  const bool is_torus = seed % 4 == 3;
  const bool allows_both = dice.one_in(3);
  Subnet subnet(is_torus ? data_file("cases/torus-low-sl-bits/fabric.net") : data_file("odd.net"));
  std::string settings = fmt::format(
      "qos TRUE\nlmc {}\nallow_both_pkeys {}\nsubnet_timeout {}\ntorus_config torus-2QoS.conf\n"
      "routing_engine {}\n",
      dice.below(3), allows_both ? "TRUE" : "FALSE", 10 + dice.below(10),
      is_torus ? "torus-2QoS" : "minhop");
  subnet.write("torus-2QoS.conf", data_file("cases/torus-low-sl-bits/torus-2QoS.conf"));
  const Meter meter(subnet);
  subnet.start_opensm(settings + Meter::settings(false));
  const Fabric fabric = discover(subnet);
  subnet.stop_opensm();

  Scenario scenario{addresses_in(fabric, true), seed % 3 != 0, is_torus};
  subnet.write("partitions.conf", partitions(dice, scenario.ports, allows_both));
  const std::string rules = scenario.has_policy ? policy(dice, fabric) : "";
  CAPTURE(settings, rules);
  subnet.write("qos-policy.conf", rules);
  if (!scenario.has_policy) std::filesystem::remove(subnet.folder() / "qos-policy.conf");

  Address alias = addresses_in(fabric).back();
  const wire::Request naming = alias_request(alias, Guid{0xA11A5});
  alias.guid = Guid{0xA11A5};
  scenario.ports.push_back(alias);
  std::vector<wire::Request> requests(2'000);
  for (wire::Request& request : requests) request = random_request(dice, scenario);

  const auto replies = [&](bool with_lanewise) {
    subnet.start_opensm(settings + Meter::settings(with_lanewise));
    REQUIRE(meter.ask({&naming, 1}).at(0).header.status == 0);
    auto all = meter.ask(requests);
    CHECK(subnet.count_in_log("lanewise: loaded QoS") == (with_lanewise && !rules.empty() ? 1 : 0));
    subnet.stop_opensm();
    return all;
  };
  const auto stock = replies(false);
  const auto ours = replies(true);
  std::size_t answered = 0;
  for (std::size_t i = 0; i < requests.size(); ++i) {
    INFO("request " << hex_of(requests[i].header) << ' ' << hex_of(requests[i].payload, 96));
    REQUIRE(text_of(ours.at(i)) == text_of(stock.at(i)));
    answered += stock[i].records.empty() ? 0 : 1;
  }
  CHECK(answered > requests.size() / 10);
}

}  // namespace lanewise::test
