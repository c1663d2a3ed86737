#pragma once

#include "plugins/opensm/headers.hpp"

namespace lanewise::opensm {

class Lock {
 public:
  enum class Mode : std::uint8_t { shared, exclusive };

  explicit Lock(osm_opensm_t& osm, Mode mode = Mode::shared) : lock_(osm.lock) {
    (mode == Mode::shared ? cl_plock_acquire : cl_plock_excl_acquire)(&lock_);
  }
  ~Lock() { cl_plock_release(&lock_); }
  Lock(const Lock&) = delete;
  Lock& operator=(const Lock&) = delete;

 private:
  cl_plock_t& lock_;
};

}  // namespace lanewise::opensm
