// Each pillar costs a dispatch, a copy and its draws. The GPU skips all three for those that the walls hide,
// in the same frame, and the CPU never learns which they were.
#include <algorithm>
#include <array>
#include <iostream>
#include <tessera/occlusion_queries.hpp>

#include "forward/forward_renderer.hpp"
#include "shaders/pose.hpp"

namespace {

using tessera::OcclusionQueries;
using tessera::Predication;

constexpr auto readState = D3D12_RESOURCE_STATE_NON_PIXEL_SHADER_RESOURCE;
constexpr auto writeState = D3D12_RESOURCE_STATE_UNORDERED_ACCESS;

// The engine's compute pass, pose.hlsl.
class Poser {
 public:
  explicit Poser(const Host& host) {
    std::array<D3D12_ROOT_PARAMETER, 3> slots{{{D3D12_ROOT_PARAMETER_TYPE_32BIT_CONSTANTS},
                                               {D3D12_ROOT_PARAMETER_TYPE_SRV},
                                               {D3D12_ROOT_PARAMETER_TYPE_UAV}}};
    slots[0].Constants = {.Num32BitValues = 1};
    root_ = host.rootSignature(slots);
    const D3D12_COMPUTE_PIPELINE_STATE_DESC desc{root_.get(), {shaders::pose, sizeof shaders::pose}};
    check(host.device()->CreateComputePipelineState(&desc, IID_PPV_ARGS(pipeline_.put())));
  }

  void dispatch(List* list, ID3D12Resource* objects, ID3D12Resource* posed, std::uint32_t object) const {
    list->SetPipelineState(pipeline_.get());
    list->SetComputeRootSignature(root_.get());
    list->SetComputeRoot32BitConstant(0, object, 0);
    list->SetComputeRootShaderResourceView(1, objects->GetGPUVirtualAddress());
    list->SetComputeRootUnorderedAccessView(2, posed->GetGPUVirtualAddress());
    list->Dispatch(1, 1, 1);
  }

 private:
  Ref<ID3D12RootSignature> root_;
  Ref<ID3D12PipelineState> pipeline_;
};

// A box that holds the pillar however it is turned.
tessera::QueryBox boxAround(const Object& pillar) {
  const float radius = 1.42F * pillar.rowX[0];
  const float x = pillar.rowX[3];
  const float z = pillar.rowZ[3];
  return {.bounds = {{x - radius, 0, z - radius}, {x + radius, 2 * pillar.rowY[1], z + radius}}};
}

void render(const Options& options) {
  Host host;
  const World world(10, 400);
  ForwardRenderer renderer(host, world);
  const Poser poser(host);
  ID3D12Resource* objects = renderer.objects.get();
  const Ref<ID3D12Resource> posed = host.upload(std::vector<Object>(world.objects.size()));

  OcclusionQueries queries(host.device(), host.descriptors(OcclusionQueries::descriptorCount));
  tessera::BufferCopier copier(host.device(), host.descriptors(tessera::BufferCopier::descriptorCount));
  std::vector<tessera::QueryBox> boxes;
  for (const Object& pillar : std::span(world.objects).subspan(World::firstPillar)) boxes.push_back(boxAround(pillar));

  host.frame([&](List* list, const tessera::FrameClock& clock) {
    // The occluders first, then a query for each pillar.
    renderer.beginFrame(list);
    transition(list, objects, D3D12_RESOURCE_STATE_COMMON, readState);
    renderer.beginDepth(list);
    ForwardRenderer::draw(list, 0, World::firstPillar);
    renderer.setDepthState(list, D3D12_RESOURCE_STATE_DEPTH_READ);
    const tessera::QueryResults visible =
        options.reference ? queries.gather(list, clock, {}, std::vector(boxes.size(), OcclusionQueries::assumeVisible))
                          : queries.query(list, clock, renderer.view, {renderer.readOnlyDepthView()}, boxes);

    const auto forVisiblePillars = [&](const auto& record) {
      for (std::uint32_t box = 0; box < visible.count; ++box) {
        const Predication scope = Predication::ifVisible(list, visible[box]);
        record(World::firstPillar + box);
      }
    };

    // A dispatch.
    transition(list, posed.get(), D3D12_RESOURCE_STATE_COMMON, writeState);
    forVisiblePillars([&](std::uint32_t object) { poser.dispatch(list, objects, posed.get(), object); });
    transition(list, posed.get(), writeState, readState);

    // A copy. Windows would skip CopyBufferRegion too, but vkd3d always runs it.
    transition(list, objects, readState, writeState);
    forVisiblePillars([&](std::uint32_t object) {
      const std::uint64_t offset = object * sizeof(Object);
      copier.copy(list, clock, objects, offset, posed.get(), offset, sizeof(Object));
    });
    transition(list, objects, writeState, readState);

    // Draws.
    const auto drawPillar = [&](std::uint32_t object) { ForwardRenderer::draw(list, object, 1); };
    renderer.beginDepth(list);
    forVisiblePillars(drawPillar);
    renderer.beginShading(list, clock);
    ForwardRenderer::draw(list, 0, World::firstPillar);
    forVisiblePillars(drawPillar);
  });
  renderer.save(options.image);

  // Only to show what ran: the frame itself read nothing back.
  const std::vector<Object> afterCopies = host.download<Object>(objects);
  std::size_t copies = 0;
  for (std::size_t i = 0; i < afterCopies.size(); ++i) copies += afterCopies[i].rowX != world.objects[i].rowX ? 1 : 0;
  const auto wasPosed = [](const Object& object) { return object.rowY[1] != 0; };
  std::cout << "pillars: " << boxes.size()
            << "\ndispatches run: " << std::ranges::count_if(host.download<Object>(posed.get()), wasPosed)
            << "\ncopies run: " << copies << '\n';
}

}  // namespace

int main(int argc, char** argv) {
  return runExample(argc, argv, render);
}
