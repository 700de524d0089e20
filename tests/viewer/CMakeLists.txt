tessera_tests(inspection SOURCES inspection_test.cpp LIBRARIES test_scenes)

if(TARGET tessera-view AND UNIX)
  find_package(X11 REQUIRED)
  tessera_tests(viewer SOURCES desktop.cpp viewer_test.cpp ../app/workspace.cpp LIBRARIES tessera::files X11::X11)
  target_compile_definitions(viewer_tests PRIVATE TESSERA_COMMAND="$<TARGET_FILE:tessera>")
  add_dependencies(viewer_tests tessera-view)
endif()
