option(TESSERA_FUZZ "Link the glTF fuzzer; needs Clang. scripts/fuzz builds and runs it" OFF)

# Without the option it is only compiled, which keeps it from rotting.
if(TESSERA_FUZZ)
  add_executable(gltf_fuzzer gltf_fuzzer.cpp)
  target_link_options(gltf_fuzzer PRIVATE -fsanitize=fuzzer)
else()
  add_library(gltf_fuzzer OBJECT gltf_fuzzer.cpp)
endif()
tessera_configure(gltf_fuzzer)
target_link_libraries(gltf_fuzzer PRIVATE tessera::files)
