target_sources(tessera_renderer PRIVATE watchdog/watchdog.cpp)
