// The state file: the routing in force and the last good policy. It works under any engine.
#pragma once

#include <atomic>

#include "plugins/background_writer.hpp"
#include "routing/state/state_file.hpp"

namespace lanewise {

// Any thread may call it. It touches the file only between take_over and stand_by, as a standby may
// share it with the master.
class StateKeeper {
 public:
  using Warn = std::function<void(const Diagnostic&)>;

  // `warn` may be called on any thread.
  StateKeeper(std::filesystem::path folder, Warn warn);

  [[nodiscard]] const std::filesystem::path& folder() const { return folder_; }
  [[nodiscard]] BackgroundWriter& writer() { return writer_; }

  [[nodiscard]] std::optional<std::string> policy() const;
  void set_policy(std::optional<std::string> text);

  // The routing to build on, or null. A file from another fabric is set aside here.
  std::shared_ptr<const Routed> routing_for(const Fabric& fabric);
  void set_routing(std::shared_ptr<const Routed> routing);
  // Waits for the file if it lacks SLs that are about to be handed out.
  void secure_new_sls();

  // An operator asks for a fresh routing by making a file. `collect_request` removes it, and
  // `take_request` is true once after that.
  [[nodiscard]] std::filesystem::path request_path() const { return folder_ / "lanewise.reroute"; }
  void collect_request();
  bool take_request();

  // Reads the file, with whatever another subnet manager has written meanwhile.
  void take_over();
  void stand_by();

 private:
  [[nodiscard]] std::filesystem::path path() const { return folder_ / "lanewise.state"; }
  void load();
  void save();
  void set_aside(Diagnostic reason);

  std::filesystem::path folder_;
  Warn warn_;
  mutable std::mutex mutex_;
  State state_;
  bool is_master_ = false;
  bool has_request_ = false;
  std::atomic<bool> is_behind_ = true;  // whether the file may lack the routing
  std::atomic<bool> has_new_sls_ = false;
  bool routing_is_from_file_ = false;
  bool policy_is_from_file_ = true;
  std::optional<std::string> stored_policy_;
  std::size_t file_hash_ = 0;  // of what was last read
  BackgroundWriter writer_;    // last, so that it ends first
};

}  // namespace lanewise
