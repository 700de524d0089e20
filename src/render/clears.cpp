#include "render/clears.hpp"

#include "shaders/blankPixel.hpp"
#include "shaders/blankVertex.hpp"

namespace tessera::render {
namespace {

bool isEmpty(const Viewport& area) {
  return area.width == 0 || area.height == 0;
}

}  // namespace

void Clears::depth(gpu::Context& context, Targets& targets, const Viewport& reach) {
  if (std::exchange(desc_, targets.desc()) != targets.desc()) depthUsed_ = colourUsed_ = desc_.whole();
  const Viewport used = std::exchange(depthUsed_, reach);
  if (isEmpty(used)) return;
  // Where there are fast clears, they may be only for the whole target.
  const bool much = 2 * used.width * used.height > desc_.width * desc_.height;
  targets.clearDepth(context, much ? desc_.whole() : used);
}

void Clears::colour(gpu::Context& context, Targets& targets, Overwritten overwritten) {
  const Viewport used = std::exchange(colourUsed_, overwritten.background ? desc_.whole() : depthUsed_);
  if (!overwritten.surfaces) {
    targets.clearColour(context);
  } else if (!overwritten.background && !isEmpty(used)) {
    drawBackground(context, targets, used);
  }
}

void Clears::drawBackground(gpu::Context& context, Targets& targets, const Viewport& area) {
  if (!root_) root_ = gpu::RootLayout().create(context.device());
  Ref<ID3D12PipelineState>& pipeline = pipelines_[{desc_.samples, desc_.colourFormat}];
  if (!pipeline) {
    const auto desc = desc_.behindSurfaces(gpu::graphicsDesc(root_.get(), shaders::blankVertex, shaders::blankPixel));
    pipeline = gpu::createPipeline(context.device(), desc, "clear the background");
  }
  targets.bindColour(context);
  ID3D12GraphicsCommandList* list = context.list();
  gpu::setViewport(list, area);
  list->SetPipelineState(pipeline.get());
  list->SetGraphicsRootSignature(root_.get());
  list->IASetPrimitiveTopology(D3D_PRIMITIVE_TOPOLOGY_TRIANGLELIST);
  list->DrawInstanced(3, 1, 0, 0);
}

}  // namespace tessera::render
