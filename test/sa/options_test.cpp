#include "sa/options.hpp"

#include <catch2/catch.hpp>

namespace lanewise::test {

TEST_CASE("our settings are picked from among other plugins'") {
  const auto [text, layers, problem] = GENERATE(table<std::string, unsigned, std::string>({
      {"", kMaxDataVls, ""},
      {"--other layers=2\tLanewise.Layers=3\r", 3, ""},
      {"--other,lanewise.layers=3;x", 3, ""},
      {"lanewise.layer=3", kMaxDataVls, "OPT001"},
      {"lanewise.layers=0", 1, "OPT002"},
      {"lanewise.layers=2x", 1, "OPT002"},
      {"lanewise.layers = 2", 1, "OPT002"},
      {"lanewise.sa=on lanewise.sl_conflict=refuse", kMaxDataVls, ""},
      {"lanewise.sl_conflict=yes", kMaxDataVls, "OPT002"},
  }));
  CAPTURE(text);
  const Options options = parse_options(text);
  CHECK(options.max_layers == layers);
  CHECK((options.problems.empty() ? "" : options.problems.front().code) == problem);
}

}  // namespace lanewise::test
