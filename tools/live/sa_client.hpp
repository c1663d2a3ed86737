// Asks the subnet's SA for SLs. Every function throws Unreadable.
#pragma once

#include "tools/live/discovery.hpp"

namespace lanewise {

class SaClient {
 public:
  // Keeps references to both arguments.
  SaClient(const Discovery& subnet, MadPort& port) : subnet_(subnet), port_(port) {}

  [[nodiscard]] bool answers();
  [[nodiscard]] PathSls path_sls(const PathProbe& probe);
  [[nodiscard]] Sl path_sl(const PathProbe& probe, Lid source, Lid destination);
  void add_sls(std::vector<MulticastGroup>& groups);

 private:
  [[nodiscard]] MadRequest request(unsigned method, unsigned attribute) const;
  [[nodiscard]] MadRequest path_request(const PathProbe& probe, Lid source, Lid destination) const;
  // False if the answer was cut short.
  bool take_paths(const MadAnswer& answer, PathSls& paths) const;

  const Discovery& subnet_;
  MadPort& port_;
};

}  // namespace lanewise
