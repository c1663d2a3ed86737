// Unicast and multicast forwarding tables, from any number of files.
#pragma once

#include <map>

#include "routing/formats/port_finder.hpp"
#include "routing/tables/installed.hpp"

namespace lanewise {

// Every function throws Unreadable.
class ForwardingReader {
 public:
  // Keeps a reference to the fabric, and to the names of the sources.
  explicit ForwardingReader(const Fabric& fabric);

  // The output of ibroute and dump_fts, with or without -M, -a and -n; and opensm-lfts.dump.
  void read_ibroute(std::string_view text, std::string_view source);
  void read_fdbs(std::string_view text, std::string_view source);    // opensm.fdbs
  void read_mcfdbs(std::string_view text, std::string_view source);  // opensm.mcfdbs

  // The fabric with the LIDs that the tables are for. Unless it `knows_lmc`, they show that too.
  [[nodiscard]] Fabric with_lids(bool knows_lmc) const;

  // `fabric` is the constructor's or that of with_lids.
  [[nodiscard]] InstalledTables tables(const Fabric& fabric) const;

 private:
  struct Owner {
    Guid guid{};
    std::string where;
  };

  SwitchIndex start_unicast_table(Scanner& in);
  void read_unicast_table(Scanner& in);
  void read_multicast_table(Scanner& in);
  void read_port_columns(Scanner& in, SwitchIndex sw, Lid mlid);
  void read_port_masks(Scanner& in, SwitchIndex sw, Lid mlid);
  void set_entry(SwitchIndex sw, std::size_t lid, std::uint64_t port);
  void note_owner(std::size_t lid, Guid guid, const Scanner& in);
  [[nodiscard]] std::uint8_t lmc_of(PortIndex end, unsigned highest) const;
  [[nodiscard]] Lid skipped_lid() const;
  void check_owners(const Fabric& fabric) const;

  const Fabric& fabric_;
  PortFinder finder_;
  std::vector<std::vector<PortNumber>> entries_;  // [switch][LID]
  std::vector<std::string> found_at_;             // by switch: where its unicast table starts
  std::vector<Owner> owners_;                     // by LID, as the tables have them
  std::optional<std::map<Lid, MulticastTree>> groups_;
  std::string end_of_input_;
  std::size_t top_ = 0;  // the highest LID that an ibroute heading promises
};

}  // namespace lanewise
