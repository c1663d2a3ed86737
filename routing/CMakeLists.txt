add_library(lanewise_routing STATIC
  fabric/builder.cpp
  fabric/diagnostic.cpp
  fabric/fabric.cpp
  fabric/link_rate.cpp
  formats/net_line.cpp
  formats/net_reader.cpp
  formats/net_writer.cpp
  generate/faults.cpp
  generate/shapes.cpp
  generate/spec.cpp
  lanes/arbitration.cpp
  lanes/lane_config.cpp
  lanes/lane_plan.cpp
  lash/acyclic_turns.cpp
  lash/balance.cpp
  lash/cable_loads.cpp
  lash/choices.cpp
  lash/dimensions.cpp
  lash/engine.cpp
  lash/harm.cpp
  lash/layers.cpp
  lash/many_layers.cpp
  lash/ranking.cpp
  lash/relief.cpp
  lash/shortest_trees.cpp
  lash/single_layer.cpp
  lash/switch_graph.cpp
  lash/tree.cpp
  lash/up_down.cpp
  safe_routing.cpp
  summary.cpp
  tables/multicast.cpp
  tables/parallel.cpp
  verify/credit_loops.cpp
  verify/finding.cpp
  verify/lane_check.cpp
  verify/multicast_waits.cpp
  verify/trace.cpp
  verify/unicast_waits.cpp
  verify/verifier.cpp)
target_include_directories(lanewise_routing PUBLIC ${PROJECT_SOURCE_DIR})
target_link_libraries(lanewise_routing
  PUBLIC Boost::headers fmt::fmt tl::expected
  PRIVATE taocpp::pegtl Threads::Threads)
