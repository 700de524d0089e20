# Runs tests again under the Vulkan validation layers, which see through vkd3d. Layers need the system's
# loader, so here it is told where the CPU driver is.
set(manifest "${CMAKE_CURRENT_BINARY_DIR}/cpu_driver.json")
set(driver "${tessera_BINARY_DIR}/lib/tessera/libtessera_cpu_driver.so")
file(WRITE "${manifest}"
  "{\"file_format_version\": \"1.0.0\", \"ICD\": {\"api_version\": \"1.4.0\", \"library_path\": \"${driver}\"}}")

function(tessera_validated name)
  add_test(NAME ${name}_validated COMMAND ${ARGN})
  set_tests_properties(${name}_validated PROPERTIES TIMEOUT 900 LABELS validation
    ENVIRONMENT "NODEVICE_SELECT=1;VK_ADD_DRIVER_FILES=${manifest};VK_LOADER_DEBUG=layer;TESSERA_TEST_DEBUG=1;TESSERA_PROPERTY_FRAMES=80"
    # The loader's own line shows that the layer was really there.
    PASS_REGULAR_EXPRESSION "Inserted device layer .VK_LAYER_KHRONOS_validation.*(  PASSED  |Wrote )"
    FAIL_REGULAR_EXPRESSION "Validation (Error|Warning);  FAILED  ")
endfunction()

tessera_validated(light_culler light_culler_tests --gtest_filter=*Transparent*:*TwoViews*)
tessera_validated(occlusion occlusion_tests)
tessera_validated(shadow_tracer shadow_tracer_tests --gtest_filter=*Pools*:*Wall*)
if(TESSERA_RENDERER)
  tessera_validated(renderer renderer_tests --gtest_filter=*History*:*HostsTexture*)
endif()
if(TARGET tessera)
  tessera_validated(city tessera render --debug --size 64x36 --environment studio -o validated.png)
endif()
