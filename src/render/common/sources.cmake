target_sources(tessera_renderer PRIVATE common/frame_view.cpp common/frustum.cpp common/targets.cpp)
