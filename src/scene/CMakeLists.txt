find_package(glm REQUIRED)

tessera_library(scene camera.cpp checks.cpp parallel.cpp scene.cpp)
target_link_libraries(tessera_scene PUBLIC glm::glm)
