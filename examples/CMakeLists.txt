# Builds against an installed Tessera:
#   cmake -S examples -B build/examples -DCMAKE_PREFIX_PATH=PREFIX && cmake --build build/examples
cmake_minimum_required(VERSION 4.4)
project(tessera_examples LANGUAGES CXX)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)

if(NOT TARGET tessera::passes)
  find_package(tessera REQUIRED COMPONENTS passes OPTIONAL_COMPONENTS files)
endif()

function(add_example name source)
  add_executable(${name} ${source})
  target_link_libraries(${name} PRIVATE ${ARGN})
  tessera_use_utf8(${name})
endfunction()

if(TARGET tessera::files)
  add_example(gltf_to_png gltf_to_png.cpp tessera::files tessera::renderer)
endif()

# A small Direct3D 12 renderer that adopts the passes. It needs no other library.
add_library(forward STATIC forward/forward_renderer.cpp forward/host.cpp forward/shadows.cpp forward/world.cpp)
target_link_libraries(forward PUBLIC tessera::passes)
tessera_add_shader(forward forwardVertex forward/forward.hlsl vs vertex)
tessera_add_shader(forward forwardPixel forward/forward.hlsl ps pixel)
tessera_add_shader(forward forwardShadowedPixel forward/forward.hlsl ps pixel STRICT DEFINES SHADOWS TESSERA_SHADOWS_ARE_TRACED)
tessera_add_shader(forward forwardTracingPixel forward/forward.hlsl ps pixel STRICT DEFINES SHADOWS)

add_example(light_culling light_culling.cpp forward)
add_example(shadows shadows.cpp forward)
add_example(indirect_culling indirect_culling.cpp forward)
add_example(predication predication.cpp forward)
tessera_add_shader(predication pose pose.hlsl cs main)
