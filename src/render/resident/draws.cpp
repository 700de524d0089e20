#include "render/resident/draws.hpp"

namespace tessera::render {

void Draw::record(gpu::Context& context) const {
  if (const auto* chosen = std::get_if<ChosenByGpu>(&commands)) {
    chosen->list->draw(context.list(), chosen->batch);
  } else if (const auto* stored = std::get_if<InBuffer>(&commands)) {
    // Without a count buffer, Mesa's CPU driver (25.0) goes on using that of the last draw that had one.
    const gpu::Upload count = context.allocate(sizeof stored->count);
    count.as<std::uint32_t>()[0] = stored->count;
    context.list()->ExecuteIndirect(stored->signature, stored->count, stored->buffer,
                                    stored->first * sizeof(D3D12_DRAW_INDEXED_ARGUMENTS), count.buffer, count.offset);
  } else {
    for (const D3D12_DRAW_INDEXED_ARGUMENTS& draw : std::get<OnCpu>(commands)) {
      context.list()->DrawIndexedInstanced(draw.IndexCountPerInstance, draw.InstanceCount, draw.StartIndexLocation,
                                           draw.BaseVertexLocation, draw.StartInstanceLocation);
    }
  }
}

}  // namespace tessera::render
