#pragma once

#include <functional>
#include <optional>

#include "routing/fabric/fabric.hpp"
#include "routing/tables/lane_tables.hpp"
#include "routing/tables/matrix.hpp"

namespace lanewise::sa {

// A copy of what another engine's path_sl answers. That engine's own state changes in every sweep,
// and cannot be read without OpenSM's lock.
class SlTable {
 public:
  // What an engine's SL can depend on at one end of a path.
  enum class Grain : std::uint8_t { nothing, switch_node, lid };

  using ByHint = std::array<Sl, kSlCount>;
  using Probe = std::function<ByHint(Lid source, Lid destination)>;

  // Empty if the engine has more than 256 different answers.
  static std::optional<SlTable> copy(const Fabric& fabric, Grain sources, Grain destinations,
                                     const Probe& probe);

  // For LIDs of that fabric.
  [[nodiscard]] Sl path_sl(Sl hint, Lid source, Lid destination) const {
    return answers_[cells_[row_of_[raw(source)]][column_of_[raw(destination)]]][raw(hint)];
  }

  [[nodiscard]] bool differs_by_direction(const Fabric& fabric) const;

  // Two of `hints` that get the same SL on some path, if there are such.
  [[nodiscard]] std::optional<std::pair<Sl, Sl>> merged(SlSet hints) const;

 private:
  SlTable() = default;

  std::vector<std::uint16_t> row_of_;  // by LID
  std::vector<std::uint16_t> column_of_;
  Matrix<std::uint8_t> cells_;
  std::vector<ByHint> answers_;
};

}  // namespace lanewise::sa
