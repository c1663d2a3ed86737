#include "plugins/state_keeper.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <fstream>
#include <sstream>
#include <utility>

namespace lanewise {
namespace {

bool share_a_node(const Fabric& one, const Fabric& other) {
  return std::ranges::any_of(
      one.nodes(), [&](const Node& node) { return other.find_port(node.guid, 0) != kNone; });
}

bool is_same(const Routed& one, const Routed& other) {
  return one.routes.forwarding == other.routes.forwarding &&
         one.routes.multicast_uplink == other.routes.multicast_uplink && one.pins == other.pins &&
         std::ranges::equal(one.fabric.ports(), other.fabric.ports(),
                            [](const Port& a, const Port& b) {
                              return a.peer == b.peer && a.lanes.vls == b.lanes.vls;
                            });
}

}  // namespace

StateKeeper::StateKeeper(std::filesystem::path folder, Warn warn)
    : folder_(std::move(folder)),
      warn_(std::move(warn)),
      writer_([this](const Diagnostic& problem) {
        is_behind_ = true;
        warn_(problem);
      }) {}

std::optional<std::string> StateKeeper::policy() const {
  const std::scoped_lock lock(mutex_);
  return state_.policy;
}

void StateKeeper::set_policy(std::optional<std::string> text) {
  const std::scoped_lock lock(mutex_);
  policy_is_from_file_ = false;
  if (text == state_.policy) return;
  state_.policy = std::move(text);
  save();
}

std::shared_ptr<const Routed> StateKeeper::routing_for(const Fabric& fabric) {
  const std::scoped_lock lock(mutex_);
  if (routing_is_from_file_ && !share_a_node(fabric, state_.routing->fabric)) {
    set_aside({"STA004", "the state file is that of another fabric",
               "give each subnet manager an OSM_CACHE_DIR of its own"});
    state_.routing.reset();
    routing_is_from_file_ = false;
    if (policy_is_from_file_) state_.policy.reset();
  }
  return state_.routing;
}

void StateKeeper::set_routing(std::shared_ptr<const Routed> routing) {
  const std::scoped_lock lock(mutex_);
  const bool is_news = !state_.routing || !is_same(*state_.routing, *routing);
  if (!state_.routing || state_.routing->pins != routing->pins) has_new_sls_ = true;
  state_.routing = std::move(routing);
  routing_is_from_file_ = false;
  if (is_behind_.exchange(false) || is_news) save();
}

void StateKeeper::secure_new_sls() {
  if (has_new_sls_.exchange(false)) writer_.flush();
}

void StateKeeper::collect_request() {
  std::error_code error;
  const bool was_there = std::filesystem::remove(request_path(), error);
  if (error && std::filesystem::exists(request_path(), error)) {
    warn_({"STA006", "cannot remove this request for a fresh routing, so it is ignored",
           "check the folder's permissions", request_path().string()});
  }
  const bool has_file = std::filesystem::exists(path(), error);
  const std::scoped_lock lock(mutex_);
  has_request_ = was_there;
  if (!has_file) is_behind_ = true;
}

bool StateKeeper::take_request() {
  const std::scoped_lock lock(mutex_);
  return std::exchange(has_request_, false);
}

void StateKeeper::take_over() {
  writer_.flush();
  const std::scoped_lock lock(mutex_);
  load();
  is_master_ = true;
  if (state_.policy != stored_policy_) save();
}

void StateKeeper::stand_by() {
  const std::scoped_lock lock(mutex_);
  is_master_ = false;
  policy_is_from_file_ = true;
}

void StateKeeper::load() {
  std::error_code ignored;
  if (!std::filesystem::exists(path(), ignored)) return;
  std::ostringstream bytes;
  const std::ifstream file(path(), std::ios::binary);
  if (!file) {
    set_aside({"STA005", "cannot read the state file", "check its permissions"});
    return;
  }
  bytes << file.rdbuf();
  // A file that is as it was last read, because writes have failed, is older than what is here.
  const std::size_t hash = std::hash<std::string_view>{}(bytes.view());
  if (std::exchange(file_hash_, hash) == hash) return;
  Result<State> stored = decode_state(bytes.view());
  if (!stored) {
    set_aside(stored.error().front());
    return;
  }
  stored_policy_ = stored->policy;
  if (policy_is_from_file_) state_.policy = std::move(stored->policy);
  if (!stored->routing) return;
  state_.routing = std::move(stored->routing);
  routing_is_from_file_ = true;
}

void StateKeeper::save() {
  if (!is_master_) return;
  stored_policy_ = state_.policy;
  writer_.write(path(), [state = state_] { return encode_state(state); });
}

void StateKeeper::set_aside(Diagnostic reason) {
  std::filesystem::path aside;
  std::error_code error;
  for (unsigned number = 1; aside.empty() || std::filesystem::exists(aside, error); ++number)
    aside = fmt::format("{}.aside{}", path().string(), number);
  std::filesystem::rename(path(), aside, error);
  reason.where = path().string();
  reason.message +=
      error
          ? fmt::format("; going on without it, though it cannot be renamed ({})", error.message())
          : fmt::format("; going on without it, and keeping it as {}", aside.filename().string());
  stored_policy_.reset();
  warn_(reason);
}

}  // namespace lanewise
