#pragma once

#include <atomic>
#include <bit>
#include <cstdlib>
#include <memory>

#include "sa/walk.hpp"

namespace lanewise::sa {

// The walks from each switch to each LID that have been made so far, since all hosts of a switch
// share them. A fabric has few different ones, so each takes a byte. Threads need no lock.
class WalkMemo {
 public:
  WalkMemo(std::size_t switch_count, std::size_t lid_limit);

  template <class Make>
  [[nodiscard]] Walk recall(SwitchIndex sw, Lid lid, Make make) const {
    const std::uint8_t kind = cell(sw, lid).load(std::memory_order_acquire);
    return std::bit_cast<Walk>(kind != 0 ? (*kinds_)[kind].load(std::memory_order_relaxed)
                                         : keep(sw, lid, std::bit_cast<std::uint64_t>(make())));
  }

 private:
  // Gives `bits` back, and keeps nothing once there are too many different ones.
  [[nodiscard]] std::uint64_t keep(SwitchIndex sw, Lid lid, std::uint64_t bits) const;

  [[nodiscard]] std::atomic_ref<std::uint8_t> cell(SwitchIndex sw, Lid lid) const {
    return std::atomic_ref(cells_.get()[sw * lid_limit_ + raw(lid)]);
  }

  using Kinds = std::array<std::atomic<std::uint64_t>, 256>;  // a hash table; 0 is a free place

  std::size_t lid_limit_;
  std::unique_ptr<std::uint8_t, decltype(&std::free)> cells_;
  std::unique_ptr<Kinds> kinds_ = std::make_unique<Kinds>();
};

}  // namespace lanewise::sa
