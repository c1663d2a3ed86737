#include "routing/generate/spec.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <boost/algorithm/string/case_conv.hpp>
#include <boost/algorithm/string/split.hpp>
#include <charconv>
#include <map>
#include <optional>

#include "routing/fabric/builder.hpp"
#include "routing/generate/faults.hpp"
#include "routing/generate/shapes.hpp"

namespace lanewise {
namespace {

// From the block that IEEE leaves to local administration.
constexpr std::uint64_t kFirstSwitchGuid = 0x0200'0000'0010'0000;
constexpr std::uint64_t kFirstHostGuid = 0x0200'0000'0100'0000;
constexpr unsigned kUsualHosts = 4;

struct Spec {
  std::string shape;
  std::vector<unsigned> size;
  std::map<std::string, unsigned> options;

  [[nodiscard]] unsigned option(const std::string& name, unsigned otherwise) const {
    const auto found = options.find(name);
    return found == options.end() ? otherwise : found->second;
  }
};

std::vector<std::string> split(const std::string& text, char separator) {
  std::vector<std::string> parts;
  return boost::split(parts, text, [=](char c) { return c == separator; });
}

std::optional<unsigned> to_number(const std::string& text) {
  unsigned value = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  if (error != std::errc{} || end != text.data() + text.size()) return std::nullopt;
  return value;
}

Result<Spec> parse_spec(std::string_view text) {
  const auto parts = split(boost::to_lower_copy(std::string(text)), ',');
  const auto head = split(parts[0], ':');
  Spec spec{head[0], {}, {}};
  for (const std::string& part : split(head.size() == 2 ? head[1] : "", 'x')) {
    const auto size = to_number(part);
    if (!size || *size == 0)
      return fail({"GEN001", "expected SHAPE:SIZE", "try torus:4x4 or fattree:8"});
    spec.size.push_back(*size);
  }
  for (const std::string& part : std::span(parts).subspan(1)) {
    const auto option = split(part, '=');
    const auto value = option.size() == 2 ? to_number(option[1]) : std::nullopt;
    const auto known = {"hosts", "links", "cut", "dead", "seed", "lmc"};
    if (!value || !std::ranges::contains(known, option[0])) {
      return fail({"GEN001", fmt::format("cannot read the option {}", in_quotes(part)),
                   "use hosts=N, links=N, cut=N, dead=N, seed=N or lmc=N"});
    }
    spec.options[option[0]] = *value;
  }
  return spec;
}

std::unexpected<Diagnostics> too_large() {
  return fail({"GEN003", "the fabric is too large",
               fmt::format("keep to {} switches of {} ports, {} LIDs, and an LMC of {}",
                           kMaxSwitches, kMaxPorts, kMaxUnicastLid, kMaxLmc)});
}

bool is_prime(unsigned n) {
  for (unsigned divisor = 2; divisor <= n / divisor; ++divisor) {
    if (n % divisor == 0) return false;
  }
  return n > 1;
}

// Sizes are checked in floating point, where they cannot overflow, before anything is built.
Result<Shape> make_shape(const Spec& spec, Random& random) {
  const auto& size = spec.size;
  const auto within = [](double switches, double degree, const auto& make) -> Result<Shape> {
    if (switches > kMaxSwitches || degree > kMaxPorts) return too_large();
    return make();
  };
  const auto needs = [&](const char* rule) {
    return fail({"GEN002", fmt::format("no {} has that size", spec.shape), rule});
  };
  const double first = size[0];
  double cells = 1;
  double line_neighbours = 0;
  for (const unsigned radix : size) {
    cells *= radix;
    line_neighbours += radix - 1;
  }
  if (spec.shape == "torus") return within(cells, 0, [&] { return torus_shape(size); });
  if (spec.shape == "mesh") return within(cells, 0, [&] { return mesh_shape(size); });
  if (spec.shape == "hyperx")
    return within(cells, line_neighbours, [&] { return hyperx_shape(size); });
  if (spec.shape == "fattree") {
    if (size.size() != 1 || size[0] % 2 != 0)
      return needs("give an even port count, as in fattree:8");
    return within(1.25 * first * first, first, [&] { return fat_tree_shape(size[0]); });
  }
  if (spec.shape == "slimfly") {
    if (size.size() != 1 || size[0] % 4 != 1 || !is_prime(size[0]))
      return needs("give a prime that is 1 modulo 4, as in slimfly:13");
    return within(2 * first * first, first, [&] { return slim_fly_shape(size[0]); });
  }
  if (spec.shape == "dragonfly") {
    if (size.size() != 2)
      return needs("give switches a group x global cables a switch, as in dragonfly:8x4");
    return within((cells + 1) * first, line_neighbours,
                  [&] { return dragonfly_shape(size[0], size[1]); });
  }
  if (spec.shape == "random") {
    if (size.size() != 2 || size[1] < 2 || size[1] >= size[0] || size[0] * size[1] % 2 != 0) {
      return needs(
          "give switches x degree, as in random:64x6, with a degree of at least 2 and below the "
          "switches, and an even product");
    }
    return within(first, size[1], [&] { return random_shape(size[0], size[1], random); });
  }
  return fail({"GEN001", fmt::format("no shape is called {}", in_quotes(spec.shape)),
               "use torus, mesh, hyperx, fattree, dragonfly, slimfly or random"});
}

// Hosts take a switch's low ports.
Result<Fabric> populate(const Shape& shape, unsigned hosts, std::uint8_t lmc) {
  std::vector<unsigned> ports(shape.switches);
  std::fill_n(ports.begin(), shape.leaves, hosts);
  std::vector<unsigned> used = ports;
  for (const auto& [a, b] : shape.edges) {
    ++ports[a];
    ++ports[b];
  }
  if (std::ranges::max(ports) > kMaxPorts || shape.leaves * hosts > kMaxUnicastLid)
    return too_large();
  FabricBuilder builder;
  for (unsigned sw = 0; sw < shape.switches; ++sw) {
    builder.add_node(NodeKind::switch_node, Guid{kFirstSwitchGuid + sw}, fmt::format("sw{}", sw),
                     static_cast<PortNumber>(std::max(ports[sw], 1U)));
  }
  for (unsigned host = 0; host < shape.leaves * hosts; ++host) {
    const auto node =
        builder.add_node(NodeKind::host, Guid{kFirstHostGuid + std::uint64_t{2} * host},
                         fmt::format("node{:05} mlx5_0", host), 1);
    builder.connect({node, 1}, {host / hosts, static_cast<PortNumber>(host % hosts + 1)});
  }
  for (const auto& [a, b] : shape.edges) {
    builder.connect({a, static_cast<PortNumber>(++used[a])},
                    {b, static_cast<PortNumber>(++used[b])});
  }
  return builder.assign_missing_lids(lmc).and_then([&] { return builder.build(); });
}

Result<Fabric> generate(const Spec& spec) {
  const unsigned hosts =
      spec.option("hosts", spec.shape == "fattree" ? spec.size[0] / 2 : kUsualHosts);
  const unsigned links = spec.option("links", 1);
  const unsigned lmc = spec.option("lmc", 0);
  if (links == 0) return fail({"GEN001", "links=0 joins nothing", "use links=1 or more"});
  if (hosts > kMaxPorts || links > kMaxPorts || lmc > kMaxLmc) return too_large();
  Random random(spec.option("seed", 1));
  return make_shape(spec, random).and_then([&](Shape shape) -> Result<Fabric> {
    if (2 * shape.edges.size() * links > std::size_t{kMaxPorts} * shape.switches)
      return too_large();
    std::vector<Shape::Edge> cables;
    for (const Shape::Edge& edge : shape.edges) cables.insert(cables.end(), links, edge);
    shape.edges = std::move(cables);
    if (!remove_switches(shape, spec.option("dead", 0), random) ||
        !remove_cables(shape, spec.option("cut", 0), random)) {
      return fail({"GEN004", "so many faults would split the fabric", "lower cut or dead"});
    }
    return populate(shape, hosts, static_cast<std::uint8_t>(lmc));
  });
}

}  // namespace

Result<Fabric> generate_fabric(std::string_view spec) {
  return parse_spec(spec).and_then(generate).transform_error([&](Diagnostics problems) {
    for (Diagnostic& problem : problems) problem.where = in_quotes(spec);
    return problems;
  });
}

}  // namespace lanewise
