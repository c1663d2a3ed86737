#include "routing/repair/channels.hpp"

namespace lanewise::repair {

Channels::Channels(const Fabric& fabric) {
  for (const Node& node : fabric.switches()) row_ = std::max(row_, node.port_count + 2U);
  by_port_.assign(std::size_t{row_} * fabric.switch_count(), kNone);
  for (SwitchIndex sw = 0; sw < fabric.switch_count(); ++sw) {
    first_.push_back(size());
    const Node& node = fabric.switches()[sw];
    for (PortIndex index = node.first_port; index <= node.first_port + node.port_count; ++index) {
      if (!fabric.is_trunk(index)) continue;
      const Port& port = fabric.port(index);
      by_port_[sw * row_ + port.number] = size();
      ends_.push_back({sw, port.peer_switch, 0, 0, index, port.number,
                       static_cast<std::uint8_t>(size() - first_.back())});
    }
  }
  first_.push_back(size());
  for (Ends& ends : ends_) {
    ends.reverse = at(ends.to, fabric.port(fabric.port(ends.port).peer).number);
    ends.first_turn = turn_count_;
    turn_count_ += from(ends.to).size();
  }
  find_parts();
}

void Channels::find_parts() {
  part_of_.assign(first_.size() - 1, kNone);
  std::vector<SwitchIndex> open;
  for (SwitchIndex start = 0; start < part_of_.size(); ++start) {
    if (part_of_[start] != kNone) continue;
    is_split_ = start > 0;
    part_of_[start] = start;
    for (open.assign(1, start); !open.empty();) {
      const SwitchIndex sw = open.back();
      open.pop_back();
      for (const Channel channel : from(sw)) {
        const SwitchIndex next = ends_[channel].to;
        if (part_of_[next] == kNone) open.push_back(next);
        part_of_[next] = start;
      }
    }
  }
}

}  // namespace lanewise::repair
