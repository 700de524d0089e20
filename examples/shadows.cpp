// A shadow from every lamp, in an engine's own frame. forward/shadows.cpp holds most of the adoption.
#include <iostream>

#include "forward/forward_renderer.hpp"

static void render(const Options& options) {
  Host host;
  World world(12, 48);
  for (Lamp& lamp : world.lamps) lamp.radius *= 3;
  ForwardRenderer renderer(host, world);
  renderer.shadows.emplace(host, world);
  renderer.everyLight = options.reference;
  renderer.drawEverything();

  renderer.save(options.image);
  const std::uint64_t frame = host.completedFrame();
  const tessera::ShadowStatistics traced = renderer.shadows->tracer.statistics(frame);
  std::cout << "lamps: " << world.lamps.size() << "\nlamps per pixel: " << traced.lightsPerPixel
            << "\nbeams: " << traced.beams << "\nrays: " << traced.rays << '\n';
}

int main(int argc, char** argv) {
  return runExample(argc, argv, render);
}
