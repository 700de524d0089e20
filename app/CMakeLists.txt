find_package(CLI11 REQUIRED)
find_package(fmt 9 REQUIRED)
find_package(nlohmann_json REQUIRED)

# What the command and the viewer share: the command line, and the scene that it describes.
# fmt is compiled in, so that the programs run where it is not installed.
add_library(tessera_app STATIC
  common/added_lights.cpp
  common/options.cpp
  common/stage.cpp
  common/surface_samples.cpp
  common/terminal.cpp
  city/buildings.cpp
  city/city.cpp
  city/kit.cpp
  city/materials.cpp
  city/shape.cpp
  city/shops.cpp
  city/signs.cpp
  city/streets.cpp
  city/textures.cpp
  city/traffic.cpp)
tessera_configure(tessera_app)
target_include_directories(tessera_app PUBLIC "${CMAKE_CURRENT_SOURCE_DIR}")
target_compile_definitions(tessera_app PRIVATE TESSERA_VERSION="${tessera_VERSION}")
target_link_libraries(tessera_app
  PUBLIC tessera::files tessera::renderer
  PRIVATE CLI11::CLI11 fmt::fmt-header-only)

add_library(tessera_command OBJECT
  command/bench.cpp
  command/darkness.cpp
  command/info.cpp
  command/main.cpp
  command/outputs.cpp
  command/process.cpp
  command/render.cpp
  command/report_json.cpp
  command/report_text.cpp)
tessera_configure(tessera_command)
target_link_libraries(tessera_command PUBLIC tessera_app PRIVATE fmt::fmt-header-only nlohmann_json::nlohmann_json)
add_executable(tessera)
tessera_configure(tessera)
target_link_libraries(tessera PRIVATE tessera_command)

# These run once and are mostly other people's templates: optimizing them fully only slows the build.
set_source_files_properties(common/options.cpp common/terminal.cpp command/report_json.cpp command/report_text.cpp
  PROPERTIES COMPILE_OPTIONS $<$<CXX_COMPILER_ID:GNU,Clang>:-O1>)

option(TESSERA_VIEWER "Build tessera-view, which needs SDL2 and Dear ImGui" OFF)
if(TESSERA_VIEWER)
  add_subdirectory(viewer)
endif()
