// Forward+ in an engine's own frame. forward/forward_renderer.cpp and forward/forward.hlsl hold the adoption.
#include <iostream>

#include "forward/forward_renderer.hpp"

static void render(const Options& options) {
  Host host;
  const World world(12, 400);
  ForwardRenderer renderer(host, world);
  renderer.everyLight = options.reference;
  renderer.drawEverything();

  renderer.save(options.image);
  std::cout << "lamps: " << world.lamps.size()
            << "\nlamps per pixel: " << renderer.lightCuller.statistics(host.completedFrame()).lightsPerPixel << '\n';
}

int main(int argc, char** argv) {
  return runExample(argc, argv, render);
}
