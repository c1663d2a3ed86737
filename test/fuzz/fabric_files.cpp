// Any topology, dump or snapshot is refused, or else can be judged, drawn, saved and read back.
#include <algorithm>

#include "routing/formats/inputs.hpp"
#include "test/support/fabrics.hpp"
#include "tools/analysis/changes.hpp"
#include "tools/report/page.hpp"

namespace lanewise {
namespace {

void use(std::span<const InputFile> files) {
  const auto snapshot = read_inputs(files);
  if (!snapshot) return;
  std::string text;
  write_snapshot(*snapshot, [&](std::string_view piece) { text += piece; });
  const Changes changes = compare(*snapshot, test::must(read_snapshot(text, "saved")), 1);
  // Text that is not UTF-8 is mended when it is saved.
  for (const auto& [kind, list] : changes.lists()) {
    if (list->count > 0 && kind != "names") std::abort();
  }
  if (snapshot->tables)
    page::write_page({"fuzz", *snapshot, judge(snapshot->fabric, *snapshot->tables)});
}

InputFile of_ring(const std::string& name) { return {name, test::data_file("ring/" + name)}; }

}  // namespace
}  // namespace lanewise

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace lanewise;
  static const InputFile topology = of_ring("opensm-subnet.lst");
  static const InputFile forwarding = of_ring("opensm.fdbs");
  const InputFile file{"fuzz", std::string(data, data + size)};
  if (is_topology(file.format)) use({&file, 1});
  // A dump is read only beside the others.
  use(std::vector{file, is_topology(file.format) ? forwarding : topology});
  if (!is_topology(file.format)) use(std::vector{file, topology, forwarding});
  return 0;
}
