// The cables between switches, one channel for each direction.
#pragma once

#include <algorithm>
#include <boost/range/irange.hpp>
#include <vector>

#include "routing/fabric/fabric.hpp"

namespace lanewise::repair {

using Channel = std::uint32_t;

class Channels {
 public:
  struct Ends {
    SwitchIndex from;
    SwitchIndex to;
    Channel reverse;
    std::uint32_t first_turn;  // of those that start with this channel
    PortIndex port;
    PortNumber number;
    std::uint8_t column;  // its place among those that leave `from`
  };

  explicit Channels(const Fabric& fabric);

  [[nodiscard]] Channel size() const { return static_cast<Channel>(ends_.size()); }
  [[nodiscard]] const Ends& operator[](Channel channel) const { return ends_[channel]; }
  [[nodiscard]] boost::integer_range<Channel> from(SwitchIndex sw) const {
    return {first_[sw], first_[sw + 1]};
  }

  // kNone unless the switch has that port, and it leads to another switch.
  [[nodiscard]] Channel at(SwitchIndex sw, PortNumber number) const {
    return by_port_[sw * row_ + std::min<std::uint32_t>(number, row_ - 1)];
  }

  [[nodiscard]] std::uint32_t turn_count() const { return turn_count_; }
  [[nodiscard]] std::uint32_t turn(Channel in, Channel out) const {
    return ends_[in].first_turn + ends_[out].column;
  }

  // The same for switches that are connected: the first of them.
  [[nodiscard]] SwitchIndex part_of(SwitchIndex sw) const { return part_of_[sw]; }
  [[nodiscard]] bool is_split() const { return is_split_; }

 private:
  void find_parts();

  std::vector<Ends> ends_;
  std::vector<Channel> first_;
  std::uint32_t row_ = 0;
  std::vector<Channel> by_port_;
  std::uint32_t turn_count_ = 0;
  std::vector<SwitchIndex> part_of_;
  bool is_split_ = false;
};

}  // namespace lanewise::repair
