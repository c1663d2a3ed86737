// Seeded faults, repairs, reloads and crashes of a real opensm, under path queries.
// `tools/dev soak` sets the variables.
#include <fmt/core.h>

#include <catch2/catch.hpp>
#include <fstream>
#include <random>
#include <sstream>
#include <thread>

#include "routing/formats/net_file.hpp"
#include "test/ibsim/actions.hpp"
#include "test/ibsim/readback.hpp"
#include "test/support/damage.hpp"
#include "test/support/fabrics.hpp"

namespace lanewise::test {
namespace {

constexpr std::array kHints{Sl{0}, Sl{8}};

const char* variable(const char* name) {
  return std::getenv(name);  // NOLINT(concurrency-mt-unsafe)
}

unsigned setting(const char* name, unsigned usual) {
  return variable(name) != nullptr ? std::stoul(variable(name)) : usual;
}

// Services 1 and 2 have one of the hints each.
struct Policy {
  bool is_swapped = false;
  bool has_third_class = false;

  [[nodiscard]] Sl hint(unsigned service) const {
    return kHints.at((service == 2) == is_swapped ? 0 : 1);
  }
  [[nodiscard]] std::string text() const {
    return fmt::format(
        "qos-ulps\ndefault : 0\nany, service-id 1 : {}\nany, service-id 2 : {}\n{}end-qos-ulps\n",
        raw(hint(1)), raw(hint(2)), has_third_class ? "any, service-id 3 : 12\n" : "");
  }
};

class Soak {
 public:
  Soak(const std::string& spec, const std::string& engine, unsigned seed)
      : subnet_(write_net_file(generated(spec))),
        settings_("routing_engine " + engine),
        random_(seed) {
    subnet_.write("qos-policy.conf", policy_.text());
    subnet_.start_opensm(settings_);
    fabric_ = whole_ = discover(subnet_);
    watcher_ = subnet_.start(
        {kAskPaths, "watch", std::to_string(whole_.lid_limit() - 1), "65535", "2"}, "watcher.out");
    subnet_.await("the client", [&] { return std::filesystem::exists(output()); });
    answers_in_.open(output());
    check([] {});
  }

  void step(bool may_kill) {
    const unsigned kind = pick(100);
    CAPTURE(kind, faults_.size());
    if (kind < 60) {
      check([&] { change_cables(), sweep(); });
    } else if (kind < 70) {
      check([&] { edit_policy(), sweep(); });
    } else if (kind < 78) {
      check([&] { spoil_policy(), sweep(); });
    } else if (kind < 82) {
      check([&] { ask_for_fresh_routing(), sweep(); });
    } else if (kind < 92 && may_kill) {
      check([&] { crash(); });
    } else {
      check([&] { sweep(); });
      REQUIRE(subnet_.count_in_log("(no path changed)") == 1);
    }
  }

  [[nodiscard]] std::size_t heap_kilobytes() const {
    const std::string status = read_file(fmt::format("/proc/{}/status", subnet_.opensm().id()));
    return std::stoul(status.substr(status.find("RssAnon:") + 8));
  }

  void finish() {
    const int status = subnet_.stop_opensm();
    const std::string printed = read_file(subnet_.folder() / "opensm.out");
    INFO(printed);
    CHECK_FALSE(printed.contains("WARNING: ThreadSanitizer"));
    // TSan ends the process when OpenSM cancels its receiver inside a library of tsan.supp.
    CHECK((status == 0 || printed.contains("finished with ignores enabled")));
  }

 private:
  using Path = std::tuple<Lid, Lid, unsigned>;  // with a service, or with a hint

  [[nodiscard]] std::filesystem::path output() const { return subnet_.folder() / "watcher.out"; }
  unsigned pick(std::size_t count) { return random_() % count; }

  void sweep() { subnet_.resweep(settings_); }

  void change_cables() {
    constexpr unsigned kMostFaults = 6;
    if (pick(kMostFaults + 1) < faults_.size()) {
      std::swap(faults_[pick(faults_.size())], faults_.back());
      for (const PortIndex port : faults_.back()) plug_cable(subnet_, whole_, port);
      faults_.pop_back();
      return;
    }
    // A cable, a switch or a host, but not the switch that opensm runs on.
    const auto trunks = trunks_of(whole_);
    std::set<PortIndex> ports = pick(2) == 0
                                    ? std::set{trunks[pick(trunks.size())]}
                                    : ports_of(whole_, 1 + pick(whole_.nodes().size() - 1));
    std::erase_if(ports, [&](PortIndex port) {
      const PortIndex peer = whole_.port(port).peer;
      return peer == kNone || std::ranges::any_of(faults_, [&](const auto& fault) {
               return fault.contains(port) || fault.contains(peer);
             });
    });
    for (const PortIndex port : ports) pull_cable(subnet_, whole_, port);
    faults_.push_back(std::move(ports));
  }

  void edit_policy() {
    policy_ = {pick(2) == 0, pick(3) == 0};
    subnet_.write("qos-policy.conf", policy_.text());
  }

  void spoil_policy() {
    const std::string text = Policy{!policy_.is_swapped}.text();
    subnet_.write("qos-policy.conf", text.substr(0, text.size() - 2 - pick(text.size() / 2)));
  }

  void ask_for_fresh_routing() {
    subnet_.write("lanewise.reroute", "");
    may_move_ = true;
  }

  // Some time into the sweep after a fault.
  void crash() {
    change_cables();
    subnet_.reconfigure(settings_);
    std::this_thread::sleep_for(std::chrono::milliseconds(pick(40)));
    REQUIRE(subnet_.opensm().is_running());
    subnet_.kill_opensm();
    subnet_.start_opensm(settings_);
    group_ = kNoLid;  // the new opensm knows no members
  }

  // The answers that have changed since the last call, in the order in which they came.
  std::vector<Answer> collect_answers() {
    watcher_->send_line("");
    std::string text;
    subnet_.await("a round of answers", [&] {
      text.append(std::istreambuf_iterator<char>(answers_in_), {});
      return text.ends_with("done\n");
    });
    std::vector<Answer> changes = answers_in(text);
    for (const auto& [from, to, service, sl] : changes) answers_[{from, to, service}] = sl;
    return changes;
  }

  [[nodiscard]] static bool joins(const Fabric& fabric, Lid from, Lid to) {
    return fabric.port_with(from) != kNone && fabric.port_with(to) != kNone;
  }

  // Just the pairs that are in the fabric have a path, on the SL that they have always had.
  void check_last_answers() {
    if (std::exchange(may_move_, false)) given_.clear();
    for (const PortIndex one : end_ports(whole_)) {
      for (const PortIndex other : end_ports(whole_)) {
        for (const unsigned service : {1U, 2U}) {
          const Lid from = whole_.port(one).address.lid;
          const Lid to = whole_.port(other).address.lid;
          const int sl = answers_.try_emplace({from, to, service}, kRefused).first->second;
          const Path path{from, to, raw(policy_.hint(service))};
          if (joins(fabric_, from, to)
                  ? sl == kRefused || given_.try_emplace(path, sl).first->second != sl
                  : sl != kRefused)
            FAIL(fmt::format("LID {} to {}, service {}: SL {}", raw(from), raw(to), service, sl));
        }
      }
    }
  }

  void check_tables() {
    Tables tables = read_tables(subnet_, fabric_);
    tables.hints.assign(kHints.begin(), kHints.end());
    tables.path_sl = [&](Sl hint, Lid from, Lid to) {
      return static_cast<Sl>(given_.at({from, to, raw(hint)}));
    };
    if (group_ != kNoLid) tables.groups[Sl{0}] = read_multicast_tree(subnet_, fabric_, group_);
    REQUIRE(audit(fabric_, tables).verdict() == "safe");
  }

  void check_log() const {
    std::istringstream lines(subnet_.log());
    for (std::string line; std::getline(lines, line);) {
      if (line.contains("lanewise: ERR") && !line.contains(": QOS")) FAIL(line);
    }
  }

  // A member that is cut off leaves the group, so hosts keep joining.
  void add_member() {
    const SwitchIndex sw = pick(fabric_.switch_count());
    if (!fabric_.hosts_on(sw).empty()) group_ = join_group(subnet_, fabric_, {sw}, 0);
  }

  void check(const std::function<void()>& event) {
    const auto earlier = answers_;
    add_member();
    subnet_.clear_log();
    watcher_->send_line("");
    event();
    const auto changes = collect_answers();
    fabric_ = discover(subnet_);
    check_log();
    check_last_answers();
    // In between, a path has had its old answer or its new one.
    for (const auto& [from, to, service, sl] : changes) {
      const Path path{from, to, service};
      if (sl != answers_.at(path) && (!earlier.contains(path) || sl != earlier.at(path)))
        FAIL(fmt::format("LID {} to {}, service {}: SL {} for a while", raw(from), raw(to), service,
                         sl));
    }
    check_tables();
  }

  Subnet subnet_;
  std::string settings_;
  std::mt19937 random_;
  Fabric whole_;
  Fabric fabric_;
  std::vector<std::set<PortIndex>> faults_;
  Policy policy_;  // the last good one
  Lid group_ = kNoLid;
  bool may_move_ = false;
  std::unique_ptr<Process> watcher_;
  std::ifstream answers_in_;
  std::map<Path, int> answers_;  // the latest, by service
  std::map<Path, int> given_;    // since the last fresh routing, by hint
};

}  // namespace

TEST_CASE("soak") {
  const auto [spec, engine] = GENERATE(table<std::string, std::string>(
      {{"torus:7x2,hosts=1", "lanewise-lash"}, {"torus:5x3,hosts=1", "lanewise-torus"}}));
  const unsigned events = setting("LANEWISE_SOAK_EVENTS", 40) / 2;
  const unsigned seed = setting("LANEWISE_SOAK_SEED", 1);
  Soak soak(spec, engine, seed);
  // One opensm lives through the second half, and has settled after a fifth of that.
  std::size_t settled = 0;
  for (unsigned event = 0; event < events; ++event) {
    CAPTURE(engine, seed, event);
    soak.step(event < events / 2);
    if (event == events * 6 / 10) settled = soak.heap_kilobytes();
  }
  const std::size_t last = soak.heap_kilobytes();
  fmt::print("{}: {} events; heap {} kB after 60% of them, {} kB at the end\n", engine, events,
             settled, last);
  // A sanitizer holds back freed memory.
  constexpr std::size_t kSlackKilobytes = 1024;
  if (variable("LANEWISE_SANITIZER_RUNTIME") == nullptr) CHECK(last <= settled + kSlackKilobytes);
  soak.finish();
}

}  // namespace lanewise::test
