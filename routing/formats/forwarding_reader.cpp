#include "routing/formats/forwarding_reader.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "routing/fabric/builder.hpp"

namespace lanewise {
namespace {

constexpr std::uint64_t kLastLid = 0xFFFF;
constexpr const char* kDumpAgain = "the file is cut short or was filtered; dump the tables again";

Lid read_mlid(Scanner& in) {
  const std::uint64_t mlid = in.hex("LID", kLastLid);
  if (mlid <= kMaxUnicastLid) in.refuse_line();
  return static_cast<Lid>(mlid);
}

// Calls `read_entry` for each line that starts with a LID, up to "N valid lids dumped".
template <class ReadEntry>
void read_to_trailer(Scanner& in, std::string_view name, ReadEntry&& read_entry) {
  std::uint64_t entries = 0;
  while (in.next_line()) {
    if (in.take("0x")) {
      read_entry();
      ++entries;
    } else if (in.take("Unicast lids") || in.take("Multicast mlids")) {
      break;
    } else if (Scanner ahead = in; in.at_digit() && ahead.take_through("lids dumped")) {
      // OpenSM's own dump gives the highest LID here instead, and does not say "valid".
      const std::uint64_t count = in.decimal("count", kLastLid);
      if (!in.take("valid") || count == entries) return;
      in.refuse("DMP003",
                fmt::format("the table of {} has {} entries, not {}", name, entries, count),
                kDumpAgain);
    } else if (entries > 0 && !take_chatter(in)) {
      in.refuse_line();
    }
  }
  in.refuse("DMP003", fmt::format("the table of {} has no end (\"N lids dumped\")", name),
            kDumpAgain);
}

}  // namespace

ForwardingReader::ForwardingReader(const Fabric& fabric)
    : fabric_(fabric),
      finder_(fabric),
      entries_(fabric.switch_count()),
      found_at_(fabric.switch_count()) {}

void ForwardingReader::read_ibroute(std::string_view text, std::string_view source) {
  Scanner in(text, source, R"(a line of ibroute ("Unicast lids ... guid 0x...", "0x0001 003"))");
  while (in.next_line()) {
    if (in.take("Unicast lids")) {
      read_unicast_table(in);
    } else if (in.take("Multicast mlids")) {
      read_multicast_table(in);
    } else if (!take_chatter(in)) {
      in.refuse_line();
    }
  }
  end_of_input_ = in.where();
}

SwitchIndex ForwardingReader::start_unicast_table(Scanner& in) {
  const SwitchIndex sw = finder_.read_switch(in);
  if (!found_at_[sw].empty()) {
    in.refuse("DMP004",
              fmt::format("{} already has a table, at {}", in_quotes(fabric_.switches()[sw].name),
                          found_at_[sw]),
              "give each switch's table once");
  }
  found_at_[sw] = in.where();
  return sw;
}

void ForwardingReader::read_unicast_table(Scanner& in) {
  in.expect("[");
  if (in.hex("LID", kMaxUnicastLid) > 1)
    in.refuse("DMP003", "this table leaves out the first LIDs", "dump it without a range of LIDs");
  if (in.take("-0x")) top_ = std::max(top_, in.hex("LID", kMaxUnicastLid));
  in.expect_through("of switch");
  const std::uint64_t own_lid = in.take("Lid") ? in.decimal("LID", kMaxUnicastLid) : 0;
  in.expect_through("guid");
  const SwitchIndex sw = start_unicast_table(in);
  if (own_lid != 0) note_owner(own_lid, fabric_.port(fabric_.port_index(sw, 0)).address.guid, in);
  read_to_trailer(in, in_quotes(fabric_.switches()[sw].name), [&] {
    const std::size_t lid = in.hex("LID", kMaxUnicastLid);
    set_entry(sw, lid, in.decimal("port", kNoPort));
    const bool has_owner = lid < owners_.size() && !owners_[lid].where.empty();
    if (!has_owner && in.take_through("portguid 0x")) note_owner(lid, Guid{in.hex("GUID")}, in);
  });
}

void ForwardingReader::read_multicast_table(Scanner& in) {
  in.expect_through("guid");
  const SwitchIndex sw = finder_.read_switch(in);
  if (!groups_) groups_.emplace();
  Scanner ahead = in;
  const bool has_masks = ahead.next_line() && ahead.take("MLid Port Mask");
  read_to_trailer(in, in_quotes(fabric_.switches()[sw].name), [&] {
    const Lid mlid = read_mlid(in);
    has_masks ? read_port_masks(in, sw, mlid) : read_port_columns(in, sw, mlid);
  });
}

void ForwardingReader::read_port_columns(Scanner& in, SwitchIndex sw, Lid mlid) {
  // After the LID, each port has a column of two characters.
  constexpr std::size_t kFirstColumn = 12;
  const std::string_view line = in.line();
  for (std::size_t at = line.size() - in.rest().size(); at < line.size(); ++at) {
    if (line[at] == ' ') continue;
    if ((line[at] != 'x' && line[at] != 'X') || at < kFirstColumn || at % 2 != 0) in.refuse_line();
    (*groups_)[mlid].push_back(finder_.port_of(sw, (at - kFirstColumn) / 2, in));
  }
}

void ForwardingReader::read_port_masks(Scanner& in, SwitchIndex sw, Lid mlid) {
  constexpr std::size_t kDigits = 4;
  const std::string_view masks = in.rest();
  if (masks.size() % kDigits != 0 ||
      masks.find_first_not_of("0123456789abcdefABCDEF") != std::string_view::npos)
    in.refuse_line();
  for (std::size_t chunk = 0; chunk < masks.size() / kDigits; ++chunk) {
    const auto mask = std::stoul(std::string(masks.substr(chunk * kDigits, kDigits)), nullptr, 16);
    for (unsigned bit = 0; bit < 16; ++bit) {
      if ((mask >> bit & 1U) != 0)
        (*groups_)[mlid].push_back(finder_.port_of(sw, chunk * 16 + bit, in));
    }
  }
}

void ForwardingReader::read_fdbs(std::string_view text, std::string_view source) {
  Scanner in(text, source,
             R"(a line of opensm.fdbs ("dump_ucast_routes: Switch 0x...", "0x0001 : 003 : ..."))");
  SwitchIndex sw = kNone;
  // A table has a line for every LID, reachable or not.
  const auto check_length = [&] {
    if (sw == kNone || entries_[sw].size() >= fabric_.lid_limit()) return;
    in.refuse("DMP003",
              fmt::format("the table of {} ends before LID {}",
                          in_quotes(fabric_.switches()[sw].name), fabric_.lid_limit() - 1),
              kDumpAgain);
  };
  while (in.next_line()) {
    if (sw != kNone && in.take("0x")) {
      const std::size_t lid = in.hex("LID", kMaxUnicastLid);
      in.expect(":");
      const bool is_routed = !in.take("UNREACHABLE");
      set_entry(sw, lid, is_routed ? in.decimal("port", kNoPort) : kNoPort);
      if (is_routed) in.expect(":");
    } else if (in.take("PLFT_NUM:")) {
      // ibdiagnet numbers a switch's private tables, and only the first is the ordinary one.
      in.decimal("private table", 0);
    } else if (!in.take("LID : Port")) {
      in.expect_through("dump_ucast_routes: Switch");
      check_length();
      sw = start_unicast_table(in);
    }
  }
  check_length();
  end_of_input_ = in.where();
}

void ForwardingReader::read_mcfdbs(std::string_view text, std::string_view source) {
  Scanner in(text, source, R"(a line of opensm.mcfdbs ("Switch 0x...", "0xC000 : 0x001 0x002"))");
  if (!groups_) groups_.emplace();
  for (SwitchIndex sw = kNone; in.next_line();) {
    if (in.take("Switch")) {
      sw = finder_.read_switch(in);
    } else if (!in.take("LID : Out Port")) {
      if (sw == kNone) in.refuse_line();
      MulticastTree& tree = (*groups_)[read_mlid(in)];
      in.expect(":");
      while (!in.rest().empty()) tree.push_back(finder_.port_of(sw, in.hex("port"), in));
    }
  }
}

void ForwardingReader::set_entry(SwitchIndex sw, std::size_t lid, std::uint64_t port) {
  std::vector<PortNumber>& entries = entries_[sw];
  if (entries.size() <= lid) entries.resize(lid + 1, kNoPort);
  entries[lid] = static_cast<PortNumber>(port);
}

void ForwardingReader::note_owner(std::size_t lid, Guid guid, const Scanner& in) {
  if (owners_.size() <= lid) owners_.resize(lid + 1);
  if (raw(guid) != 0) owners_[lid] = {guid, in.where()};
}

std::uint8_t ForwardingReader::lmc_of(PortIndex end, unsigned highest) const {
  const PortIndex delivering = fabric_.delivering_port(end);
  if (delivering == kNone) return 0;
  const std::vector<PortNumber>& entries = entries_[fabric_.port(delivering).node];
  const unsigned base = raw(fabric_.port(end).address.lid);
  unsigned lids = 1;
  while (base + lids < entries.size() && entries[base + lids] == fabric_.port(delivering).number &&
         fabric_.port_with(static_cast<Lid>(base + lids)) == kNone)
    ++lids;
  std::uint8_t lmc = 0;
  while (lmc < highest && 2U << lmc <= lids && base % (2U << lmc) == 0) ++lmc;
  return lmc;
}

// ibroute and dump_fts do not read the last block of a table if it holds one LID only.
Lid ForwardingReader::skipped_lid() const {
  constexpr std::size_t kLidsPerBlock = 64;
  const auto top = static_cast<Lid>(top_);
  const bool is_skipped =
      top_ % kLidsPerBlock == 0 && fabric_.port_with(top) != kNone &&
      std::ranges::none_of(entries_, [&](const auto& entries) { return entries.size() > top_; });
  return is_skipped ? top : kNoLid;
}

Fabric ForwardingReader::with_lids(bool knows_lmc) const {
  const Lid skipped = skipped_lid();
  FabricBuilder builder(fabric_);
  // Entries that were never written may read as port 0, so a switch has at most the hosts' LMC.
  unsigned of_hosts = 0;
  for (auto end = static_cast<PortIndex>(fabric_.ports().size()); end-- > 0;) {
    const Port& port = fabric_.port(end);
    if (port.address.lid == kNoLid) continue;
    Address address = port.address;
    if (!knows_lmc)
      address.lmc = lmc_of(end, port.node < fabric_.switch_count() ? of_hosts : kMaxLmc);
    if (address.lid == skipped) address.lid = kNoLid;
    of_hosts = std::max<unsigned>(of_hosts, address.lmc);
    builder.set_address({port.node, port.number}, address);
  }
  return or_refuse(builder.build(), end_of_input_);
}

void ForwardingReader::check_owners(const Fabric& fabric) const {
  for (std::size_t lid = 0; lid < owners_.size(); ++lid) {
    const Owner& owner = owners_[lid];
    const PortIndex holder = (lid == top_ && skipped_lid() != kNoLid ? fabric_ : fabric)
                                 .port_with(static_cast<Lid>(lid));
    if (owner.where.empty() || holder == finder_.find(owner.guid)) continue;
    refuse_input(
        {"DMP004",
         fmt::format("LID {} belongs to {:#x} here, but in the topology to {}", lid,
                     raw(owner.guid), holder == kNone ? "no port" : fabric.describe(holder)),
         kDumpTogether, owner.where});
  }
}

InstalledTables ForwardingReader::tables(const Fabric& fabric) const {
  const auto missing = std::ranges::find(found_at_, "");
  if (missing != found_at_.end()) {
    const Node& node = fabric.switches()[missing - found_at_.begin()];
    refuse_input({"DMP003",
                  fmt::format("the input ends with no unicast table for {} of {} switches, such as "
                              "{} ({:#x})",
                              std::ranges::count(found_at_, ""), found_at_.size(),
                              in_quotes(node.name), raw(node.guid)),
                  "dump the tables of all switches, as dump_fts does", end_of_input_});
  }
  check_owners(fabric);
  InstalledTables tables;
  tables.forwarding =
      forwarding_of(fabric, std::vector<SwitchTable>(entries_.begin(), entries_.end()));
  if (skipped_lid() != kNoLid) {
    tables.assumed.push_back(
        fmt::format("ibroute and dump_fts leave out a highest LID that is a multiple of 64, so LID "
                    "{} is not judged",
                    top_));
  }
  if (!groups_) return tables;
  tables.groups.emplace();
  for (auto [mlid, tree] : *groups_) {
    std::ranges::sort(tree);
    tree.erase(std::unique(tree.begin(), tree.end()), tree.end());
    if (!tree.empty()) tables.groups->push_back({mlid, kNoSl, std::move(tree)});
  }
  return tables;
}

}  // namespace lanewise
