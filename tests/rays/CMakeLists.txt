tessera_tests(shadow_tracer
  SOURCES ../lights/synthetic_view.cpp casters_test.cpp rig.cpp shadow_tracer_test.cpp soup.cpp
  LIBRARIES tessera::rays test_support)
add_dependencies(shadow_tracer_tests light_culler_tests)  # for the shaders of SyntheticView
tessera_shader(shadow_tracer_tests probeShadows probe.hlsl cs main)
