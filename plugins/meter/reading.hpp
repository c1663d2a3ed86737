#pragma once

#include <chrono>
#include <fstream>
#include <string_view>

namespace lanewise::meter {

using Clock = std::chrono::steady_clock;

struct Reading {
  std::chrono::duration<double> time{};
  std::size_t count = 0;

  // As one line of meter.log, in opensm's working directory.
  void log_as(std::string_view name) const {
    std::ofstream("meter.log", std::ios::app)
        << name << ' ' << time.count() << ' ' << count << '\n';
  }
};

// Adds its lifetime to a reading.
class Lap {
 public:
  explicit Lap(Reading& reading) : reading_(reading) {}
  ~Lap() {
    reading_.time += Clock::now() - start_;
    ++reading_.count;
  }
  Lap(const Lap&) = delete;
  Lap& operator=(const Lap&) = delete;

 private:
  Reading& reading_;
  Clock::time_point start_ = Clock::now();
};

}  // namespace lanewise::meter
