// Our engines beside stock's: first routing, balance, repair, multicast and SL2VL.
#include <random>

#include "test/bench/metered_subnet.hpp"
#include "test/bench/parts.hpp"
#include "test/ibsim/actions.hpp"
#include "test/support/fabrics.hpp"
#include "test/support/requests.hpp"

namespace lanewise::bench {
namespace {

namespace wire = sa::wire;

constexpr unsigned kGroups = 8;

// An engine has none of these if it gives up, and only those for which it has callbacks.
struct Run {
  std::optional<double> route, peak_mib, max_load, bisection, repair, multicast, sl2vl, events;
};
using Figure = std::optional<double> Run::*;

wire::Request join_request(const Address& host, std::uint8_t group) {
  struct {
    wire::WireGid mgid, port;
    wire::Be32 qkey{1};
    std::array<std::uint8_t, 4> mlid_mtu_class{};
    wire::Be16 pkey{0xFFFF};
    std::array<std::uint8_t, 6> rate_life_sl_flow{};
    std::uint8_t join_state = 1;
  } const record{{0xFF12'0000'0000'0000, group + 1U}, test::gid_of(host.guid)};
  constexpr std::uint64_t kAllThatCreatesAGroup = 0x130C7;
  return test::request_of(0x02, 0x38, kAllThatCreatesAGroup, record, host.lid);
}

void join_groups(const MeteredSubnet& subnet, const Fabric& fabric) {
  std::mt19937 random(1);
  std::vector<wire::Request> joins;
  for (const Address& host : test::addresses_in(fabric)) {
    for (std::uint8_t group = 0; group < kGroups; ++group) {
      if (random() % (group + 1) == 0) joins.push_back(join_request(host, group));
    }
  }
  for (const auto& reply : subnet.meter().ask(joins)) {
    if (reply.header.status != 0) throw std::runtime_error("a join was refused:\n" + subnet.log());
  }
}

double peak_mib_of(int process) {
  const std::string status = test::read_file(fmt::format("/proc/{}/status", process));
  return std::stod(status.substr(status.find("VmHWM:") + 6)) / 1024;
}

// Pulls cables one after another, the same ones for every engine.
void damage(MeteredSubnet& subnet, const Fabric& fabric, unsigned faults, Run& run) {
  std::mt19937 random(2);
  std::vector<PortIndex> trunks;
  for (PortIndex port = 0; port < fabric.ports().size(); ++port) {
    if (fabric.is_trunk(port) && port < fabric.port(port).peer) trunks.push_back(port);
  }
  std::ranges::shuffle(trunks, random);
  trunks.resize(std::min<std::size_t>(faults, trunks.size()));
  std::vector<double> repairs;
  for (const PortIndex port : trunks) {
    test::pull_cable(subnet, fabric, port);
    if (!subnet.sweep()) return;
    repairs.push_back(subnet.last("route").seconds);
    if (repairs.size() > 1) continue;
    if (subnet.last("multicast").count > 0) run.multicast = subnet.last("multicast").seconds;
    run.events = subnet.last("events").seconds;
  }
  if (!repairs.empty()) run.repair = median(repairs);
}

Run run_engine(const Fabric& planned, const std::string& engine, const std::string& torus_conf) {
  const bool is_ours = engine.starts_with("lanewise");
  MeteredSubnet subnet(planned);
  if (!torus_conf.empty()) subnet.write("torus.conf", torus_conf);
  Run run;
  if (!subnet.bring_up(engine, is_ours,
                       "nue_max_num_vls 8\n" +
                           std::string(torus_conf.empty() ? "" : "torus_config torus.conf\n")))
    return run;
  run.route = subnet.meter().readings("route").front().seconds;
  run.peak_mib = peak_mib_of(subnet.opensm().id());
  if (subnet.last("sl2vl").count > 0) run.sl2vl = subnet.last("sl2vl").seconds;
  const std::string json =
      subnet.try_to_run({kProgram, "verify", "--live", "--no-sa", "--json"}).second;
  run.max_load = figure_in(json, "max_load");
  run.bisection = figure_in(json, "bisection");
  const Fabric fabric = test::parsed(subnet.run({"ibnetdiscover"}));
  join_groups(subnet, fabric);
  damage(subnet, fabric, is_ours ? 3 : 1, run);
  return run;
}

std::string torus_conf_of(const Fabric& fabric) {
  const test::ScratchFolder folder;
  folder.write("fabric.net", write_net_file(fabric));
  test::Process(
      {kProgram, "plan", "fabric.net", "--engine", "torus", "--export-torus-conf", "conf"}, {},
      folder.path() / "out")
      .wait();
  return test::read_file(folder.path() / "conf");
}

struct Comparison {
  std::string label;
  Run ours;
  std::vector<Run> stock;

  [[nodiscard]] std::optional<double> best(Figure figure) const {
    std::optional<double> found;
    for (const Run& run : stock) {
      const bool is_better = figure == &Run::bisection ? run.*figure > found : run.*figure < found;
      if (run.*figure && (!found || is_better)) found = run.*figure;
    }
    return found;
  }
  [[nodiscard]] std::string time(Figure figure) const {
    return ours.*figure ? milliseconds(*(ours.*figure), best(figure)) : "none";
  }
  [[nodiscard]] std::string pair(Figure figure, int digits) const {
    const auto text = [&](std::optional<double> value) {
      return value ? fmt::format("{:.{}f}", *value, digits) : "none";
    };
    return text(ours.*figure) + " / " + text(best(figure));
  }
};

void compare(const Cells& fabrics, const std::string& own, const Cells& others) {
  print_heading(own + ": first routing",
                {"Fabric", "Switches", "Time, ms", "Busiest cable", "Bisection", "Memory, MiB"});
  std::vector<Comparison> all;
  for (const std::string& name : fabrics) {
    const Fabric fabric = fabric_named(name);
    const std::string conf = own == "lanewise-torus" ? torus_conf_of(fabric) : "";
    Comparison& row = all.emplace_back(label_of(name), run_engine(fabric, own, conf));
    for (const std::string& engine : others) row.stock.push_back(run_engine(fabric, engine, conf));
    print_row({row.label, std::to_string(fabric.switch_count()), row.time(&Run::route),
               row.pair(&Run::max_load, 0), row.pair(&Run::bisection, 3),
               row.pair(&Run::peak_mib, 0)});
  }
  print_heading(own + ": other work, in ms",
                {"Fabric", "Repair", "Multicast trees", "SL2VL callbacks", "Rest of a sweep"});
  for (const Comparison& row : all)
    print_row({row.label, row.time(&Run::repair), row.time(&Run::multicast), row.time(&Run::sl2vl),
               rounded(row.ours.events.value_or(0) * 1e3)});
}

}  // namespace

void measure_lash(Cells fabrics) {
  if (fabrics.empty())
    fabrics = {"fattree:6",         "hyperx:9x7,hosts=6,cut=8", "mesh:13x13",
               "torus:7x6x5,cut=9", "fattree:14,cut=15",        "slimfly:13,hosts=5",
               "dragonfly:10x2",    "random:300x9,seed=5"};
  compare(fabrics, "lanewise-lash", {"lash", "dfsssp", "nue"});
}

void measure_torus(Cells fabrics) {
  if (fabrics.empty())
    fabrics = {"torus:6x5", "mesh:9x7x4", "torus:9x8x7,links=2", "torus:13x12x11,hosts=2"};
  compare(fabrics, "lanewise-torus", {"torus-2QoS"});
}

}  // namespace lanewise::bench
