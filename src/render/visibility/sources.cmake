target_sources(tessera_renderer PRIVATE visibility/visibility.cpp)
