target_sources(tessera_renderer PRIVATE visibility/compute_culling.cpp visibility/depth_order.cpp
  visibility/draw_runs.cpp visibility/mode_choice.cpp visibility/object_tree.cpp visibility/query_groups.cpp
  visibility/visibility.cpp)
