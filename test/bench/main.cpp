// tools/dev bench [PART [FABRIC...]]. docs/benchmarks.md has the method.
#include <iostream>

#include "test/bench/parts.hpp"

int main(int argc, char** argv) {
  using namespace lanewise::bench;
  using Part = std::pair<std::string_view, void (*)(Cells)>;
  constexpr std::array<Part, 6> kParts{{{"lash", measure_lash},
                                        {"torus", measure_torus},
                                        {"sa", measure_sa},
                                        {"policy", measure_policy},
                                        {"scale", measure_scale},
                                        {"commands", measure_commands}}};
  if (argc > 1 && !std::ranges::contains(kParts, argv[1], &Part::first)) {
    std::cerr << "usage: tools/dev bench [lash|torus|sa|policy|scale|commands [FABRIC...]]\n";
    return 2;
  }
  try {
    for (const auto& [name, measure] : kParts) {
      if (argc == 1 || name == argv[1]) measure(Cells(argv + std::min(argc, 2), argv + argc));
    }
  } catch (const std::exception& error) {
    std::cerr << "bench: " << error.what() << '\n';
    return 1;
  }
}
