// liblanewise_meter.so, a plugin for tests and benchmarks that is never installed. It times stock's
// code and ours alike, and puts queries to the SA with no simulator in between. Its orders are
// files in opensm's working directory, which it removes when it has done; see test/ibsim/meter.hpp.
#include <filesystem>
#include <thread>

#include "plugins/meter/replay.hpp"
#include "plugins/meter/sweep_timer.hpp"
#include "plugins/opensm/lock.hpp"

extern "C" [[gnu::visibility("default")]] int osm_qos_parse_policy_file(osm_subn_t* subnet);

namespace lanewise::meter {
namespace {

namespace fs = std::filesystem;

std::vector<sa::wire::Request> requests_in(const fs::path& order) {
  std::vector<sa::wire::Request> requests(fs::file_size(order) / sizeof(sa::wire::Request));
  std::ifstream(order).read(reinterpret_cast<char*>(requests.data()),
                            static_cast<std::streamsize>(std::span(requests).size_bytes()));
  return requests;
}

void carry_out(osm_opensm_t& osm, const fs::path& order) {
  if (order.stem() == "answer") {
    std::string replies;
    replay(osm, requests_in(order), &replies);
    std::ofstream("replies") << replies;
  } else if (order.stem() == "queries") {
    replay(osm, requests_in(order), nullptr).log_as("queries");
  } else {
    const opensm::Lock lock(osm, opensm::Lock::Mode::exclusive);
    const Clock::time_point start = Clock::now();
    const int status = osm_qos_parse_policy_file(&osm.subn);
    Reading{Clock::now() - start, status == 0 ? 1U : 0U}.log_as("policy");
  }
}

void take_orders(const std::stop_token& stop, osm_opensm_t* osm) {
  while (!stop.stop_requested()) {
    for (const char* order : {"answer.order", "queries.order", "policy.order"}) {
      if (!fs::exists(order)) continue;
      carry_out(*osm, order);
      fs::remove(order);
    }
    std::this_thread::sleep_for(std::chrono::milliseconds(5));
  }
}

struct Meter {
  osm_opensm_t* osm;
  std::jthread orders{take_orders, osm};
};

void* create(osm_opensm_t* osm) { return new Meter{osm}; }

void destroy(void* meter) { delete static_cast<Meter*>(meter); }

void report(void* meter, osm_epi_event_id_t event, void* /*data*/) {
  time_sweep(*static_cast<Meter*>(meter)->osm, event);
}

}  // namespace
}  // namespace lanewise::meter

extern "C" {
[[gnu::visibility("default")]] osm_event_plugin_t osm_event_plugin{
    OSM_VERSION, lanewise::meter::create, lanewise::meter::destroy, lanewise::meter::report};
}
