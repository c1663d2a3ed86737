#include "routing/generate/spec.hpp"

#include <catch2/catch.hpp>

#include "routing/formats/net_file.hpp"
#include "routing/lash/switch_graph.hpp"
#include "test/support/fabrics.hpp"

namespace lanewise::test {

TEST_CASE("each shape has its textbook size and diameter") {
  const auto [spec, switches, hosts, cables, diameter] =
      GENERATE(table<std::string, unsigned, unsigned, unsigned, unsigned>({
          {"torus:4x5", 20, 80, 40, 4},
          {"torus:2x2,links=3,hosts=1", 4, 4, 12, 2},
          {"mesh:3x3x3,hosts=0", 27, 0, 54, 6},
          {"hyperx:4x3", 12, 48, 30, 2},
          {"fattree:4", 20, 16, 32, 4},
          {"dragonfly:4x2", 36, 144, 90, 3},
          {"slimfly:5", 50, 200, 175, 2},
          {"random:8x7", 8, 32, 28, 1},
          {"TORUS:1", 1, 4, 0, 0},
      }));
  CAPTURE(spec);
  const Fabric fabric = generated(spec);
  const lash::SwitchGraph graph(fabric);
  CHECK(fabric.switch_count() == switches);
  CHECK(fabric.nodes().size() == switches + hosts);
  CHECK(graph.cables().size() / 2 == cables);
  CHECK(graph.diameter() == diameter);
}

TEST_CASE("a random fabric is regular, and follows its seed") {
  const lash::SwitchGraph graph(generated("random:40x5"));
  for (const SwitchIndex sw : graph.switches()) CHECK(graph.links_from(sw).size() == 5);
  CHECK(graph.diameter() <= 4);
  CHECK(write_net_file(generated("random:40x5,seed=2")) ==
        write_net_file(generated("random:40x5,seed=2")));
  CHECK(write_net_file(generated("random:40x5,seed=2")) !=
        write_net_file(generated("random:40x5,seed=3")));
}

TEST_CASE("faults leave the fabric connected") {
  const int seed = GENERATE(range(1, 10));
  const lash::SwitchGraph tree(generated("torus:4x4,cut=17,seed=" + std::to_string(seed)));
  const lash::SwitchGraph rest(generated("mesh:5x5,dead=15,seed=" + std::to_string(seed)));
  CHECK(tree.cables().size() / 2 == 15);
  CHECK(rest.size() == 10);
  CHECK(std::ranges::max(tree.distances(0)) < lash::kUnreachable);
  CHECK(std::ranges::max(rest.distances(0)) < lash::kUnreachable);
}

TEST_CASE("a bad spec is refused before anything is built") {
  const auto [spec, code] = GENERATE(table<std::string, std::string>({
      {"torus", "GEN001"},
      {"torus:4x", "GEN001"},
      {"donut:4", "GEN001"},
      {"torus:4,host=1", "GEN001"},
      {"slimfly:7", "GEN002"},
      {"fattree:5", "GEN002"},
      {"random:5x3", "GEN002"},
      {"torus:65536x65536", "GEN003"},
      {"torus:4,hosts=253", "GEN003"},
      {"torus:4,lmc=8", "GEN003"},
      {"torus:4x4,cut=18", "GEN004"},
      {"torus:4,dead=4", "GEN004"},
      {"torus:16x16,lmc=7", "FAB003"},
  }));
  CHECK_THAT(complaint(generate_fabric(spec)), Catch::Contains(code));
}

}  // namespace lanewise::test
