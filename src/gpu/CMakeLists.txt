tessera_library(shader_compiler shader_source.cpp shader_compiler_vkd3d.cpp)
target_link_libraries(tessera_shader_compiler PRIVATE tessera::d3d12)

add_executable(tessera_embed_shader embed_shader.cpp)
tessera_configure(tessera_embed_shader)
target_link_libraries(tessera_embed_shader PRIVATE tessera::shader_compiler)

tessera_library(gpu
  binding.cpp check.cpp context.cpp descriptors.cpp device.cpp pipeline.cpp platform_vkd3d.cpp queue.cpp
  readback.cpp resource.cpp texture_copy.cpp timer.cpp upload.cpp view_math.cpp vulkan_drivers.cpp)
target_link_libraries(tessera_gpu PUBLIC tessera::d3d12)
tessera_shader(tessera_gpu fillWords fill.hlsl cs main)

set(TESSERA_CPU_DRIVER_DIR "${tessera_SOURCE_DIR}/.deps/cpu-driver" CACHE PATH "Holds Mesa's libvulkan_lvp.so")
set_source_files_properties(vulkan_drivers.cpp PROPERTIES
  COMPILE_DEFINITIONS TESSERA_CPU_DRIVER_DIR="${TESSERA_CPU_DRIVER_DIR}")
