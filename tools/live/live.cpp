#include "tools/live/live.hpp"

#include <algorithm>

#include "tools/live/sa_client.hpp"
#include "tools/live/switch_tables.hpp"
#include "tools/progress.hpp"

namespace lanewise {

struct LiveSubnet::Parts {
  explicit Parts(const LiveOptions& options)
      : subnet(options),
        port(options.device, options.port),
        has_sa(!options.skip_sa && sa.answers()) {}

  Discovery subnet;
  MadPort port;
  SaClient sa{subnet, port};
  bool has_sa;
};

LiveSubnet::LiveSubnet(const LiveOptions& options) {
  const Progress progress("discovering the fabric");
  parts_ = std::make_unique<Parts>(options);
}

LiveSubnet::~LiveSubnet() = default;

Snapshot LiveSubnet::topology() {
  constexpr unsigned kLargestMtu = 5;
  const Discovery& subnet = parts_->subnet;
  const Fabric& fabric = subnet.fabric();
  Snapshot snapshot{fabric, true};
  for (PortIndex port = 0; port < fabric.ports().size(); ++port)
    snapshot.mtus.push_back(std::clamp(subnet.port_info(port, IB_PORT_MTU_CAP_F), 1U, kLargestMtu));
  const PortIndex manager =
      fabric.port_with(static_cast<Lid>(subnet.port_info(subnet.local_port(), IB_PORT_SMLID_F)));
  if (manager != kNone) snapshot.sa.manager = fabric.port(manager).address.guid;
  snapshot.sa.partitions = read_partitions(subnet, parts_->port);
  return snapshot;
}

InstalledTables LiveSubnet::tables() {
  InstalledTables tables;
  tables.forwarding = read_forwarding(parts_->subnet, parts_->port);
  tables.lanes = read_lanes(parts_->subnet, parts_->port);
  tables.knows_arbitration = true;
  tables.groups = read_multicast(parts_->subnet, parts_->port);
  if (has_sa()) parts_->sa.add_sls(*tables.groups);
  return tables;
}

bool LiveSubnet::has_sa() const { return parts_->has_sa; }

PathSls LiveSubnet::path_sls(const PathProbe& probe) { return parts_->sa.path_sls(probe); }

Sl LiveSubnet::path_sl(const PathProbe& probe, Lid source, Lid destination) {
  return parts_->sa.path_sl(probe, source, destination);
}

}  // namespace lanewise
