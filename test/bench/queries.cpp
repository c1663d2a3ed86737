// Our SA module and policy engine beside stock's, under stock's minhop.
#include <random>

#include "test/bench/metered_subnet.hpp"
#include "test/bench/parts.hpp"
#include "test/support/fabrics.hpp"
#include "test/support/requests.hpp"

namespace lanewise::bench {
namespace {

namespace wire = sa::wire;

enum class Query : std::uint8_t { get, table, multipath };
constexpr std::array kQueries{Query::get, Query::table, Query::multipath};
using Rates = std::array<double, kQueries.size()>;

// Half of the queries for one path name a service.
wire::Request random_request(Query kind, std::span<const Address> hosts, std::mt19937& random) {
  std::array<Address, 6> ends;
  for (Address& end : ends) end = hosts[random() % hosts.size()];
  if (kind == Query::table) return test::path_request(ends[0], nullptr);
  if (kind == Query::multipath)
    return test::multipath_request(std::span(ends).first(2), std::span(ends).last(4), 0, {});
  return test::path_request(ends[0], &ends[1],
                            random() % 2 == 0 ? std::optional(random() % kServices) : std::nullopt);
}

// Records a second, over ever larger batches until they have taken long enough.
Rates rates_in(const MeteredSubnet& subnet, const Fabric& fabric) {
  constexpr double kEnoughSeconds = 0.3;
  const auto hosts = test::addresses_in(fabric);
  Rates rates{};
  for (const Query kind : kQueries) {
    std::mt19937 random(3);
    test::Meter::Reading total;
    for (std::size_t batch = 1; total.seconds < kEnoughSeconds; batch *= 2) {
      std::vector<wire::Request> requests(batch);
      for (wire::Request& request : requests) request = random_request(kind, hosts, random);
      const auto reading = subnet.meter().time(requests);
      if (reading.count < batch) throw std::runtime_error("queries were refused:\n" + subnet.log());
      total = {total.seconds + reading.seconds, total.count + reading.count};
    }
    rates.at(raw(kind)) = static_cast<double>(total.count) / total.seconds;
  }
  return rates;
}

void print_rates(const std::string& label, const Rates& ours, const Rates& stock) {
  Cells cells{label};
  for (std::size_t i = 0; i < ours.size(); ++i)
    cells.push_back(fmt::format("{} / {} = {}", rounded(ours.at(i) / 1e3),
                                rounded(stock.at(i) / 1e3), times(ours.at(i) / stock.at(i))));
  print_row(cells);
}

struct Service {
  Rates plain{};
  Rates with_policy{};
  double load = 0;
};

Service run_sa(const Fabric& planned, bool is_ours, std::size_t rules) {
  MeteredSubnet subnet(planned);
  subnet.bring_up("minhop", is_ours);
  const Fabric fabric = test::parsed(subnet.run({"ibnetdiscover"}));
  Service run{rates_in(subnet, fabric)};
  if (rules == 0) return run;
  subnet.write("qos-policy.conf", policy_of(fabric, rules));
  if (is_ours) subnet.sweep();
  const auto load = is_ours ? subnet.last("events") : subnet.meter().time_stock_policy();
  if (load.count == 0 || subnet.count_in_log("QOS012") > 0)
    throw std::runtime_error("the policy was rejected:\n" + subnet.log());
  run.load = load.seconds;
  run.with_policy = rates_in(subnet, fabric);
  return run;
}

}  // namespace

void measure_sa(Cells fabrics) {
  if (fabrics.empty()) fabrics = {"fattree:6", "dragonfly:10x2", "fattree:20", "torus:9x8x7"};
  print_heading("Path records, in thousands a second", {"Fabric", "Get", "GetTable", "GetMulti"});
  for (const std::string& name : fabrics) {
    const Fabric fabric = fabric_named(name);
    print_rates(label_of(name), run_sa(fabric, true, 0).plain, run_sa(fabric, false, 0).plain);
  }
}

void measure_policy(Cells fabrics) {
  constexpr std::size_t kMostRules = 10'000;
  if (fabrics.empty()) fabrics = {"fattree:8", "torus:8x8x8,hosts=20"};
  print_heading("With a rule for each host, in thousands of records a second",
                {"Fabric", "Get", "GetTable", "GetMulti"});
  std::vector<Cells> loads;
  for (const std::string& name : fabrics) {
    const Fabric fabric = fabric_named(name);
    const std::size_t rules = std::min(kMostRules, test::addresses_in(fabric).size());
    const Service ours = run_sa(fabric, true, rules);
    const Service stock = run_sa(fabric, false, rules);
    print_rates(label_of(name) + ", no rule", ours.plain, stock.plain);
    print_rates(fmt::format("{}, {} rules", label_of(name), rules), ours.with_policy,
                stock.with_policy);
    loads.push_back({label_of(name), std::to_string(rules), milliseconds(ours.load, stock.load)});
  }
  print_heading("Loading that policy", {"Fabric", "Rules and named hosts", "Time, ms"});
  std::ranges::for_each(loads, print_row);
}

}  // namespace lanewise::bench
