#include "shadows.hpp"

Shadows::Shadows(Host& host, const World& world)
    : tracer(host.device(), host.descriptors(tessera::ShadowTracer::descriptorCount)) {
  // Each mesh once, and then its instances. Call setInstance() again for one that moves.
  casters.setMesh(0, tessera::CasterMesh({.positions = cubeCorners, .indices = cubeIndices}));
  for (std::uint32_t id = 0; id < world.objects.size(); ++id) {
    casters.setInstance(id, /*mesh=*/0, /*surface=*/0, world.objects[id]);
  }
  for (const Lamp& lamp : world.lamps) lamps_.push_back(tessera::ShadowLight::at(lamp.position, lamp.radius));
}

std::pair<tessera::LightGrid, tessera::ShadowGrid> Shadows::cullAndTrace(List* list, const tessera::FrameClock& clock,
                                                                         tessera::LightCuller& culler,
                                                                         tessera::LightCullInput lights) {
  tracer.begin(list, clock, casters,
               {.view = lights.view, .depth = lights.depth, .lights = lamps_, .everyRay = lights.everyLight});
  // Optional: it pays where lamps reach far, and walls hide most of them.
  lights.hidden = tracer.findHidden(list);
  const tessera::LightGrid grid = culler.cull(list, clock, lights);
  return {grid, tracer.trace(list, grid)};
}
