// The file behind OpenSM's qos_policy_file, and the last good policy that it held.
#pragma once

#include "plugins/opensm/headers.hpp"
#include "plugins/state_keeper.hpp"
#include "qos/policy.hpp"

namespace lanewise {

// For OpenSM's sweep thread alone.
class PolicyFile {
 public:
  PolicyFile(osm_opensm_t& osm, StateKeeper& state);
  ~PolicyFile();
  PolicyFile(const PolicyFile&) = delete;
  PolicyFile& operator=(const PolicyFile&) = delete;

  // Gives OpenSM's own parser a stand-in, so that it neither fails nor hangs on the real file.
  void hide_from_stock() noexcept;

  // A bad file changes nothing.
  void reload();

  // Null if there is none, or while `qos` is off.
  [[nodiscard]] std::shared_ptr<const qos::Policy> policy() const { return policy_; }
  [[nodiscard]] const std::string& text() const { return good_text_; }

 private:
  void load(const std::string& text);
  void reject(const Diagnostics& errors);
  void drop(const std::string& reason);

  osm_opensm_t& osm_;
  StateKeeper& state_;
  std::string path_;
  int stand_in_ = -1;
  std::shared_ptr<const qos::Policy> policy_;
  std::string good_text_;
  std::string last_complaint_;
};

}  // namespace lanewise
