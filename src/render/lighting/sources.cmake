target_sources(tessera_renderer PRIVATE lighting/caster_surfaces.cpp lighting/environment/environment_light.cpp
  lighting/environment/prefilter.cpp lighting/environment/source.cpp lighting/light_load.cpp lighting/lighting.cpp
  lighting/scene_casters.cpp)
tessera_shader(tessera_renderer captureImage lighting/environment/capture.hlsl cs main STUDIO=0)
tessera_shader(tessera_renderer captureStudio lighting/environment/capture.hlsl cs main STUDIO=1)
tessera_shader(tessera_renderer halveCube lighting/environment/blur.hlsl cs halve)
tessera_shader(tessera_renderer glossyCube lighting/environment/blur.hlsl cs glossy)
tessera_shader(tessera_renderer convolveCube lighting/environment/convolve.hlsl cs main)
