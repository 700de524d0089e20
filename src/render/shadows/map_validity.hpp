// Decides on the GPU which point and spot lights' maps are drawn: those that are out of date, of lights whose
// volumes are in view. Only the GPU knows what it drew, so it keeps the stamp that each layer was drawn at.
#pragma once

#include <optional>
#include <tessera/occlusion_queries.hpp>

#include "gpu/readback.hpp"
#include "render/frame_view.hpp"
#include "render/shadows/shadow_layout.h"
#include "render/targets.hpp"

namespace tessera::render {

class MapValidity {
 public:
  using Stamps = std::array<std::uint32_t, hlsl::mostLocalShadows>;

  struct Request {
    const Light* light;
    double range;
    std::uint32_t layer;
    std::uint32_t stamp;
  };

  MapValidity(ID3D12Device* device, const DescriptorRange& descriptors);

  /// Queries the lights' volumes against the finished depth, and darkens the records of those that are hidden.
  /// The records follow one another from `firstRecord`.
  void decide(gpu::Context& context, const FrameView& view, Targets& targets, std::span<const Request> requests,
              gpu::Resource& lightRecords, std::uint32_t firstRecord);

  /// Calls `draw` so that its draws run only if that request's map is to be drawn.
  template <class Draw>
  void ifWanted(gpu::Context& context, std::size_t request, Draw draw) {
    if (!queries_) return draw();
    const Predication scope = Predication::ifVisible(context.list(), {predicates_.get(), 8 * request});
    draw();
  }

  /// Each layer's stamp as it was some frames ago. It spares the CPU recording draws that are sure to be skipped.
  [[nodiscard]] Stamps drawnStamps(const FrameClock& clock) const;

 private:
  std::optional<OcclusionQueries> queries_;  // none where the driver has no conditional rendering
  gpu::Kernel decide_;
  gpu::Resource requests_, stamps_, predicates_;
  gpu::Readback readback_{sizeof(Stamps)};
};

}  // namespace tessera::render
