add_library(test_scenes STATIC expectations.cpp oracle.cpp scenes.cpp shadow_scenes.cpp)
tessera_configure(test_scenes)
target_include_directories(test_scenes PRIVATE "${tessera_SOURCE_DIR}/tests")
target_link_libraries(test_scenes PUBLIC tessera::renderer test_support GTest::gtest)

tessera_tests(shadows
  SOURCES rooms_test.cpp shadows_test.cpp
  LIBRARIES test_scenes)
if(TESSERA_FILES AND NOT WIN32)
  find_package(embree REQUIRED)
  tessera_tests(real_shadows SOURCES cases_test.cpp embree.cpp embree_test.cpp
    LIBRARIES test_scenes tessera::files embree)
endif()
tessera_tests(lighting SOURCES lighting_test.cpp LIBRARIES test_scenes)
tessera_tests(materials
  SOURCES custom_material_test.cpp distance_test.cpp environment_test.cpp finish_test.cpp order_test.cpp surface_test.cpp
    transparency_test.cpp
  LIBRARIES test_scenes)
include(whole_frame.cmake)
tessera_tests(visibility SOURCES occlusion_test.cpp LIBRARIES test_scenes)
