// Why paths are not answered.
#pragma once

#include <array>
#include <string_view>

#include "routing/fabric/ids.hpp"

namespace lanewise::sa {

enum class Reason : std::uint8_t {
  bad_request,
  too_large,
  unknown_port,
  hidden,
  no_route,
  forwarding_loop,
  no_pkey,
  pkey_not_in_level,
  path_bits,
  mtu,
  rate,
  packet_life,
  sl_dropped,
  sl_not_in_level,
  sl_not_routed,
  not_reversible,
  sl_overridden  // the one that is no refusal
};
inline constexpr std::size_t kReasonCount = raw(Reason::sl_overridden) + 1;

struct ReasonText {
  std::string_view name;  // for metrics and JSON
  std::string_view code;
  std::string_view meaning;
  std::string_view remedy;
};

const ReasonText& text_of(Reason reason);

struct Refusal {
  Reason reason{};
  Sl sl{};  // for the reasons about SLs: the one that the path has
};

// What became of the paths that one query touched.
class Tally {
 public:
  struct Entry {
    std::uint32_t count = 0;
    Lid source = kNoLid;  // of the first
    Lid destination = kNoLid;
    Sl sl{};
  };

  void note(Refusal refusal, Lid source = kNoLid, Lid destination = kNoLid) {
    Entry& entry = entries_[raw(refusal.reason)];
    if (entry.count++ == 0) entry = {1, source, destination, refusal.sl};
    is_empty_ = false;
  }

  [[nodiscard]] bool empty() const { return is_empty_; }
  [[nodiscard]] const Entry& operator[](Reason reason) const { return entries_[raw(reason)]; }

 private:
  std::array<Entry, kReasonCount> entries_{};
  bool is_empty_ = true;
};

}  // namespace lanewise::sa
