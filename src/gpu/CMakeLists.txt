tessera_library(shader_compiler shader_source.cpp)
target_link_libraries(tessera_shader_compiler PRIVATE tessera::d3d12)

add_executable(tessera_embed_shader embed_shader.cpp)
add_executable(tessera::embed_shader ALIAS tessera_embed_shader)
set_target_properties(tessera_embed_shader PROPERTIES EXPORT_NAME embed_shader)
tessera_configure(tessera_embed_shader)
target_link_libraries(tessera_embed_shader PRIVATE tessera::shader_compiler)

tessera_library(gpu
  binding.cpp check.cpp context.cpp descriptors.cpp device.cpp pipeline.cpp queue.cpp readback.cpp resource.cpp
  runtime_log.cpp texture_copy.cpp timer.cpp upload.cpp view_math.cpp)
target_link_libraries(tessera_gpu PUBLIC tessera::d3d12 tessera::hlsl)
tessera_shader(tessera_gpu fillWords fill.hlsl cs main)
tessera_shader(tessera_gpu scatterRecords scatter.hlsl cs main)

if(WIN32)
  target_sources(tessera_shader_compiler PRIVATE shader_compiler_dxc.cpp)
  target_sources(tessera_gpu PRIVATE platform_windows.cpp)

  # DXC is loaded from beside the program. Releases before 1.8.2502 need dxil.dll to sign what they compile.
  find_file(TESSERA_DXC dxcompiler.dll PATH_SUFFIXES tools/directx-dxc bin REQUIRED)
  cmake_path(REPLACE_FILENAME TESSERA_DXC dxil.dll OUTPUT_VARIABLE signer)
  file(GLOB dxc_files "${TESSERA_DXC}" "${signer}")
  add_custom_command(TARGET tessera_embed_shader POST_BUILD
    COMMAND "${CMAKE_COMMAND}" -E copy_if_different ${dxc_files} "$<TARGET_FILE_DIR:tessera_embed_shader>" VERBATIM)
  set(tessera_dxc_files ${dxc_files} PARENT_SCOPE)
else()
  target_sources(tessera_shader_compiler PRIVATE bytecode_vkd3d.cpp shader_compiler_vkd3d.cpp)
  target_sources(tessera_gpu PRIVATE platform_vkd3d.cpp vulkan_drivers.cpp vulkan_faults.cpp)
  # CMake puts link directories on a program's run path, where the CPU driver is then found.
  target_link_directories(tessera_gpu INTERFACE
    "$<BUILD_INTERFACE:${tessera_BINARY_DIR}/lib/tessera>" $<INSTALL_INTERFACE:lib/tessera>)
endif()

if(TESSERA_RENDERER)
  if(WIN32)
    tessera_library(swapchain swapchain.cpp swapchain_windows.cpp)
  else()
    tessera_library(swapchain swapchain.cpp swapchain_vkd3d.cpp vulkan_surface.cpp)
  endif()
  target_link_libraries(tessera_swapchain PUBLIC tessera::gpu tessera::scene)
endif()
