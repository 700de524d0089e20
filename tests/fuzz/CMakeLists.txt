option(TESSERA_FUZZ "Link the fuzzers; needs Clang. scripts/fuzz builds and runs them" OFF)

# Without the option they are only compiled, which keeps them from rotting.
foreach(fuzzer IN ITEMS gltf_fuzzer image_fuzzer text_fuzzer)
  if(TESSERA_FUZZ)
    add_executable(${fuzzer} ${fuzzer}.cpp)
    target_link_options(${fuzzer} PRIVATE -fsanitize=fuzzer)
  else()
    add_library(${fuzzer} OBJECT ${fuzzer}.cpp)
  endif()
  tessera_configure(${fuzzer})
  target_include_directories(${fuzzer} PRIVATE "${tessera_SOURCE_DIR}/tests" "${tessera_SOURCE_DIR}/app")
  target_link_libraries(${fuzzer} PRIVATE tessera::files)
endforeach()

# These two files stand alone, so the renderer and the command need not be built again for them.
if(TESSERA_FUZZ)
  target_sources(text_fuzzer PRIVATE
    "${tessera_SOURCE_DIR}/app/common/terminal.cpp" "${tessera_SOURCE_DIR}/src/render/shading/custom_source.cpp")
endif()
