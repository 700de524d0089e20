#include "render/shading/albedo_table.hpp"

#include "render/shading/shading_layout.h"
#include "shaders/albedoTable.hpp"

namespace tessera::render {

void AlbedoTable::make(gpu::Context& context) {
  if (texture_) return;
  constexpr std::uint32_t size = hlsl::albedoTableSize;
  texture_ = gpu::createTexture(
      context.device(), {size, size, DXGI_FORMAT_R16G16B16A16_UNORM, D3D12_RESOURCE_FLAG_ALLOW_UNORDERED_ACCESS},
      "albedos");
  kernel_.emplace(context.device(), shaders::albedoTable, 0, 1, "tabulate albedos");
  context.dispatch(*kernel_, context.constants(size), {}, {gpu::texture(texture_)}, {size / 8, size / 8});
}

}  // namespace tessera::render
