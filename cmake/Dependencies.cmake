# Direct3D for Tessera's own build, and on Linux the CPU driver. `./run` keeps both in .deps; a project that takes
# Tessera in with FetchContent gets them in its build folder.
set(deps "${tessera_SOURCE_DIR}/.deps")
if(NOT EXISTS "${deps}")
  set(deps "${tessera_BINARY_DIR}/deps")
endif()

tessera_find_direct3d("${deps}/vkd3d")
if(NOT TARGET tessera::d3d12 AND TESSERA_FETCH)
  execute_process(COMMAND "${tessera_SOURCE_DIR}/scripts/fetch-dependencies" "${deps}")
  tessera_find_direct3d("${deps}/vkd3d")
endif()
if(NOT TARGET tessera::d3d12)
  message(FATAL_ERROR "Tessera needs vkd3d 2.1 or newer. Add its prefix to CMAKE_PREFIX_PATH.")
endif()

if(NOT WIN32)
  # The build folder is laid out like an installed tree, so programs find the driver in the same way in both.
  set(TESSERA_CPU_DRIVER_DIR "${deps}/cpu-driver" CACHE PATH "Holds Mesa's libvulkan_lvp.so")
  file(MAKE_DIRECTORY "${tessera_BINARY_DIR}/lib/tessera")
  file(CREATE_LINK "${TESSERA_CPU_DRIVER_DIR}/libvulkan_lvp.so"
    "${tessera_BINARY_DIR}/lib/tessera/libtessera_cpu_driver.so" SYMBOLIC)
endif()
