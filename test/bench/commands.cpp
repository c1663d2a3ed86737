// The command, with no subnet.
#include <sys/wait.h>

#include <chrono>

#include "test/bench/parts.hpp"
#include "test/support/fabrics.hpp"
#include "test/support/process.hpp"
#include "test/support/requests.hpp"
#include "test/support/scratch_folder.hpp"

namespace lanewise::bench {
namespace {

struct Cost {
  double seconds;
  double mib;
  std::string output;
};

Cost cost_of(Cells command, const test::ScratchFolder& folder, int worst_status = 0) {
  command.insert(command.begin(), {"/usr/bin/time", "--quiet", "-f", "%M", "-o", "peak"});
  const auto start = std::chrono::steady_clock::now();
  const int status = test::Process(command, {}, folder.path() / "out").wait();
  const std::chrono::duration<double> taken = std::chrono::steady_clock::now() - start;
  std::string output = test::read_file(folder.path() / "out");
  if (!WIFEXITED(status) || WEXITSTATUS(status) > worst_status)
    throw std::runtime_error(
        fmt::format("{} failed: {}", fmt::join(command, " "), output.substr(0, 500)));
  return {taken.count(), std::stod(test::read_file(folder.path() / "peak")) / 1024,
          std::move(output)};
}

Cells plan_of(const std::string& name, const Cells& more) {
  Cells command{kProgram, "plan",
                std::filesystem::exists(name) ? std::filesystem::absolute(name).string() : name,
                "--engine", name.starts_with("torus:") ? "torus" : "lash"};
  command.insert(command.end(), more.begin(), more.end());
  return command;
}

Cells costs_on(const std::string& name) {
  constexpr std::size_t kMostSwitchesForSlowWork = 400;
  const Fabric fabric = fabric_named(name);
  const auto hosts = test::addresses_in(fabric);
  const test::ScratchFolder folder;
  folder.write("policy", policy_of(fabric, 10'000));
  const auto cost = [&](const Cells& command, int worst_status = 0) {
    const Cost found = cost_of(command, folder, worst_status);
    return fmt::format("{} ({:.0f})", rounded(found.seconds * 1e3), found.mib);
  };
  const auto lid = [&](std::size_t host) { return std::to_string(raw(hosts.at(host).lid)); };
  const std::string first_switch = fabric.switches()[0].name;
  Cells cells{cost(plan_of(name, {"--export-snapshot", "a.json"})),
              cost(plan_of(name, {"--fail", first_switch}), 1),
              cost({kProgram, "verify", "a.json"}),
              cost({kProgram, "explain", lid(0), lid(hosts.size() - 1), "a.json"}),
              cost({kProgram, "lint", "policy", "--fabric", "a.json"}, 1),
              cost({kProgram, "snapshot", "a.json", "-o", "b.json"}),
              cost({kProgram, "diff", "a.json", "b.json"}),
              cost({kProgram, "report", "a.json", "-o", "page.html"}),
              cost({kProgram, "gen", "a.json", "-o", "fabric.net"})};
  if (fabric.switch_count() > kMostSwitchesForSlowWork) return cells;
  cells.push_back(cost(plan_of(name, {"--fail-each"}), 1));
  cost_of({kProgram, "snapshot", "a.json", "--export-ibdmchk", "dumps"}, folder);
  // ibdmchk crashes as it exits, after its verdict.
  const Cost stock = cost_of(
      {"ibdmchk", "-s", "dumps/opensm-subnet.lst", "-f", "dumps/opensm.fdbs", "-m",
       "dumps/opensm.mcfdbs", "-c", "dumps/opensm-path-sl.dump", "-d", "dumps/opensm-sl2vl.dump"},
      folder, UINT8_MAX);
  if (!stock.output.contains("credit loop"))
    throw std::runtime_error("ibdmchk gave no verdict: " + stock.output.substr(0, 2'000));
  cells.push_back(
      milliseconds(cost_of({kProgram, "verify", "dumps"}, folder).seconds, stock.seconds));
  return cells;
}

}  // namespace

void measure_scale(Cells fabrics) {
  if (fabrics.empty())
    fabrics = {"fattree:16,hosts=35",     "fattree:48,hosts=39",  "dragonfly:8x4,hosts=15",
               "dragonfly:18x9,hosts=15", "torus:7x7x6,hosts=15", "torus:15x14x14,hosts=15"};
  print_heading("lanewise plan", {"Fabric", "Switches", "End ports", "Time, s", "Memory, MiB",
                                  "ns an entry", "Bytes an entry", "Stretch"});
  for (const std::string& name : fabrics) {
    const Cost cost = cost_of(plan_of(name, {"--json"}), {});
    const Fabric fabric = fabric_named(name);
    const auto entries = static_cast<double>(fabric.switch_count() * fabric.lid_limit());
    print_row({label_of(name), std::to_string(fabric.switch_count()),
               rounded(figure_in(cost.output, "end_ports")), rounded(cost.seconds),
               rounded(cost.mib), rounded(cost.seconds * 1e9 / entries),
               rounded(cost.mib * (1 << 20) / entries),
               fmt::format("{:.3f}", figure_in(cost.output, "stretch"))});
  }
}

void measure_commands(Cells fabrics) {
  if (fabrics.empty()) fabrics = {"fattree:6", "random:300x9,seed=5", "dragonfly:18x9,hosts=15"};
  const Cells rows{"`plan --export-snapshot`",
                   "`plan --fail SWITCH`",
                   "`verify`",
                   "`explain`",
                   "`lint`",
                   "`snapshot`",
                   "`diff`",
                   "`report`",
                   "`gen`",
                   "`plan --fail-each`",
                   "`verify` on dumps / `ibdmchk`"};
  Cells heading{"Command"};
  std::vector<Cells> columns;
  for (const std::string& name : fabrics) {
    heading.push_back(label_of(name));
    columns.emplace_back(costs_on(name)).resize(rows.size(), "not run");
  }
  print_heading("Subcommands, in ms (and MiB)", heading);
  for (std::size_t row = 0; row < rows.size(); ++row) {
    Cells cells{rows[row]};
    for (const Cells& column : columns) cells.push_back(column[row]);
    print_row(cells);
  }
}

}  // namespace lanewise::bench
