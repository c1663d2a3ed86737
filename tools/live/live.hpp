// Reads a running subnet, whichever subnet manager runs it. It changes nothing there.
#pragma once

#include <memory>
#include <optional>

#include "routing/formats/snapshot.hpp"

namespace lanewise {

struct LiveOptions {
  std::string device;  // empty for the first with an active port
  int port = 0;
  std::uint64_t m_key = 0;
  bool skip_sa = false;
};

// What a path query names beside its two ends.
struct PathProbe {
  std::optional<std::uint64_t> service_id{};
  std::optional<std::uint16_t> pkey{};
  std::optional<std::uint16_t> qos_class{};
  std::optional<Sl> sl{};
  SlSet hints = 1;  // those that it is expected to lead to
};

// Every function throws Unreadable.
class LiveSubnet {
 public:
  explicit LiveSubnet(const LiveOptions& options);
  LiveSubnet(const LiveSubnet&) = delete;
  LiveSubnet& operator=(const LiveSubnet&) = delete;
  ~LiveSubnet();

  // With MTUs and partitions, but no tables.
  [[nodiscard]] Snapshot topology();
  // Without path SLs.
  [[nodiscard]] InstalledTables tables();

  // Whether an SA answers, and may be asked.
  [[nodiscard]] bool has_sa() const;
  [[nodiscard]] PathSls path_sls(const PathProbe& probe);
  // kNoSl if the SA refuses.
  [[nodiscard]] Sl path_sl(const PathProbe& probe, Lid source, Lid destination);

 private:
  struct Parts;
  std::unique_ptr<Parts> parts_;
};

}  // namespace lanewise
