// How the resolver came to its answer for one path.
#pragma once

#include "tools/analysis/sa_model.hpp"

namespace lanewise {

struct Explanation {
  struct Miss {
    std::string where;
    std::string why;
  };
  struct Hop {
    PortIndex in;
    PortIndex out;
    std::optional<Vl> vl;  // of the path's SL, if it has one
    SlSet removed;         // what the hops before it still carried
  };
  struct Way {
    std::vector<Hop> hops;
    SlSet valid_sls;
    bool arrives = false;
  };

  Lid source{};
  Lid destination{};
  std::vector<Miss> missed;  // the rules before the one that matched
  std::string rule;          // its place; empty for the default level
  std::string level;         // its name; empty without a policy
  std::string level_place;
  Sl hint = kNoSl;
  std::string_view hint_from = "none";
  Sl engine_sl = kNoSl;
  Way there;
  Way back;

  sa::Path path;
  std::optional<Diagnostic> refusal;
  std::string_view reason;  // its name
  std::vector<std::string> notes;
};

// `live`, if not null, is asked for what the engine makes of the hint. Throws Unreadable.
Explanation explain(const Snapshot& snapshot, const SaModel& model, const PathProbe& query,
                    Lid source, Lid destination, LiveSubnet* live = nullptr);

}  // namespace lanewise
