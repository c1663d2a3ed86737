#include "routing/lanes/lane_config.hpp"

namespace lanewise {

PortConfig default_port_config() {
  constexpr std::uint8_t kWeight = 4;
  PortConfig config;
  for (std::uint8_t n = 0; n < kMaxDataVls; ++n) {
    config.sl_to_vl[n] = Vl{n};
    config.arbitration.high.push_back({Vl{n}, n == 0 ? kWeight : std::uint8_t{0}});
    config.arbitration.low.push_back({Vl{n}, n == 0 ? std::uint8_t{0} : kWeight});
  }
  config.sl_to_vl.back() = Vl{7};
  return config;
}

}  // namespace lanewise
