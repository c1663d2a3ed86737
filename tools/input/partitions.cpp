#include "tools/input/partitions.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <boost/algorithm/string/predicate.hpp>

#include "qos/path_units.hpp"
#include "routing/formats/port_finder.hpp"
#include "tools/input/opensm_conf.hpp"

namespace lanewise {
namespace {

enum class Membership : std::uint8_t { limited, full, both };

// NAME or NAME=VALUE
struct Item {
  std::string_view name;
  std::string_view value;

  // OpenSM takes any start of a keyword for it.
  [[nodiscard]] bool is(std::string_view keyword) const {
    return !name.empty() && boost::istarts_with(keyword, name);
  }
};

// Takes what comes before `separator`, and the separator too.
std::string_view take_until(std::string_view& text, char separator) {
  const std::string_view taken = text.substr(0, text.find(separator));
  text.remove_prefix(std::min(text.size(), taken.size() + 1));
  return trimmed(taken);
}

Item take_item(std::string_view& text) {
  std::string_view item = take_until(text, ',');
  const std::string_view name = take_until(item, '=');
  return {name, trimmed(item)};
}

Membership membership_named(std::string_view name) {
  const Item word{name, ""};
  if (word.is("both")) return Membership::both;
  return word.is("full") ? Membership::full : Membership::limited;
}

class PartitionReader {
 public:
  PartitionReader(const InputFile& file, const Fabric& fabric, Guid manager, bool allows_both)
      : in_(file.text, file.name), manager_(manager), allows_both_(allows_both) {
    for (const Port& port : fabric.ports()) {
      if (is_end_port(fabric, port)) kinds_[port.address.guid] = fabric.nodes()[port.node].kind;
    }
    Draft& fallback = drafts_[kPkeyBase];
    fallback.name = "Default";
    for (const auto& port : kinds_) join(fallback, port.first, Membership::limited);
    join(fallback, manager_, Membership::full);
  }

  Partitions read() && {
    while (in_.next_line()) {
      for (std::string_view line = in_.line().substr(0, in_.line().find('#'));
           !trimmed(line).empty();) {
        const bool is_closed = line.contains(';');
        read_part(take_until(line, ';'));
        if (is_closed) current_ = nullptr;
      }
    }
    if (current_ != nullptr) refuse("the last partition has no ';', so the file may be cut short");
    for (const auto& [pkey, draft] : drafts_) {
      if (draft.members.empty()) continue;
      SaSetup::Partition& partition =
          result_.list.emplace_back(SaSetup::Partition{pkey, draft.name, draft.sl});
      for (const auto& [guid, membership] : draft.members) {
        if (membership != Membership::limited) partition.full.push_back(guid);
        if (membership != Membership::full) partition.limited.push_back(guid);
      }
    }
    return std::move(result_);
  }

 private:
  struct Draft {
    std::string name;
    Sl sl{};
    std::map<Guid, Membership> members;
  };

  [[noreturn]] void refuse(std::string message) const {
    in_.refuse("CFG004", std::move(message), "write NAME=PKEY[,FLAG]... : PORT[=full], ... ;");
  }

  [[nodiscard]] Sl sl_in(const Item& item) const {
    const auto sl = c_number(item.value);
    if (!sl || *sl >= kSlCount)
      refuse(fmt::format("{} is no SL from 0 to 15", in_quotes(item.value)));
    return static_cast<Sl>(*sl);
  }

  void join(Draft& draft, Guid port, Membership membership) const {
    if (kinds_.contains(port))
      draft.members[port] =
          membership == Membership::both && !allows_both_ ? Membership::full : membership;
  }

  [[nodiscard]] std::uint16_t pkey_for(const Item& title) const {
    const auto given = title.value.empty() ? 0 : c_number(title.value);
    if (!given || *given > UINT16_MAX) refuse(fmt::format("{} is no pkey", in_quotes(title.value)));
    if ((*given & kPkeyBase) != 0) return *given & kPkeyBase;
    for (const auto& [pkey, draft] : drafts_) {
      if (!title.name.empty() && draft.name == title.name) return pkey;
    }
    std::uint16_t free = 1;
    while (free < kPkeyBase && drafts_.contains(free)) ++free;
    return free;
  }

  void read_heading(std::string_view heading) {
    Item title = take_item(heading);
    if (title.value.empty() && c_number(title.name)) title = {"", title.name};
    const auto [draft, is_new] = drafts_.try_emplace(pkey_for(title));
    current_ = &draft->second;
    if (is_new) current_->name = title.name;
    current_->sl = Sl{0};
    usual_ = Membership::limited;
    while (!heading.empty()) {
      const Item flag = take_item(heading);
      if (boost::iequals(flag.name, "sl")) current_->sl = sl_in(flag);
      if (flag.is("defmember")) usual_ = membership_named(flag.value);
    }
  }

  // What one line has of one partition.
  void read_part(std::string_view text) {
    if (current_ == nullptr) {
      if (text.empty()) return;
      if (!text.contains(':')) refuse("there is no ':' after the partition's name");
      read_heading(take_until(text, ':'));
    }
    while (!text.empty()) {
      const Item item = take_item(text);
      if (!boost::iequals(item.name, "mgid")) {
        add_ports(item);
        continue;
      }
      while (!text.empty()) {
        if (const Item flag = take_item(text); boost::iequals(flag.name, "sl"))
          result_.group_sls.set(raw(sl_in(flag)));
      }
    }
  }

  void add_ports(const Item& item) {
    if (item.name.empty() || item.is("NONE")) return;
    const Membership membership = item.value.empty() ? usual_ : membership_named(item.value);
    for (const auto& [word, kind] : {std::pair("ALL_CAS", NodeKind::host),
                                     {"ALL_SWITCHES", NodeKind::switch_node},
                                     {"ALL_ROUTERS", NodeKind::router}}) {
      if (!item.is(word)) continue;
      for (const auto& port : kinds_) {
        if (item.is("ALL") || port.second == kind) join(*current_, port.first, membership);
      }
      return;
    }
    const auto guid = item.is("SELF") ? raw(manager_) : c_number(item.name);
    if (!guid) refuse(fmt::format("{} is no port GUID", in_quotes(item.name)));
    join(*current_, Guid{*guid}, membership);
  }

  Scanner in_;
  Guid manager_;
  bool allows_both_;
  std::map<Guid, NodeKind> kinds_;  // of the end ports
  std::map<std::uint16_t, Draft> drafts_;
  Draft* current_ = nullptr;
  Membership usual_ = Membership::limited;
  Partitions result_;
};

}  // namespace

Partitions read_partition_file(const InputFile& file, const Fabric& fabric, Guid manager,
                               bool allows_both_pkeys) {
  // OpenSM takes a file that defines nothing for none.
  if (!Scanner(file.text, file.name).next_line()) return {default_partitions(fabric), {}};
  return PartitionReader(file, fabric, manager, allows_both_pkeys).read();
}

std::vector<SaSetup::Partition> default_partitions(const Fabric& fabric) {
  return read_partition_file({"", "Default=0x7fff: ALL=full;"}, fabric, Guid{}, false).list;
}

}  // namespace lanewise
