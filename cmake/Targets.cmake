# What all of Tessera's own targets have in common.
include(Utf8)

# Debian's MinGW, with which the Windows build is tested, is older.
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND NOT MINGW AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 16)
  message(FATAL_ERROR "Tessera needs GCC 16 or newer, and ${CMAKE_CXX_COMPILER} is ${CMAKE_CXX_COMPILER_VERSION}.")
endif()
# There are no modules, and looking for them would preprocess every file twice.
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)

function(tessera_warn target)
  set_target_properties(${target} PROPERTIES COMPILE_WARNING_AS_ERROR ${TESSERA_WERROR})
  if(MSVC)
    target_compile_options(${target} PRIVATE /W4)
  else()
    # Descriptions are filled with designated initializers, which leave the other fields at their defaults.
    target_compile_options(${target} PRIVATE -Wall -Wextra -Wshadow -Wno-missing-field-initializers)
  endif()
endfunction()

# The language level, the warnings, and the private include paths.
function(tessera_configure target)
  target_compile_features(${target} PUBLIC cxx_std_23)
  target_include_directories(${target} PRIVATE
    "${tessera_SOURCE_DIR}/src" "${tessera_SOURCE_DIR}/shaders" "${tessera_BINARY_DIR}/generated")
  # vkd3d's headers use GNU's typeof.
  set_target_properties(${target} PROPERTIES CXX_EXTENSIONS ON RUNTIME_OUTPUT_DIRECTORY "${tessera_BINARY_DIR}/bin")
  tessera_warn(${target})
  tessera_use_utf8(${target})
  if(MSVC)
    target_compile_definitions(${target} PRIVATE NOMINMAX _CRT_SECURE_NO_WARNINGS)
    target_compile_options(${target} PRIVATE /utf-8 /Zc:preprocessor /bigobj)
  else()
    target_compile_options(${target} PRIVATE -fno-math-errno)
  endif()
endfunction()

# Makes tessera_<name> known as tessera::<name>, here and once installed.
function(tessera_publish name)
  add_library(tessera::${name} ALIAS tessera_${name})
  set_target_properties(tessera_${name} PROPERTIES EXPORT_NAME ${name})
endfunction()

# The static library tessera::<name>.
function(tessera_library name)
  add_library(tessera_${name} STATIC ${ARGN})
  tessera_publish(${name})
  tessera_configure(tessera_${name})
  # A host may be a plugin. Calls within Tessera still go straight to their targets.
  set_target_properties(tessera_${name} PROPERTIES POSITION_INDEPENDENT_CODE ON)
  target_compile_options(tessera_${name} PRIVATE $<$<CXX_COMPILER_ID:GNU>:-fno-semantic-interposition>)
  target_include_directories(tessera_${name} PUBLIC "$<BUILD_INTERFACE:${tessera_SOURCE_DIR}/include>")
endfunction()
