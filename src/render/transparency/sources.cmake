target_sources(tessera_renderer PRIVATE transparency/backdrop.cpp transparency/transparent_objects.cpp)
tessera_shader(tessera_renderer backdrop transparency/backdrop.hlsl cs main MULTISAMPLED=0)
tessera_shader(tessera_renderer backdropMultisampled transparency/backdrop.hlsl cs main MULTISAMPLED=1)
