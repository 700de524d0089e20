target_sources(tessera_renderer PRIVATE lighting/caster_surfaces.cpp lighting/light_load.cpp lighting/scene_casters.cpp lighting/shadows.cpp)
target_link_libraries(tessera_renderer PUBLIC tessera::rays)
