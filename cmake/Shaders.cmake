# Compiles HLSL at build time and embeds the result.

# tessera_shader(<target> <name> <file> <stage> <entry> [DEFINE=VALUE...])
# Gives the target "shaders/<name>.hpp", which defines the byte array tessera::shaders::<name>.
# <stage> is vs, ps or cs. Includes are found beside the file, under shaders/ and under src/.
function(tessera_shader target name file stage entry)
  set(header "${tessera_BINARY_DIR}/generated/shaders/${name}.hpp")
  cmake_path(ABSOLUTE_PATH file)
  add_custom_command(OUTPUT "${header}"
    COMMAND tessera_embed_shader "${header}" "${file}" ${stage} ${entry} "${tessera_SOURCE_DIR}" ${ARGN}
    DEPENDS tessera_embed_shader "${file}" DEPFILE "${header}.d"
    COMMENT "Compiling shader ${name}" VERBATIM)
  target_sources(${target} PRIVATE "${header}")
endfunction()

file(MAKE_DIRECTORY "${tessera_BINARY_DIR}/generated/shaders")
