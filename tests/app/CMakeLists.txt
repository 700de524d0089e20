find_package(nlohmann_json REQUIRED)

tessera_tests(app SOURCES generated_test.cpp LIBRARIES tessera_app)

if(UNIX)
  tessera_tests(command SOURCES command_test.cpp workspace.cpp LIBRARIES tessera::files nlohmann_json::nlohmann_json)
  target_compile_definitions(command_tests PRIVATE TESSERA_COMMAND="$<TARGET_FILE:tessera>")
  add_dependencies(command_tests tessera)
endif()
