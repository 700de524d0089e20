// The objects' transforms on the GPU: a TesseraInstance for each slot, whose `user` is the material's slot.
#pragma once

#include <tessera/scene.hpp>

#include "gpu/mirror.hpp"
#include "render/common/frame_view.hpp"
#include "tessera/instance.h"

namespace tessera::render {

inline hlsl::TesseraInstance instanceOf(const Object& object) {
  const glm::mat3& linear = object.worldFromObject.linear;
  const SplitPoint translation(object.worldFromObject.translation);
  const auto row = [&](int i) { return hlsl::float4{linear[0][i], linear[1][i], linear[2][i], translation.high[i]}; };
  return {row(0), row(1), row(2), plain(translation.low), static_cast<float>(object.material.slot)};
}

class GpuObjects {
 public:
  void update(gpu::Context& context, const Scene& scene) {
    const Table<Object>& objects = scene.objects();
    const Changes changes = objects.changesSince(cursor_);
    mirror_.update(context, objects.slotCount(), changes.everything, changes.slots,
                   [&](std::uint32_t slot) { return instanceOf(objects[slot]); });
  }

  gpu::Resource& instances() { return mirror_.buffer(); }

 private:
  ChangeCursor cursor_;
  gpu::Mirror mirror_{"objects"};
};

}  // namespace tessera::render
