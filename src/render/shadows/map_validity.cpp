#include "render/shadows/map_validity.hpp"

#include <algorithm>
#include <glm/matrix.hpp>

#include "gpu/platform.hpp"
#include "render/shadows/shadow_map.hpp"
#include "shaders/decideMaps.hpp"

namespace tessera::render {
namespace {

// Floats must hold the square of a volume's distance.
constexpr double farthestQueried = 1e18;

// In eye space.
QueryBox volumeOf(const Light& light, float range, const glm::dvec3& eye) {
  const bool spot = light.type == LightType::spot;
  const float across = spot ? range * std::sin(light.outerConeRadians) : range;
  glm::mat4 eyeFromLight(glm::transpose(lightFromWorld(light)));
  eyeFromLight[3] = glm::vec4(light.position - eye, 1.0F);
  return {{{-across, -across, spot ? 0.0F : -range}, {across, across, range}}, plain(eyeFromLight)};
}

}  // namespace

MapValidity::MapValidity(ID3D12Device* device, const DescriptorRange& descriptors)
    : decide_(device, shaders::decideMaps, 2, 3, "decide which shadow maps to draw") {
  if (gpu::supportsPredication(device)) queries_.emplace(device, descriptors);
}

void MapValidity::decide(gpu::Context& context, const FrameView& view, Targets& targets,
                         std::span<const Request> requests, gpu::Resource& lightRecords, std::uint32_t firstRecord) {
  context.reserve(stamps_, sizeof(Stamps), "shadow map stamps", gpu::Context::Contents::keepAndZeroTheRest);
  context.reserve(predicates_, std::uint64_t{8} * hlsl::mostLocalShadows, "shadow map predicates");
  context.reserve(requests_, sizeof(hlsl::MapRequest) * hlsl::mostLocalShadows, "shadow map requests");

  std::vector<QueryBox> volumes;
  const auto packed = context.write<hlsl::MapRequest>(requests_, 0, requests.size());
  for (std::uint32_t i = 0; i < requests.size(); ++i) {
    const auto& [light, range, layer, stamp] = requests[i];
    const double distance = glm::distance(light->position, view.camera.position);
    const bool queried = queries_ && distance > range && distance < farthestQueried;
    packed[i] = {layer, stamp, queried ? static_cast<std::uint32_t>(volumes.size()) : hlsl::noQuery, firstRecord + i};
    if (queried) volumes.push_back(volumeOf(*light, static_cast<float>(range), view.camera.position));
  }
  gpu::Binding results = gpu::uints(requests_);
  if (queries_ && !volumes.empty()) {
    targets.bindDepthToTest(context);
    const DepthTarget depth{targets.readOnlyDepthView(), DXGI_FORMAT_D32_FLOAT, view.samples};
    results = gpu::uints(queries_->query(context.list(), context.clock(), view.passView, depth, volumes).buffer);
  }
  const std::array count{static_cast<std::uint32_t>(requests.size())};
  context.dispatch(decide_, context.constants(count), {gpu::uint4s(requests_), results},
                   {gpu::uints(stamps_), gpu::uints(predicates_), gpu::float4s(lightRecords)}, {1});
  context.transition(predicates_, D3D12_RESOURCE_STATE_PREDICATION);
  readback_.record(context, stamps_);
}

MapValidity::Stamps MapValidity::drawnStamps(const FrameClock& clock) const {
  Stamps stamps{};
  readback_.newest(clock.completed, stamps);
  return stamps;
}

}  // namespace tessera::render
