# A plugin that holds all of Tessera, and a program that loads it. Also built alone, by scripts/test-package.
cmake_minimum_required(VERSION 4.4)
project(plugin LANGUAGES CXX)
if(PROJECT_IS_TOP_LEVEL)
  find_package(tessera 0.1 REQUIRED)
endif()

add_library(plugin MODULE plugin.cpp)
target_link_libraries(plugin PRIVATE tessera::files tessera::renderer)
target_link_options(plugin PRIVATE LINKER:-z,text)

add_executable(plugin_host host.cpp)
target_compile_definitions(plugin_host PRIVATE PLUGIN="$<TARGET_FILE:plugin>")
target_link_libraries(plugin_host PRIVATE ${CMAKE_DL_LIBS})
add_dependencies(plugin_host plugin)
