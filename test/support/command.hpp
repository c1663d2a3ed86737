// Runs the built command in a folder of its own.
#pragma once

#include <sys/wait.h>

#include "test/support/fabrics.hpp"
#include "test/support/process.hpp"
#include "test/support/scratch_folder.hpp"

namespace lanewise::test {

inline constexpr const char* kProgram = LANEWISE_BUILD_DIR "/bin/lanewise";

// Standard output and error, then "exit N".
inline std::string output_of(const std::vector<std::string>& command,
                             const std::filesystem::path& folder) {
  const int status = Process(command, {{"TMPDIR", folder}}, folder / "output").wait();
  return read_file(folder / "output") + "exit " + std::to_string(WEXITSTATUS(status));
}

struct Command {
  ScratchFolder folder;

  [[nodiscard]] std::string run(std::vector<std::string> arguments) const {
    arguments.insert(arguments.begin(), kProgram);
    return output_of(arguments, folder.path());
  }
  // Throws unless it succeeds.
  void prepare(const std::vector<std::string>& arguments) const {
    const std::string output = run(arguments);
    if (!output.ends_with("exit 0")) throw std::runtime_error(output);
  }
};

}  // namespace lanewise::test
