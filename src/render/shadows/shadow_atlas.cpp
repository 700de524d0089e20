#include "render/shadows/shadow_atlas.hpp"

#include <algorithm>

#include "render/shadows/shadow_layout.h"
#include "shaders/clearCells.hpp"

namespace tessera::render {
namespace {

// More than there are frames in flight: only a hidden light's changes pile up.
constexpr std::size_t mostChangesKept = 4;

}  // namespace

ShadowAtlas::ShadowAtlas(ID3D12Device* device, DXGI_FORMAT format, std::uint32_t mostLayers, Casters& casters,
                         CasterKind kind)
    : format_(format),
      casters_(casters),
      kind_(kind),
      clearRoot_(gpu::RootLayout().constants(2, 0).create(device)),
      views_(device, D3D12_DESCRIPTOR_HEAP_TYPE_DSV, mostLayers) {
  auto desc = gpu::graphicsDesc(clearRoot_.get(), shaders::clearCells);
  desc.DSVFormat = format;
  desc.DepthStencilState = {TRUE, D3D12_DEPTH_WRITE_MASK_ALL, D3D12_COMPARISON_FUNC_ALWAYS};
  clear_ = gpu::createPipeline(device, desc, "clear shadow maps");
}

void ShadowAtlas::begin(gpu::Context& context, std::uint32_t stamp, glm::uvec2 size, std::uint32_t layerCount) {
  stamp_ = stamp;
  if (size == size_ && layerCount <= layers_.size()) return;
  size_ = size;
  for (Layer& layer : layers_) {
    context.retire(std::move(layer.casters.objects));
    context.retire(std::move(layer.casters.draws));
  }
  layers_ = std::vector<Layer>(layerCount);
  context.retire(std::move(texture_));
  texture_ = gpu::createTexture(
      context.device(),
      {.width = size.x,
       .height = size.y,
       .format = format_ == DXGI_FORMAT_D16_UNORM ? DXGI_FORMAT_R16_TYPELESS : DXGI_FORMAT_R32_TYPELESS,
       .flags = D3D12_RESOURCE_FLAG_ALLOW_DEPTH_STENCIL,
       .layers = static_cast<std::uint16_t>(layerCount)},
      "shadow maps");
  for (UINT layer = 0; layer < layerCount; ++layer) {
    D3D12_DEPTH_STENCIL_VIEW_DESC view{format_, D3D12_DSV_DIMENSION_TEXTURE2DARRAY};
    view.Texture2DArray = {0, layer, 1};
    context.device()->CreateDepthStencilView(texture_.get(), &view, views_.cpu(layer));
  }
}

void ShadowAtlas::forget() {
  for (Layer& layer : layers_) {
    layer.map.reset();
    layer.changes.clear();
    layer.lastUsed = 0;
  }
}

void ShadowAtlas::markStale(Layer& layer, const Cells& cells) const {
  layer.stamp = stamp_;
  layer.changes.push_back({stamp_, cells});
  if (layer.changes.size() > mostChangesKept) {
    add(layer.changes[1].cells, layer.changes[0].cells);
    layer.changes.erase(layer.changes.begin());
  }
}

void ShadowAtlas::invalidate(std::span<const Bounds<double>> boxes) {
  for (Layer& layer : layers_) {
    if (!layer.map) continue;
    const Cells all = layer.map->allCells();
    Cells cells{};
    for (auto box = boxes.begin(); box != boxes.end() && cells != all; ++box) add(cells, layer.map->cellsUnder(*box));
    if (any(cells)) markStale(layer, cells);
  }
}

std::vector<std::uint32_t> ShadowAtlas::place(std::span<const ShadowMap> maps) {
  const std::uint32_t none = layerCount();
  std::vector<std::uint32_t> places;
  for (const ShadowMap& map : maps) {
    const auto held =
        std::ranges::find_if(layers_, [&](const Layer& layer) { return layer.lastUsed != stamp_ && layer.map == map; });
    if (held != layers_.end()) held->lastUsed = stamp_;
    places.push_back(static_cast<std::uint32_t>(held - layers_.begin()));
  }
  for (std::size_t i = 0; i < maps.size(); ++i) {
    if (places[i] != none) continue;
    const auto idle = std::ranges::min_element(layers_, {}, &Layer::lastUsed);
    idle->map = maps[i];
    idle->lastUsed = stamp_;
    idle->changes.clear();
    markStale(*idle, maps[i].allCells());
    places[i] = static_cast<std::uint32_t>(idle - layers_.begin());
  }
  return places;
}

void ShadowAtlas::confirm(std::uint32_t layer, std::uint32_t stamp) {
  std::erase_if(layers_[layer].changes, [&](const Change& change) { return change.stamp <= stamp; });
}

void ShadowAtlas::prepare(gpu::Context& context, const Scene& scene, const ObjectTree& tree, std::uint32_t layer) {
  Layer& stale = layers_[layer];
  if (std::exchange(stale.preparedStamp, stale.stamp) == stale.stamp || !stale.map) return;
  stale.preparedCells = kind_ == CasterKind::moving ? stale.map->allCells() : Cells{};
  for (const Change& change : stale.changes) add(stale.preparedCells, change.cells);
  casters_.collect(context, scene, tree, *stale.map, stale.preparedCells, kind_, stale.casters);
}

void ShadowAtlas::copyFrom(gpu::Context& context, std::uint32_t layer, ShadowAtlas& still, std::uint32_t stillLayer) {
  context.transition(still.texture_, D3D12_RESOURCE_STATE_COPY_SOURCE);
  context.transition(texture_, D3D12_RESOURCE_STATE_COPY_DEST);
  D3D12_TEXTURE_COPY_LOCATION from{still.texture_.get(), D3D12_TEXTURE_COPY_TYPE_SUBRESOURCE_INDEX};
  D3D12_TEXTURE_COPY_LOCATION to{texture_.get(), D3D12_TEXTURE_COPY_TYPE_SUBRESOURCE_INDEX};
  from.SubresourceIndex = stillLayer;
  to.SubresourceIndex = layer;
  context.list()->CopyTextureRegion(&to, 0, 0, 0, &from, nullptr);
}

void ShadowAtlas::draw(gpu::Context& context, std::uint32_t layer) {
  Layer& stale = layers_[layer];
  if (!stale.map) return;
  context.transition(texture_, D3D12_RESOURCE_STATE_DEPTH_WRITE);
  ID3D12GraphicsCommandList* list = context.list();
  const D3D12_CPU_DESCRIPTOR_HANDLE view = views_.cpu(layer);
  list->OMSetRenderTargets(0, nullptr, FALSE, &view);
  if (kind_ != CasterKind::moving) clearCells(list, *stale.map, stale.preparedCells);
  casters_.draw(context, *stale.map, stale.casters);
}

void ShadowAtlas::clearCells(ID3D12GraphicsCommandList* list, const ShadowMap& map, const Cells& cells) const {
  list->SetGraphicsRootSignature(clearRoot_.get());
  list->SetPipelineState(clear_.get());
  list->IASetPrimitiveTopology(D3D_PRIMITIVE_TOPOLOGY_TRIANGLELIST);
  for (std::uint32_t face = 0; face < map.faceCount; ++face) {
    if (cells[face] == 0) continue;
    gpu::setViewport(list, map.viewport(face));
    list->SetGraphicsRoot32BitConstants(0, 2, &cells[face], 0);
    list->DrawInstanced(6 * hlsl::shadowCellsAcross * hlsl::shadowCellsAcross, 1, 0, 0);
  }
}

gpu::Binding ShadowAtlas::binding() {
  gpu::Binding maps = gpu::texture(texture_);
  maps.view.kind = gpu::ViewDesc::Kind::array;
  return maps;
}

}  // namespace tessera::render
