// Answers PathRecord and MultiPathRecord queries in the place of stock's handlers.
#pragma once

#include <deque>

#include "plugins/opensm/intercept.hpp"
#include "plugins/paced_task.hpp"
#include "plugins/sa_generations.hpp"
#include "plugins/sa_log.hpp"

namespace lanewise {

class SaAdapter {
 public:
  SaAdapter(osm_opensm_t& osm, const Options& options, SaGenerations::OwnSls own_sls);

  // Only while the plugin is being loaded.
  void install() noexcept;

  [[nodiscard]] SaGenerations& generations() { return generations_; }
  [[nodiscard]] sa::Counts counts() const { return log_.counts(); }

 private:
  void answer(osm_madw_t& message, const opensm::Interceptor& interceptor);
  void watch_aliases(osm_madw_t& message, const opensm::Interceptor& interceptor);
  void catch_up_with_aliases();

  osm_opensm_t& osm_;
  SaGenerations generations_;
  SaLog log_;
  // Stock's handler replies to a new alias before it returns, so one under way counts as made.
  std::atomic<std::uint64_t> alias_edits_begun_ = 0;
  std::atomic<std::uint64_t> alias_edits_done_ = 0;
  std::atomic<std::uint64_t> alias_edits_seen_ = 0;
  std::deque<opensm::Interceptor> interceptors_;
  PacedTask renames_;  // last, so that it ends first
};

}  // namespace lanewise
