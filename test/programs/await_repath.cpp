// await_repath: subscribes to RePath notices, and prints the trap number of the first Report.
#include <fcntl.h>
#include <fmt/core.h>
#include <infiniband/mad.h>
#include <infiniband/umad.h>

#include <algorithm>
#include <array>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <vector>

int main() {
  std::array classes{int{IB_SMI_CLASS}, int{IB_SMI_DIRECT_CLASS}, int{IB_SA_CLASS}};
  ibmad_port* port = mad_rpc_open_port(nullptr, 0, classes.data(), classes.size());
  ib_portid_t manager{};
  if (port == nullptr || ib_resolve_smlid_via(&manager, 0, port) < 0) return EXIT_FAILURE;

  // ibsim delivers requests only to a port that claims to have a subnet manager.
  std::array<char, 256> claim{};
  if (umad_get_issm_path(nullptr, 0, claim.data(), claim.size()) < 0 ||
      open(claim.data(), O_RDWR | O_CLOEXEC) < 0)
    return EXIT_FAILURE;

  // An InformInfo: for any LID, generic, subscribe, any type, trap 69, QP 1, any producer.
  std::array<std::uint8_t, IB_SA_DATA_SIZE> record{};
  constexpr std::array<std::uint8_t, 20> kAfterGid{0xFF, 0xFF, 0, 0, 0, 0,  1, 1,    0xFF, 0xFF,
                                                   0,    69,   0, 0, 1, 18, 0, 0xFF, 0xFF, 0xFF};
  std::ranges::copy(kAfterGid, record.begin() + 16);
  ib_sa_call_t call{};
  call.attrid = IB_SA_ATTR_INFORMINFO;
  call.method = IB_MAD_METHOD_SET;
  if (sa_rpc_call(port, record.data(), &manager, &call, 0) == nullptr) return EXIT_FAILURE;
  if (std::puts("subscribed") < 0 || std::fflush(stdout) != 0) return EXIT_FAILURE;

  std::vector<char> buffer(umad_size() + IB_MAD_SIZE);
  int size = IB_MAD_SIZE;
  if (umad_recv(mad_rpc_portid(port), buffer.data(), &size, -1) < 0) return EXIT_FAILURE;
  auto* mad = static_cast<std::uint8_t*>(umad_get_mad(buffer.data()));
  if (mad_get_field(mad, 0, IB_MAD_METHOD_F) != IB_MAD_METHOD_REPORT) return EXIT_FAILURE;
  fmt::print("trap {}\n", mad_get_field(mad, IB_SA_DATA_OFFS, IB_NOTICE_TRAP_NUMBER_F));
  mad_rpc_close_port(port);
  return EXIT_SUCCESS;
}
