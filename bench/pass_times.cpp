// The CPU time of the library's calls, which the command does not show: recording each pass as a host would,
// editing a huge scene, and building a huge mesh's hierarchy. Prints a Markdown table of medians.
#include <algorithm>
#include <chrono>
#include <cmath>
#include <cstdio>
#include <map>
#include <string>
#include <tessera/light_culler.hpp>
#include <tessera/renderer.hpp>
#include <tessera/shadow_tracer.hpp>
#include <tessera/triangle_culler.hpp>

#include "gpu/context.hpp"
#include "gpu/queue.hpp"
#include "tessera/instance.h"

namespace tessera {
namespace {

constexpr int frames = 200;
constexpr std::uint32_t width = 1920;
constexpr std::uint32_t height = 1080;

std::map<std::string, std::vector<double>> microseconds;

template <class Call>
void measure(const std::string& name, Call call) {
  const auto start = std::chrono::steady_clock::now();
  call();
  const std::chrono::duration<double, std::micro> taken = std::chrono::steady_clock::now() - start;
  microseconds[name].push_back(taken.count());
}

// A place on a square of ground, a kilometre wide for a million.
glm::vec3 site(std::uint32_t index) {
  const std::uint32_t row = index / 1000;
  return {static_cast<float>(index % 1000) - 500.0F, -2.0F, -static_cast<float>(row)};
}

hlsl::TesseraInstance instanceAt(const glm::vec3& place) {
  return {{1, 0, 0, place.x}, {0, 1, 0, place.y}, {0, 0, 1, place.z}};
}

// A host with an empty depth buffer: what the passes record does not depend on what is in it.
class Host {
 public:
  explicit Host(const Device& device)
      : device_(device.get()),
        heap_(device_, D3D12_DESCRIPTOR_HEAP_TYPE_CBV_SRV_UAV, 7 * rangeSize),
        depthViews_(device_, D3D12_DESCRIPTOR_HEAP_TYPE_DSV, 2),
        depth_(gpu::createTexture(
            device_, {width, height, DXGI_FORMAT_R32_TYPELESS, D3D12_RESOURCE_FLAG_ALLOW_DEPTH_STENCIL}, "depth")),
        queue_(device_, device.queue(), 2) {
    for (const D3D12_DSV_FLAGS flags : {D3D12_DSV_FLAG_NONE, D3D12_DSV_FLAG_READ_ONLY_DEPTH}) {
      const D3D12_DEPTH_STENCIL_VIEW_DESC desc{DXGI_FORMAT_D32_FLOAT, D3D12_DSV_DIMENSION_TEXTURE2D, flags};
      device_->CreateDepthStencilView(depth_.get(), &desc, depthViews_.cpu(flags));
    }
    const std::array parts{MeshPart{0, 3, {{0, 0, 0}, {1, 1, 0}}}};
    culler_.setMesh(0, {.parts = parts, .triangleCulling = TriangleCulling::keepBothSides});
    casters_.setMesh(0, CasterMesh({.positions = std::array<float, 9>{0, 0, 0, 1, 0, 0, 0, 1, 0},
                                    .indices = std::array{0U, 1U, 2U}}));
    for (std::uint32_t id = 0; id < count; ++id) {
      culler_.setObject(id, 0, id);
      casters_.setInstance(id, 0, 0, instanceAt(site(id)));
    }
  }

  void frame() {
    ID3D12GraphicsCommandList* list = queue_.begin();
    const FrameClock clock = queue_.clock();
    ID3D12DescriptorHeap* heap = heap_.get();
    list->SetDescriptorHeaps(1, &heap);
    context_.begin(list, clock);
    if (clock.current == 1) upload();
    context_.transition(depth_, gpu::computeRead);
    context_.list();

    const CullView cullView{view_, 1, instances_.get()};
    const TriangleBuffers buffers{
        .positions = zeros_.get(), .indices = indices_.get(), .firstPoolIndex = 3, .poolIndexCount = 60};
    DrawList visible;
    LightGrid grid;
    const LightBuffer lights{zeros_.get(), 0, count};
    measure("ShadowTracer::begin, 100,000 instances", [&] {
      tracer_.begin(list, clock, casters_, {.view = view_, .depth = depth_.get(), .lightBuffer = lights});
    });
    measure("LightCuller::cull, 100,000 lights in a buffer",
            [&] { grid = lights_.cull(list, clock, {.view = view_, .depth = depth_.get(), .lightBuffer = lights}); });
    measure("ShadowTracer::trace", [&] { tracer_.trace(list, grid); });
    measure("IndirectCuller::cullEarly, 100,000 objects", [&] { culler_.cullEarly(list, clock, cullView); });
    measure("DepthPyramid::build", [&] { pyramid_.build(list, clock, view_, depth_.get()); });
    measure("IndirectCuller::cullLate, 100,000 objects",
            [&] { visible = culler_.cullLate(list, clock, cullView, pyramid_).visible; });
    measure("TriangleCuller::cull", [&] { triangles_.cull(list, clock, cullView, visible, buffers, &pyramid_); });

    context_.transition(depth_, D3D12_RESOURCE_STATE_DEPTH_READ);
    context_.list();
    for (const std::size_t boxCount : {1, 100}) {
      const std::vector<QueryBox> boxes(boxCount, {{{0, 0, -9}, {1, 1, -8}}});
      measure("OcclusionQueries::query, " + std::to_string(boxCount) + (boxCount == 1 ? " box" : " boxes"),
              [&] { queries_.query(list, clock, view_, {depthViews_.cpu(1)}, boxes); });
    }
    queue_.submit();
  }

 private:
  static constexpr std::uint32_t rangeSize = 2048;
  static constexpr std::uint32_t count = 100'000;

  [[nodiscard]] DescriptorRange range(std::uint32_t index) const { return {heap_.get(), index * rangeSize, rangeSize}; }

  void upload() {
    context_.list()->ClearDepthStencilView(depthViews_.cpu(0), D3D12_CLEAR_FLAG_DEPTH, 0.0F, 0, 0, nullptr);
    context_.reserve(zeros_, count * sizeof(LightBounds), "zeros", gpu::Context::Contents::keepAndZeroTheRest);
    context_.reserve(indices_, 256, "indices", gpu::Context::Contents::keepAndZeroTheRest);
    context_.reserve(instances_, count * sizeof(hlsl::TesseraInstance), "instances");
    const auto instances = context_.write<hlsl::TesseraInstance>(instances_, 0, count);
    for (std::uint32_t id = 0; id < count; ++id) instances[id] = instanceAt(site(id));
    context_.transition(zeros_, gpu::shaderRead);
    context_.transition(instances_, gpu::computeRead);
    context_.transition(indices_, D3D12_RESOURCE_STATE_INDEX_BUFFER);
  }

  const View view_{.clipFromView = {1, 0, 0, 0, 0, 1.8F, 0, 0, 0, 0, 0, -1, 0, 0, 0.1F, 0},
                   .viewport = {0, 0, width, height}};
  ID3D12Device* device_;
  gpu::DescriptorHeap heap_, depthViews_;
  gpu::Resource depth_, zeros_, indices_, instances_;
  gpu::Context context_{device_, range(0), 0};
  LightCuller lights_{device_, range(1)};
  IndirectCuller culler_{device_, range(2)};
  DepthPyramid pyramid_{device_, range(3)};
  TriangleCuller triangles_{device_, range(4)};
  OcclusionQueries queries_{device_, range(5)};
  Casters casters_;
  ShadowTracer tracer_{device_, range(6)};
  gpu::FrameQueue queue_;
};

void editAMillionObjects(const Device& device, bool shadows) {
  constexpr std::uint32_t count = 1'000'000;
  constexpr std::uint32_t edited = 1000;
  Scene scene;
  const MeshHandle mesh = scene.addMesh({.positions = {{0, 0, 0}, {1, 0, 0}, {0, 1, 0}}, .indices = {0, 1, 2}});
  const MaterialHandle material = scene.addMaterial({});
  std::vector<ObjectHandle> objects(count);
  for (std::uint32_t i = 0; i < count; ++i) objects[i] = scene.addObject(mesh, material, {.translation = site(i)});
  scene.addLight({.type = LightType::directional, .direction = {0.0F, -0.6F, -0.8F}});
  const Camera camera = lookAt({0, 30, -500}, {0, 0, -501});
  const RenderSettings settings{.msaa = 1, .environment = Environment::none, .shadows = shadows, .exposureEv100 = 0.0F};
  Renderer renderer(device);

  const auto run = [&](const std::string& name, auto edit) {
    for (std::uint32_t frame = 0; frame < frames; ++frame) {
      // The GPU is idle, so none of the time is spent waiting for it.
      renderer.finish();
      measure("Scene and Renderer, a frame of 1,000,000 objects: " + name + (shadows ? ", shadows" : ""), [&] {
        for (std::uint32_t i = 0; i < edited; ++i) edit((i * 997 + frame) % count);
        renderer.render(scene, camera, settings);
      });
    }
  };
  run("all still", [](std::uint32_t) {});
  run("1,000 moved", [&](std::uint32_t i) { scene.moveObject(objects[i], {.translation = site(i) + 0.1F}); });
  run("1,000 removed and 1,000 added", [&](std::uint32_t i) {
    scene.removeObject(objects[i]);
    objects[i] = scene.addObject(mesh, material, {.translation = site(i)});
  });
}

// Rolling ground of 5 million triangles.
Mesh terrain() {
  constexpr std::uint32_t side = 1582;
  Mesh mesh;
  for (std::uint32_t i = 0; i < side * side; ++i) {
    const glm::vec2 place = glm::vec2(glm::uvec2(i % side, i / side)) / float{side};
    mesh.positions.emplace_back(place.x, 0.01F * std::sin(90 * place.x) * std::cos(70 * place.y), place.y);
    if (i % side != 0 && i >= side)
      mesh.indices.insert(mesh.indices.end(), {i, i - side, i - side - 1, i, i - side - 1, i - 1});
  }
  mesh.normals.assign(mesh.positions.size(), {0, 1, 0});
  return mesh;
}

// Returns the GPU's bytes for each triangle.
double turnShadowsOn(const Device& device) {
  Scene scene;
  const MeshHandle mesh = scene.addMesh(terrain());
  scene.addObject(mesh, scene.addMaterial({}));
  scene.addLight({.type = LightType::directional, .direction = {0.0F, -0.6F, -0.8F}});
  double bytes = 0.0;
  for (int trial = 0; trial < 3; ++trial) {
    Renderer renderer(device);
    const auto bytesAfterFrame = [&](bool shadows) {
      renderer.render(scene, lookAt({0, 1, 0}, {0.5, 0, 0.5}),
                      {.width = 16, .height = 16, .shadows = shadows, .exposureEv100 = 0.0F});
      renderer.finish();
      return static_cast<double>(renderer.statistics().gpuMemoryBytes);
    };
    const double before = bytesAfterFrame(false);
    measure("Renderer, the first frame with shadows of a mesh of 5,000,000 triangles", [&] { bytesAfterFrame(true); });
    bytes = bytesAfterFrame(true) - before;
  }
  return bytes / static_cast<double>(scene.meshes()[mesh].triangleCount());
}

}  // namespace
}  // namespace tessera

int main() try {
  const tessera::Device device;
  {
    tessera::Host host(device);
    for (int frame = 0; frame < tessera::frames; ++frame) host.frame();
  }
  for (const bool shadows : {false, true}) tessera::editAMillionObjects(device, shadows);
  const double bytes = tessera::turnShadowsOn(device);
  std::printf("Adapter: %s\n\n| Call | CPU µs |\n|---|--:|\n", device.adapter().name.c_str());
  for (auto& [name, times] : tessera::microseconds) {
    std::ranges::sort(times);
    std::printf("| %s | %.0f |\n", name.c_str(), times[times.size() / 2]);
  }
  std::printf("\nThat mesh's shadows take %.0f bytes of the GPU's memory for each triangle.\n", bytes);
  return 0;
} catch (const std::exception& error) {
  std::fprintf(stderr, "pass_times: %s\n", error.what());
  return 1;
}
