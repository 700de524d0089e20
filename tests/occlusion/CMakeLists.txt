tessera_tests(occlusion
  SOURCES conventions.cpp indirect_test.cpp props.cpp queries_test.cpp stage.cpp
  LIBRARIES tessera::occlusion test_support)
tessera_shader(occlusion_tests stageVertex stage.hlsl vs placeVertex)
tessera_shader(occlusion_tests stageReadDepth stage.hlsl cs readDepth)
tessera_shader(occlusion_tests stageReadSamples stage.hlsl cs readDepth MULTISAMPLED=1)
tessera_shader(occlusion_tests askPyramid ask_pyramid.hlsl cs main)
