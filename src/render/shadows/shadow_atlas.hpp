// A texture array with a shadow map in each layer, and the record of what is out of date in each.
// Maps lie at the same place in whichever layer they get, so the layer changes no bit of them.
#pragma once

#include <optional>
#include <vector>

#include "render/shadows/casters.hpp"

namespace tessera::render {

class ShadowAtlas {
 public:
  /// `format` is D16_UNORM or D32_FLOAT.
  ShadowAtlas(ID3D12Device* device, DXGI_FORMAT format, std::uint32_t mostLayers, Casters& casters, CasterKind kind);

  /// Starts a frame, whose changes carry `stamp`, which is above all earlier ones. Forgets every map unless the
  /// layers have this size, and there are at least so many.
  void begin(gpu::Context& context, std::uint32_t stamp, glm::uvec2 size, std::uint32_t layerCount);
  /// Forgets every map.
  void forget();
  /// Marks what lies under each box as out of date.
  void invalidate(std::span<const Bounds<double>> boxes);
  /// Gives each map a layer: the one that holds it already, or else the one that has lain idle longest.
  std::vector<std::uint32_t> place(std::span<const ShadowMap> maps);

  /// Of the newest change to a layer.
  [[nodiscard]] std::uint32_t stampOf(std::uint32_t layer) const { return layers_[layer].stamp; }
  /// Takes note that the changes up to `stamp` have been drawn.
  void confirm(std::uint32_t layer, std::uint32_t stamp);
  /// True until all its changes are confirmed.
  [[nodiscard]] bool mayBeStale(std::uint32_t layer) const { return !layers_[layer].changes.empty(); }

  /// Readies a layer that may be stale for draw(). Not under a predicate.
  void prepare(gpu::Context& context, const Scene& scene, const ObjectTree& tree, std::uint32_t layer);
  /// Starts a layer of moving casters afresh from the same map of the still ones. Not under a predicate.
  void copyFrom(gpu::Context& context, std::uint32_t layer, ShadowAtlas& still, std::uint32_t stillLayer);
  /// Clears the stale cells, unless the casters are the moving ones, and draws what casts into them, with draws alone.
  /// Outside those cells, the casters only meet their own depths again.
  void draw(gpu::Context& context, std::uint32_t layer);

  [[nodiscard]] std::uint32_t layerCount() const { return static_cast<std::uint32_t>(layers_.size()); }
  [[nodiscard]] glm::uvec2 size() const { return size_; }
  gpu::Binding binding();

 private:
  struct Change {
    std::uint32_t stamp;
    Cells cells;
  };
  struct Layer {
    std::optional<ShadowMap> map;
    std::uint32_t lastUsed = 0;
    std::uint32_t stamp = 0;
    std::vector<Change> changes;  // not known to have been drawn, oldest first
    std::uint32_t preparedStamp = 0;
    Cells preparedCells{};
    CasterList casters;
  };

  void clearCells(ID3D12GraphicsCommandList* list, const ShadowMap& map, const Cells& cells) const;
  void markStale(Layer& layer, const Cells& cells) const;

  DXGI_FORMAT format_;
  Casters& casters_;
  CasterKind kind_;
  Ref<ID3D12RootSignature> clearRoot_;
  Ref<ID3D12PipelineState> clear_;
  gpu::DescriptorHeap views_;
  gpu::Resource texture_;
  glm::uvec2 size_{0};
  std::uint32_t stamp_ = 0;
  std::vector<Layer> layers_;
};

}  // namespace tessera::render
