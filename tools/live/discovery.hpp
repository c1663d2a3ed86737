// The cabling of a running subnet, and a directed route to each of its ports.
#pragma once

#include <infiniband/ibnetdisc.h>

#include <memory>

#include "routing/fabric/fabric.hpp"
#include "routing/formats/snapshot.hpp"
#include "tools/live/live.hpp"
#include "tools/live/mad_port.hpp"

namespace lanewise {

class Discovery {
 public:
  // Throws Unreadable.
  explicit Discovery(const LiveOptions& options);

  [[nodiscard]] const Fabric& fabric() const { return fabric_; }
  [[nodiscard]] unsigned node_info(std::uint32_t node, MAD_FIELDS field) const;
  [[nodiscard]] unsigned switch_info(SwitchIndex sw, MAD_FIELDS field) const;
  [[nodiscard]] unsigned port_info(PortIndex port, MAD_FIELDS field) const;
  [[nodiscard]] PortIndex local_port() const { return local_port_; }

  // Directed routes work whatever the forwarding tables hold.
  [[nodiscard]] bool can_reach(PortIndex port) const;
  [[nodiscard]] MadRequest get(PortIndex port, unsigned attribute, unsigned modifier) const;

 private:
  std::unique_ptr<ibnd_fabric_t, void (*)(ibnd_fabric_t*)> found_;
  Fabric fabric_;
  std::vector<ibnd_node_t*> nodes_;  // by the fabric's index
  PortIndex local_port_ = kNone;
  std::uint64_t m_key_;
};

}  // namespace lanewise
