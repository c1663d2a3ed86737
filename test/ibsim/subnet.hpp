// A simulated subnet with the real opensm and the built plugin on it. Nothing outlives it.
#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "test/support/process.hpp"
#include "test/support/scratch_folder.hpp"

namespace lanewise::test {

class Subnet {
 public:
  explicit Subnet(const std::string& net_file);

  void write(const std::string& name, const std::string& text) const { folder_.write(name, text); }

  // These return once the subnet is up. `settings` are lines of opensm.conf, and the engine is
  // lanewise-lash unless they name another.
  void start_opensm(const std::string& settings = "");
  void resweep(const std::string& settings = "");

  // Until OpenSM has routed so many times, and brought the subnet up after that.
  void await_routing(std::size_t number) const;

  // Starts a sweep, and does not wait for it.
  void reconfigure(const std::string& settings);

  // The exit status.
  int stop_opensm();

  void tell_simulator(const std::string& command);

  // The output of a client, such as saquery, that runs on `node` or else on the first one.
  [[nodiscard]] std::string run(const std::vector<std::string>& command,
                                const std::string& node = "") const;

  [[nodiscard]] std::string log() const;
  [[nodiscard]] std::size_t count_in_log(const std::string& text) const;

  // Throws, with the log, if `done` does not come true in time.
  void await(const std::string& what, const std::function<bool()>& done) const;

 private:
  void configure(const std::string& settings) const;

  ScratchFolder folder_;
  std::unique_ptr<Process> simulator_;
  std::unique_ptr<Process> opensm_;
};

}  // namespace lanewise::test
