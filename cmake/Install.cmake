# What `cmake --install` copies. The tree may be moved afterwards: nothing in it names its own place.
# scripts/install.sh adds the CPU driver and the libraries' licences. See docs/installing.md.
include(CMakePackageConfigHelpers)
set(package lib/cmake/tessera)
set(private lib/tessera)

# Each component has its own export file, so that a host needs only the dependencies of those that it asks for.
function(tessera_install_component component)
  list(TRANSFORM ARGN PREPEND tessera_)
  install(TARGETS ${ARGN} EXPORT ${component} ARCHIVE DESTINATION lib RUNTIME DESTINATION bin
    INCLUDES DESTINATION include)
  install(EXPORT ${component} NAMESPACE tessera:: FILE tessera-${component}.cmake DESTINATION ${package})
endfunction()

# Installs libraries of the system, a shared one under the name that programs load it by. Lists the names in `result`.
function(tessera_install_libraries result)
  set(names "")
  foreach(library IN LISTS ARGN)
    cmake_path(GET library FILENAME name)
    file(REAL_PATH "${library}" file)
    if(NOT name MATCHES "\\.a$")
      execute_process(COMMAND "${CMAKE_OBJDUMP}" -p "${file}" OUTPUT_VARIABLE headers COMMAND_ERROR_IS_FATAL ANY)
      string(REGEX REPLACE ".*SONAME +([^\n]+).*" "\\1" name "${headers}")
    endif()
    install(FILES "${file}" DESTINATION ${private} RENAME "${name}")
    list(APPEND names "${name}")
  endforeach()
  set(${result} "${names}" PARENT_SCOPE)
  # For scripts/install.sh, which looks up their licences.
  list(JOIN ARGN "\n" lines)
  file(WRITE "${tessera_BINARY_DIR}/bundled-libraries.txt" "${lines}\n")
endfunction()

tessera_install_component(passes hlsl shader_compiler embed_shader gpu lights occlusion passes)
set(components passes)
if(TESSERA_RENDERER)
  tessera_install_component(renderer scene renderer)
  list(APPEND components renderer)
endif()
if(TESSERA_FILES)
  tessera_install_component(files files)
  list(APPEND components files)
  tessera_install_libraries(codec_names ${tessera_codec_files})
endif()

set(programs "")
foreach(program IN ITEMS tessera tessera-view)
  if(TARGET ${program})
    list(APPEND programs ${program})
    set_target_properties(${program} PROPERTIES INSTALL_RPATH "$ORIGIN/../${private}")
    install(TARGETS ${program} DESTINATION bin)
    if(WIN32)
      install(FILES $<TARGET_RUNTIME_DLLS:${program}> DESTINATION bin)
    endif()
  endif()
endforeach()
install(FILES ${tessera_dxc_files} DESTINATION bin)

# A shared vkd3d is the system's business. Archives go along, and the LGPL then asks for the means to relink.
if(VKD3D_LIBRARY_vkd3d MATCHES "\\.a$")
  file(GLOB headers "${VKD3D_INCLUDE_DIR}/vkd3d*.h")
  install(FILES ${headers} DESTINATION ${private}/vkd3d/include/vkd3d)
  install(FILES "${VKD3D_LIBRARY_vkd3d-utils}" "${VKD3D_LIBRARY_vkd3d}" "${VKD3D_LIBRARY_vkd3d-shader}"
    DESTINATION ${private}/vkd3d/lib)
  file(STRINGS "${VKD3D_LIBRARY_vkd3d-shader}" vkd3d_version REGEX "^vkd3d-shader [0-9]" LIMIT_COUNT 1)
  string(REPLACE "vkd3d-shader " "" vkd3d_version "${vkd3d_version}")
  configure_file(cmake/vkd3d-notice.md.in vkd3d.md @ONLY)
  install(FILES "${tessera_BINARY_DIR}/vkd3d.md" DESTINATION share/doc/tessera/licences)

  install(FILES cmake/Relink.cmake DESTINATION ${private}/relink RENAME CMakeLists.txt)
  foreach(program IN LISTS programs ITEMS tessera_embed_shader)
    install(FILES $<TARGET_OBJECTS:${program}> DESTINATION ${private}/relink/${program})
  endforeach()
  if(programs)
    install(TARGETS tessera_app ARCHIVE DESTINATION ${private}/relink)
  endif()
endif()

install(DIRECTORY include/tessera shaders/tessera DESTINATION include)
install(DIRECTORY examples DESTINATION share/tessera)
install(DIRECTORY docs DESTINATION share/doc/tessera)
install(FILES LICENSE DESTINATION share/doc/tessera)
install(FILES README.md DESTINATION share/doc/tessera OPTIONAL)

configure_file(cmake/tessera-config.cmake.in package/tessera-config.cmake @ONLY)
write_basic_package_version_file(package/tessera-config-version.cmake COMPATIBILITY SameMinorVersion)
install(DIRECTORY "${tessera_BINARY_DIR}/package/" DESTINATION ${package})
install(FILES cmake/AddShader.cmake cmake/Codecs.cmake cmake/Direct3D.cmake cmake/Utf8.cmake cmake/utf8.manifest
  cmake/utf8.rc DESTINATION ${package})
