# tessera::codecs: the libraries behind tessera::files. On Windows they are vcpkg's, and the installed package finds
# them again with this file. Elsewhere `tessera_codec_files` lists them, so that they can be installed with it.
find_package(Threads REQUIRED)
find_package(fmt REQUIRED)
find_package(meshoptimizer REQUIRED)
find_package(simdjson REQUIRED)
find_path(TESSERA_STB_INCLUDE stb_image.h PATH_SUFFIXES stb REQUIRED)

add_library(tessera::codecs INTERFACE IMPORTED)
target_include_directories(tessera::codecs INTERFACE "${TESSERA_STB_INCLUDE}")
target_link_libraries(tessera::codecs INTERFACE
  fmt::fmt meshoptimizer::meshoptimizer simdjson::simdjson Threads::Threads)

if(WIN32)
  foreach(package IN ITEMS draco libjpeg-turbo OpenEXR PNG WebP)
    find_package(${package} REQUIRED)
  endforeach()
  target_link_libraries(tessera::codecs INTERFACE draco::draco OpenEXR::OpenEXR PNG::PNG WebP::webp
    $<IF:$<TARGET_EXISTS:libjpeg-turbo::turbojpeg>,libjpeg-turbo::turbojpeg,libjpeg-turbo::turbojpeg-static>)
  return()
endif()

find_package(PkgConfig REQUIRED)
pkg_check_modules(codecs REQUIRED libturbojpeg libpng libwebp draco OpenEXR)
target_include_directories(tessera::codecs INTERFACE ${codecs_INCLUDE_DIRS})

# With all that they need in turn. Debian's archives of them could not go into a host's shared library.
list(REMOVE_ITEM codecs_STATIC_LIBRARIES m pthread)
list(FILTER codecs_STATIC_LIBRARIES EXCLUDE REGEX "^OpenEXRUtil")
set(tessera_codec_files "")
foreach(name IN LISTS codecs_STATIC_LIBRARIES)
  find_library(tessera_${name} ${name} HINTS ${codecs_STATIC_LIBRARY_DIRS} REQUIRED NO_CACHE)
  list(APPEND tessera_codec_files "${tessera_${name}}")
endforeach()
target_link_libraries(tessera::codecs INTERFACE ${tessera_codec_files})

foreach(target IN ITEMS fmt::fmt meshoptimizer::meshoptimizer simdjson::simdjson)
  get_target_property(imported ${target} IMPORTED)
  if(imported)
    get_target_property(file ${target} LOCATION)
    list(PREPEND tessera_codec_files "${file}")
  endif()
endforeach()
