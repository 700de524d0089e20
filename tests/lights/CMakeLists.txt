tessera_tests(light_culler SOURCES light_culler_test.cpp synthetic_view.cpp LIBRARIES tessera::lights test_support)
tessera_shader(light_culler_tests paintDepthVertex paint_depth.hlsl vs vertex)
tessera_shader(light_culler_tests paintDepthPixel paint_depth.hlsl ps pixel)
tessera_shader(light_culler_tests probeLights probe.hlsl cs main)
