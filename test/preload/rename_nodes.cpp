// ibsim cannot rename a node. In opensm's LD_PRELOAD, this edits the descriptions that arrive: the
// file `renames` has an old one on a line, and its new one on the next.
#include <dlfcn.h>
#include <infiniband/mad.h>
#include <infiniband/umad.h>

#include <cstring>
#include <fstream>
#include <string>

[[gnu::visibility("default")]] int umad_recv(int portid, void* umad, int* length, int timeout_ms) {
  static const auto receive = reinterpret_cast<decltype(&umad_recv)>(dlsym(RTLD_NEXT, "umad_recv"));
  const int agent = receive(portid, umad, length, timeout_ms);
  void* mad = umad_get_mad(umad);
  if (agent < 0 || mad_get_field(mad, 0, IB_MAD_MGMTCLASS_F) != IB_SMI_DIRECT_CLASS ||
      mad_get_field(mad, 0, IB_MAD_ATTRID_F) != IB_ATTR_NODE_DESC)
    return agent;
  char* description = static_cast<char*>(mad) + IB_SMP_DATA_OFFS;
  std::ifstream renames("renames");
  for (std::string before, after; std::getline(renames, before) && std::getline(renames, after);) {
    if (before == description) std::strncpy(description, after.c_str(), IB_SMP_DATA_SIZE - 1);
  }
  return agent;
}
