#include "test/ibsim/subnet.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <chrono>
#include <csignal>
#include <sstream>
#include <thread>

#include "test/support/fabrics.hpp"

namespace lanewise::test {
namespace {

constexpr const char* kRouted = "tables configured on all switches";

std::map<std::string, std::string> client_variables(const std::filesystem::path& folder) {
  return {{"IBSIM_SOCKNAME", folder.filename()},
          {"LD_PRELOAD", LANEWISE_UMAD2SIM},
          {"LD_LIBRARY_PATH", LANEWISE_BUILD_DIR "/lib"},
          {"OSM_CACHE_DIR", folder},
          {"OSM_TMP_DIR", folder},
          {"PATH", "/usr/sbin:/usr/bin"}};
}

// ibsim's own limits are 256 switches and 30,720 LIDs.
std::vector<std::string> simulator_command(const std::string& net_file) {
  std::size_t nodes = 1;
  std::size_t ports = 1;
  std::istringstream lines(net_file);
  for (std::string line; std::getline(lines, line);) {
    std::string kind;
    unsigned count = 0;
    std::istringstream(line) >> kind >> count;
    if (kind != "Switch" && kind != "Ca" && kind != "Hca" && kind != "Rt") continue;
    ++nodes;
    ports += count + 1;
  }
  const std::string most_nodes = std::to_string(nodes);
  return {"ibsim", "-s",    "-N",        most_nodes, "-S", most_nodes, "-P", std::to_string(ports),
          "-L",    "49152", "fabric.net"};
}

}  // namespace

Subnet::Subnet(const std::string& net_file) {
  write("fabric.net", net_file);
  write("partitions.conf", "Default=0x7fff,ipoib: ALL=full;\n");
  write("qos-policy.conf", "qos-ulps\ndefault : 0\nend-qos-ulps\n");
  const std::string socket = folder_.path().filename();
  simulator_ = std::make_unique<Process>(
      simulator_command(net_file), std::map<std::string, std::string>{{"IBSIM_SOCKNAME", socket}},
      folder_.path() / "ibsim.out");
  await("ibsim", [&] { return read_file("/proc/net/unix").contains(socket + ":ctl"); });
}

void Subnet::configure(const std::string& settings) const {
  write("opensm.conf",
        fmt::format(
            "event_plugin_name lanewise\nrouting_engine lanewise-lash\nsweep_interval "
            "0\nsweep_on_trap FALSE\n"
            "force_log_flush TRUE\ntransaction_timeout 5000\nlog_flags 0x07\nlog_file "
            "{0}/opensm.log\ndump_files_dir {0}\n"
            "partition_config_file {0}/partitions.conf\nqos_policy_file {0}/qos-policy.conf\n{1}\n",
            folder_.path().string(), settings));
}

void Subnet::launch_opensm(const std::string& settings) {
  configure(settings);
  clear_log();
  auto variables = client_variables(folder_.path());
  for (const auto& [name, value] : opensm_variables_) variables[name] = value;
  // The runtime comes first, and the plugin that was built with it lies beside it.
  if (const char* runtime =
          std::getenv("LANEWISE_SANITIZER_RUNTIME")) {  // NOLINT(concurrency-mt-unsafe)
    variables["LD_PRELOAD"] = fmt::format("{}:{}", runtime, variables["LD_PRELOAD"]);
    variables["LD_LIBRARY_PATH"] = std::filesystem::path(runtime).parent_path();
  }
  opensm_ = std::make_unique<Process>(std::vector<std::string>{"opensm", "-F", "opensm.conf"},
                                      variables, folder_.path() / "opensm.out");
}

void Subnet::start_opensm(const std::string& settings) {
  launch_opensm(settings);
  await_routing(0);
}

void Subnet::reconfigure(const std::string& settings) {
  configure(settings);
  opensm_->signal(SIGHUP);
}

void Subnet::resweep(const std::string& settings) {
  const std::size_t before = count_in_log(kRouted);
  reconfigure(settings);
  await_routing(before + 1);
}

void Subnet::await_routing(std::size_t number) const {
  await("a sweep", [&] {
    const bool has_routed = count_in_log(kRouted) >= number;
    const std::string text = log();
    return has_routed &&
           text.find("SUBNET UP", number == 0 ? 0 : text.rfind(kRouted)) != std::string::npos;
  });
}

int Subnet::stop_opensm() {
  opensm_->signal(SIGTERM);
  await("opensm to end", [&] { return !opensm_->is_running(); });
  return opensm_->wait();
}

void Subnet::tell_simulator(const std::string& command) {
  // It prompts again when it has done.
  const auto prompts = [&] {
    return std::ranges::count(read_file(folder_.path() / "ibsim.out"), '>');
  };
  const auto before = prompts();
  simulator_->send_line(command);
  await(command, [&] { return prompts() > before; });
}

void Subnet::kill_opensm() { kill(std::move(opensm_)); }

std::unique_ptr<Process> Subnet::start(const std::vector<std::string>& command,
                                       const std::string& output, const std::string& node) const {
  auto variables = client_variables(folder_.path());
  if (!node.empty()) variables["SIM_HOST"] = node;
  return std::make_unique<Process>(command, variables, folder_.path() / output);
}

// ibsim has ten places for clients, and does not notice when one dies.
void Subnet::kill(std::unique_ptr<Process> client) {
  const int id = client->id();
  client.reset();
  tell_simulator("Attached");
  const std::string text = read_file(folder_.path() / "ibsim.out");
  const std::size_t end = text.rfind(fmt::format(": pid {} ", id));
  if (end != std::string::npos) tell_simulator(fmt::format("X {}", text[end - 1]));
  std::filesystem::remove_all(folder_.path() / fmt::format("sys-{}", id));
}

std::pair<int, std::string> Subnet::try_to_run(const std::vector<std::string>& command,
                                               const std::string& node) const {
  const std::unique_ptr<Process> client = start(command, "client.out", node);
  await(command.front(), [&] { return !client->is_running(); });
  const std::string output = read_file(folder_.path() / "client.out");
  // umad2sim announces itself first.
  return {client->wait(),
          output.starts_with("ibwarn:") ? output.substr(output.find('\n') + 1) : output};
}

std::string Subnet::run(const std::vector<std::string>& command, const std::string& node) const {
  auto [status, output] = try_to_run(command, node);
  if (status != 0) throw std::runtime_error(command.front() + " failed: " + output);
  return std::move(output);
}

std::string Subnet::log() const { return read_file(folder_.path() / "opensm.log"); }

std::size_t Subnet::count_in_log(const std::string& text) const {
  const std::string all = log();
  std::size_t count = 0;
  for (auto at = all.find(text); at != std::string::npos; at = all.find(text, at + 1)) ++count;
  return count;
}

void Subnet::await(const std::string& what, const std::function<bool()>& done) const {
  using namespace std::chrono_literals;
  const auto deadline = std::chrono::steady_clock::now() + patience_;
  while (!done()) {
    if (std::chrono::steady_clock::now() > deadline) {
      const std::string text = read_file(folder_.path() / "ibsim.out") + log();
      throw std::runtime_error("gave up waiting for " + what + ":\n" +
                               text.substr(text.size() - std::min<std::size_t>(text.size(), 4000)));
    }
    std::this_thread::sleep_for(1ms);
  }
}

}  // namespace lanewise::test
