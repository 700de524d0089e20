#include "render/resident/mipmaps.hpp"

#include <algorithm>
#include <bit>

#include "shaders/downsamplePixel.hpp"
#include "shaders/downsampleVertex.hpp"

namespace tessera::render {
namespace {

// As in downsample.hlsl.
struct Constants {
  std::array<float, 2> tapOffset;
  float cutoff;
  std::uint32_t normals;
};

}  // namespace

std::uint16_t fullMipCount(std::uint32_t width, std::uint32_t height) {
  return static_cast<std::uint16_t>(std::bit_width(std::max(width, height)));
}

Mipmapper::Mipmapper(ID3D12Device* device)
    : root_(gpu::RootLayout()
                .table(1, 0)
                .constants(sizeof(Constants) / 4, 0)
                .sampler(D3D12_FILTER_MIN_MAG_LINEAR_MIP_POINT, 0)
                .create(device)),
      target_(device, D3D12_DESCRIPTOR_HEAP_TYPE_RTV, 1) {}

ID3D12PipelineState* Mipmapper::pipeline(ID3D12Device* device, DXGI_FORMAT format) {
  Ref<ID3D12PipelineState>& pipeline = pipelines_[format];
  if (!pipeline) {
    auto desc = gpu::graphicsDesc(root_.get(), shaders::downsampleVertex, shaders::downsamplePixel);
    desc.NumRenderTargets = 1;
    desc.RTVFormats[0] = format;
    pipeline = gpu::createPipeline(device, desc, "make mipmaps");
  }
  return pipeline.get();
}

void Mipmapper::generate(gpu::Context& context, gpu::Resource& texture, TextureUse use, const gpu::DescriptorHeap& heap,
                         std::uint32_t views) {
  const D3D12_RESOURCE_DESC desc = texture.get()->GetDesc();
  const auto size = [&](UINT mip) {
    return std::array{std::max(static_cast<UINT>(desc.Width) >> mip, 1U), std::max(desc.Height >> mip, 1U)};
  };
  context.transition(texture.get(), texture.state, gpu::shaderRead, 0);
  for (UINT mip = 1; mip < desc.MipLevels; ++mip) {
    gpu::writeReadView(context.device(), gpu::texture(texture, mip - 1, 1).view, heap.cpu(views + mip));
    D3D12_RENDER_TARGET_VIEW_DESC view{desc.Format, D3D12_RTV_DIMENSION_TEXTURE2D};
    view.Texture2D = {mip};
    const D3D12_CPU_DESCRIPTOR_HANDLE target = target_.cpu(0);
    context.device()->CreateRenderTargetView(texture.get(), &view, target);

    const bool cuts = use.kind == TextureUse::Kind::masked && mip == 1;
    const bool normals = use.kind == TextureUse::Kind::normals;
    // One bilinear tap will do for a plain mean, unless a side is odd and a texel covers more than that.
    const auto spread = [&](std::size_t axis) {
      const UINT side = size(mip - 1)[axis];
      return side > 1 && (side % 2 != 0 || cuts || normals) ? 0.25F / static_cast<float>(size(mip)[axis]) : 0.0F;
    };
    const Constants constants{
        {spread(0), spread(1)}, cuts ? (static_cast<float>(use.cutoff) - 0.5F) / 255 : 0.0F, normals ? 1U : 0U};
    context.transition(texture.get(), texture.state, D3D12_RESOURCE_STATE_RENDER_TARGET, mip);
    ID3D12GraphicsCommandList* list = context.list();
    list->OMSetRenderTargets(1, &target, FALSE, nullptr);
    gpu::setViewport(list, {0, 0, size(mip)[0], size(mip)[1]});
    list->SetGraphicsRootSignature(root_.get());
    list->SetPipelineState(pipeline(context.device(), desc.Format));
    list->SetGraphicsRootDescriptorTable(0, heap.gpu(views + mip));
    list->SetGraphicsRoot32BitConstants(1, sizeof constants / 4, &constants, 0);
    list->IASetPrimitiveTopology(D3D_PRIMITIVE_TOPOLOGY_TRIANGLELIST);
    list->DrawInstanced(3, 1, 0, 0);
    context.transition(texture.get(), D3D12_RESOURCE_STATE_RENDER_TARGET, gpu::shaderRead, mip);
  }
  texture.state = gpu::shaderRead;
  context.list();
}

}  // namespace tessera::render
