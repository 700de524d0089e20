# An engine that takes in the passes alone: installed, or from the git repository at URL. See scripts/test-package.
cmake_minimum_required(VERSION 4.4)
project(engine LANGUAGES CXX)

if(URL)
  include(FetchContent)
  set(TESSERA_RENDERER OFF)
  FetchContent_Declare(tessera GIT_REPOSITORY "${URL}" GIT_TAG "${COMMIT}")
  FetchContent_MakeAvailable(tessera)
else()
  find_package(tessera 0.1 REQUIRED COMPONENTS passes)
endif()

set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")
add_subdirectory(../../../examples examples EXCLUDE_FROM_ALL)
add_custom_target(engine ALL)
add_dependencies(engine light_culling)
