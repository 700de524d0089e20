target_sources(tessera_renderer PRIVATE shading/material_record.cpp shading/scene_passes.cpp shading/scene_pipelines.cpp
  shading/shading_textures.cpp)
tessera_shader(tessera_renderer albedoTable shading/albedo_table.hlsl cs main)
tessera_shader(tessera_renderer backdrop shading/backdrop.hlsl cs main MULTISAMPLED=0)
tessera_shader(tessera_renderer backdropMultisampled shading/backdrop.hlsl cs main MULTISAMPLED=1)
tessera_shader(tessera_renderer ghost shading/ghost.hlsl ps main)
foreach(tier RANGE 0 4)
  tessera_shader(tessera_renderer vertex${tier} shading/vertex.hlsl vs main TIER=${tier})
endforeach()
foreach(tier RANGE 1 4)
  tessera_shader(tessera_renderer alphaTest${tier} shading/alpha_test.hlsl ps main TIER=${tier})
  tessera_shader(tessera_renderer shadeOpaque${tier} shading/shade.hlsl ps main TIER=${tier} TRANSPARENT=0)
  tessera_shader(tessera_renderer shadeTransparent${tier} shading/shade.hlsl ps main TIER=${tier} TRANSPARENT=1)
endforeach()
foreach(tier RANGE 1 3)
  tessera_shader(tessera_renderer fullOpaque${tier} shading/shade.hlsl ps main TIER=${tier} TRANSPARENT=0 FULL=1)
  tessera_shader(tessera_renderer fullTransparent${tier} shading/shade.hlsl ps main TIER=${tier} TRANSPARENT=1 FULL=1)
endforeach()

# Custom materials are compiled at run time, together with these sources.
file(GLOB_RECURSE embedded RELATIVE "${tessera_SOURCE_DIR}" CONFIGURE_DEPENDS
  "${tessera_SOURCE_DIR}/shaders/*" *.hlsli *.h shading/*.hlsl)
list(TRANSFORM embedded PREPEND "${tessera_SOURCE_DIR}/" OUTPUT_VARIABLE embedded_paths)
set(embedded_list "${tessera_BINARY_DIR}/generated/shaders/sources.inc")
add_custom_command(OUTPUT "${embedded_list}"
  COMMAND "${CMAKE_COMMAND}" "-DOUTPUT=${embedded_list}" "-DPROJECT=${tessera_SOURCE_DIR}" "-DSOURCES=${embedded}"
    -P "${CMAKE_CURRENT_LIST_DIR}/embed_sources.cmake"
  DEPENDS ${embedded_paths} "${CMAKE_CURRENT_LIST_DIR}/embed_sources.cmake"
  COMMENT "Embedding shader sources" VERBATIM)
target_sources(tessera_renderer PRIVATE shading/custom_source.cpp shading/material_shader.cpp "${embedded_list}")
target_link_libraries(tessera_renderer PRIVATE tessera::shader_compiler)
