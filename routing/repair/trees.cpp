#include "routing/repair/trees.hpp"

namespace lanewise::repair {
namespace {

LayerMask mask_of(Layer layer) { return static_cast<LayerMask>(1U << layer); }

bool forward_alike(const Tree& one, const Tree& other) {
  const auto target = static_cast<std::ptrdiff_t>(one.target);
  const PortNumber* ports = one.ports.data();
  return std::equal(ports, ports + target, other.ports.data()) &&
         std::equal(ports + target + 1, ports + one.ports.size(), other.ports.data() + target + 1);
}

}  // namespace

class Trees::Surveyor {
 public:
  explicit Surveyor(Trees& trees)
      : trees_(trees),
        channels_(trees.channels_),
        stops_(trees.senders_.size()),
        order_(stops_.size() + 1) {}

  Damage survey() && {
    for (SwitchIndex target = 0; target < stops_.size(); ++target) {
      for (const Lid lid : trees_.lids_on(target)) add(lid);
      finish_run();
    }
    return std::move(damage_);
  }

 private:
  struct Stop {
    Channel out = kNone;
    SwitchIndex next = 0;
    std::uint32_t flow = 0;
    std::uint16_t uncounted = 0;  // switches that send to it
    LayerMask layers = 0;
  };

  void add(Lid lid) {
    const Fabric& fabric = trees_.fabric_;
    const Tree tree = trees_.of(lid);
    tree.ports[tree.target] = fabric.port(fabric.delivering_port(fabric.port_with(lid))).number;
    for (SwitchIndex sw = 0; channels_.is_split() && sw < stops_.size(); ++sw) {
      if (channels_.part_of(sw) != channels_.part_of(tree.target)) tree.ports[sw] = kNoPort;
    }
    if (!run_.empty() && !forward_alike(tree, first_)) finish_run();
    if (run_.empty()) {
      first_ = tree;
    } else {
      first_.weight += tree.weight;
    }
    run_.push_back(lid);
  }

  // The LIDs of one switch often share a tree, which is then followed once.
  void finish_run() {
    if (run_.empty()) return;
    holes_.clear();
    read(first_);
    if (count(first_) < stops_.size()) {
      for (SwitchIndex sw = 0; sw < stops_.size(); ++sw) {
        if (stops_[sw].uncounted > 0) holes_.push_back(sw);
      }
    }
    for (const Lid lid : run_) {
      if (holes_.empty()) break;
      for (const SwitchIndex sw : holes_) trees_.routes_.forwarding[raw(lid)][sw] = kNoPort;
      damage_[lid] = holes_;
    }
    run_.clear();
  }

  void read(const Tree& tree) {
    std::ranges::fill(stops_, Stop{});
    for (SwitchIndex sw = 0; sw < stops_.size(); ++sw) {
      const Channel out = trees_.next(tree, sw);
      if (out != kNone) {
        stops_[sw].out = out;
        ++stops_[stops_[sw].next = channels_[out].to].uncounted;
      } else if (sw != tree.target && channels_.part_of(sw) == channels_.part_of(tree.target)) {
        holes_.push_back(sw);
      }
    }
  }

  // From the leaves inwards. Returns how many switches it got to: all but those in a circle.
  std::size_t count(const Tree& tree) {
    Turns& turns = trees_.turns_;
    std::size_t ready = 0;
    for (SwitchIndex sw = 0; sw < stops_.size(); ++sw) {
      order_[ready] = sw;
      ready += stops_[sw].uncounted == 0 ? 1 : 0;
    }
    for (std::size_t place = 0; place < ready; ++place) {
      const SwitchIndex sw = order_[place];
      const Stop here = stops_[sw];
      if (here.out == kNone) continue;
      Stop& next = stops_[here.next];
      const LayerMask own = mask_of(tree.layers[sw]);
      const auto layers = static_cast<LayerMask>(here.layers | own);
      const std::uint32_t flow = here.flow + trees_.senders(tree, sw);
      trees_.load_[here.out] += flow;
      next.flow += flow;
      next.layers |= layers;
      order_[ready] = here.next;
      ready += --next.uncounted == 0 ? 1 : 0;
      if (next.out == kNone) continue;
      turns.note({here.out, next.out, kFresh, own});
      if (const Channel third = stops_[next.next].out; third != kNone)
        turns.note({next.out, third, turns.feed_from(here.out), layers});
    }
    return ready;
  }

  Trees& trees_;
  const Channels& channels_;
  std::vector<Lid> run_;
  Tree first_;  // of the run, with the weight of all
  std::vector<Stop> stops_;
  std::vector<SwitchIndex> order_;
  std::vector<SwitchIndex> holes_;
  Damage damage_;
};

Trees::Trees(const Fabric& fabric, const Channels& channels, Turns& turns, Routes& routes)
    : fabric_(fabric), channels_(channels), turns_(turns), routes_(routes), load_(channels.size()) {
  for (SwitchIndex sw = 0; sw < fabric.switch_count(); ++sw)
    senders_.push_back(fabric.host_lids_on(sw));
  float fastest = 1;
  for (Channel channel = 0; channel < channels.size(); ++channel) {
    slowness_.push_back(
        static_cast<float>(fabric.port(channels[channel].port).rate.megabits_per_second()));
    fastest = std::max(fastest, slowness_.back());
  }
  for (float& slowness : slowness_) slowness = fastest / slowness;
}

Damage Trees::survey() {
  std::ranges::fill(load_, 0);
  return Surveyor(*this).survey();
}

Tree Trees::of(Lid lid) const {
  const SwitchIndex target = fabric_.switch_of(lid);
  if (target == kNone) return {};
  const bool is_host = fabric_.port(fabric_.port_with(lid)).node != target;
  return {target, routes_.forwarding[raw(lid)], routes_.layer_of[target], is_host ? 1U : 0U};
}

std::vector<Lid> Trees::lids_on(SwitchIndex sw) const {
  std::vector<Lid> lids;
  const auto add = [&](const Address& address) {
    for (unsigned offset = 0; offset < address.lid_count(); ++offset)
      lids.push_back(address.lid_at(offset));
  };
  add(fabric_.port(fabric_.port_index(sw, 0)).address);
  for (const PortIndex host : fabric_.hosts_on(sw)) add(fabric_.port(host).address);
  return lids;
}

bool Trees::is_sound(const Tree& tree) const {
  Path path;
  std::vector<Turn> turns;
  for (SwitchIndex sw = 0; sw < senders_.size(); ++sw) {
    if (sw == tree.target || channels_.part_of(sw) != channels_.part_of(tree.target)) continue;
    path.clear();
    follow(tree, sw, path);
    if (path.empty()) return false;
    turns.clear();
    list_turns(tree, path, turns);
    if (!std::ranges::all_of(turns, [&](const Turn& turn) { return turns_.holds(turn); }))
      return false;
  }
  return true;
}

void Trees::follow(const Tree& tree, SwitchIndex sw, Path& path) const {
  for (Channel out = next(tree, sw); out != kNone; out = next(tree, channels_[out].to))
    path.push_back(out);
}

void Trees::list_behind(const Tree& tree, SwitchIndex sw,
                        std::vector<SwitchIndex>& switches) const {
  std::size_t place = switches.size();
  for (switches.push_back(sw); place < switches.size(); ++place) {
    for (const Channel out : channels_.from(switches[place])) {
      const Channels::Ends& in = channels_[channels_[out].reverse];
      if (tree.ports[in.from] == in.number) switches.push_back(in.from);
    }
  }
}

void Trees::list_turns(const Tree& tree, std::span<const Channel> path,
                       std::vector<Turn>& turns) const {
  const LayerMask layer = mask_of(tree.layers[channels_[path[0]].from]);
  for (std::size_t i = 1; i < path.size(); ++i)
    turns.push_back({path[i - 1], path[i], i == 1 ? kFresh : turns_.feed_from(path[i - 2]), layer});
}

void Trees::find_users(const Turn& turn, const std::function<void(Lid, SwitchIndex)>& visit) const {
  const Channels::Ends& in = channels_[turn.in];
  std::vector<SwitchIndex> sources;
  for (std::size_t lid = 0; lid < fabric_.lid_limit(); ++lid) {
    const auto ports = routes_.forwarding[lid];
    if (ports[in.from] != in.number || ports[in.to] != channels_[turn.out].number) continue;
    const Tree tree = of(static_cast<Lid>(lid));
    if (tree.target == kNone) continue;
    sources.assign(turn.feed == kFresh ? 1 : 0, in.from);
    for (const Channel out : channels_.from(in.from)) {
      const Channel back = channels_[out].reverse;
      if (next(tree, channels_[out].to) == back && turns_.feed_from(back) == turn.feed)
        list_behind(tree, channels_[out].to, sources);
    }
    for (const SwitchIndex sw : sources) {
      if ((mask_of(tree.layers[sw]) & turn.layers) != 0) visit(static_cast<Lid>(lid), sw);
    }
  }
}

void Trees::carry(const Tree& tree, SwitchIndex source, int sign) {
  const std::int64_t pairs = std::int64_t{sign} * senders(tree, source);
  if (pairs == 0) return;
  for (Channel out = next(tree, source); out != kNone; out = next(tree, channels_[out].to))
    load_[out] += pairs;
}

}  // namespace lanewise::repair
