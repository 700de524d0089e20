target_sources(tessera_renderer PRIVATE resident/draw_order.cpp resident/draws.cpp resident/gpu_lights.cpp
  resident/gpu_materials.cpp resident/gpu_meshes.cpp resident/gpu_textures.cpp resident/material_record.cpp
  resident/mipmaps.cpp
  resident/texture_use.cpp)
tessera_shader(tessera_renderer prepareLights resident/prepare_lights.hlsl cs main)
tessera_shader(tessera_renderer downsampleVertex resident/downsample.hlsl vs vertex)
tessera_shader(tessera_renderer downsamplePixel resident/downsample.hlsl ps pixel)
