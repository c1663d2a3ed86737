#include "plugins/policy_file.hpp"

#include <fmt/core.h>
#include <sys/mman.h>
#include <unistd.h>

#include <filesystem>
#include <fstream>

#include "plugins/opensm/log.hpp"
#include "qos/parser.hpp"

namespace lanewise {
namespace {

// One byte more than a policy may have, so that the parser refuses a longer one.
Result<std::string> read_policy(const std::string& path) {
  std::error_code error;
  const std::uintmax_t size = std::filesystem::file_size(path, error);
  std::string text(error ? 0 : std::min<std::uintmax_t>(size, qos::kMaxPolicyBytes + 1), '\0');
  if (!error && !std::ifstream(path).read(text.data(), std::ssize(text)))
    error.assign(errno, std::generic_category());
  if (error)
    return fail({"QOS011", "cannot read the policy: " + error.message(),
                 "check qos_policy_file in opensm.conf", path});
  return text;
}

}  // namespace

PolicyFile::PolicyFile(osm_opensm_t& osm, StateKeeper& state)
    : osm_(osm),
      state_(state),
      path_(osm.subn.opt.qos_policy_file != nullptr ? osm.subn.opt.qos_policy_file
                                                    : OSM_DEFAULT_QOS_POLICY_FILE) {}

PolicyFile::~PolicyFile() {
  if (stand_in_ >= 0) close(stand_in_);
}

void PolicyFile::hide_from_stock() noexcept {
  // The shortest file of which it has no complaint.
  constexpr std::string_view kText = "qos-ulps\ndefault : 0\nend-qos-ulps\n";
  stand_in_ = memfd_create("lanewise", MFD_CLOEXEC);
  char* name = nullptr;
  if (write(stand_in_, kText.data(), kText.size()) != std::ssize(kText) ||
      asprintf(&name, "/proc/self/fd/%d", stand_in_) < 0)
    return;
  free(std::exchange(osm_.subn.opt.qos_policy_file, name));  // as OpenSM will free ours
}

void PolicyFile::reload() {
  std::error_code ignored;
  const bool is_absent =
      std::filesystem::status(path_, ignored).type() == std::filesystem::file_type::not_found;
  if (is_absent && path_ == OSM_DEFAULT_QOS_POLICY_FILE) {
    state_.set_policy(std::nullopt);
    drop(policy_ ? "is gone" : "");
  } else if (osm_.subn.opt.qos == FALSE) {
    drop(is_absent ? "" : "is not used while qos is off");
  } else if (const auto text = read_policy(path_); !text) {
    reject(text.error());
  } else {
    load(*text);
  }
}

void PolicyFile::load(const std::string& text) {
  if (!policy_ || text != good_text_) {
    auto parsed = qos::parse_policy(text, path_);
    if (!parsed) {
      reject(parsed.error());
      return;
    }
    policy_ = std::make_shared<const qos::Policy>(std::move(*parsed));
    good_text_ = text;
    opensm::log_info(
        osm_, fmt::format("lanewise: loaded QoS policy {}: rules {}, levels {}", in_quotes(path_),
                          policy_->rules.size(), policy_->levels.size()));
    opensm::log_warnings(osm_, policy_->warnings);
  }
  last_complaint_.clear();
  state_.set_policy(text);
}

void PolicyFile::reject(const Diagnostics& errors) {
  // The state's policy is the later one after a restart, and after a standby has taken over.
  if (const auto stored = state_.policy(); stored && (!policy_ || *stored != good_text_)) {
    if (auto parsed = qos::parse_policy(*stored, path_ + " (last good)")) {
      policy_ = std::make_shared<const qos::Policy>(std::move(*parsed));
      good_text_ = *stored;
    }
  }
  std::string complaint;
  for (const Diagnostic& error : errors) complaint += to_string(error);
  if (complaint != std::exchange(last_complaint_, complaint)) opensm::log_errors(osm_, errors);
  opensm::log_alarm(osm_, {"QOS012",
                           policy_ ? "the QoS policy is rejected, and the last good one stays"
                                   : "the QoS policy is rejected, and the subnet runs without one",
                           "correct what OpenSM's log says, and send it SIGHUP", path_});
}

void PolicyFile::drop(const std::string& reason) {
  if (!reason.empty() && reason != last_complaint_)
    opensm::log_info(osm_, fmt::format("lanewise: QoS policy {} {}", in_quotes(path_), reason));
  last_complaint_ = reason;
  policy_.reset();
  good_text_.clear();
}

}  // namespace lanewise
