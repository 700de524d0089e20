// What ForwardRenderer adds to have a shadow from every lamp.
#pragma once

#include <tessera/shadow_tracer.hpp>

#include "host.hpp"
#include "world.hpp"

class Shadows {
 public:
  Shadows(Host& host, const World& world);

  /// In place of LightCuller::cull(). The depth buffer is complete, and readable by compute shaders.
  std::pair<tessera::LightGrid, tessera::ShadowGrid> cullAndTrace(List* list, const tessera::FrameClock& clock,
                                                                  tessera::LightCuller& culler,
                                                                  tessera::LightCullInput lights);

  tessera::Casters casters;
  tessera::ShadowTracer tracer;

 private:
  std::vector<tessera::ShadowLight> lamps_;
};
