// Ten thousand objects, culled on the GPU in two phases and drawn with ExecuteIndirect.
#include <iostream>
#include <tessera/indirect_culler.hpp>

#include "forward/forward_renderer.hpp"

// The culler's stream of object ids takes the place of the renderer's own.
static void draw(List* list, const tessera::DrawList& draws) {
  list->IASetVertexBuffers(1, 1, &draws.objectIds);
  draws.draw(list, 0);
}

static void render(const Options& options) {
  Host host;
  const World world(100, 400);
  const auto objectCount = static_cast<std::uint32_t>(world.objects.size());
  ForwardRenderer renderer(host, world);

  tessera::DepthPyramid pyramid(host.device(), host.descriptors(tessera::DepthPyramid::descriptorCount));
  tessera::IndirectCuller culler(host.device(), host.descriptors(tessera::IndirectCuller::descriptorCount));
  const tessera::MeshPart whole{.indexCount = ForwardRenderer::cubeIndexCount, .bounds = cube};
  culler.setMesh(0, {.batch = 0, .parts = {&whole, 1}});
  for (std::uint32_t id = 0; id < objectCount; ++id) culler.setObject(id, /*mesh=*/0, /*order=*/id);
  const tessera::CullView view{.view = renderer.view, .samples = 1, .instances = renderer.objects.get()};

  const auto culledFrame = [&](List* list, const tessera::FrameClock& clock) {
    renderer.beginFrame(list);
    // What was visible last frame probably still is, and hides most of the rest.
    const tessera::DrawList early = culler.cullEarly(list, clock, view);
    renderer.beginDepth(list);
    draw(list, early);

    renderer.setDepthState(list, D3D12_RESOURCE_STATE_NON_PIXEL_SHADER_RESOURCE);
    pyramid.build(list, clock, renderer.view, renderer.depth.get());
    const auto [late, visible] = culler.cullLate(list, clock, view, pyramid);
    renderer.beginDepth(list);
    draw(list, late);

    renderer.beginShading(list, clock);
    draw(list, visible);
  };

  if (options.reference) {
    renderer.drawEverything();
  } else {
    host.frame(culledFrame);
    host.frame(culledFrame);
  }
  renderer.save(options.image);
  const tessera::CullStatistics statistics = culler.statistics(host.completedFrame());
  std::cout << "objects: " << objectCount << '\n';
  if (statistics.frame != 0) {
    std::cout << "in the frustum: " << statistics.objectsInFrustum << "\ndrawn: " << statistics.objectsVisible << '\n';
  }
}

int main(int argc, char** argv) {
  return runExample(argc, argv, render);
}
