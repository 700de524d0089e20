find_package(fmt REQUIRED)

# The tests encode their own images and meshes, with the codecs that come with the library.
tessera_tests(files
  SOURCES animation_test.cpp bad_files_test.cpp builder.cpp content_test.cpp geometry_test.cpp image_file_test.cpp
    real_files_test.cpp
  LIBRARIES tessera::files fmt::fmt)
target_include_directories(files_tests SYSTEM PRIVATE ${codecs_INCLUDE_DIRS})
