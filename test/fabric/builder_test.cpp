#include "routing/fabric/builder.hpp"

#include <catch2/catch.hpp>

#include "test/support/fabrics.hpp"

namespace lanewise::test {

using Catch::Contains;

TEST_CASE("a fabric lists switches first, each kind by GUID") {
  FabricBuilder builder;
  const auto host = builder.add_node(NodeKind::host, Guid{1}, "host", 1);
  const auto late = builder.add_node(NodeKind::switch_node, Guid{9}, "late", 4);
  builder.add_node(NodeKind::switch_node, Guid{5}, "early", 4);
  REQUIRE(builder.connect({host, 1}, {late, 3}));
  CHECK_FALSE(builder.connect({host, 1}, {late, 2}));
  builder.set_address({host, 1}, {Guid{2}, Lid{4}, 1});
  const Fabric fabric = must(builder.build());

  CHECK(fabric.switches()[0].name == "early");
  CHECK(fabric.switch_of(Lid{5}) == 1);
  CHECK(fabric.switch_of(Lid{6}) == kNone);
  CHECK(fabric.describe(fabric.delivering_port(fabric.find_port(Guid{1}, 1))) == "\"late\"[3]");
  CHECK(fabric.find_port(Guid{9}, 5) == kNone);
  CHECK(fabric.find_port(Guid{7}, 0) == kNone);
}

TEST_CASE("clashing GUIDs and LIDs are refused by name") {
  FabricBuilder builder;
  const auto one = builder.add_node(NodeKind::switch_node, Guid{1}, "one", 4);
  const auto two = builder.add_node(NodeKind::switch_node, Guid{2}, "two", 4);
  SECTION("GUID") {
    builder.add_node(NodeKind::host, Guid{2}, "twin", 1);
    CHECK_THAT(complaint(builder.build()),
               Contains(R"(FAB002: "two" and "twin" have the same GUID)"));
  }
  SECTION("overlapping LID ranges") {
    builder.set_address({one, 0}, {Guid{1}, Lid{4}, 2});
    builder.set_address({two, 0}, {Guid{2}, Lid{7}, 0});
    CHECK_THAT(complaint(builder.build()), Contains(R"("one"[0] and "two"[0] both have LID 7)"));
  }
  SECTION("a range that runs into multicast") {
    builder.set_address({one, 0}, {Guid{1}, Lid{0xBFFF}, 1});
    CHECK_THAT(complaint(builder.build()), Contains("FAB004"));
  }
}

TEST_CASE("a node description cannot break a line or drive a terminal") {
  CHECK(in_quotes("a\n\x1b[2J\"%s") == R"("a\n\x1b[2J\"%s")");
}

}  // namespace lanewise::test
