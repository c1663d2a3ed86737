#include "test/support/process.hpp"

#include <sys/prctl.h>

#include <algorithm>
#include <csignal>
#include <utility>

// Boost.Process 1.74 needs the standard headers above, and does not include them.
#include <boost/process/args.hpp>
#include <boost/process/child.hpp>
#include <boost/process/exe.hpp>
#include <boost/process/extend.hpp>
#include <boost/process/io.hpp>
#include <boost/process/start_dir.hpp>

namespace lanewise::test {

namespace bp = boost::process;

struct Process::Handles {
  bp::opstream input;
  bp::child child;
};

Process::Process(const std::vector<std::string>& command,
                 const std::map<std::string, std::string>& variables,
                 const std::filesystem::path& output)
    : handles_(std::make_unique<Handles>()) {
  std::vector<std::string> arguments;
  arguments.reserve(variables.size() + command.size());
  for (const auto& [name, value] : variables)
    arguments.push_back(std::string(name).append("=").append(value));
  arguments.insert(arguments.end(), command.begin(), command.end());
  std::filesystem::remove(output);
  handles_->child = bp::child(
      bp::exe = "/usr/bin/env", bp::args = arguments, bp::start_dir = output.parent_path().string(),
      bp::std_in<handles_->input, (bp::std_out & bp::std_err)> output.string(),
      bp::extend::on_exec_setup = [](auto& /*executor*/) { prctl(PR_SET_PDEATHSIG, SIGKILL); });
}

Process::~Process() {
  std::error_code ignored;
  if (!handles_->child.running(ignored)) return;
  signal(SIGKILL);
  handles_->child.wait(ignored);
}

int Process::id() const { return handles_->child.id(); }

void Process::send_line(const std::string& line) { handles_->input << line << '\n' << std::flush; }

void Process::signal(int number) const { kill(handles_->child.id(), number); }

bool Process::is_running() { return handles_->child.running(); }

int Process::wait() {
  handles_->child.wait();
  return handles_->child.native_exit_code();
}

}  // namespace lanewise::test
