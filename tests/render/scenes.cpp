#include "render/scenes.hpp"

#include <glm/gtc/quaternion.hpp>
#include <numbers>

namespace tessera::test {

constexpr float pi = std::numbers::pi_v<float>;

Mesh quad() {
  return {.positions = {{-1, -1, 0}, {1, -1, 0}, {1, 1, 0}, {-1, 1, 0}},
          .normals = std::vector<glm::vec3>(4, {0, 0, 1}),
          .tangents = std::vector<glm::vec4>(4, {1, 0, 0, 1}),
          .uv0 = {{0, 1}, {1, 1}, {1, 0}, {0, 0}},
          .indices = {0, 1, 2, 0, 2, 3}};
}

Mesh cube() {
  const Mesh face = quad();
  Mesh mesh;
  for (int side = 0; side < 6; ++side) {
    glm::mat3 axes(0.0F);
    const float sign = side < 3 ? 1.0F : -1.0F;
    axes[0][(side + 1) % 3] = sign;
    axes[1][(side + 2) % 3] = 1.0F;
    axes[2][side % 3] = sign;
    for (const std::uint32_t index : face.indices) mesh.indices.push_back(4 * side + index);
    for (std::size_t i = 0; i < 4; ++i) {
      mesh.positions.push_back(axes * face.positions[i] + axes[2]);
      mesh.normals.push_back(axes[2]);
      mesh.tangents.emplace_back(axes[0], 1.0F);
      mesh.uv0.push_back(face.uv0[i]);
    }
  }
  return mesh;
}

Mesh sphere(std::uint32_t rings) {
  Mesh mesh;
  const std::uint32_t columns = 2 * rings + 1;
  for (std::uint32_t i = 0; i < (rings + 1) * columns; ++i) {
    const std::uint32_t row = i / columns;
    const glm::vec2 uv = glm::vec2(i % columns, row) / glm::vec2(columns - 1, rings);
    const float around = 2 * pi * uv.x;
    const float width = std::sin(pi * uv.y);
    mesh.positions.emplace_back(width * std::sin(around), std::cos(pi * uv.y), width * std::cos(around));
    mesh.tangents.emplace_back(std::cos(around), 0.0F, -std::sin(around), 1.0F);
    mesh.uv0.push_back(uv);
    if (row < rings && i % columns + 1 < columns) {
      mesh.indices.insert(mesh.indices.end(), {i, i + columns, i + columns + 1, i, i + columns + 1, i + 1});
    }
  }
  mesh.normals = mesh.positions;
  return mesh;
}

Transform placed(const glm::dvec3& position, const glm::vec3& scale, float radians, const glm::vec3& axis) {
  glm::mat3 linear = glm::mat3_cast(glm::angleAxis(radians, glm::normalize(axis)));
  for (int i = 0; i < 3; ++i) linear[i] *= scale[i];
  return {linear, position};
}

Material dielectric(const glm::vec3& colour, float roughness) {
  return {.baseColour = {colour, 1.0F}, .metallic = 0.0F, .roughness = roughness};
}

Texture textureOf(std::uint32_t width, std::uint32_t height, std::vector<std::uint8_t> rgba) {
  return {.image = std::make_shared<Image>(Image{width, height, std::move(rgba)})};
}

Light pointLight(const glm::dvec3& position, float rangeMetres, float candela) {
  return {.position = position, .intensity = candela, .rangeMetres = rangeMetres};
}

Light sun(const glm::vec3& direction, float lux) {
  return {.type = LightType::directional, .direction = direction, .intensity = lux};
}

glm::vec3 randomPoint(Random& random, float halfSize) {
  glm::vec3 point;
  for (int axis = 0; axis < 3; ++axis) point[axis] = random.between(-halfSize, halfSize);
  return point;
}

glm::vec3 randomDirection(Random& random) {
  return glm::normalize(randomPoint(random, 1.0F) + 1e-4F);
}

void addRandomLights(Scene& scene, Random& random, int count, float halfSize, float rangeMetres) {
  for (int i = 0; i < count; ++i) {
    Light light = pointLight(randomPoint(random, halfSize), rangeMetres);
    light.rangeMetres *= random.between(0.2F, 1.5F);
    light.colour = randomPoint(random, 0.5F) + 0.5F;
    if (random.chance(0.5F)) {
      light.type = LightType::spot;
      light.direction = randomDirection(random);
      light.outerConeRadians = random.chance(0.15F) ? pi / 2 : random.between(0.02F, pi / 2);
      light.innerConeRadians = light.outerConeRadians * random.between(0.0F, 0.999F);
    }
    scene.addLight(light);
  }
}

void addRandomObjects(Scene& scene, Random& random, int count, float halfSize) {
  const std::array meshes{scene.addMesh(cube()), scene.addMesh(sphere(8)), scene.addMesh(quad())};
  std::vector<MaterialHandle> materials;
  for (int i = 0; i < 4; ++i) {
    Material material = dielectric(randomPoint(random, 0.4F) + 0.5F);
    material.roughness = random.between(0.05F, 1.0F);
    material.metallic = i == 0 ? 1.0F : 0.0F;
    material.doubleSided = i % 2 == 1;
    materials.push_back(scene.addMaterial(material));
  }
  for (int i = 0; i < count; ++i) {
    glm::vec3 scale = (randomPoint(random, 0.5F) + 0.51F) * halfSize / 4.0F;
    if (random.chance(0.2F)) scale.x = -scale.x;
    const glm::vec3 position = randomPoint(random, halfSize);
    const glm::vec3 axis = randomDirection(random);
    const Transform transform = placed(position, scale, random.between(0.0F, pi), axis);
    const MeshHandle mesh = meshes.at(random.below(3));
    scene.addObject(mesh, materials[random.below(4)], transform);
  }
}

RenderSettings plainSettings(std::uint32_t width, std::uint32_t height, std::uint32_t msaa) {
  return {.width = width,
          .height = height,
          .msaa = msaa,
          .occlusion = Occlusion::off,
          .environment = Environment::none,
          .shadows = false,
          .exposureEv100 = 0.0F};
}

Renderer& sharedRenderer() {
  // Never destroyed, like the device.
  static auto* const renderer = new Renderer(device());
  return *renderer;
}

HdrImage radiance(const Scene& scene, const Camera& camera, const RenderSettings& settings) {
  return sharedRenderer().renderRadiance(scene, camera, settings).get();
}

glm::vec3 colourAt(const HdrImage& image, std::uint32_t x, std::uint32_t y) {
  const float* pixel = &image.rgba.at(4 * (std::size_t{y} * image.width + x));
  return {pixel[0], pixel[1], pixel[2]};
}

std::size_t litPixels(const HdrImage& image) {
  std::size_t count = 0;
  for (std::size_t i = 0; i < image.rgba.size(); i += 4) {
    count += image.rgba[i] + image.rgba[i + 1] + image.rgba[i + 2] > 0.0F ? 1 : 0;
  }
  return count;
}

testing::AssertionResult samePicture(const HdrImage& actual, const HdrImage& expected) {
  if (actual.width != expected.width || actual.height != expected.height) {
    return testing::AssertionFailure() << "the sizes differ";
  }
  std::size_t differing = 0;
  std::size_t first = 0;
  for (std::size_t i = 0; i < actual.rgba.size(); i += 4) {
    if (!std::equal(&actual.rgba[i], &actual.rgba[i] + 4, &expected.rgba[i]) && differing++ == 0) first = i;
  }
  if (differing == 0) return testing::AssertionSuccess();
  return testing::AssertionFailure() << differing << " pixels differ; at " << first / 4 % actual.width << ", "
                                     << first / 4 / actual.width << " red is " << actual.rgba[first] << ", not "
                                     << expected.rgba[first];
}

testing::AssertionResult closeTo(const glm::dvec3& actual, const glm::dvec3& expected, double tolerance) {
  if (glm::all(glm::lessThanEqual(glm::abs(actual - expected), tolerance * glm::abs(expected) + 1e-6))) {
    return testing::AssertionSuccess();
  }
  return testing::AssertionFailure() << actual.r << ", " << actual.g << ", " << actual.b << " is not " << expected.r
                                     << ", " << expected.g << ", " << expected.b;
}

}  // namespace tessera::test
