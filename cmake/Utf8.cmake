# tessera_use_utf8(<target>)
# Makes UTF-8 the code page of a Windows program, and so of its arguments and narrow paths. Does nothing for a
# library, or on other systems. Also part of the installed package.
function(tessera_use_utf8 target)
  get_target_property(type ${target} TYPE)
  if(WIN32 AND type STREQUAL EXECUTABLE)
    target_sources(${target} PRIVATE "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/utf8.$<IF:$<BOOL:${MINGW}>,rc,manifest>")
  endif()
endfunction()
