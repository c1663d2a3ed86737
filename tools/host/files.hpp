#pragma once

#include <unistd.h>

#include <filesystem>
#include <string>
#include <string_view>
#include <system_error>

#include "routing/fabric/diagnostic.hpp"

namespace lanewise::host {

class Descriptor {
 public:
  explicit Descriptor(int number) : number_(number) {}
  ~Descriptor() {
    if (*this) close(number_);
  }
  Descriptor(const Descriptor&) = delete;
  Descriptor& operator=(const Descriptor&) = delete;

  explicit operator bool() const { return number_ >= 0; }
  [[nodiscard]] int number() const { return number_; }
  [[nodiscard]] std::error_code write(std::string_view text) const;

 private:
  int number_;
};

std::error_code last_error();
bool is_refused(std::error_code error);
Diagnostic cannot(std::string_view verb, const std::filesystem::path& file, std::error_code error);

Result<std::string> read_text(const std::filesystem::path& file);

// After a crash at any moment the file is whole, old or new.
std::error_code replace_file(const std::filesystem::path& file, std::string_view text);

}  // namespace lanewise::host
