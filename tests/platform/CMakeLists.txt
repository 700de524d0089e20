# The examples are a project of their own. In this build they get Tessera's warnings.
get_directory_property(examples DIRECTORY "${tessera_SOURCE_DIR}/examples" BUILDSYSTEM_TARGETS)
foreach(example IN LISTS examples)
  tessera_warn(${example})
endforeach()

tessera_tests(platform
  SOURCES device_test.cpp examples_test.cpp programs.cpp shader_compiler_test.cpp shader_tool_test.cpp
  LIBRARIES tessera::gpu tessera::shader_compiler)
add_dependencies(platform_tests ${examples})
target_compile_definitions(platform_tests PRIVATE
  EXAMPLES_DIR="$<TARGET_FILE_DIR:light_culling>" SHADER_TOOL="$<TARGET_FILE:tessera_embed_shader>")
if(TESSERA_FILES)
  target_compile_definitions(platform_tests PRIVATE TESSERA_HAS_FILES)
  target_link_libraries(platform_tests PRIVATE tessera::files)
endif()
if(WIN32 AND TESSERA_RENDERER)
  target_sources(platform_tests PRIVATE windows_test.cpp)
  target_link_libraries(platform_tests PRIVATE tessera::renderer)
endif()
if(TESSERA_FILES AND CMAKE_SYSTEM_NAME STREQUAL "Linux")
  add_subdirectory(plugin)
  tessera_warn(plugin)
  tessera_warn(plugin_host)
  add_test(NAME plugin COMMAND plugin_host)
  set_tests_properties(plugin PROPERTIES ENVIRONMENT NODEVICE_SELECT=1 LABELS platform)
endif()
