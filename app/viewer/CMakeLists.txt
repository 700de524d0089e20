find_package(PkgConfig REQUIRED)
set(modules sdl2>=2.26 imgui=1.86)
if(NOT WIN32)
  list(APPEND modules x11)
endif()
pkg_check_modules(window REQUIRED IMPORTED_TARGET ${modules})
find_path(TESSERA_IMGUI_BACKENDS imgui_impl_sdl.h HINTS ${window_INCLUDE_DIRS} PATH_SUFFIXES backends REQUIRED)
find_file(TESSERA_VIEWER_FONT Roboto-Regular.ttf REQUIRED DOC "The TrueType font that the viewer embeds"
  PATHS /usr/share/fonts PATH_SUFFIXES truetype/roboto/unhinted/RobotoTTF google-roboto TTF)

set(font "${CMAKE_CURRENT_BINARY_DIR}/viewer_font.inc")
if("${TESSERA_VIEWER_FONT}" IS_NEWER_THAN "${font}")
  file(READ "${TESSERA_VIEWER_FONT}" bytes HEX)
  string(REGEX REPLACE ".." "0x\\0," bytes "${bytes}")
  file(WRITE "${font}" "${bytes}")
endif()

add_executable(tessera-view
  canvas.cpp controls.cpp desk.cpp document.cpp loading.cpp main.cpp overlays.cpp panel.cpp pose.cpp
  render_command.cpp source.cpp statistics.cpp theme.cpp viewport.cpp widgets.cpp window.cpp)
tessera_configure(tessera-view)
tessera_shader(tessera-view canvasVertex canvas.hlsl vs vertex)
tessera_shader(tessera-view canvasPixel canvas.hlsl ps pixel)
target_include_directories(tessera-view PRIVATE "${CMAKE_CURRENT_BINARY_DIR}")
target_include_directories(tessera-view SYSTEM PRIVATE "${TESSERA_IMGUI_BACKENDS}")
target_compile_definitions(tessera-view PRIVATE SDL_MAIN_HANDLED)
# Its time is spent in the libraries: optimizing it fully only slows the build.
target_compile_options(tessera-view PRIVATE $<$<CXX_COMPILER_ID:GNU,Clang>:-Og>)
target_link_libraries(tessera-view PRIVATE tessera_app tessera::swapchain fmt::fmt-header-only PkgConfig::window)
add_dependencies(tessera-view tessera)
