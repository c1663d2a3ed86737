// Any text is refused or read: as each of the operator's files, as a port's name and as a spec.
#include <algorithm>

#include "routing/formats/unreadable.hpp"
#include "routing/generate/spec.hpp"
#include "routing/torus/conf.hpp"
#include "test/support/fabrics.hpp"
#include "tools/input/opensm_conf.hpp"
#include "tools/input/partitions.hpp"
#include "tools/input/port_names.hpp"

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace lanewise;
  static const Fabric fabric = test::parsed(test::data_file("odd.net"));
  const InputFile file{"fuzz", std::string(data, data + size)};
  std::ignore = catching([&] {
    Diagnostics warnings;
    const OpensmConf conf(file, warnings);
    return std::pair(conf.routing_options(), conf.lanes());
  });
  std::ignore = catching([&] { return read_partition_file(file, fabric, Guid{}, size % 2 == 0); });
  std::ignore = catching([&] { return read_node_name_map(file); });
  std::ignore = parse_torus_conf(file.text, file.name);
  if (const auto lid = lid_named(fabric, file.text); lid && fabric.port_with(*lid) == kNone)
    std::abort();
  // More digits make fabrics that take too long to build.
  if (std::ranges::count_if(file.text, [](char c) { return c >= '0' && c <= '9'; }) <= 3)
    std::ignore = generate_fabric(file.text);
  return 0;
}
