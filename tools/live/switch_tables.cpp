#include "tools/live/switch_tables.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "qos/path_units.hpp"
#include "routing/formats/unreadable.hpp"
#include "routing/tables/lane_collector.hpp"
#include "tools/progress.hpp"

namespace lanewise {
namespace {

struct Question {
  PortIndex port;
  unsigned modifier;
  PortIndex in = kNone;  // of an SL2VL table
};

using Block = std::span<const std::uint8_t>;

void ask(const Discovery& subnet, MadPort& port, std::string_view table, unsigned attribute,
         const std::vector<Question>& questions,
         const std::function<void(const Question&, Block)>& take) {
  Progress progress(fmt::format("reading {} tables", table), questions.size());
  port.exchange(
      questions.size(),
      [&](std::size_t i) {
        return subnet.get(questions[i].port, attribute, questions[i].modifier);
      },
      [&](std::size_t i, const MadAnswer& answer) {
        if (answer.status != 0) {
          refuse_live(fmt::format("{} does not give its {} table: {}",
                                  subnet.fabric().describe(questions[i].port), table,
                                  answer.status == MadAnswer::kTimedOut
                                      ? "no answer"
                                      : fmt::format("status {:#x}", answer.status)),
                      "try again when the fabric is quiet; give --m-key if it has one");
        }
        take(questions[i], answer.data);
        progress.advance();
      });
}

unsigned word_at(Block block, std::size_t place) {
  return block[2 * place] << 8U | block[2 * place + 1];
}

// A port with one data VL need have neither SL2VL nor arbitration tables.
bool has_lane_tables(const Discovery& subnet, PortIndex index) {
  constexpr unsigned kMapsSls = 1U << 6U;
  const Port& port = subnet.fabric().port(index);
  if (!subnet.can_reach(index) || subnet.port_info(index, IB_PORT_VL_CAP_F) <= 1) return false;
  if (port.node >= subnet.fabric().switch_count())
    return port.peer != kNone && (subnet.port_info(index, IB_PORT_CAPMASK_F) & kMapsSls) != 0;
  return port.number == 0 ? subnet.switch_info(port.node, IB_SW_ENHANCED_PORT0_F) != 0
                          : port.peer != kNone;
}

void read_sl_to_vl(const Discovery& subnet, MadPort& port, LaneCollector& lanes) {
  const Fabric& fabric = subnet.fabric();
  std::vector<Question> questions;
  for (std::uint32_t node = 0; node < fabric.nodes().size(); ++node) {
    for (const auto& [in, out] : turns_in(fabric, node)) {
      const unsigned ports = fabric.port(in).number << 8U | fabric.port(out).number;
      if (has_lane_tables(subnet, out))
        questions.push_back({out, node < fabric.switch_count() ? ports : 0, in});
    }
  }
  ask(subnet, port, "SL2VL", IB_ATTR_SLVL_TABLE, questions,
      [&](const Question& question, Block block) {
        SlToVl map{};
        for (unsigned sl = 0; sl < kSlCount; ++sl)
          map[sl] = static_cast<Vl>(block[sl / 2] >> (sl % 2 == 0 ? 4U : 0U) & 0xFU);
        lanes.set_map(question.in, question.port, map);
      });
}

void read_arbitration(const Discovery& subnet, MadPort& port, LaneCollector& lanes) {
  constexpr unsigned kPerBlock = 32;
  constexpr unsigned kFirstHighBlock = 3;  // the low table is in blocks 1 and 2
  const Fabric& fabric = subnet.fabric();
  std::vector<Question> questions;
  std::map<PortIndex, Arbitration> tables;
  for (PortIndex index = 0; index < fabric.ports().size(); ++index) {
    if (!has_lane_tables(subnet, index) || fabric.port(index).lanes.vls == 1) continue;
    const auto add = [&](std::vector<ArbitrationEntry>& table, MAD_FIELDS size, unsigned first) {
      table.resize(std::min(subnet.port_info(index, size), 2 * kPerBlock));
      for (unsigned block = 0; block * kPerBlock < static_cast<unsigned>(table.size()); ++block)
        questions.push_back({index, (first + block) << 16U | fabric.port(index).number});
    };
    add(tables[index].low, IB_PORT_VL_ARBITRATION_LOW_CAP_F, 1);
    add(tables[index].high, IB_PORT_VL_ARBITRATION_HIGH_CAP_F, kFirstHighBlock);
  }
  ask(subnet, port, "arbitration", IB_ATTR_VL_ARBITRATION, questions,
      [&](const Question& question, Block block) {
        const unsigned number = question.modifier >> 16U;
        Arbitration& both = tables[question.port];
        auto& table = number < kFirstHighBlock ? both.low : both.high;
        const std::size_t first = number % 2 == 1 ? 0 : kPerBlock;
        for (std::size_t i = 0; i < kPerBlock && first + i < table.size(); ++i)
          table[first + i] = {static_cast<Vl>(block[2 * i] & 0xFU), block[2 * i + 1]};
      });
  for (auto& [index, table] : tables) lanes.set_arbitration(index, std::move(table));
}

}  // namespace

Matrix<PortNumber> read_forwarding(const Discovery& subnet, MadPort& port) {
  const Fabric& fabric = subnet.fabric();
  // A switch discards what is for a LID above its top.
  const auto limit_of = [&](SwitchIndex sw) {
    return std::min<std::size_t>(fabric.lid_limit(),
                                 subnet.switch_info(sw, IB_SW_LINEAR_FDB_TOP_F) + 1);
  };
  std::vector<Question> questions;
  for (SwitchIndex sw = 0; sw < fabric.switch_count(); ++sw) {
    for (unsigned first = 0; first < limit_of(sw); first += IB_SMP_DATA_SIZE)
      questions.push_back({fabric.port_index(sw, 0), first / IB_SMP_DATA_SIZE});
  }
  Matrix<PortNumber> forwarding(fabric.lid_limit(), fabric.switch_count(), kNoPort);
  ask(subnet, port, "forwarding", IB_ATTR_LINEARFORWTBL, questions,
      [&](const Question& question, Block block) {
        const SwitchIndex sw = fabric.port(question.port).node;
        const std::size_t first = std::size_t{question.modifier} * IB_SMP_DATA_SIZE;
        for (std::size_t lid = first; lid < std::min(first + block.size(), limit_of(sw)); ++lid)
          forwarding[lid][sw] = block[lid - first];
      });
  return forwarding;
}

std::vector<MulticastGroup> read_multicast(const Discovery& subnet, MadPort& port) {
  constexpr unsigned kPerBlock = 32;
  constexpr unsigned kPortsPerMask = 16;
  constexpr unsigned kPositionShift = 28;
  constexpr unsigned kFirst = kMaxUnicastLid + 1;
  const Fabric& fabric = subnet.fabric();
  const auto count_of = [&](SwitchIndex sw) {
    const unsigned top = subnet.switch_info(sw, IB_SW_MCAST_FDB_TOP_F);
    const unsigned room = std::min(subnet.switch_info(sw, IB_SW_MCAST_FDB_CAP_F), 0xFFFF - kFirst);
    return top < kMaxUnicastLid ? room : std::min(room, top + 1 - kFirst);
  };
  std::vector<Question> questions;
  for (SwitchIndex sw = 0; sw < fabric.switch_count(); ++sw) {
    for (unsigned position = 0; position <= fabric.switches()[sw].port_count / kPortsPerMask;
         ++position) {
      for (unsigned block = 0; block * kPerBlock < count_of(sw); ++block)
        questions.push_back({fabric.port_index(sw, 0), position << kPositionShift | block});
    }
  }
  std::map<Lid, MulticastTree> trees;
  ask(subnet, port, "multicast", IB_ATTR_MULTICASTFORWTBL, questions,
      [&](const Question& question, Block block) {
        const SwitchIndex sw = fabric.port(question.port).node;
        const unsigned first = (question.modifier & 0xFFFFU) * kPerBlock;
        for (unsigned bit = 0; bit < kPerBlock * kPortsPerMask; ++bit) {
          const unsigned entry = bit / kPortsPerMask;
          const unsigned number =
              (question.modifier >> kPositionShift) * kPortsPerMask + bit % kPortsPerMask;
          if ((word_at(block, entry) >> bit % kPortsPerMask & 1U) != 0 &&
              first + entry < count_of(sw) && number <= fabric.switches()[sw].port_count)
            trees[static_cast<Lid>(kFirst + first + entry)].push_back(question.port + number);
        }
      });
  std::vector<MulticastGroup> groups;
  for (auto& [mlid, tree] : trees) {
    std::ranges::sort(tree);
    groups.push_back({mlid, kNoSl, std::move(tree)});
  }
  return groups;
}

std::vector<SaSetup::Partition> read_partitions(const Discovery& subnet, MadPort& port) {
  constexpr unsigned kPerBlock = 32;
  const Fabric& fabric = subnet.fabric();
  std::vector<Question> questions;
  for (PortIndex index = 0; index < fabric.ports().size(); ++index) {
    if (fabric.port(index).address.lid == kNoLid || !subnet.can_reach(index)) continue;
    const unsigned room = subnet.node_info(fabric.port(index).node, IB_NODE_PARTITION_CAP_F);
    for (unsigned block = 0; block * kPerBlock < room; ++block) questions.push_back({index, block});
  }
  std::map<std::uint16_t, SaSetup::Partition> by_pkey;
  ask(subnet, port, "partition", IB_ATTR_PKEY_TBL, questions,
      [&](const Question& question, Block block) {
        for (unsigned i = 0; i < kPerBlock; ++i) {
          const auto pkey = static_cast<Pkey>(word_at(block, i));
          if (base_of(pkey) == 0) continue;
          SaSetup::Partition& partition = by_pkey[base_of(pkey)];
          (is_full(pkey) ? partition.full : partition.limited)
              .push_back(fabric.port(question.port).address.guid);
        }
      });
  std::vector<SaSetup::Partition> partitions;
  for (auto& [pkey, partition] : by_pkey) {
    partition.pkey = pkey;
    std::ranges::sort(partition.full);
    std::ranges::sort(partition.limited);
    partitions.push_back(std::move(partition));
  }
  return partitions;
}

LaneTables read_lanes(const Discovery& subnet, MadPort& port) {
  LaneCollector lanes(subnet.fabric());
  read_sl_to_vl(subnet, port, lanes);
  read_arbitration(subnet, port, lanes);
  return or_refuse(lanes.build(), "--live");
}

}  // namespace lanewise
