// Tells the subnet manager that this node's description has changed, as a host's kernel would.
#include <infiniband/mad.h>
#include <infiniband/umad.h>

#include <array>
#include <cstdint>
#include <cstdlib>

int main() {
  constexpr int kLocalChanges = 144;
  constexpr int kInformational = 4;
  std::array classes{int{IB_SMI_CLASS}, int{IB_SMI_DIRECT_CLASS}};
  ibmad_port* port = mad_rpc_open_port(nullptr, 0, classes.data(), classes.size());
  ib_portid_t self{};
  std::array<std::uint8_t, IB_SMP_DATA_SIZE> info{};
  if (port == nullptr ||
      smp_query_via(info.data(), &self, IB_ATTR_PORT_INFO, 0, 0, port) == nullptr)
    return EXIT_FAILURE;
  const auto own = [&](MAD_FIELDS field) { return mad_get_field(info.data(), 0, field); };

  std::array<std::uint8_t, IB_SMP_DATA_SIZE> notice{};
  const auto set = [&](MAD_FIELDS field, unsigned value) {
    mad_set_field(notice.data(), 0, field, value);
  };
  set(IB_NOTICE_IS_GENERIC_F, 1);
  set(IB_NOTICE_TYPE_F, kInformational);
  set(IB_NOTICE_PRODUCER_F, IB_NODE_CA);
  set(IB_NOTICE_TRAP_NUMBER_F, kLocalChanges);
  set(IB_NOTICE_ISSUER_LID_F, own(IB_PORT_LID_F));
  set(IB_NOTICE_DATA_144_LID_F, own(IB_PORT_LID_F));
  set(IB_NOTICE_DATA_144_CAPMASK_F, own(IB_PORT_CAPMASK_F));
  notice[15] = 1;  // OtherLocalChanges
  notice[21] = 1;  // of which: NodeDescription

  ib_rpc_t trap{};
  trap.mgtclass = IB_SMI_CLASS;
  trap.method = IB_MAD_METHOD_TRAP;
  trap.attr.id = NOTICE;
  trap.datasz = IB_SMP_DATA_SIZE;
  trap.dataoffs = IB_SMP_DATA_OFFS;
  ib_portid_t manager{};
  manager.lid = static_cast<int>(own(IB_PORT_SMLID_F));
  const bool is_sent = mad_send_via(&trap, &manager, nullptr, notice.data(), port) == 0;
  // The simulator takes packets in order, so this keeps the port open until the trap has gone.
  smp_query_via(info.data(), &self, IB_ATTR_PORT_INFO, 0, 0, port);
  mad_rpc_close_port(port);
  return is_sent ? EXIT_SUCCESS : EXIT_FAILURE;
}
