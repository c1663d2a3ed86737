#include "sa/walk_memo.hpp"

namespace lanewise::sa {

// With calloc, the rows of switches that no query starts from take no memory.
WalkMemo::WalkMemo(std::size_t switch_count, std::size_t lid_limit)
    : lid_limit_(lid_limit),
      cells_(static_cast<std::uint8_t*>(std::calloc(switch_count * lid_limit + 1, 1)), std::free) {
  if (!cells_) throw std::bad_alloc();
}

std::uint64_t WalkMemo::keep(SwitchIndex sw, Lid lid, std::uint64_t bits) const {
  constexpr std::uint64_t kPlaces = 251;
  constexpr unsigned kMostProbes = 16;
  for (unsigned probe = 0; probe < kMostProbes && bits != 0; ++probe) {
    const std::uint8_t kind = 1 + (bits % kPlaces + probe) % kPlaces;
    std::uint64_t held = (*kinds_)[kind].load();
    if (held == 0 && (*kinds_)[kind].compare_exchange_strong(held, bits)) held = bits;
    if (held != bits) continue;
    cell(sw, lid).store(kind, std::memory_order_release);
    break;
  }
  return bits;
}

}  // namespace lanewise::sa
