tessera_library(files file_io.cpp hdr_codecs.cpp image_codecs.cpp text.cpp
  gltf/accessor.cpp gltf/animation.cpp gltf/container.cpp gltf/deform.cpp gltf/document.cpp gltf/draco.cpp
  gltf/geometry.cpp gltf/import.cpp gltf/json.cpp gltf/materials.cpp gltf/meshes.cpp gltf/model.cpp gltf/nodes.cpp
  gltf/rig.cpp gltf/tangents.cpp gltf/uri.cpp)
target_link_libraries(tessera_files PUBLIC tessera::scene PRIVATE tessera::codecs)
