#include "scene/checks.hpp"

#include <algorithm>
#include <cmath>
#include <glm/common.hpp>
#include <glm/geometric.hpp>
#include <numbers>

namespace tessera {
namespace {

template <class Vector>
bool everyFinite(const std::vector<Vector>& values) {
  return std::ranges::all_of(values, [](const Vector& value) { return allFinite(value); });
}

/// Gives `vector` unit length, if it has a direction. One that is unit already keeps its bits.
bool makeUnit(glm::vec3& vector) {
  if (std::abs(glm::dot(vector, vector) - 1.0F) < 1e-6F) return true;
  const double length = glm::length(glm::dvec3(vector));  // a float's square can overflow
  if (length == 0.0) return false;
  vector = glm::dvec3(vector) / length;
  return true;
}

/// Gives each zero normal that of the triangles around its vertex.
void replaceZeroNormals(Mesh& mesh, std::span<const std::uint32_t> indices) {
  std::vector<glm::dvec3> sums(mesh.positions.size(), glm::dvec3(0.0));
  for (std::size_t i = 0; mesh.topology == Topology::triangles && i < indices.size(); i += 3) {
    const auto corner = [&](std::size_t k) { return glm::dvec3(mesh.positions[indices[i + k]]); };
    const glm::dvec3 normal = glm::cross(corner(1) - corner(0), corner(2) - corner(0));
    for (const std::uint32_t vertex : indices.subspan(i, 3)) sums[vertex] += normal;
  }
  for (std::size_t vertex = 0; vertex < sums.size(); ++vertex) {
    if (mesh.normals[vertex] != glm::vec3(0.0F)) continue;
    const double length = glm::length(sums[vertex]);
    mesh.normals[vertex] = length > 0.0 ? sums[vertex] / length : glm::dvec3(0.0, 0.0, 1.0);
  }
}

glm::vec3 anyPerpendicular(const glm::vec3& unit) {
  const glm::vec3 axis = std::abs(unit.x) < 0.9F ? glm::vec3(1.0F, 0.0F, 0.0F) : glm::vec3(0.0F, 1.0F, 0.0F);
  return glm::normalize(axis - unit * glm::dot(unit, axis));
}

bool isAmount(float value) {
  return value >= 0.0F && std::isfinite(value);
}

bool isAmount(const glm::vec3& value) {
  return isAmount(value.x) && isAmount(value.y) && isAmount(value.z);
}

void checkTexture(const Texture& texture) {
  if (!texture.image) return;
  const Image& image = *texture.image;
  require(image.width > 0 && image.height > 0, "a texture's image has no pixels");
  require(image.width <= maxImageSize && image.height <= maxImageSize,
          "a texture's image is more than 16384 pixels wide or high");
  require(image.rgba.size() == std::size_t{4} * image.width * image.height,
          "a texture's image does not hold four bytes for each of its pixels");
  require(texture.uvSet <= 1, "a texture's UV set is not 0 or 1");
  const glm::mat3x2& matrix = texture.textureFromUv;
  require(allFinite(matrix[0]) && allFinite(matrix[1]) && allFinite(matrix[2]), "a texture's transform is not finite");
}

}  // namespace

void prepareVertices(Mesh& mesh, std::span<const std::uint32_t> indices) {
  require(everyFinite(mesh.positions), "a vertex's position is not finite");
  require(everyFinite(mesh.normals), "a vertex's normal is not finite");
  require(everyFinite(mesh.tangents), "a vertex's tangent is not finite");

  Bounds<float> bounds;
  for (const glm::vec3& position : mesh.positions) {
    bounds.low = glm::min(bounds.low, position);
    bounds.high = glm::max(bounds.high, position);
  }
  mesh.bounds = bounds;

  bool anyZero = false;
  for (glm::vec3& normal : mesh.normals) anyZero |= !makeUnit(normal);
  if (anyZero) replaceZeroNormals(mesh, indices);

  for (std::size_t vertex = 0; vertex < mesh.tangents.size(); ++vertex) {
    glm::vec3 tangent(mesh.tangents[vertex]);
    if (!makeUnit(tangent)) {
      tangent = anyPerpendicular(mesh.normals.empty() ? glm::vec3(0.0F, 0.0F, 1.0F) : mesh.normals[vertex]);
    }
    mesh.tangents[vertex] = {tangent, mesh.tangents[vertex].w < 0.0F ? -1.0F : 1.0F};
  }
}

void prepareMesh(Mesh& mesh) {
  const std::size_t vertices = mesh.positions.size();
  for (const std::size_t length :
       {mesh.normals.size(), mesh.tangents.size(), mesh.uv0.size(), mesh.uv1.size(), mesh.colours.size()}) {
    require(length == 0 || length == vertices, "a mesh's attribute is not as long as its positions");
  }
  require(vertices == 0 || !mesh.indices.empty(), "a mesh has vertices but no indices");
  const std::size_t corners = mesh.topology == Topology::triangles ? 3 : mesh.topology == Topology::lines ? 2 : 1;
  require(mesh.indices.size() % corners == 0, "a mesh's indices end within a primitive");
  require(mesh.indices.empty() || std::ranges::max(mesh.indices) < vertices, "a mesh's index is past its last vertex");
  require(everyFinite(mesh.uv0) && everyFinite(mesh.uv1), "a vertex's texture coordinate is not finite");
  require(everyFinite(mesh.colours), "a vertex's colour is not finite");
  prepareVertices(mesh, mesh.indices);
}

Light preparedLight(Light light) {
  require(allFinite(light.position), "a light's position is not finite");
  require(allFinite(light.direction), "a light's direction is not finite");
  if (!makeUnit(light.direction)) {
    require(light.type == LightType::point, "a light's direction is zero");
    light.direction = Light{}.direction;
  }
  require(isAmount(light.colour), "a light's colour is negative or not finite");
  require(isAmount(light.intensity) && allFinite(light.colour * light.intensity),
          "a light's intensity is negative or not finite");
  require(light.rangeMetres > 0.0F, "a light's range is not positive");
  if (light.type == LightType::spot) {
    require(light.innerConeRadians >= 0.0F && light.innerConeRadians <= light.outerConeRadians &&
                light.outerConeRadians <= std::numbers::pi_v<float> / 2.0F,
            "a spot light's cone does not satisfy 0 <= inner <= outer <= pi/2");
  }
  return light;
}

void checkMaterial(const Material& material) {
  for (const glm::vec3& colour : {glm::vec3(material.baseColour), material.emissive, material.specularColour,
                                  material.sheenColour, material.attenuationColour}) {
    require(isAmount(colour), "a material's colour is negative or not finite");
  }
  for (const float factor :
       {material.baseColour.a, material.metallic, material.roughness, material.occlusionStrength, material.alphaCutoff,
        material.ior, material.specular, material.clearcoat, material.clearcoatRoughness, material.sheenRoughness,
        material.transmission, material.thickness, material.anisotropy}) {
    require(isAmount(factor), "a material's factor is negative or not finite");
  }
  require(allFinite(glm::vec3(material.normalScale, material.clearcoatNormalScale, material.anisotropyRotationRadians)),
          "a material's normal scale or anisotropy rotation is not finite");
  require(material.attenuationDistance > 0.0F, "a material's attenuation distance is not positive");
  for (const std::optional<glm::vec4>& parameter : material.shaderParameters) {
    require(!parameter || allFinite(*parameter), "a material's shader parameter is not finite");
  }
  for (const Texture& texture : material.textures) checkTexture(texture);
}

void checkTransform(const Transform& transform) {
  const glm::mat3& linear = transform.linear;
  require(allFinite(linear[0] * 0.0F + linear[1] * 0.0F + linear[2] * 0.0F) && allFinite(transform.translation),
          "an object's transform is not finite");
}

}  // namespace tessera
