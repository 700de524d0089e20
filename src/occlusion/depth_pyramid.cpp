#include <algorithm>
#include <tessera/depth_pyramid.hpp>

#include "gpu/check.hpp"
#include "gpu/platform.hpp"
#include "gpu/view_math.hpp"
#include "occlusion/layouts.h"
#include "occlusion/recording.hpp"
#include "shaders/pyramidFromDepth.hpp"
#include "shaders/pyramidFromLevel.hpp"
#include "shaders/pyramidFromSamples.hpp"

namespace tessera {
namespace {

// Walking a top level this wide costs less than another dispatch.
constexpr std::uint32_t widestTop = 16;

std::uint32_t sizeAt(std::uint32_t pixels, std::uint32_t level) {
  return ((pixels - 1) >> level) + 1;
}

}  // namespace

struct DepthPyramid::State {
  State(ID3D12Device* device, const DescriptorRange& descriptors)
      : context(device, descriptors, descriptorCount),
        fromDepth(device, shaders::pyramidFromDepth, 1, 1, "start a depth pyramid"),
        fromSamples(device, shaders::pyramidFromSamples, 1, 1, "start a depth pyramid from samples"),
        fromLevel(device, shaders::pyramidFromLevel, 0, 1, "reduce a depth pyramid") {}

  gpu::Context context;
  gpu::Kernel fromDepth;
  gpu::Kernel fromSamples;
  gpu::Kernel fromLevel;
  gpu::Resource levels;
  Contents contents;
};

DepthPyramid::DepthPyramid(ID3D12Device* device, const DescriptorRange& descriptors)
    : state_(std::make_unique<State>(device, descriptors)) {}
DepthPyramid::DepthPyramid(DepthPyramid&&) noexcept = default;
DepthPyramid& DepthPyramid::operator=(DepthPyramid&&) noexcept = default;
DepthPyramid::~DepthPyramid() = default;

void DepthPyramid::build(ID3D12GraphicsCommandList* list, const FrameClock& clock, const View& view,
                         ID3D12Resource* depth) {
  gpu::validate(view);
  const gpu::DepthInfo info = gpu::describeDepth(depth, view.viewport);
  const auto [x, y, width, height] = view.viewport;
  std::uint32_t top = 2;
  while (sizeAt(std::max(width, height), top) > widestTop) top += 2;
  std::uint64_t texels = 0;
  for (std::uint32_t level = 0; level <= top; ++level) texels += sizeAt(width, level) * sizeAt(height, level);
  gpu::require(texels <= occlusion::mostElements, "the viewport is too large for a depth pyramid", ErrorKind::limit);
  gpu::Context& context = gpu::held(state_).context;
  occlusion::beginUnpredicated(context, list, clock);

  const gpu::Marker marker(list, "Tessera: depth pyramid");
  gpu::Resource& levels = gpu::held(state_).levels;
  if (levels.bytes() < 4 * texels) {
    context.retire(std::exchange(levels, gpu::createBuffer(context.device(), 4 * texels, "depth pyramid")));
  }
  const hlsl::uint4 shape{width, height, top, view.reversedDepth ? 1U : 0U};
  for (std::uint32_t level = 0; level < top; level += 2) {
    const gpu::Constants constants = context.constants(hlsl::PyramidConstants{shape, {x, y}, info.samples, level});
    const gpu::Groups groups{sizeAt(width, level + 5), sizeAt(height, level + 5)};
    if (level == 0) {
      context.dispatch(info.samples > 1 ? gpu::held(state_).fromSamples : gpu::held(state_).fromDepth, constants,
                       {gpu::texture(depth)}, {gpu::floats(levels)}, groups);
    } else {
      context.dispatch(gpu::held(state_).fromLevel, constants, {}, {gpu::floats(levels)}, groups);
    }
  }
  context.transition(levels, gpu::computeRead);
  context.list();
  gpu::held(state_).contents = {levels.get(), shape, info.samples, info.step, view};
}

const DepthPyramid::Contents& DepthPyramid::contents() const {
  return gpu::held(state_).contents;
}

}  // namespace tessera
