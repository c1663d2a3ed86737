// ask_ports FILE: each line of the file has a directed route, an attribute and its modifier. Gets
// each, and prints its 64 bytes in hex on one line.
#include <fmt/core.h>
#include <infiniband/mad.h>

#include <array>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <fstream>
#include <string>

int main(int argc, char** argv) {
  std::array classes{int{IB_SMI_CLASS}, int{IB_SMI_DIRECT_CLASS}};
  ibmad_port* port = mad_rpc_open_port(nullptr, 0, classes.data(), classes.size());
  if (argc != 2 || port == nullptr) return EXIT_FAILURE;
  std::ifstream requests(argv[1]);
  std::string route;
  for (unsigned attribute = 0, modifier = 0; requests >> route >> attribute >> modifier;) {
    ib_portid_t target{};
    std::array<std::uint8_t, IB_SMP_DATA_SIZE> data{};
    if (str2drpath(&target.drpath, route.data(), 0, 0) < 0 ||
        smp_query_via(data.data(), &target, attribute, modifier, 0, port) == nullptr)
      return EXIT_FAILURE;
    for (const std::uint8_t byte : data) fmt::print("{:02x}", byte);
    std::puts("");
  }
  mad_rpc_close_port(port);
  return EXIT_SUCCESS;
}
