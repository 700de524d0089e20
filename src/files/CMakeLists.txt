find_package(PkgConfig REQUIRED)
find_package(Threads REQUIRED)
find_package(fmt REQUIRED)
find_package(meshoptimizer REQUIRED)
find_package(simdjson REQUIRED)
find_path(TESSERA_STB_INCLUDE stb_image.h PATH_SUFFIXES stb REQUIRED)
find_path(TESSERA_TINYEXR_INCLUDE tinyexr.h REQUIRED)
find_library(TESSERA_TINYEXR_LIBRARY tinyexr REQUIRED)
pkg_check_modules(codecs REQUIRED libturbojpeg libpng libwebp draco)

tessera_library(files file_io.cpp hdr_codecs.cpp image_codecs.cpp text.cpp
  gltf/accessor.cpp gltf/animation.cpp gltf/container.cpp gltf/deform.cpp gltf/document.cpp gltf/draco.cpp
  gltf/geometry.cpp gltf/import.cpp gltf/json.cpp gltf/materials.cpp gltf/meshes.cpp gltf/model.cpp gltf/nodes.cpp
  gltf/parallel.cpp gltf/rig.cpp gltf/tangents.cpp gltf/uri.cpp)
target_include_directories(tessera_files SYSTEM PRIVATE
  ${codecs_INCLUDE_DIRS} "${TESSERA_STB_INCLUDE}" "${TESSERA_TINYEXR_INCLUDE}")
target_link_libraries(tessera_files PUBLIC tessera::scene
  PRIVATE fmt::fmt meshoptimizer::meshoptimizer simdjson::simdjson Threads::Threads "${TESSERA_TINYEXR_LIBRARY}")

# The codecs are linked statically, so that the command runs on servers that have no image libraries.
list(REMOVE_ITEM codecs_STATIC_LIBRARIES m pthread)
foreach(name IN LISTS codecs_STATIC_LIBRARIES)
  find_library(TESSERA_${name}_LIBRARY NAMES lib${name}.a ${name} HINTS ${codecs_STATIC_LIBRARY_DIRS} REQUIRED)
  target_link_libraries(tessera_files PRIVATE "${TESSERA_${name}_LIBRARY}")
endforeach()
