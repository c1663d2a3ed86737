// join_group SL: joins this port to a multicast group on that SL, and prints the group's LID.
#include <fmt/core.h>
#include <infiniband/mad.h>

#include <array>
#include <cstdint>
#include <cstdio>
#include <cstdlib>

int main(int argc, char** argv) {
  std::array classes{int{IB_SMI_CLASS}, int{IB_SMI_DIRECT_CLASS}, int{IB_SA_CLASS}};
  ibmad_port* port = mad_rpc_open_port(nullptr, 0, classes.data(), classes.size());
  ib_portid_t self{};
  ib_portid_t manager{};
  int port_number = 0;
  std::array<std::uint8_t, 16> gid{};
  if (argc != 2 || port == nullptr || ib_resolve_smlid_via(&manager, 0, port) < 0 ||
      ib_resolve_self_via(&self, &port_number, reinterpret_cast<ibmad_gid_t*>(gid.data()), port) <
          0) {
    return EXIT_FAILURE;
  }
  const auto sl = static_cast<std::uint8_t>(std::strtoul(argv[1], nullptr, 10));
  std::array<std::uint8_t, 16> group{0xFF, 0x12};
  group.back() = sl + 1;

  std::array<std::uint8_t, IB_SA_DATA_SIZE> record{};
  mad_set_array(record.data(), 0, IB_SA_MCM_MGID_F, group.data());
  mad_set_array(record.data(), 0, IB_SA_MCM_PORTGID_F, gid.data());
  mad_set_field(record.data(), 0, IB_SA_MCM_QKEY_F, 1);
  mad_set_field(record.data(), 0, IB_SA_MCM_PKEY_F, 0xFFFF);
  mad_set_field(record.data(), 0, IB_SA_MCM_SL_F, sl);
  mad_set_field(record.data(), 0, IB_SA_MCM_JOIN_STATE_F, 1);
  ib_sa_call_t call{};
  call.attrid = IB_SA_ATTR_MCRECORD;
  call.method = IB_MAD_METHOD_SET;
  // MGID, port GID, Q_Key, traffic class, P_Key, SL, flow label and join state.
  call.mask = 0x130C7;
  if (sa_rpc_call(port, record.data(), &manager, &call, 0) == nullptr) return EXIT_FAILURE;
  fmt::print("{}\n", mad_get_field(record.data(), 0, IB_SA_MCM_MLID_F));
  mad_rpc_close_port(port);
  return EXIT_SUCCESS;
}
