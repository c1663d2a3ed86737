#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <boost/algorithm/string/case_conv.hpp>
#include <cctype>
#include <cerrno>
#include <cstdlib>
#include <iterator>
#include <sstream>
#include <utility>

#include "routing/torus/conf.hpp"
#include "routing/torus/grid.hpp"

namespace lanewise {
namespace {

using Words = std::span<const std::string>;

struct Number {
  std::uint64_t magnitude;
  bool is_negative;
  char suffix;  // the character after its digits
};

// Decimal, octal or hexadecimal, as in C.
std::optional<Number> leading_number(const std::string& word) {
  const bool is_negative = word.starts_with('-');
  const char* digits = word.c_str() + (is_negative ? 1 : 0);
  char* end = nullptr;
  errno = 0;
  const std::uint64_t magnitude = std::strtoull(digits, &end, 0);
  if (end == digits || errno != 0 || *digits == '-') return std::nullopt;
  return Number{magnitude, is_negative, *end};
}

bool runs_on(const Number& number) {
  return std::isalnum(static_cast<unsigned char>(number.suffix)) != 0;
}

// A seed as written. Its cells are known once the whole file is read.
struct SeedText {
  struct Link {
    Guid common;
    Guid neighbour;
    std::string where;
  };
  struct Dateline {
    Number offset;
    std::string where;
  };
  std::string where;
  std::array<std::array<std::optional<Link>, 2>, TorusConf::kAxes> links{};  // [axis][way]
  std::array<std::optional<Dateline>, TorusConf::kAxes> datelines{};
};

class Reader {
 public:
  Result<TorusConf> read(std::string_view text, std::string_view name) && {
    constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";
    if (text.starts_with(kByteOrderMark)) text.remove_prefix(kByteOrderMark.size());
    if (text.contains('\0'))
      return fail({"TOR001", "the file is not plain text", "save it as UTF-8", std::string(name)});
    std::string lower = boost::to_lower_copy(std::string(text), std::locale::classic());
    if (!lower.contains('\n')) std::ranges::replace(lower, '\r', '\n');
    std::istringstream lines(lower);
    unsigned number = 0;
    for (std::string line; problems_.size() < kMostProblems && std::getline(lines, line);) {
      where_ = fmt::format("{}:{}", name, ++number);
      std::istringstream rest(line.substr(0, line.find('#')));
      const std::vector<std::string> words{std::istream_iterator<std::string>(rest), {}};
      if (!words.empty()) read_line(words[0], Words(words).subspan(1));
    }
    const torus::Grid grid(conf_.axes);
    for (const SeedText& seed : seeds_) {
      if (problems_.empty()) add_seed(seed, grid);
    }
    if (!problems_.empty()) return std::unexpected(std::move(problems_));
    return std::move(conf_);
  }

 private:
  static constexpr std::size_t kMostProblems = 20;

  void complain(const char* code, std::string message, std::string remedy) {
    problems_.push_back({code, std::move(message), std::move(remedy), where_});
  }

  // Words that are left over are ignored, as stock ignores them.
  void read_line(const std::string& keyword, Words words) {
    const unsigned axis = static_cast<unsigned char>(keyword[0]) - unsigned{'x'};
    const std::string_view of_axis =
        axis < TorusConf::kAxes ? std::string_view(keyword).substr(1) : "";
    if (keyword == "torus" || keyword == "mesh") {
      read_shape(keyword == "torus", words);
    } else if (of_axis == "p_link" || of_axis == "m_link") {
      read_link(axis, of_axis == "p_link" ? torus::kUp : torus::kDown, words);
    } else if (of_axis == "_dateline") {
      if (const auto offset = number_in(words, 0, "an offset", kMaxCells, true))
        seed().datelines.at(axis) = {*offset, where_};
    } else if (keyword == "next_seed") {
      starts_seed_ = true;
    } else if (keyword == "port_order") {
      read_port_order(words);
    } else if (keyword == "max_changes") {
      if (const auto count = number_in(words, 0, "a count", kNone))
        conf_.max_changes = static_cast<unsigned>(count->magnitude);
    } else if (keyword == "portgroup_max_ports") {
      number_in(words, 0, "a count", kNone);  // there is no such limit here
    } else {
      constexpr std::size_t kMostShown = 40;
      complain("TOR001",
               fmt::format("no keyword is called {}", in_quotes(keyword.substr(0, kMostShown))),
               "use torus, mesh, xp_link, xm_link, x_dateline (or those of y and z), next_seed, "
               "port_order, portgroup_max_ports or max_changes");
    }
  }

  std::optional<Number> number_in(Words words, std::size_t index, const char* what,
                                  std::uint64_t most, bool is_signed = false) {
    const auto number = index < words.size() ? leading_number(words[index]) : std::nullopt;
    if (number && !runs_on(*number) && number->magnitude <= most &&
        (is_signed || !number->is_negative))
      return number;
    complain("TOR001",
             fmt::format("expected {}, found {}", what,
                         index < words.size() ? in_quotes(words[index]) : "the end of the line"),
             "write a number in decimal, or in hexadecimal after 0x");
    return std::nullopt;
  }

  void read_shape(bool wraps, Words words) {
    if (!conf_.where.empty()) {
      complain("TOR001", "the shape was already given at " + conf_.where, "keep one of the lines");
      return;
    }
    conf_.where = where_;
    std::vector<Axis> axes;
    std::uint64_t cells = 1;
    for (const std::string& word :
         words.first(std::min<std::size_t>(words.size(), TorusConf::kAxes))) {
      const auto radix = leading_number(word);
      if (!radix || radix->is_negative || radix->magnitude == 0 || radix->magnitude > kMaxCells)
        break;
      const bool has_suffix = radix->suffix == 't' || radix->suffix == 'm';
      if (!has_suffix && runs_on(*radix)) break;
      cells *= radix->magnitude;
      axes.push_back({static_cast<unsigned>(radix->magnitude),
                      radix->magnitude > 2 && (has_suffix ? radix->suffix == 't' : wraps)});
    }
    if (axes.size() == TorusConf::kAxes && cells <= kMaxCells) {
      conf_.axes = std::move(axes);
      return;
    }
    complain("TOR001", fmt::format("expected three radices, with a product of 1 to {}", kMaxCells),
             R"(write, say, "torus 8 8 1" or "torus 6t 6t 4m")");
  }

  SeedText& seed() {
    if (std::exchange(starts_seed_, false)) seeds_.push_back({where_});
    return seeds_.back();
  }

  void read_link(unsigned axis, torus::Way way, Words words) {
    constexpr auto kAny = std::numeric_limits<std::uint64_t>::max();
    const auto common = number_in(words, 0, "a switch's node GUID", kAny);
    const auto neighbour = common ? number_in(words, 1, "a second GUID", kAny) : std::nullopt;
    if (common && neighbour) {
      seed().links.at(axis).at(way) = {Guid{common->magnitude}, Guid{neighbour->magnitude}, where_};
    }
  }

  void read_port_order(Words words) {
    conf_.port_order.clear();
    for (std::size_t index = 0; index < words.size(); ++index) {
      const auto port = number_in(words, index, "a port number", kMaxPorts);
      if (!port) return;
      if (!std::ranges::contains(conf_.port_order, port->magnitude))
        conf_.port_order.push_back(static_cast<PortNumber>(port->magnitude));
    }
  }

  // The origin lies at the offsets from the seed.
  Cell cell_of(const SeedText& text, const torus::Grid& grid) {
    Cell cell = 0;
    for (unsigned axis = 0; axis < TorusConf::kAxes; ++axis) {
      const auto& dateline = text.datelines.at(axis);
      if (!dateline) continue;
      const unsigned radix = grid.radix(axis);
      const auto steps = static_cast<unsigned>(dateline->offset.magnitude);
      where_ = dateline->where;
      if (steps < radix) {
        cell = grid.moved_to(cell, axis,
                             dateline->offset.is_negative ? steps : (radix - steps) % radix);
      } else {
        complain("TOR002", fmt::format("the dateline is beyond the radix of {}", radix),
                 fmt::format("give an offset from -{0} to {0}", radix - 1));
      }
    }
    return cell;
  }

  void add_place(TorusConf::Seed& seed, TorusLayout::Place place) {
    const auto clash = std::ranges::find_if(seed.places, [&](const TorusLayout::Place& other) {
      return other.guid == place.guid || other.cell == place.cell;
    });
    if (clash == seed.places.end()) {
      seed.places.push_back(place);
    } else if (*clash != place) {
      complain("TOR002",
               fmt::format("switch {:#x} is not where the seed's other lines leave room for it",
                           raw(place.guid)),
               "start all links of a seed at one switch, end them at different ones, and give none "
               "for an axis of radix 1");
    }
  }

  void add_seed(const SeedText& text, const torus::Grid& grid) {
    where_ = text.where;
    if (conf_.axes.empty()) {
      complain("TOR002", "a seed needs the shape", "add a line such as \"torus 8 8 1\"");
      return;
    }
    const Cell cell = cell_of(text, grid);
    TorusConf::Seed seed{text.where, {}};
    for (unsigned axis = 0; axis < TorusConf::kAxes; ++axis) {
      for (const torus::Way way : {torus::kUp, torus::kDown}) {
        const auto& link = text.links.at(axis).at(way);
        if (!link) continue;
        where_ = link->where;
        add_place(seed, {link->common, cell});
        add_place(seed, {link->neighbour, grid.step(cell, axis, way)});
      }
    }
    if (!seed.places.empty()) conf_.seeds.push_back(std::move(seed));
  }

  TorusConf conf_;
  std::vector<SeedText> seeds_;
  bool starts_seed_ = true;
  std::string where_;
  Diagnostics problems_;
};

}  // namespace

Result<TorusConf> parse_torus_conf(std::string_view text, std::string_view name) {
  return Reader().read(text, name);
}

}  // namespace lanewise
