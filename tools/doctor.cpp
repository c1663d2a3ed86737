#include "routing/formats/unreadable.hpp"
#include "tools/commands.hpp"
#include "tools/doctor/checkup.hpp"
#include "tools/input/files.hpp"
#include "tools/json_output.hpp"

namespace lanewise {
namespace {

namespace fs = std::filesystem;

bool are_the_same(const fs::path& a, const fs::path& b) {
  std::error_code error;
  return a == b || fs::equivalent(a, b, error);
}

void print_checkup(const Checkup& checkup, const fs::path& config) {
  for (const std::string& line : checkup.passed) fmt::print("ok: {}\n", line);
  for (const Diagnostic& problem : checkup.problems) fmt::print("{}\n", to_string(problem));
  if (checkup.lines_to_add.empty()) return;
  fmt::print("\nAdd to the end of {}, and restart OpenSM:\n\n", in_quotes(config.string()));
  for (const std::string& line : checkup.lines_to_add) fmt::print("{}\n", line);
}

}  // namespace

ExitCode run_doctor(const Request& request) {
  std::vector<RunningOpensm> running = running_opensms();
  fs::path config = request.source.config;
  if (config.empty()) config = running.empty() ? kUsualConfig : running.front().config;
  std::erase_if(running,
                [&](const RunningOpensm& opensm) { return !are_the_same(opensm.config, config); });

  Checkup checkup;
  check_installation(request.opensm, checkup);
  // Debian ships no opensm.conf.
  const bool is_absent = config == kUsualConfig && !fs::exists(config);
  const OpensmConf conf =
      is_absent ? OpensmConf() : OpensmConf(or_refuse(read_file_at(config), ""), checkup.problems);
  check_plugin_settings(conf, config, checkup);
  // OpenSM's -R overrides the file.
  if (!running.empty() && !running.front().engines.empty()) {
    const std::string where = "opensm's command line";
    Checkup of_option;
    check_engines({{{"routing_engine", running.front().engines}}, where}, where, of_option);
    std::ranges::move(of_option.passed, std::back_inserter(checkup.passed));
    for (Diagnostic& problem : of_option.problems) {
      problem.remedy = "drop -R, and in opensm.conf " + problem.remedy;
      checkup.problems.push_back(std::move(problem));
    }
  } else {
    check_engines(conf, config, checkup);
  }
  check_files(conf, config.parent_path(), checkup);
  for (const RunningOpensm& opensm : running) check_running(opensm, checkup);
  if (running.empty()) checkup.passed.emplace_back("no opensm is running with this file");

  if (request.json) {
    print_json(checkup);
  } else {
    print_checkup(checkup, config);
  }
  return checkup.problems.empty() ? ExitCode::fine : ExitCode::finding;
}

}  // namespace lanewise
