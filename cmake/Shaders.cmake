# The shaders of Tessera's own targets.
include(AddShader)

# The public HLSL includes. Those that end in .h are C++ headers too.
add_library(tessera_hlsl INTERFACE)
tessera_publish(hlsl)
target_include_directories(tessera_hlsl INTERFACE "$<BUILD_INTERFACE:${tessera_SOURCE_DIR}/shaders>")

# tessera_shader(<target> <name> <file> <stage> <entry> [DEFINE=VALUE...])
# Gives the target "shaders/<name>.hpp", which defines the byte array tessera::shaders::<name>.
# <stage> is vs, ps or cs. Includes are found beside the file, under shaders/ and under src/.
function(tessera_shader target name file stage entry)
  tessera_add_shader(${target} ${name} "${file}" ${stage} ${entry} DEFINES ${ARGN} NAMESPACE tessera::shaders
    INCLUDE_DIRECTORIES "${tessera_SOURCE_DIR}/src" OUTPUT_DIRECTORY "${tessera_BINARY_DIR}/generated")
endfunction()

# Writes shaders.txt: the tool's arguments for each shader of the build, which the Windows tests give to DXC.
function(tessera_list_shaders)
  get_property(shaders GLOBAL PROPERTY TESSERA_SHADERS)
  file(GENERATE OUTPUT "${tessera_BINARY_DIR}/shaders.txt" CONTENT "${shaders}")
endfunction()
cmake_language(DEFER CALL tessera_list_shaders)
