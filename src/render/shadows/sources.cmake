target_sources(tessera_renderer PRIVATE shadows/caster_triangles.cpp shadows/casters.cpp shadows/light_ranking.cpp
  shadows/map_validity.cpp shadows/movers.cpp shadows/shadow_atlas.cpp shadows/shadow_map.cpp shadows/shadows.cpp)
target_link_libraries(tessera_renderer PRIVATE tessera::occlusion)
tessera_shader(tessera_renderer clearCells shadows/clear_cells.hlsl vs main)
tessera_shader(tessera_renderer decideMaps shadows/decide_maps.hlsl cs main)
