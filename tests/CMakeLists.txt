find_package(GTest REQUIRED)

# The test program <name>_tests. Tests are compiled lightly: they spend their time in the libraries.
function(tessera_tests name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;LIBRARIES")
  add_executable(${name}_tests ${arg_SOURCES})
  tessera_configure(${name}_tests)
  target_include_directories(${name}_tests PRIVATE "${tessera_SOURCE_DIR}/tests")
  target_compile_definitions(${name}_tests PRIVATE TESSERA_SOURCE_DIR="${tessera_SOURCE_DIR}")
  target_compile_options(${name}_tests PRIVATE $<$<CXX_COMPILER_ID:GNU,Clang>:-Og>)
  target_link_libraries(${name}_tests PRIVATE ${arg_LIBRARIES} GTest::gtest_main GTest::gmock)
  # One process for all its tests, so that they share a device. Mesa's device selection layer complains
  # on a machine with no desktop.
  add_test(NAME ${name} COMMAND ${name}_tests)
  set_tests_properties(${name} PROPERTIES TIMEOUT 900 ENVIRONMENT NODEVICE_SELECT=1)
endfunction()

add_subdirectory(support)
add_subdirectory(lights)
add_subdirectory(occlusion)
if(TESSERA_RENDERER)
  add_subdirectory(scene)
  add_subdirectory(render)
endif()
if(TESSERA_FILES)
  add_subdirectory(files)
  add_subdirectory(fuzz)
  add_subdirectory(app)
endif()
