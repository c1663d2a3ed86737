// Writes tables for other programs.
#pragma once

#include "routing/formats/snapshot.hpp"
#include "routing/torus/layout.hpp"

namespace lanewise {

// Paths; each is empty if not wanted.
struct Exports {
  std::string snapshot;
  std::string lfts;
  std::string ibdmchk;  // a directory
  std::string ibacm;
  std::string torus_conf;

  [[nodiscard]] bool takes_standard_output() const {
    return snapshot == "-" || lfts == "-" || ibacm == "-" || torus_conf == "-";
  }
  [[nodiscard]] bool any() const {
    return !(snapshot + lfts + ibdmchk + ibacm + torus_conf).empty();
  }
};

// Writes nothing unless all can be made. `torus` is the engine's layout, if it has one.
Result<void> write_exports(const Exports& exports, const Snapshot& snapshot,
                           std::optional<TorusLayout> torus = std::nullopt);

}  // namespace lanewise
