tessera_library(occlusion
  cull_camera.cpp depth_pyramid.cpp draw_tables.cpp indirect_culler.cpp occlusion_queries.cpp predication.cpp
  query_box.cpp recording.cpp triangle_culler.cpp)
target_link_libraries(tessera_occlusion PUBLIC tessera::gpu)

tessera_shader(tessera_occlusion copyWords copy_words.hlsl cs main)
tessera_shader(tessera_occlusion queryBox query_box.hlsl vs main)
tessera_shader(tessera_occlusion derivePredicates derive_predicates.hlsl cs main)
tessera_shader(tessera_occlusion pyramidFromDepth depth_pyramid.hlsl cs main FROM_DEPTH=1)
tessera_shader(tessera_occlusion pyramidFromSamples depth_pyramid.hlsl cs main FROM_DEPTH=1 MULTISAMPLED=1)
tessera_shader(tessera_occlusion pyramidFromLevel depth_pyramid.hlsl cs main)
tessera_shader(tessera_occlusion chooseEarly classify.hlsl cs chooseEarly)
tessera_shader(tessera_occlusion chooseVisible classify.hlsl cs chooseVisible)
tessera_shader(tessera_occlusion scanEntries scan.hlsl cs main)
tessera_shader(tessera_occlusion scanDraws scan.hlsl cs main SCAN_DRAWS=1)
tessera_shader(tessera_occlusion emitDraws emit_draws.hlsl cs main)
tessera_shader(tessera_occlusion cullTriangles cull_triangles.hlsl cs main THREADS=512)
tessera_shader(tessera_occlusion cullTrianglesOnCpu cull_triangles.hlsl cs main THREADS=64)
