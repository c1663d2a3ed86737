// Sends read-only management datagrams from a local port, a few at a time.
#pragma once

#include <infiniband/mad.h>

#include <array>
#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <vector>

namespace lanewise {

struct MadRequest {
  ib_rpc_t header{};
  ib_portid_t address{};
  std::array<std::uint8_t, IB_SA_DATA_SIZE> data{};
};

struct MadAnswer {
  static constexpr unsigned kTimedOut = 0x10000;  // beside the 16 bits of a real status

  unsigned status = 0;
  std::span<std::uint8_t> data{};  // what follows the headers
  std::size_t record_size = 0;     // of the SA's records
};

// Throws Unreadable if the port cannot be used.
class MadPort {
 public:
  // An empty `device` and port 0 choose the first that is active.
  MadPort(std::string device, int port);

  // Calls `take` once for each of `count` requests, in the order in which they are answered.
  void exchange(std::size_t count, const std::function<MadRequest(std::size_t)>& request,
                const std::function<void(std::size_t, const MadAnswer&)>& take);

 private:
  struct Pending {
    std::uint32_t transaction;
    std::size_t index;
    unsigned tries;
  };

  void send(MadRequest request, Pending& pending);

  std::unique_ptr<ibmad_port, void (*)(ibmad_port*)> port_;
  std::vector<std::uint8_t> buffer_;
  std::uint32_t last_transaction_ = 0;
};

[[noreturn]] void refuse_live(std::string message, std::string remedy);

}  // namespace lanewise
