# Tests of the Renderer as a whole.
target_sources(test_scenes PRIVATE churn.cpp)
tessera_tests(renderer SOURCES promises_test.cpp renderer_test.cpp watchdog_test.cpp LIBRARIES test_scenes)
add_test(NAME render_folders COMMAND "${CMAKE_COMMAND}" -P "${CMAKE_CURRENT_LIST_DIR}/folders.cmake")
if(NOT CMAKE_SYSTEM_NAME STREQUAL "Linux")
  return()
endif()

tessera_tests(intercepted SOURCES intercepted_test.cpp LIBRARIES test_scenes)
tessera_shader(intercepted_tests countFragments count_fragments.hlsl ps main)
set(string_view St17basic_string_viewIcSt11char_traitsIcEE)
set(CREATE_PIPELINE _ZN7tessera3gpu14createPipelineEP12ID3D12DeviceRK34D3D12_GRAPHICS_PIPELINE_STATE_DESC${string_view})
set(CHECK_RESULT _ZN7tessera3gpu5checkEi${string_view})
set(OPERATOR_NEW _Znwm)
foreach(function IN ITEMS CREATE_PIPELINE CHECK_RESULT OPERATOR_NEW)
  target_compile_definitions(intercepted_tests PRIVATE ${function}="${${function}}")
  target_link_options(intercepted_tests PRIVATE "LINKER:--wrap=${${function}}")
endforeach()
# The driver's LLVM would otherwise call this program's copies of std::string's functions. A failure injected there
# unwinds through the driver, which then holds its locks for ever.
file(CONFIGURE OUTPUT export_nothing.map CONTENT "{ local: *; };")
target_link_options(intercepted_tests PRIVATE "LINKER:--version-script=${CMAKE_CURRENT_BINARY_DIR}/export_nothing.map")
