add_library(test_support STATIC gpu_host.cpp)
tessera_configure(test_support)
target_include_directories(test_support PRIVATE "${tessera_SOURCE_DIR}/tests")
target_link_libraries(test_support PUBLIC tessera::gpu)
if(CMAKE_SYSTEM_NAME STREQUAL "Linux")
  target_sources(test_support PRIVATE dxc_shaders.cpp)
endif()

tessera_tests(gpu SOURCES context_test.cpp pipeline_test.cpp LIBRARIES test_support)
