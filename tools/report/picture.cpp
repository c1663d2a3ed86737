#include "tools/report/picture.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "tools/report/markup.hpp"

namespace lanewise::page {
namespace {

constexpr std::uint64_t kShades = 6;  // the style sheet has a class for each, and one for idle

// The cables between two switches.
struct Bundle {
  SwitchIndex from = 0;
  SwitchIndex to = 0;
  unsigned cables = 0;
  std::uint64_t load = 0;  // of the busiest, in its busier direction
};

std::vector<Bundle> bundles_of(const Fabric& fabric, std::span<const std::uint64_t> load) {
  std::map<std::pair<SwitchIndex, SwitchIndex>, Bundle> by_ends;
  for (PortIndex index = 0; index < load.size(); ++index) {
    const Port& port = fabric.port(index);
    if (!fabric.is_trunk(index) || port.peer < index) continue;
    Bundle& bundle = by_ends[{port.node, port.peer_switch}];
    bundle = {port.node, port.peer_switch, bundle.cables + 1,
              std::max({bundle.load, load[index], load[port.peer]})};
  }
  std::vector<Bundle> bundles;
  bundles.reserve(by_ends.size());
  for (const auto& entry : by_ends) bundles.push_back(entry.second);
  // The busiest are drawn last, and so lie on top.
  std::ranges::stable_sort(bundles, {}, &Bundle::load);
  return bundles;
}

std::string xy(Point point) { return fmt::format("{:.1f} {:.1f}", point.x, point.y); }

class Picture {
 public:
  Picture(const Fabric& fabric, const Layout& layout, const Judgement& judgement)
      : fabric_(fabric),
        layout_(layout),
        loop_(judgement.loop),
        bundles_(bundles_of(fabric, judgement.load)),
        most_(bundles_.empty() ? 0 : bundles_.back().load),
        radius_(std::min(9.0, layout.spacing * (is_grid() ? 0.14 : 0.36))),
        font_(std::min(12.0, layout.spacing * (is_grid() ? 0.15 : 0.75))) {}

  [[nodiscard]] std::string draw() const {
    // Many lines that cross must be thin and faint for the busiest to show.
    const double crowd = is_grid() ? 1 : std::max(1.0, static_cast<double>(bundles_.size()) / 150);
    std::string svg = fmt::format(
        R"(<svg id="fabric" class="{}" role="img" aria-label="Switches and cables" )"
        R"(viewBox="0 0 {} {:.0f}" data-font="{:.2f}" style="--line:{:.2f}px;--ink:{:.2f}">)"
        R"(<defs><marker id="arrow" viewBox="0 0 6 6" refX="6" refY="3" markerWidth="9" )"
        R"(markerHeight="9" markerUnits="userSpaceOnUse" orient="auto"><path d="M0 0L6 3L0 6z"/>)"
        "</marker></defs>\n",
        std::array{"tree", "grid", "circle"}.at(raw(layout_.kind)), Layout::kWidth, layout_.height,
        font_, std::max(0.6, 2.2 / std::sqrt(crowd)), crowd > 1 ? 0.7 : 1);
    for (const Layout::Heading& heading : layout_.headings) {
      svg += fmt::format(R"(<text class="heading" x="{:.1f}" y="{:.1f}">{}</text>)", heading.at.x,
                         heading.at.y, heading.text);
    }
    for (const Bundle& bundle : bundles_) svg += draw_bundle(bundle);
    for (SwitchIndex sw = 0; sw < fabric_.switch_count(); ++sw) svg += draw_switch(sw);
    for (std::size_t step = 0; step < loop_.size(); ++step) svg += draw_loop_step(step);
    return controls() + svg + "</svg>\n" + legend();
  }

 private:
  [[nodiscard]] bool is_grid() const { return layout_.kind == Layout::Kind::grid; }
  [[nodiscard]] Point at(SwitchIndex sw) const { return layout_.places[sw].at; }
  [[nodiscard]] std::string name(SwitchIndex sw) const {
    return shown(fabric_.switches()[sw].name);
  }

  [[nodiscard]] std::string shape_of(const Bundle& bundle) const {
    const Point from = at(bundle.from);
    const Point to = at(bundle.to);
    if (const auto stub = layout_.stub(bundle.from, bundle.to)) {
      return fmt::format("M{}l{}M{}l{}", xy(from), xy(*stub), xy(to),
                         xy(*layout_.stub(bundle.to, bundle.from)));
    }
    Point bend = (from + to) * 0.5;
    const double length = std::hypot(to.x - from.x, to.y - from.y);
    if (layout_.kind == Layout::Kind::circle) {
      const Point centre{Layout::kWidth / 2, layout_.height / 2};
      bend = bend + (centre - bend) * std::min(0.5, 0.03 + length / layout_.height);
    } else if (layout_.kind == Layout::Kind::tree && from.y == to.y) {
      bend.y -= std::min(90.0, 15 + length / 4);
    }
    return fmt::format("M{}Q{} {}", xy(from), xy(bend), xy(to));
  }

  [[nodiscard]] std::string draw_bundle(const Bundle& bundle) const {
    return fmt::format(
        R"(<path class="cable s{}" data-a="{}" data-b="{}" data-load="{}" d="{}">)"
        "<title>{} &#8211; {}: {}{} host pairs</title></path>\n",
        bundle.load == 0 ? 0 : (bundle.load * kShades + most_ - 1) / most_, bundle.from, bundle.to,
        bundle.load, shape_of(bundle), name(bundle.from), name(bundle.to),
        bundle.cables > 1 ? fmt::format("{} cables, the busiest with ", bundle.cables) : "",
        bundle.load);
  }

  // A managed switch calls itself "MF0;NAME:MODEL/U1". Others put the vendor first, so the end of
  // a long description tells the most.
  [[nodiscard]] std::string label_of(SwitchIndex sw) const {
    constexpr std::size_t kLongest = 16;
    std::string_view text = fabric_.switches()[sw].name;
    if (text.starts_with("MF") && text.find(';') < text.find(':')) {
      text.remove_prefix(text.find(';') + 1);
      text = text.substr(0, text.find(':'));
    }
    if (text.size() <= kLongest) return shown(text);
    text.remove_prefix(text.size() - kLongest + 1);
    // Not from the middle of a character.
    while (!text.empty() && (static_cast<unsigned char>(text.front()) & 0xC0U) == 0x80U)
      text.remove_prefix(1);
    return "&#8230;" + shown(text);
  }

  [[nodiscard]] std::string draw_switch(SwitchIndex sw) const {
    const Node& node = fabric_.switches()[sw];
    const double angle = layout_.places[sw].label_angle;
    const bool points_left = angle > 90 && angle < 270;
    return fmt::format(
        R"svg(<g class="switch" data-id="{}" transform="translate({})"><title>{})svg"
        "\nGUID {:#x}, LID {}, {} hosts</title>"
        R"svg(<circle r="{:.2f}"/><text transform="rotate({:.0f})" x="{:.2f}" font-size="{:.2f}" )svg"
        "text-anchor=\"{}\">{}</text></g>\n",
        sw, xy(at(sw)), name(sw), raw(node.guid), raw(fabric_.port(node.first_port).address.lid),
        fabric_.hosts_on(sw).size(), radius_, points_left ? angle - 180 : angle,
        radius_ * (points_left ? -1.5 : 1.5), font_, points_left ? "end" : "start", label_of(sw));
  }

  [[nodiscard]] std::string draw_loop_step(std::size_t step) const {
    const Port& port = fabric_.port(loop_[step] / kSlCount);
    const Point from = at(port.node);
    const Point way = at(port.peer_switch) - from;
    const double length = std::max(1.0, std::hypot(way.x, way.y));
    // Bent to one side, so that a step and its way back stay apart.
    const Point bend = from + way * 0.5 + Point{way.y, -way.x} * std::min(0.2, 25 / length);
    const Point tip = from + way * (1 - radius_ / length);
    const Point middle = (from + tip) * 0.25 + bend * 0.5;
    return fmt::format(
        R"(<g class="loop"><title>Step {0}: {1} VL{2}</title><path d="M{3}Q{4} {5}"/>)"
        "<text x=\"{6:.1f}\" y=\"{7:.1f}\">{0}</text></g>\n",
        step + 1, escaped(fabric_.describe(loop_[step] / kSlCount)), loop_[step] % kSlCount,
        xy(from), xy(bend), xy(tip), middle.x, middle.y);
  }

  // Among thousands of lines that cross, only the busiest can be told apart.
  [[nodiscard]] std::uint64_t least_load_in_front() const {
    constexpr std::size_t kCrowd = 2'500;
    constexpr std::size_t kInFront = 150;
    if (is_grid() || bundles_.size() < kCrowd) return 0;
    return std::min(most_, bundles_[bundles_.size() - kInFront].load + 1);
  }

  [[nodiscard]] std::string controls() const {
    return fmt::format(
        R"(<div class="controls"><label>Find <input id="find" type="search" )"
        R"(placeholder="name or GUID"></label><label>Fade cables below <input id="least" )"
        R"(type="range" min="0" max="{}" value="{}"> <output id="least-shown">0</output> host pairs)"
        R"(</label><span><button id="zoom-in" aria-label="Zoom in">+</button> <button )"
        R"(id="zoom-out" aria-label="Zoom out">&#8722;</button> <button id="reset">Reset</button>)"
        "</span></div>\n",
        most_, least_load_in_front());
  }

  [[nodiscard]] std::string legend() const {
    std::string items = R"(<li><i class="s0"></i>idle</li>)";
    for (std::uint64_t shade = 1; shade <= kShades; ++shade) {
      const std::uint64_t top = most_ * shade / kShades;
      if (top > most_ * (shade - 1) / kShades)
        items += fmt::format(R"(<li><i class="s{}"></i>&#8804; {}</li>)", shade, top);
    }
    if (!loop_.empty()) items += R"(<li><i class="looped"></i>credit loop</li>)";
    return fmt::format(
        R"(<ul class="legend"><li>Host pairs on a cable:</li>{}</ul><p class="note">{} Click a )"
        "switch to see its cables alone, drag to move, and zoom with Ctrl and the wheel.</p>\n",
        items, layout_.caption);
  }

  const Fabric& fabric_;
  const Layout& layout_;
  std::span<const Buffer> loop_;
  std::vector<Bundle> bundles_;
  std::uint64_t most_;
  double radius_;
  double font_;
};

}  // namespace

std::string draw_fabric(const Fabric& fabric, const Layout& layout, const Judgement& judgement) {
  return Picture(fabric, layout, judgement).draw();
}

}  // namespace lanewise::page
