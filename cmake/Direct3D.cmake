# Finds Direct3D 12: the system's on Windows, and vkd3d 2.1 or newer elsewhere. Also part of the installed package.

function(tessera_is_recent_vkd3d result folder)
  file(STRINGS "${folder}/vkd3d.h" recent REGEX "VKD3D_API_VERSION_2_1")
  if(NOT recent)
    set(${result} FALSE PARENT_SCOPE)
  endif()
endfunction()

# tessera_find_direct3d(<folder>)
# Defines tessera::d3d12, unless the host has. A vkd3d on the host's search path wins over the one under <folder>.
# Defines nothing if there is neither.
function(tessera_find_direct3d bundled)
  if(TARGET tessera::d3d12)
    return()
  endif()
  if(WIN32)
    add_library(tessera::d3d12 INTERFACE IMPORTED GLOBAL)
    target_link_libraries(tessera::d3d12 INTERFACE d3d12 dxgi)
    return()
  endif()

  find_path(VKD3D_INCLUDE_DIR vkd3d_utils.h PATHS "${bundled}/include" PATH_SUFFIXES vkd3d
    VALIDATOR tessera_is_recent_vkd3d)
  if(NOT VKD3D_INCLUDE_DIR)
    return()
  endif()
  # The libraries must be those of the headers: the system may have an older vkd3d too.
  string(REGEX REPLACE "/include(/vkd3d)?/?$" "" prefix "${VKD3D_INCLUDE_DIR}")
  set(where PATHS "${prefix}" PATH_SUFFIXES "lib/${CMAKE_LIBRARY_ARCHITECTURE}" lib64 lib NO_DEFAULT_PATH NO_CACHE)
  # Tessera's own copy is one library.
  find_library(tessera_vkd3d tessera_vkd3d ${where})
  set(libraries "${tessera_vkd3d}")
  if(NOT tessera_vkd3d)
    set(libraries "")
    foreach(part IN ITEMS vkd3d-utils vkd3d vkd3d-shader)
      find_library(library_${part} ${part} ${where} REQUIRED)
      list(APPEND libraries "${library_${part}}")
    endforeach()
  endif()

  find_package(Threads REQUIRED)
  set(tessera_bundled_vkd3d "${tessera_vkd3d}" PARENT_SCOPE)
  add_library(tessera::d3d12 INTERFACE IMPORTED GLOBAL)
  target_include_directories(tessera::d3d12 INTERFACE "${VKD3D_INCLUDE_DIR}")
  target_link_libraries(tessera::d3d12 INTERFACE ${libraries} Threads::Threads ${CMAKE_DL_LIBS})
endfunction()
