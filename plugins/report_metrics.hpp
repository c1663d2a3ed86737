// Keeps a file in Prometheus's text format. docs/commands.md lists its metrics.
#pragma once

#include <map>
#include <optional>

#include "plugins/background_writer.hpp"
#include "plugins/routing_report.hpp"
#include "sa/counts.hpp"

namespace lanewise {

// Any thread may call it. Nothing is written before the first routing, since a standby may share
// the file with the master.
class MetricsFile {
 public:
  // Called on a thread of this object; empty if the SA is stock OpenSM's.
  using CountSource = std::function<sa::Counts()>;

  MetricsFile(BackgroundWriter& writer, std::filesystem::path path, CountSource counts,
              std::chrono::milliseconds period = std::chrono::seconds(2));

  // For a routing by one of our engines, and for one by any.
  void note(const RoutingReport& report);
  void note_sweep();

 private:
  struct Last {
    std::string engine;
    Summary summary;
    std::size_t switches;
    bool sl0_is_safe;
    double seconds;
  };

  [[nodiscard]] std::string text() const;
  void write_if_changed();
  void run(const std::stop_token& stop, std::chrono::milliseconds period);

  BackgroundWriter& writer_;
  std::filesystem::path path_;
  CountSource counts_;

  std::mutex mutex_;  // for all below
  std::optional<Last> last_;
  std::map<std::pair<std::string, Method>, std::uint64_t> routings_;
  std::uint64_t sls_moved_ = 0;
  std::optional<std::chrono::sys_seconds> swept_at_;
  std::string written_;
  std::jthread thread_;  // last, so that it ends first
};

}  // namespace lanewise
