// Any request gets an answer, and each path in it has an SL that arrives.
#include "sa/handler.hpp"
#include "test/support/offline_sa.hpp"

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace lanewise;
  static const test::OfflineSa subnet(test::parsed(test::data_file("odd.net")),
                                      test::data_file("policy/all-sections.conf"));
  sa::wire::Request request{};
  std::copy_n(data, std::min(size, sizeof request), reinterpret_cast<std::uint8_t*>(&request));

  // A client chooses its transaction ID freely, so the fuzzer may use it for all else that varies.
  const std::uint64_t choices = request.header.transaction;
  sa::Resolver resolver = subnet.resolver;
  if ((choices & 0x100) != 0) resolver.policy = nullptr;
  if ((choices & 0x200) != 0) resolver.settings.sl_conflict = SlConflict::override;
  if ((choices & 0x400) != 0) resolver.settings.prefix_routes = {{0, Guid{0x200000000000401}}};
  const sa::Reply reply = handle(resolver, request, choices % 0x100 % subnet.roster.ends.size());

  std::vector<sa::wire::PathRecord> records(reply.answer.records.size());
  sa::wire::write_records(reply.demands, reply.answer.records, records.data());
  for (const sa::wire::PathRecord& record : records) {
    const Lid from{record.slid.value()};
    const Lid to{record.dlid.value()};
    const sa::Walk walk =
        resolver.tables->walk(subnet.fabric.port_with(from), subnet.fabric.port_with(to), to);
    if (!walk.carries(static_cast<Sl>(record.common.class_sl % kSlCount))) std::abort();
  }
  return 0;
}
