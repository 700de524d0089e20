target_sources(tessera_renderer PRIVATE shading/albedo_table.cpp shading/background.cpp shading/custom_source.cpp
  shading/material_shader.cpp shading/scene_pipelines.cpp shading/shading.cpp shading/surface_program.cpp)
tessera_surface_program(shade shading/shade.hlsl TIERS 1 2 3 4 SHADOWS 0 1 2 AMBIENT_FROM 4)
foreach(tier RANGE 0 4)
  tessera_shader(tessera_renderer vertex${tier} shading/vertex.hlsl vs main TIER=${tier})
endforeach()
foreach(tier RANGE 1 4)
  tessera_shader(tessera_renderer alphaTest${tier} shading/alpha_test.hlsl ps main TIER=${tier})
endforeach()
tessera_shader(tessera_renderer receivers shading/receivers.hlsl ps main TIER=1)
tessera_shader(tessera_renderer albedoTable shading/albedo_table.hlsl cs main)
tessera_shader(tessera_renderer blank shading/blank.hlsl ps main)
tessera_shader(tessera_renderer skyVertex shading/background.hlsl vs vertex STUDIO=1)
tessera_shader(tessera_renderer skyImage shading/background.hlsl ps pixel STUDIO=0)
tessera_shader(tessera_renderer skyStudio shading/background.hlsl ps pixel STUDIO=1)

# Custom materials are compiled at run time, together with these sources.
file(GLOB_RECURSE embedded RELATIVE "${tessera_SOURCE_DIR}" CONFIGURE_DEPENDS
  "${tessera_SOURCE_DIR}/shaders/*" "${tessera_SOURCE_DIR}/src/gpu/*.hlsli"
  *.hlsli *.h shading/*.hlsl finish/meter.hlsl inspect/views.hlsl)
list(TRANSFORM embedded PREPEND "${tessera_SOURCE_DIR}/" OUTPUT_VARIABLE embedded_paths)
set(embedded_list "${tessera_BINARY_DIR}/generated/shaders/sources.inc")
add_custom_command(OUTPUT "${embedded_list}"
  COMMAND "${CMAKE_COMMAND}" "-DOUTPUT=${embedded_list}" "-DPROJECT=${tessera_SOURCE_DIR}" "-DSOURCES=${embedded}"
    -P "${CMAKE_CURRENT_LIST_DIR}/embed_sources.cmake"
  DEPENDS ${embedded_paths} "${CMAKE_CURRENT_LIST_DIR}/embed_sources.cmake"
  COMMENT "Embedding shader sources" VERBATIM)
target_sources(tessera_renderer PRIVATE "${embedded_list}")
