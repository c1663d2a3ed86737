// What ibsim cannot show, or stock OpenSM cannot vouch for.
#include <catch2/catch.hpp>
#include <random>

#include "plugins/sa_log.hpp"
#include "sa/handler.hpp"
#include "sa/limits.hpp"
#include "sa/policy_moves.hpp"
#include "test/support/offline_sa.hpp"
#include "test/support/requests.hpp"

namespace lanewise::test {
namespace {

using namespace sa;
using Catch::Contains;

constexpr const char* kRing = "torus:7,hosts=2";
constexpr const char* kTwoLevels = "qos-ulps\ndefault : 0\nany, service-id 7 : 4\nend-qos-ulps\n";

Endpoint host(const OfflineSa& sa, SwitchIndex sw, unsigned number = 0) {
  const Address& address = sa.fabric.port(sa.fabric.hosts_on(sw)[number]).address;
  return {sa.roster.find(address.guid), address.lid};
}

std::optional<Reason> refusal_of(const Resolution& found) {
  return found.refusal ? std::optional(found.refusal->reason) : std::nullopt;
}

Answer answer_to(const OfflineSa& sa, const PathQuery& query) {
  Answer answer;
  find_paths(sa.resolver, query, host(sa, 0).end, answer);
  return answer;
}

}  // namespace

TEST_CASE("an SL that one hop drops is refused, and on the way back it ends reversibility") {
  OfflineSa sa(generated(kRing));
  const Endpoint from = host(sa, 0);
  const Endpoint to = host(sa, 3);
  const auto steps =
      sa.resolver.tables->steps(sa.roster.ends[from.end].port, sa.roster.ends[to.end].port, to.lid);
  REQUIRE(steps.size() == 5);
  const Sl sl = sa.resolver.resolve({}, from, to).path.sl;
  for (const Step& step : steps) {
    TableSource source = sa.tables();
    source.carried = [&](PortIndex in, PortIndex out) {
      return SlSet().set().set(raw(sl), in != step.in || out != step.out);
    };
    sa.use(source);
    CHECK(refusal_of(sa.resolver.resolve({}, from, to)) == Reason::sl_dropped);
    CHECK(!sa.resolver.resolve({}, to, from).path.reversible);
    CHECK(refusal_of(sa.resolver.resolve({.reversible = true}, to, from)) ==
          Reason::not_reversible);
    // The neighbour enters the first switch by another port.
    CHECK(sa.resolver.resolve({}, host(sa, 0, 1), to).refusal.has_value() == (&step > &steps[1]));
  }
}

TEST_CASE("a VL that is not operational drops its SLs") {
  SlToVl table{};
  table[1] = Vl{3};
  table[2] = Vl{4};
  table[3] = kDropVl;
  CHECK(carried_sls(table, 4) == ~SlSet(0b1100));
}

TEST_CASE("walks that are remembered agree with their steps, however many kinds there are") {
  OfflineSa sa(generated("torus:6x5,hosts=3"));
  TableSource source = sa.tables();
  const auto noise = [](std::size_t a, std::size_t b) {
    return std::minstd_rand(a * 7'919 + b + 1)() >> 7;
  };
  source.carried = [&](PortIndex in, PortIndex out) {
    return SlSet().set().reset(noise(in, out) % 16);
  };
  source.limits = [&](PortIndex port) {
    return PortLimits{static_cast<Mtu>(noise(port, 1) % 9 == 0 ? 3 : 5),
                      static_cast<Rate>(noise(port, 2) % 20)};
  };
  const PathTables tables(sa.fabric, source);
  for (const qos::End& from : sa.roster.ends) {
    for (const qos::End& to : sa.roster.ends) {
      if (from.port == to.port) continue;
      Walk expected{Walk::End::arrived, kLargestMtu, kFastestRate, 0, 0xFFFF};
      const auto pass = [&](PortIndex port) {
        expected.mtu = std::min(expected.mtu, source.limits(port).mtu);
        expected.rate = std::min(expected.rate, source.limits(port).rate);
      };
      const auto steps = tables.steps(from.port, to.port, to.address.lid);
      for (const Step& step : steps) {
        expected.valid_sl_mask &= source.carried(step.in, step.out).to_ulong();
        pass(step.in);
        pass(step.out);
      }
      pass(to.port);
      expected.switches = steps.size() - 1;
      REQUIRE(tables.walk(from.port, to.port, to.address.lid) == expected);
    }
  }
}

TEST_CASE("a query may name the SL of any class, unless a policy gives it another level") {
  OfflineSa sa(generated(kRing), kTwoLevels);
  for (SwitchIndex sw = 1; sw < 7; ++sw) {
    const auto resolve = [&](const Demands& demands) {
      return sa.resolver.resolve(demands, host(sa, 0), host(sa, sw));
    };
    sa.resolver.policy = sa.bound(kTwoLevels);
    const Sl served = resolve({.service_id = 7}).path.sl;
    CHECK(!resolve({.service_id = 7, .sl = served}).refusal);
    CHECK(refusal_of(resolve({.sl = served})) == Reason::sl_not_in_level);
    sa.resolver.policy = nullptr;
    CHECK(!resolve({.sl = served}).refusal);
    CHECK(refusal_of(resolve({.sl = Sl{15}})) == Reason::sl_not_routed);
  }
}

TEST_CASE("a GID of another subnet leads to its prefix's router") {
  OfflineSa sa(parsed(data_file("odd.net")));
  const Address& router = sa.fabric.port(port_of(sa.fabric, "gateway", 1)).address;
  sa.resolver.settings.prefix_routes = {{0xFEC0'0000'0000'0001, router.guid}};
  const auto to = [&](std::uint64_t prefix) {
    return answer_to(
        sa,
        {.demands = {}, .dgid = Gid{prefix, Guid{9}}, .slid = host(sa, 0).lid, .wants_one = true});
  };
  const Answer answer = to(0xFEC0'0000'0000'0001);
  wire::PathRecord record{};
  REQUIRE(answer.records.size() == 1);
  wire::write_records({}, answer.records, &record);
  CHECK(record.dlid == raw(router.lid));
  CHECK(record.dgid.guid == 9U);
  CHECK(record.common.raw_flow_hops == 255U);
  CHECK(to(0xFEC0'0000'0000'0002).status == Status::no_records);
}

TEST_CASE("a rate is answered only to ports that know its code") {
  const auto code = [](unsigned given, RateKnowledge port) {
    return code_of(understood(rate_with_code(given), port));
  };
  CHECK(code_of(rate_of({.width = 4, .speed = LaneSpeed::ndr})) == 21);
  CHECK(code(21, {}) == 21);
  CHECK(code(21, {.hdr = false}) == 18);
  CHECK(code(20, {.width_2x = false, .hdr = false}) == 7);
}

TEST_CASE("all pairs of a large fabric are refused before the work, and one source's are not") {
  const OfflineSa sa(generated("torus:6x6,hosts=41"));
  const Answer all = answer_to(sa, {});
  CHECK(all.status == Status::no_resources);
  CHECK(all.records.capacity() == 0);
  CHECK(answer_to(sa, {.demands = {}, .slid = host(sa, 0).lid}).records.size() ==
        std::size_t{36} * 42);
}

TEST_CASE("a MultiPathRecord has the engine's SLs") {
  const OfflineSa sa(generated("torus:7,hosts=1"), kTwoLevels);
  const auto hosts = addresses_in(sa.fabric);
  wire::PathRecord like{};
  like.service_id = 7;
  const auto request =
      multipath_request(std::span(hosts).first(3), std::span(hosts).last(4), kServiceId, like);
  const Answer answer = handle(sa.resolver, request, host(sa, 0).end).answer;
  CHECK(answer.records.size() == 12);
  for (const Record& record : answer.records)
    CHECK(record.path.sl == path_sl(sa.fabric, sa.routes, Sl{4}, record.slid, record.dlid));
  CHECK(std::ranges::any_of(answer.records,
                            [](const Record& record) { return record.path.sl != Sl{4}; }));
}

TEST_CASE("a redundant pair of paths shares no port, and is the shorter of the two pairings") {
  const OfflineSa sa(generated(kRing));
  const auto gid = [&](SwitchIndex sw, unsigned number) {
    return Gid{kLinkLocalPrefix, sa.roster.ends[host(sa, sw, number).end].address.guid};
  };
  Answer answer;
  find_paths(sa.resolver, {{.path_count = 2}, {gid(0, 0), gid(3, 0)}, {gid(3, 1), gid(0, 1)}},
             host(sa, 0).end, answer);
  REQUIRE(answer.records.size() == 2);
  CHECK(answer.records[0].slid != answer.records[1].slid);
  for (const Record& record : answer.records) CHECK(record.path.switches == 1);
}

TEST_CASE("an edit of the policy moves just the pairs whose level it changes") {
  const OfflineSa sa(generated(kRing), kTwoLevels);
  const auto moves_to = [&](const std::string& line) {
    Resolver after = sa.resolver;
    after.policy = sa.bound(kTwoLevels + ("qos-ulps\n" + line + "\nend-qos-ulps\n"));
    return policy_moves(sa.resolver, after, sa.roster).port_pairs;
  };
  CHECK(moves_to("# nothing") == 0);
  CHECK(moves_to("any, service-id 7 : 5") == 0);
  const auto guid = raw(sa.roster.ends[host(sa, 0).end].address.guid);
  CHECK(moves_to("any, target-port-guid " + std::to_string(guid) + " : 4") ==
        sa.roster.ends.size() - 1);
}

TEST_CASE("each reason for a refusal is logged once a minute, with a count") {
  std::vector<std::string> lines;
  SaLog::Clock::time_point now;
  SaLog log([&](const Diagnostic& line) { lines.push_back(to_string(line)); }, [&] { return now; });
  Reply reply;
  reply.answer.tally.note({Reason::sl_dropped, Sl{3}}, Lid{1}, Lid{2});
  for (int second = 0; second <= 60; ++second, now += std::chrono::seconds(1))
    log.note(reply, Lid{1});
  REQUIRE(lines.size() == 2);
  CHECK_THAT(lines[0], Contains("SA013: refused LID 1 to LID 2") && Contains("(SL 3)"));
  CHECK_THAT(lines[1], Contains("and 59 more"));
  CHECK(log.counts().by_reason[raw(Reason::sl_dropped)] == 61);
}

}  // namespace lanewise::test
