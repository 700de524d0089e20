#include <tessera/casters.hpp>

#include "gpu/check.hpp"
#include "rays/caster_store.hpp"
#include "rays/first_hit.hpp"

namespace tessera {

Casters::Casters(ParallelFor threads) : store_(std::make_unique<rays::CasterStore>(std::move(threads))) {}
Casters::Casters(Casters&&) noexcept = default;
Casters& Casters::operator=(Casters&&) noexcept = default;
Casters::~Casters() = default;

rays::CasterStore& Casters::store() {
  gpu::require(store_ != nullptr, "the Casters have been moved from");
  return *store_;
}

void Casters::setMesh(std::uint32_t id, const CasterMesh& mesh) {
  store().setMesh(id, &mesh);
}

void Casters::removeMesh(std::uint32_t id) {
  store().setMesh(id, nullptr);
}

void Casters::setTexture(std::uint32_t id, std::uint32_t width, std::uint32_t height,
                         std::span<const std::uint8_t> texels) {
  gpu::require(std::max(width, height) <= D3D12_REQ_TEXTURE2D_U_OR_V_DIMENSION && !texels.empty() &&
                   texels.size() == std::size_t{width} * height,
               "a caster's texture must be from 1 to 16,384 a side, with a byte for each texel");
  store().surfaces.setTexture(id, width, height, texels);
}

void Casters::removeTexture(std::uint32_t id) {
  store().surfaces.setTexture(id, 0, 0, {});
}

void Casters::setSurface(std::uint32_t id, const CasterSurface& surface) {
  store().surfaces.set(id, surface);
}

void Casters::setInstance(std::uint32_t id, std::uint32_t mesh, std::uint32_t surface,
                          const hlsl::TesseraInstance& transform) {
  gpu::require(id < gpu::mostBufferElements / hlsl::tesseraInstanceRows, "an instance must have an id below 22 million",
               ErrorKind::limit);
  store().surfaces.reach(surface);
  store().instances.set(id, mesh, surface, transform);
}

void Casters::removeInstance(std::uint32_t id) {
  store().instances.remove(id);
}

std::optional<double> Casters::firstHit(const std::array<double, 3>& from, const std::array<double, 3>& along,
                                        double end, Hits hits) {
  store().instances.settle();
  return rays::firstHit(store(), from, along, end, hits);
}

}  // namespace tessera
