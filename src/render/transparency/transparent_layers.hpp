// Puts transparent surfaces in order at each sample. Their pixel shaders store fragments in a list for each pixel,
// and a compute shader composites those.
//
// The pool's size follows from the scene and the picture alone. If it runs out, a predicate lets the surfaces be drawn
// again, a band of rows at a time: once to find each pixel's nearest fragments, and once to store those and sum up the
// rest. That always fits.
#pragma once

#include <array>
#include <optional>
#include <tessera/predication.hpp>
#include <vector>

#include "render/common/recording.hpp"
#include "render/transparency/layers_layout.h"
#include "render/transparency/transparent_objects.hpp"

namespace tessera::render {

/// What transparency makes of the colour buffer, with a layer for each sample. A sample is colour + weight * seen.
struct Composite {
  gpu::Resource* colours = nullptr;  ///< None if the colour buffer is the picture.
  gpu::Resource* weights = nullptr;  ///< None without refraction.
  gpu::Resource* seen = nullptr;     ///< One layer.
};

/// The root arguments of store.hlsli, and the scissor rectangle.
struct LayerTarget {
  gpu::Borrowed arguments;
  Viewport area;
};

class TransparentLayers {
 public:
  /// `poolEntries` is as in RendererOptions.
  explicit TransparentLayers(std::uint32_t poolEntries) : poolEntries_(poolEntries) {}

  /// Starts a frame. Draw all transparent surfaces into the result.
  LayerTarget begin(const Recording& frame, const Footprint& footprint, bool refracts);
  /// After each draw that stores fragments.
  void composite(const Recording& frame);

  /// Empty if the pool is sure to suffice.
  [[nodiscard]] const std::vector<Viewport>& bands() const { return bands_; }
  /// After the first composite(), if there are bands.
  Predicate ranOut(gpu::Context& context);
  /// For each band, draw into the first and then into the second.
  LayerTarget rank(gpu::Context& context, const Viewport& band);
  LayerTarget storeNearest(gpu::Context& context);

  Composite end(const Recording& frame);

 private:
  void resize(gpu::Context& context, const TargetDesc& targets, bool refracts);
  LayerTarget start(gpu::Context& context, const Viewport& area, std::uint32_t mode);
  LayerTarget target(gpu::Context& context);

  std::uint32_t poolEntries_;
  std::array<std::optional<gpu::Kernel>, 2> compositeKernels_;
  std::optional<gpu::Kernel> predicate_, halve_, refract_;
  hlsl::TesseraLayerConstants constants_{};
  std::vector<Viewport> bands_;
  TargetDesc targets_;
  gpu::Resource words_, fragments_, ranOut_;
  gpu::Resource colours_, weights_, backdrop_, glass_, seen_;
};

}  // namespace tessera::render
