#include "qos/port_options.hpp"

#include <catch2/catch.hpp>

namespace lanewise::test {

TEST_CASE("QoS options are read as OpenSM reads them") {
  CHECK(parse_sl_to_vl("1, 0xf,010") == SlToVl{Vl{1}, kDropVl, Vl{8}});
  CHECK(parse_arbitration("0:4,16:255,2") ==
        std::vector<ArbitrationEntry>{{Vl{0}, 4}, {Vl{1}, 255}, {Vl{2}, 0}});
  CHECK(parse_arbitration(std::string(1000, ',')).size() == 64);
}

}  // namespace lanewise::test
