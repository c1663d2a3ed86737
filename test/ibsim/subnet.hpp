// A simulated subnet with the real opensm and the built plugin on it. Nothing outlives it.
#pragma once

#include <chrono>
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

  [[nodiscard]] const std::filesystem::path& folder() const { return folder_.path(); }
  void write(const std::string& name, const std::string& text) const { folder_.write(name, text); }

  // For opensm alone, from its next start; it replaces the usual value.
  void set_opensm_variable(const std::string& name, const std::string& value) {
    opensm_variables_[name] = value;
  }

  // These return once the subnet is up. `settings` are lines of opensm.conf, and the engine is
  // lanewise-lash unless they name another.
  void start_opensm(const std::string& settings = "");
  void resweep(const std::string& settings = "");

  // Until OpenSM has routed so many times, and brought the subnet up after that.
  void await_routing(std::size_t number) const;

  // These start opensm, or a sweep, and do not wait for it.
  void launch_opensm(const std::string& settings = "");
  void reconfigure(const std::string& settings);

  // The exit status.
  int stop_opensm();
  void kill_opensm();
  [[nodiscard]] Process& opensm() const { return *opensm_; }

  void tell_simulator(const std::string& command);

  // The output of a client, such as saquery, that runs on `node` or else on the first one.
  [[nodiscard]] std::string run(const std::vector<std::string>& command,
                                const std::string& node = "") const;

  // The same for a client that may fail: its status, as waitpid gives it, and its output.
  [[nodiscard]] std::pair<int, std::string> try_to_run(const std::vector<std::string>& command,
                                                       const std::string& node = "") const;

  // A client that keeps running, and writes to the file `output` in the folder.
  [[nodiscard]] std::unique_ptr<Process> start(const std::vector<std::string>& command,
                                               const std::string& output,
                                               const std::string& node = "") const;
  // With SIGKILL.
  void kill(std::unique_ptr<Process> client);

  [[nodiscard]] std::string log() const;
  // Everything that reads the log takes longer as it grows.
  void clear_log() const { write("opensm.log", ""); }
  [[nodiscard]] std::size_t count_in_log(const std::string& text) const;

  // Throws, with the log, if `done` does not come true in time.
  void await(const std::string& what, const std::function<bool()>& done) const;
  void set_patience(std::chrono::seconds patience) { patience_ = patience; }

 private:
  void configure(const std::string& settings) const;

  ScratchFolder folder_;
  std::chrono::seconds patience_{60};
  std::map<std::string, std::string> opensm_variables_;
  std::unique_ptr<Process> simulator_;
  std::unique_ptr<Process> opensm_;
};

}  // namespace lanewise::test
