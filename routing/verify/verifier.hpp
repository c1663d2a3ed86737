// Judges finished tables. It shares no algorithm with the engines.
#pragma once

#include "routing/tables/multicast.hpp"
#include "routing/verify/credit_loops.hpp"

namespace lanewise {

// By switch: the same number for those that are connected.
std::vector<std::size_t> connected_parts(const Fabric& fabric);

// Shows that every connected pair of end ports is reached, on VLs that work, and that there is no
// credit loop: with all classes, replies, switch port 0, and a group of everyone on each class.
class Proof {
 public:
  // The failure names a witness.
  static Result<Proof> of(const Fabric& fabric, const Routes& routes, unsigned threads = 1);

  // Whether hosts may also use SL 0 for everything, without asking the SA.
  [[nodiscard]] bool sl0_is_safe() const { return sl0_is_safe_; }

  // By switch port: the pairs of host LIDs that it carries to another switch.
  [[nodiscard]] std::span<const std::uint64_t> load() const { return load_; }

  // Extends the proof by a multicast tree that carries `sls`, or fails and stays as it was.
  // `fabric` and `routes` are those that it was made of.
  Result<void> admit(const Fabric& fabric, const Routes& routes, std::span<const PortIndex> members,
                     const MulticastTree& tree, SlSet sls);

 private:
  Proof() = default;

  std::vector<std::size_t> part_of_;  // by switch: the same for those that are connected
  Waits waits_;
  std::vector<std::uint64_t> load_;
  bool sl0_is_safe_ = false;
};

}  // namespace lanewise
