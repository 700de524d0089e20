tessera_tests(scene SOURCES scene_test.cpp LIBRARIES tessera::scene)
