tessera_library(rays
  braid.cpp caster_store.cpp casters.cpp first_hit.cpp instance_tree.cpp instances.cpp mesh_tree.cpp pairs.cpp placing.cpp pools.cpp
  shadow_tracer.cpp slot.cpp surfaces.cpp survey.cpp tree.cpp view_layout.cpp)
target_link_libraries(tessera_rays PUBLIC tessera::gpu tessera::lights)
tessera_shader(tessera_rays copyDepth copy_depth.hlsl cs main MULTISAMPLED=0)
tessera_shader(tessera_rays copyDepthMultisampled copy_depth.hlsl cs main MULTISAMPLED=1)
tessera_shader(tessera_rays boundCells bound_cells.hlsl cs main)
tessera_shader(tessera_rays mergeBounds merge_bounds.hlsl cs main)
tessera_shader(tessera_rays survey survey.hlsl cs main)
tessera_shader(tessera_rays gatherFragments gather_fragments.hlsl cs main)
tessera_shader(tessera_rays listPatches list_patches.hlsl cs main)
tessera_shader(tessera_rays traceBeams trace_beams.hlsl cs main)
tessera_shader(tessera_rays traceRays trace_rays.hlsl cs main)
tessera_shader(tessera_rays shortenLists shorten_lists.hlsl cs main)
