#include <catch2/catch.hpp>

#include "plugins/state_keeper.hpp"
#include "routing/torus/engine.hpp"
#include "test/support/damage.hpp"
#include "test/support/fabrics.hpp"
#include "test/support/scratch_folder.hpp"

namespace lanewise::test {
namespace {

std::shared_ptr<const Routed> routing_of(const std::string& spec) {
  const Fabric fabric = generated(spec);
  const SafeRouting routing = routed(fabric);
  return std::make_shared<Routed>(Routed{fabric, routing.routes, routing.pins});
}

struct Keeper : StateKeeper {
  Keeper(const ScratchFolder& folder, std::string& codes)
      : StateKeeper(folder.path(), [&codes](const Diagnostic& problem) { codes += problem.code; }) {
  }
};

}  // namespace

TEST_CASE("state files of format 1 open whole") {
  const auto [name, engine] =
      GENERATE(table<std::string, Engine>({{"lash", lash_engine()}, {"torus", torus_engine()}}));
  const State state = must(decode_state(data_file("state/format1-" + name + ".state")));
  CHECK(state.policy == "qos-ulps\n  default : 0\n  sdp : 8\nend-qos-ulps\n");
  const Routed& stored = *state.routing;
  CHECK(stored.fabric.switch_count() == 6);
  CHECK(stored.pins.switches.size() == 7);
  REQUIRE(stored.pins.classes.size() == 2);
  CHECK(stored.pins.classes[1].sl_of_layer.at(0) == Sl{8});

  const Fabric ring = generated("torus:7,hosts=1");
  const Fabric line = damaged(ring, ports_of(ring, 3));
  CHECK(must(route_safely(line, {}, engine, &stored)).method == Method::unchanged);
  const SafeRouting rejoined = must(route_safely(ring, {}, engine, &stored));
  CHECK(rejoined.setbacks.empty());
  CHECK(rejoined.routes.layer_of == stored.pins.layer_of);
  CHECK(rejoined.routes.classes == stored.pins.classes);
  CHECK(std::ranges::max(rejoined.routes.layer_of.cells()) == 1);
}

TEST_CASE("no state file that has lost or changed a byte is accepted") {
  const std::string bytes =
      encode_state({routing_of("torus:3,hosts=1"), std::string("any \xFF\0 bytes", 12)});
  CHECK(must(decode_state(bytes)).policy == std::string("any \xFF\0 bytes", 12));
  for (std::size_t at = 0; at < bytes.size(); ++at) {
    std::string changed = bytes;
    changed[at] ^= 4;
    REQUIRE_FALSE(decode_state(changed));
    REQUIRE_FALSE(decode_state(bytes.substr(0, at)));
  }
}

TEST_CASE("a damaged, foreign or newer state file is set aside, and a new one written") {
  const auto routing = routing_of("torus:5,hosts=1");
  const std::string good = encode_state({routing, "old policy"});
  const auto [bytes, code] =
      GENERATE_REF(table<std::string, std::string>({{good.substr(0, good.size() / 2), "STA001"},
                                                    {"", "STA002"},
                                                    {"guid2lid\n", "STA002"},
                                                    {"lanewise state 2 00000000\n", "STA003"},
                                                    {good, "STA004"}}));
  const ScratchFolder folder;
  folder.write("lanewise.state", bytes);
  folder.write("lanewise.state.aside1", "earlier");
  std::string codes;
  Keeper keeper(folder, codes);
  keeper.take_over();
  CHECK(keeper.routing_for(parsed("switchguid=0x77\nSwitch 2 \"alone\"\n")) == nullptr);
  CHECK_FALSE(keeper.policy());
  CHECK(codes == code);
  CHECK(read_file(folder.path() / "lanewise.state.aside2") == bytes);
  keeper.set_routing(routing);
  keeper.writer().flush();
  CHECK(must(decode_state(read_file(folder.path() / "lanewise.state"))).routing->pins ==
        routing->pins);
}

TEST_CASE("a standby writes nothing, and takes up what the master wrote last") {
  const ScratchFolder folder;
  std::string codes;
  folder.write("lanewise.state", "lanewise state 2 00000000\n");
  Keeper standby(folder, codes);
  CHECK(std::filesystem::remove(folder.path() / "lanewise.state"));
  const auto routing = routing_of("torus:7,hosts=1");
  {
    Keeper master(folder, codes);
    master.set_policy("first");
    master.writer().flush();
    CHECK(std::filesystem::is_empty(folder.path()));
    master.take_over();
    master.set_routing(routing);
    master.set_policy("second");
  }
  CHECK_FALSE(standby.policy());
  standby.take_over();
  CHECK(standby.policy() == "second");
  CHECK(standby.routing_for(routing->fabric)->pins == routing->pins);
  CHECK(codes.empty());
}

TEST_CASE("the state file is written when it is behind, and only then") {
  const ScratchFolder folder;
  const auto path = folder.path() / "lanewise.state";
  std::string codes;
  Keeper keeper(folder, codes);
  keeper.take_over();
  const auto sweep = [&] {
    keeper.collect_request();
    keeper.set_routing(routing_of("torus:5,hosts=1"));
    keeper.writer().flush();
  };
  std::filesystem::create_directories(folder.path() / "lanewise.state.draft" / "in the way");
  sweep();
  CHECK(codes == "PLG004");
  std::filesystem::remove_all(folder.path() / "lanewise.state.draft");
  sweep();
  CHECK(decode_state(read_file(path)));
  folder.write("lanewise.state", "untouched");
  sweep();
  CHECK(read_file(path) == "untouched");
}

}  // namespace lanewise::test
