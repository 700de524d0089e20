# Compiles HLSL at build time and embeds the result. Also part of the installed package.
set(TESSERA_SHADER_TOOL "" CACHE FILEPATH "A tessera_embed_shader to use instead, as when cross-compiling")

# tessera_add_shader(<target> <name> <file> <stage> <entry> [DEFINES <NAME=VALUE>...] [INCLUDE_DIRECTORIES <folder>...]
#                    [NAMESPACE <namespace>] [OUTPUT_DIRECTORY <folder>] [STRICT])
# Gives the target "shaders/<name>.hpp", which defines the byte array <namespace>::<name>; by default shaders::<name>.
# <stage> is vs, ps or cs. Includes are found beside the file, in the given folders, and among Tessera's.
# STRICT keeps drivers from fusing or reordering arithmetic, so that variants of a shader round alike.
function(tessera_add_shader target name file stage entry)
  cmake_parse_arguments(PARSE_ARGV 5 arg "STRICT" "NAMESPACE;OUTPUT_DIRECTORY" "DEFINES;INCLUDE_DIRECTORIES")
  if(arg_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR "tessera_add_shader does not take: ${arg_UNPARSED_ARGUMENTS}")
  endif()
  if(NOT arg_NAMESPACE)
    set(arg_NAMESPACE shaders)
  endif()
  if(NOT arg_OUTPUT_DIRECTORY)
    set(arg_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}/${target}_generated")
  endif()
  set(tool tessera::embed_shader)
  if(TESSERA_SHADER_TOOL)
    set(tool "${TESSERA_SHADER_TOOL}")
  endif()

  cmake_path(ABSOLUTE_PATH file NORMALIZE)
  list(TRANSFORM arg_DEFINES PREPEND -D)
  set(arguments "${arg_NAMESPACE}::${name}" "${file}" ${stage} ${entry} ${arg_DEFINES})
  if(arg_STRICT)
    list(APPEND arguments -Gis)
  endif()
  foreach(folder IN LISTS arg_INCLUDE_DIRECTORIES)
    cmake_path(ABSOLUTE_PATH folder NORMALIZE)
    list(APPEND arguments "-I${folder}")
  endforeach()
  list(APPEND arguments "-I$<TARGET_PROPERTY:tessera::hlsl,INTERFACE_INCLUDE_DIRECTORIES>")

  set(header "${arg_OUTPUT_DIRECTORY}/shaders/${name}.hpp")
  add_custom_command(OUTPUT "${header}" COMMAND "${tool}" "${header}" ${arguments}
    DEPENDS "${tool}" "${file}" DEPFILE "${header}.d" COMMENT "Compiling shader ${name}" VERBATIM)
  target_sources(${target} PRIVATE "${header}")
  target_include_directories(${target} PRIVATE "${arg_OUTPUT_DIRECTORY}")

  list(JOIN arguments "\t" line)
  set_property(GLOBAL APPEND_STRING PROPERTY TESSERA_SHADERS "${header}\t${line}\n")
endfunction()
