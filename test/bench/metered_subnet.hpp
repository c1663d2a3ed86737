#pragma once

#include <ctime>
#include <thread>
#include <utility>

#include "routing/formats/net_file.hpp"
#include "test/ibsim/meter.hpp"

namespace lanewise::bench {

// A simulated subnet whose opensm logs as little as it does by default.
class MeteredSubnet : public test::Subnet {
 public:
  explicit MeteredSubnet(const Fabric& fabric) : Subnet(write_net_file(fabric)) {
    set_patience(std::chrono::seconds(900));
  }

  // False if the engine gives up.
  bool bring_up(const std::string& engine, bool with_lanewise, const std::string& more = "") {
    settings_ = "qos TRUE\nlog_flags 0x03\nrouting_engine " + engine + ",no_fallback\n" +
                test::Meter::settings(with_lanewise) + more;
    return completes([&] { launch_opensm(settings_); });
  }
  bool sweep() {
    return completes([&] { reconfigure(settings_); });
  }

  [[nodiscard]] const test::Meter& meter() const { return meter_; }
  [[nodiscard]] test::Meter::Reading last(const std::string& name) const {
    return meter_.readings(name).back();
  }

 private:
  bool completes(const std::function<void()>& start) const {
    const std::size_t sweeps = meter_.readings("events").size();
    const std::size_t routings = meter_.readings("route").size();
    const auto has_failed = [&] {
      return meter_.readings("route").size() > routings && last("route").count == 0;
    };
    start();
    await("a sweep", [&] { return meter_.readings("events").size() > sweeps || has_failed(); });
    await_rest();
    return !has_failed();
  }

  // Until the files that follow a sweep are written.
  void await_rest() const {
    clockid_t processor_time = 0;
    clock_getcpuclockid(opensm().id(), &processor_time);
    double seconds = 0;
    await("opensm to rest", [&] {
      std::this_thread::sleep_for(std::chrono::milliseconds(100));
      timespec now{};
      clock_gettime(processor_time, &now);
      const double before = std::exchange(seconds, now.tv_sec + now.tv_nsec / 1e9);
      return seconds - before < 0.01;
    });
  }

  test::Meter meter_{*this};
  std::string settings_;
};

}  // namespace lanewise::bench
