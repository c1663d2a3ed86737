// partitions.conf, applied to a fabric as OpenSM applies it.
#pragma once

#include "routing/formats/inputs.hpp"

namespace lanewise {

struct Partitions {
  std::vector<SaSetup::Partition> list;  // by pkey
  SlSet group_sls;                       // of the multicast groups that the file defines
};

// Throws Unreadable. `manager` is the port that SELF stands for.
Partitions read_partition_file(const InputFile& file, const Fabric& fabric, Guid manager,
                               bool allows_both_pkeys);

// What OpenSM sets up if there is no file: all are full members of the default partition.
std::vector<SaSetup::Partition> default_partitions(const Fabric& fabric);

}  // namespace lanewise
