tessera_library(renderer frame.cpp renderer.cpp)
target_link_libraries(tessera_renderer
  PUBLIC tessera::scene tessera::lights tessera::occlusion tessera::rays
  PRIVATE tessera::shader_compiler)

# tessera_surface_program(<name> <file> TIERS <tier>... SHADOWS <code>... AMBIENT_FROM <tier>)
# Compiles each variant of a SurfaceProgram, for opaque and for transparent surfaces, and lists them as <name>Variants
# in "shaders/<name>_variants.hpp". See shading/scene_bindings.hlsli. The tiers from
# AMBIENT_FROM on have no variant without ambient light.
function(tessera_surface_program name file)
  cmake_parse_arguments(PARSE_ARGV 2 arg "" "AMBIENT_FROM" "TIERS;SHADOWS")
  set(includes "")
  set(variants "")
  foreach(tier IN LISTS arg_TIERS)
    foreach(transparent 0 1)
      foreach(ambient 0 1)
        foreach(shadows IN LISTS arg_SHADOWS)
          if(tier GREATER_EQUAL arg_AMBIENT_FROM AND NOT ambient)
            continue()
          endif()
          set(variant ${name}${tier}${transparent}${ambient}${shadows})
          # The two that have shadows stand in for one another.
          set(strict "")
          if(shadows)
            set(strict STRICT)
          endif()
          tessera_shader(tessera_renderer ${variant} ${file} ps main
            TIER=${tier} TRANSPARENT=${transparent} TESSERA_AMBIENT=${ambient} TESSERA_SHADOW_CODE=${shadows} ${strict})
          string(APPEND includes "#include \"shaders/${variant}.hpp\"\n")
          string(APPEND variants "{${tier}, ${transparent}, ${ambient}, ShadowCode{${shadows}}, shaders::${variant}},\n")
        endforeach()
      endforeach()
    endforeach()
  endforeach()
  file(CONFIGURE OUTPUT "${tessera_BINARY_DIR}/generated/shaders/${name}_variants.hpp" CONTENT
    "#pragma once\n${includes}namespace tessera::render {\nconstexpr ShaderVariant ${name}Variants[] = {\n${variants}};\n}\n")
endfunction()

foreach(folder IN ITEMS common resident visibility transparency lighting watchdog shading finish inspect)
  include(${folder}/sources.cmake)
endforeach()
