target_sources(tessera_renderer PRIVATE inspect/inspector.cpp)
tessera_surface_program(views inspect/views.hlsl TIERS 3 4 SHADOWS 0 1 AMBIENT_FROM 3)
tessera_shader(tessera_renderer ghost inspect/ghost.hlsl ps main)
foreach(multisampled 0 1)
  foreach(shadows 0 1)
    tessera_shader(tessera_renderer pick${multisampled}${shadows} inspect/pick.hlsl cs main
      MULTISAMPLED=${multisampled} SHADOWS=${shadows})
  endforeach()
endforeach()
