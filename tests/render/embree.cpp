#include "render/embree.hpp"

#if __has_include(<embree4/rtcore.h>)
#include <embree4/rtcore.h>
#else
#include <embree3/rtcore.h>
#endif

#include <cmath>
#include <glm/geometric.hpp>
#include <glm/matrix.hpp>

namespace tessera::test {
namespace {

// Bilinear, and repeating.
double alphaAt(const Image& image, const glm::dvec2& uv) {
  const glm::dvec2 size(image.width, image.height);
  const glm::dvec2 place = uv * size - 0.5;
  double alpha = 0.0;
  for (const glm::dvec2 step : {glm::dvec2(0, 0), {1, 0}, {0, 1}, {1, 1}}) {
    const glm::dvec2 corner = glm::floor(place) + step;
    const glm::dvec2 weights = 1.0 - glm::abs(place - corner);
    const glm::uvec2 texel = corner - size * glm::floor(corner / size);
    alpha += weights.x * weights.y * image.rgba[4 * (std::size_t{texel.y} * image.width + texel.x) + 3] / 255;
  }
  return alpha;
}

bool isCutAway(const Material& material, const Mesh& mesh, const RTCHit& hit) {
  if (material.alphaMode != AlphaMode::mask) return false;
  const auto uv = [&](std::size_t corner) { return mesh.uv0[mesh.indices[std::size_t{3} * hit.primID + corner]]; };
  const glm::dvec2 at = (1 - hit.u - hit.v) * uv(0) + hit.u * uv(1) + hit.v * uv(2);
  return material.baseColour.a * alphaAt(*material.texture(TextureSlot::baseColour).image, at) < material.alphaCutoff;
}

}  // namespace

Embree::Embree(const Scene& scene) : scene_(scene) {
  RTCDevice device = rtcNewDevice("threads=1,isa=sse2");
  triangles_.reset(rtcNewScene(device), rtcReleaseScene);
  rtcSetSceneFlags(triangles_.get(), RTC_SCENE_FLAG_ROBUST);
  for (std::uint32_t slot = 0; slot < scene.objects().slotCount(); ++slot) {
    const Object& object = scene.objects()[slot];
    const Mesh& mesh = scene.meshes()[object.mesh];
    RTCGeometry geometry = rtcNewGeometry(device, RTC_GEOMETRY_TYPE_TRIANGLE);
    auto* positions = static_cast<glm::vec3*>(
        rtcSetNewGeometryBuffer(geometry, RTC_BUFFER_TYPE_VERTEX, 0, RTC_FORMAT_FLOAT3, 12, mesh.positions.size()));
    std::ranges::transform(mesh.positions, positions, [&](const glm::vec3& position) {
      return object.worldFromObject.linear * position + glm::vec3(object.worldFromObject.translation);
    });
    std::ranges::copy(mesh.indices,
                      static_cast<std::uint32_t*>(rtcSetNewGeometryBuffer(geometry, RTC_BUFFER_TYPE_INDEX, 0,
                                                                          RTC_FORMAT_UINT3, 12, mesh.triangleCount())));
    rtcCommitGeometry(geometry);
    rtcAttachGeometryByID(triangles_.get(), geometry, slot);
    rtcReleaseGeometry(geometry);
  }
  rtcCommitScene(triangles_.get());
  rtcReleaseDevice(device);
}

std::optional<Embree::Hit> Embree::first(const Ray& ray, double end, bool cullsBacks) const {
  const glm::vec3 from = ray.origin;
  const glm::vec3 along = ray.direction;
  for (float start = 0.0F;;) {
    RTCRayHit query{{from.x, from.y, from.z, start, along.x, along.y, along.z, 0.0F, static_cast<float>(end), ~0U},
                    {.geomID = RTC_INVALID_GEOMETRY_ID}};
#if RTC_VERSION_MAJOR >= 4
    rtcIntersect1(triangles_.get(), &query);
#else
    RTCIntersectContext context{};
    rtcInitIntersectContext(&context);
    rtcIntersect1(triangles_.get(), &context, &query);
#endif
    if (query.hit.geomID == RTC_INVALID_GEOMETRY_ID) return std::nullopt;
    const Object& object = scene_.objects()[query.hit.geomID];
    const Material& material = scene_.materials()[object.material];
    const glm::dvec3 normal = glm::normalize(glm::dvec3(query.hit.Ng_x, query.hit.Ng_y, query.hit.Ng_z));
    const bool clockwise = glm::dot(normal, ray.direction) > 0.0;
    const bool back = clockwise != (glm::determinant(object.worldFromObject.linear) < 0.0F);
    const bool culled = cullsBacks && back && !material.doubleSided;
    if (!culled && !isCutAway(material, scene_.meshes()[object.mesh], query.hit)) {
      return Hit{ray.origin + double{query.ray.tfar} * ray.direction, clockwise ? -normal : normal};
    }
    start = query.ray.tfar * 1.000001F + 1e-7F;
  }
}

}  // namespace tessera::test
