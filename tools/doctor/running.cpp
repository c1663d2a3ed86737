#include <fmt/core.h>

#include <algorithm>
#include <fstream>

#include "tools/doctor/checkup.hpp"

namespace lanewise {
namespace {

namespace fs = std::filesystem;

std::vector<std::string> parts_of(const fs::path& file, char separator) {
  std::ifstream in(file);
  std::vector<std::string> parts;
  for (std::string part; std::getline(in, part, separator);) parts.push_back(part);
  return parts;
}

// In any of getopt's forms: -F x, -Fx, --config x and --config=x.
std::string value_of(const std::vector<std::string>& words, const std::string& letter,
                     const std::string& name) {
  std::string value;
  for (std::size_t i = 1; i < words.size(); ++i) {
    const std::string& word = words[i];
    if (word == letter || word == name) {
      if (++i < words.size()) value = words[i];
    } else if (word.starts_with(letter) || word.starts_with(name + '=')) {
      value = word.substr(word.starts_with(letter) ? letter.size() : name.size() + 1);
    }
  }
  return value;
}

}  // namespace

std::vector<RunningOpensm> running_opensms() {
  std::vector<RunningOpensm> found;
  for (const fs::directory_entry& entry : fs::directory_iterator("/proc")) {
    if (parts_of(entry.path() / "comm", '\n') != std::vector<std::string>{"opensm"}) continue;
    const auto words = parts_of(entry.path() / "cmdline", '\0');
    if (words.empty()) continue;  // it has ended
    const std::string config = value_of(words, "-F", "--config");
    found.push_back({entry.path(), config.empty() ? kUsualConfig : entry.path() / "cwd" / config,
                     value_of(words, "-R", "--routing_engine")});
  }
  return found;
}

void check_running(const RunningOpensm& opensm, Checkup& checkup) {
  const std::string name = "opensm, process " + opensm.process.filename().string();
  const auto maps = parts_of(opensm.process / "maps", '\n');
  const auto plugin = std::ranges::find_if(
      maps, [](const std::string& line) { return line.contains("/liblanewise.so"); });
  if (maps.empty()) {
    checkup.problems.push_back(
        {"DOC004", "cannot see what it has loaded", "run this as root", name});
  } else if (plugin == maps.end()) {
    checkup.problems.push_back({"DOC004", "it runs without the plugin",
                                "restart it; if that does not help, its log has the cause", name});
  } else if (plugin->ends_with("(deleted)")) {
    checkup.problems.push_back({"DOC004", "the plugin's file has changed since it was loaded",
                                "restart it; SLs stay as they are", name});
  } else {
    checkup.passed.push_back(name + ", has the plugin loaded");
  }
}

}  // namespace lanewise
