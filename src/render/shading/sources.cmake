target_sources(tessera_renderer PRIVATE shading/material_record.cpp shading/scene_passes.cpp shading/scene_pipelines.cpp
  shading/shading_textures.cpp)
tessera_shader(tessera_renderer albedoTable shading/albedo_table.hlsl cs main)
tessera_shader(tessera_renderer backdrop shading/backdrop.hlsl cs main MULTISAMPLED=0)
tessera_shader(tessera_renderer backdropMultisampled shading/backdrop.hlsl cs main MULTISAMPLED=1)
tessera_shader(tessera_renderer ghost shading/ghost.hlsl ps main)
foreach(tier RANGE 0 4)
  tessera_shader(tessera_renderer vertex${tier} shading/vertex.hlsl vs main TIER=${tier})
endforeach()
tessera_shader(tessera_renderer receivers shading/receivers.hlsl ps main TIER=1)

# The variants of the material shader, and a table of them for scene_pipelines.cpp.
set(includes "")
set(variants "")
foreach(tier RANGE 1 4)
  tessera_shader(tessera_renderer alphaTest${tier} shading/alpha_test.hlsl ps main TIER=${tier})
  foreach(transparent 0 1)
    foreach(ambient 0 1)
      foreach(shadows 0 1 2)
        if(tier EQUAL 4 AND NOT ambient)
          continue()
        endif()
        set(name shade${tier}${transparent}${ambient}${shadows})
        # The two that have shadows stand in for one another.
        set(strict "")
        if(shadows)
          set(strict STRICT)
        endif()
        tessera_shader(tessera_renderer ${name} shading/shade.hlsl ps main
          TIER=${tier} TRANSPARENT=${transparent} TESSERA_AMBIENT=${ambient} TESSERA_SHADOW_CODE=${shadows} ${strict})
        string(APPEND includes "#include \"shaders/${name}.hpp\"\n")
        string(APPEND variants " {{${tier}, ${transparent}, ${ambient}, ${shadows}}, shaders::${name}},")
      endforeach()
    endforeach()
  endforeach()
endforeach()
file(CONFIGURE OUTPUT "${tessera_BINARY_DIR}/generated/shaders/shade_variants.hpp"
  CONTENT "#pragma once\n${includes}#define TESSERA_SHADE_VARIANTS${variants}\n")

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
