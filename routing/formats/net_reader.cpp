#include <fmt/core.h>

#include <array>
#include <bitset>
#include <unordered_map>

#include "routing/fabric/builder.hpp"
#include "routing/formats/net_file.hpp"
#include "routing/formats/net_line.hpp"
#include "routing/formats/scanner.hpp"

namespace lanewise {
namespace {

constexpr std::size_t kMaxLineLength = 4096;

class NetReader {
 public:
  explicit NetReader(std::string_view source) : source_(source) {}

  Result<Fabric> read(std::string_view text, MissingLids missing) {
    for (Scanner in(text, source_); in.next_line();) {
      if (take_chatter(in)) continue;
      line_number_ = in.line_number();
      if (auto taken = take(in.line()); !taken) return std::unexpected(taken.error());
    }
    if (nodes_.empty()) {
      return fail({"NET002", "no Switch, Ca or Rt record",
                   "give it the output of ibnetdiscover, or an ibsim file", std::string(source_)});
    }
    for (const Cable& cable : cables_) {
      if (auto joined = join(cable); !joined) return std::unexpected(joined.error());
    }
    return (missing == MissingLids::assign ? builder_.assign_missing_lids() : Result<void>{})
        .and_then([&] { return builder_.build(); })
        .transform_error([&](Diagnostics problems) {
          for (Diagnostic& problem : problems) problem.where = source_;
          return problems;
        });
  }

 private:
  struct KnownNode {
    std::uint32_t handle;
    NodeKind kind;
    Guid guid;
    std::uint64_t port_count;
    std::bitset<kMaxPorts + 1> listed{};  // the ports that have a line
  };
  struct Cable {
    FabricBuilder::PortRef from;
    std::string_view peer_id;
    std::uint64_t peer_port;
    LinkRate rate;
    std::size_t line_number;
    bool is_discovered;  // the line has ibnetdiscover's comment
  };
  struct GuidCounter {
    std::uint64_t base;
    std::uint64_t next = base;
  };

  [[nodiscard]] std::unexpected<Diagnostics> refuse(std::string code, std::string message,
                                                    std::string remedy) const {
    return fail({std::move(code), std::move(message), std::move(remedy),
                 fmt::format("{}:{}", source_, line_number_)});
  }

  [[nodiscard]] Result<void> check_range(std::string_view what, std::uint64_t value,
                                         std::uint64_t low, std::uint64_t high) const {
    if (value >= low && value <= high) return {};
    return refuse("NET003", fmt::format("{} {} is out of range", what, value),
                  fmt::format("use {} to {}", low, high));
  }

  Result<void> take(std::string_view text) {
    const auto line = text.size() <= kMaxLineLength ? parse_net_line(text) : std::nullopt;
    if (!line) {
      return refuse("NET001", fmt::format("cannot read {}", in_quotes(text.substr(0, 60))),
                    R"(expected a node (Switch 36 "name") or a cable ([1] "peer"[2]), in UTF-8)");
    }
    switch (line->kind) {
      case NetLine::Kind::node:
        return take_node(*line);
      case NetLine::Kind::cable:
        return take_cable(*line);
      case NetLine::Kind::defaults:
        // An extended speed outranks a plain one, whichever is set first.
        if (line->speed && default_rate_.speed >= LaneSpeed::fdr && *line->speed < LaneSpeed::fdr)
          return {};
        return rate_of(*line).transform([&](LinkRate rate) { default_rate_ = rate; });
      case NetLine::Kind::next_guid: {
        GuidCounter& counter = guids_.at(raw(line->node_kind));
        if (!line->guid_is_offset) counter.base = *line->guid;
        counter.next = counter.base + (line->guid_is_offset ? *line->guid : 0);
        break;
      }
      case NetLine::Kind::ignored:
        break;
    }
    return {};
  }

  Result<void> take_node(const NetLine& line) {
    if (auto valid = check_range("port count", line.number, 1, kMaxPorts); !valid) return valid;
    if (auto valid = check_range("node number", nodes_.size() + 1, 1, kMaxUnicastLid); !valid)
      return valid;
    const bool is_switch = line.node_kind == NodeKind::switch_node;
    std::uint64_t& next_guid = guids_.at(raw(line.node_kind)).next;
    const Guid guid{next_guid};
    next_guid += is_switch ? 1 : line.number + 1;
    const std::uint32_t handle = builder_.add_node(
        line.node_kind, guid, std::string(line.description.empty() ? line.id : line.description),
        static_cast<PortNumber>(line.number));
    const auto [node, is_new] =
        nodes_.emplace(line.id, KnownNode{handle, line.node_kind, guid, line.number});
    current_ = &node->second;
    if (!is_new) {
      return refuse("NET004", fmt::format("a second node is called {}", in_quotes(line.id)),
                    "rename or remove one");
    }
    if (const auto other = guid_lines_.emplace(guid, line_number_); !other.second)
      return refuse_clash(fmt::format("GUID {:#x}", raw(guid)), other.first->second);
    return is_switch ? take_address({handle, 0}, guid, line) : Result<void>{};
  }

  Result<void> take_cable(const NetLine& line) {
    if (current_ == nullptr)
      return refuse("NET005", "a cable comes before any node",
                    "put it under its Switch, Ca or Rt line");
    if (auto valid = check_range("port", line.number, 1, current_->port_count); !valid)
      return valid;
    const FabricBuilder::PortRef port{current_->handle, static_cast<PortNumber>(line.number)};
    return rate_of(line).and_then([&](LinkRate rate) {
      cables_.push_back(
          {port, line.id, line.peer_port, rate, line_number_, !line.speed_name.empty()});
      current_->listed.set(line.number);
      if (current_->kind == NodeKind::switch_node) return Result<void>{};
      return take_address(port, Guid{line.guid.value_or(raw(current_->guid) + line.number)}, line);
    });
  }

  Result<void> take_address(FabricBuilder::PortRef port, Guid guid, const NetLine& line) {
    const std::uint64_t lid = line.lid.value_or(0);
    return check_range("LID", lid, 0, kMaxUnicastLid)
        .and_then([&] { return check_range("LMC", line.lmc, 0, kMaxLmc); })
        .and_then([&] {
          const Address address{guid, static_cast<Lid>(lid), static_cast<std::uint8_t>(line.lmc)};
          builder_.set_address(port, address);
          return claim_lids(address);
        });
  }

  // The builder would find these clashes too, but not their lines.
  Result<void> claim_lids(const Address& address) {
    for (unsigned offset = 0; offset < address.lid_count(); ++offset) {
      const auto other = lid_lines_.emplace(address.lid_at(offset), line_number_);
      if (!other.second)
        return refuse_clash(fmt::format("LID {}", raw(address.lid_at(offset))),
                            other.first->second);
    }
    return {};
  }

  [[nodiscard]] std::unexpected<Diagnostics> refuse_clash(std::string_view what,
                                                          std::size_t line) const {
    return refuse("NET010", fmt::format("line {} already has {}", line, what),
                  "change one of the two");
  }

  [[nodiscard]] Result<LinkRate> rate_of(const NetLine& line) const {
    if (!line.speed && !line.speed_name.empty()) {
      return refuse("NET008", fmt::format("no speed is called {}", in_quotes(line.speed_name)),
                    "use one from SDR to XDR");
    }
    const std::uint64_t width = line.width.value_or(default_rate_.width);
    return check_range("width", width, 1, 12).transform([&] {
      return LinkRate{static_cast<std::uint8_t>(width), line.speed.value_or(default_rate_.speed)};
    });
  }

  Result<void> join(const Cable& cable) {
    line_number_ = cable.line_number;
    const auto peer = nodes_.find(cable.peer_id);
    if (peer == nodes_.end()) {
      return refuse("NET006", fmt::format("no node is called {}", in_quotes(cable.peer_id)),
                    "check the name, and that the file is complete");
    }
    if (auto valid = check_range("peer port", cable.peer_port, 1, peer->second.port_count); !valid)
      return valid;
    // People may list a cable once, but ibnetdiscover lists it at both ends.
    if (cable.is_discovered && !peer->second.listed[cable.peer_port]) {
      return refuse(
          "NET009",
          fmt::format("{}[{}], the other end of this cable, has no line of its own",
                      in_quotes(cable.peer_id), cable.peer_port),
          "the file is cut short or was edited; list a cable at both ends, or at neither");
    }
    if (builder_.connect(cable.from,
                         {peer->second.handle, static_cast<PortNumber>(cable.peer_port)},
                         cable.rate))
      return {};
    return refuse("NET007",
                  fmt::format("the cable to {}[{}] disagrees with another line",
                              in_quotes(cable.peer_id), cable.peer_port),
                  "a port takes one cable, and both ends must name each other");
  }

  std::string_view source_;
  std::size_t line_number_ = 0;
  FabricBuilder builder_;
  std::unordered_map<std::string_view, KnownNode> nodes_;
  KnownNode* current_ = nullptr;
  std::vector<Cable> cables_;
  std::unordered_map<Guid, std::size_t> guid_lines_;
  std::unordered_map<Lid, std::size_t> lid_lines_;
  LinkRate default_rate_;
  // By NodeKind. Hosts and switches are numbered as ibsim numbers them.
  std::array<GuidCounter, 3> guids_{{{0x100000}, {0x300000}, {0x200000}}};
};

}  // namespace

Result<Fabric> read_net_file(std::string_view text, std::string_view source, MissingLids missing) {
  return NetReader(source).read(text, missing);
}

}  // namespace lanewise
