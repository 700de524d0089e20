find_package(nlohmann_json REQUIRED)

tessera_tests(app SOURCES generated_test.cpp LIBRARIES tessera_app)

if(UNIX)
  tessera_tests(command SOURCES command_test.cpp pictures_test.cpp workspace.cpp
    LIBRARIES tessera::files nlohmann_json::nlohmann_json)
  target_compile_definitions(command_tests PRIVATE
    TESSERA_COMMAND="$<TARGET_FILE:tessera>" TESSERA_FAILING_DRIVER="$<TARGET_FILE:failing_driver>")
  add_dependencies(command_tests tessera failing_driver)

  add_library(failing_driver MODULE failing_driver.cpp)
  tessera_configure(failing_driver)
  target_compile_definitions(failing_driver PRIVATE TESSERA_CPU_DRIVER="${TESSERA_CPU_DRIVER_DIR}/libvulkan_lvp.so")
  target_link_libraries(failing_driver PRIVATE ${CMAKE_DL_LIBS})
endif()
