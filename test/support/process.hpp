#pragma once

#include <filesystem>
#include <map>
#include <memory>
#include <string>
#include <vector>

namespace lanewise::test {

// Killed when destroyed, and when the test itself dies.
class Process {
 public:
  // It runs in the folder of `output`, which takes both of its streams.
  Process(const std::vector<std::string>& command,
          const std::map<std::string, std::string>& variables, const std::filesystem::path& output);
  ~Process();
  Process(const Process&) = delete;
  Process& operator=(const Process&) = delete;

  [[nodiscard]] int id() const;
  void send_line(const std::string& line);
  void signal(int number) const;
  [[nodiscard]] bool is_running();
  int wait();  // the status, as waitpid gives it

 private:
  struct Handles;
  std::unique_ptr<Handles> handles_;
};

}  // namespace lanewise::test
