// Works the meter plugin (plugins/meter) in a subnet's opensm.
#pragma once

#include "sa/wire.hpp"
#include "test/ibsim/subnet.hpp"

namespace lanewise::test {

class Meter {
 public:
  struct Reading {
    double seconds = 0;
    std::size_t count = 0;
  };
  struct Reply {
    sa::wire::Header header{};  // zero if there was no reply
    std::vector<sa::wire::PathRecord> records{};
  };

  // Before opensm starts, and that with `settings` in its opensm.conf.
  explicit Meter(Subnet& subnet);
  static std::string settings(bool with_lanewise);

  // A request's transaction ID is the LID that it comes from.
  [[nodiscard]] std::vector<Reply> ask(std::span<const sa::wire::Request> requests) const;
  // Counts records.
  [[nodiscard]] Reading time(std::span<const sa::wire::Request> requests) const;
  // Stock's parser, on the policy file. The count is 1 if it took the file.
  [[nodiscard]] Reading time_stock_policy() const;

  // One for each routing ("route", with a count of 0 if it failed), or for each finished sweep
  // ("multicast", "sl2vl" and lanewise's "events", which count calls).
  [[nodiscard]] std::vector<Reading> readings(const std::string& name) const;

 private:
  void order(const std::string& name, std::span<const sa::wire::Request> requests) const;

  Subnet& subnet_;
};

}  // namespace lanewise::test
