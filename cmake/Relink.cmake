# Links Tessera's installed programs again, from their object files, with a vkd3d of your own:
#   cmake -S PREFIX/lib/tessera/relink -B relinked -DCMAKE_PREFIX_PATH=MY_VKD3D && cmake --build relinked
# The results can replace those in PREFIX/bin.
cmake_minimum_required(VERSION 4.4)
project(tessera_relink LANGUAGES CXX)
find_package(tessera REQUIRED PATHS "${PROJECT_SOURCE_DIR}/../../cmake/tessera" NO_DEFAULT_PATH)
set(CMAKE_BUILD_RPATH "$ORIGIN/../lib/tessera")

function(relink program)
  file(GLOB objects ${program}/*.o)
  add_executable(${program} ${objects})
  set_target_properties(${program} PROPERTIES LINKER_LANGUAGE CXX)
  target_link_libraries(${program} PRIVATE ${ARGN})
endfunction()

set(app "${PROJECT_SOURCE_DIR}/libtessera_app.a" tessera::files tessera::renderer)
relink(tessera_embed_shader tessera::shader_compiler)
if(EXISTS "${PROJECT_SOURCE_DIR}/tessera")
  relink(tessera ${app})
endif()
if(EXISTS "${PROJECT_SOURCE_DIR}/tessera-view")
  find_package(PkgConfig REQUIRED)
  pkg_check_modules(window REQUIRED IMPORTED_TARGET sdl2 imgui x11)
  relink(tessera-view ${app} tessera::swapchain PkgConfig::window)
endif()
