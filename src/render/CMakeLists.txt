tessera_library(renderer
  clears.cpp exposure.cpp finish.cpp frame.cpp frame_view.cpp gpu_lights.cpp gpu_materials.cpp gpu_meshes.cpp
  gpu_textures.cpp mipmaps.cpp renderer.cpp targets.cpp watchdog.cpp)
target_link_libraries(tessera_renderer PUBLIC tessera::scene tessera::lights)
tessera_shader(tessera_renderer prepareLights prepare_lights.hlsl cs main)
tessera_shader(tessera_renderer downsampleVertex downsample.hlsl vs vertex)
tessera_shader(tessera_renderer downsamplePixel downsample.hlsl ps pixel)
tessera_shader(tessera_renderer blankVertex blank.hlsl vs vertex)
tessera_shader(tessera_renderer blankPixel blank.hlsl ps pixel)
tessera_shader(tessera_renderer finish finish.hlsl cs main RADIANCE=1 MULTISAMPLED=0)
tessera_shader(tessera_renderer finishMultisampled finish.hlsl cs main RADIANCE=1 MULTISAMPLED=1)
tessera_shader(tessera_renderer resolveDisplayed finish.hlsl cs main RADIANCE=0 MULTISAMPLED=0)
tessera_shader(tessera_renderer resolveDisplayedMultisampled finish.hlsl cs main RADIANCE=0 MULTISAMPLED=1)

target_sources(tessera_renderer PRIVATE inspector.cpp)
foreach(shadows 0 1)
  tessera_shader(tessera_renderer inspect${shadows} inspect.hlsl cs main MULTISAMPLED=0 SHADOWS=${shadows})
  tessera_shader(tessera_renderer inspectMultisampled${shadows} inspect.hlsl cs main MULTISAMPLED=1 SHADOWS=${shadows})
endforeach()

include(environment/sources.cmake)
include(lighting/sources.cmake)
include(shading/sources.cmake)
include(visibility/sources.cmake)
