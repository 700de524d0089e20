// Transparent surfaces in order at each sample, against a ray caster.
#include <algorithm>
#include <glm/geometric.hpp>

#include "gpu/view_math.hpp"
#include "render/expectations.hpp"

namespace tessera::test {
namespace {

struct Triangle {
  std::array<glm::vec3, 3> corners;
  glm::vec4 colour;
};

// Within facingTheQuad(). Their corners lie on the rasterizer's grid for pictures of 32 pixels, so that none is moved.
std::vector<Triangle> soup(Random& random, std::size_t count, float size) {
  std::vector<Triangle> triangles(count);
  for (Triangle& triangle : triangles) {
    const glm::vec3 middle = randomPoint(random, 0.6F);
    for (glm::vec3& corner : triangle.corners) {
      corner = glm::round(glm::clamp(middle + randomPoint(random, size), -1.0F, 1.0F) * 4096.0F) / 4096.0F;
    }
    triangle.colour = {randomPoint(random, 0.5F) + 0.5F, random.between(0.1F, 0.7F)};
  }
  return triangles;
}

// `inMesh` of them share each object.
Scene sceneOf(std::span<const Triangle> triangles, std::size_t inMesh) {
  Scene scene;
  Material material = flatColour(glm::vec4(1.0F), AlphaMode::blend);
  material.doubleSided = true;
  const MaterialHandle shared = scene.addMaterial(material);
  for (std::size_t first = 0; first < triangles.size(); first += inMesh) {
    Mesh mesh;
    for (const Triangle& triangle : triangles.subspan(first, std::min(inMesh, triangles.size() - first))) {
      for (const glm::vec3& corner : triangle.corners) {
        mesh.indices.push_back(static_cast<std::uint32_t>(mesh.positions.size()));
        mesh.positions.push_back(corner);
        mesh.colours.push_back(triangle.colour);
      }
    }
    scene.addObject(scene.addMesh(mesh), shared);
  }
  return scene;
}

// An opaque slope that cuts through the soup, at z = x / 2.
constexpr glm::vec4 slopeColour{0.2F, 0.3F, 0.1F, 1.0F};

void addSlope(Scene& scene) {
  const Mesh slope{.positions = {{-4, -2, -2}, {4, -2, 2}, {0, 6, 0}}, .indices = {0, 1, 2}};
  scene.addObject(scene.addMesh(slope), scene.addMaterial(flatColour(slopeColour)));
}

glm::dvec3 cast(std::span<const Triangle> triangles, const glm::dvec2& point) {
  std::vector<std::pair<double, glm::dvec4>> hits;
  for (const auto& [corners, colour] : triangles) {
    glm::dvec3 weights;
    for (int i = 0; i < 3; ++i) {
      const glm::dvec2 a = glm::dvec2(corners.at((i + 1) % 3)) - point;
      const glm::dvec2 b = glm::dvec2(corners.at((i + 2) % 3)) - point;
      weights[i] = a.x * b.y - a.y * b.x;
    }
    weights /= weights.x + weights.y + weights.z;
    const double z = glm::dot(weights, {corners[0].z, corners[1].z, corners[2].z});
    if (std::min({weights.x, weights.y, weights.z}) >= 0 && z >= point.x / 2) hits.emplace_back(z, colour);
  }
  std::ranges::sort(hits, {}, [](const auto& hit) { return hit.first; });
  glm::dvec3 sum(slopeColour);
  for (const auto& [z, colour] : hits) sum = glm::mix(sum, glm::dvec3(colour), colour.a);
  return sum;
}

// The share of the pixels that are within `tolerance` of the mean of their samples' rays.
double agreement(const HdrImage& image, std::span<const Triangle> triangles, std::uint32_t msaa, double tolerance) {
  double agreeing = 0.0;
  for (std::uint32_t i = 0; i < 32 * 32; ++i) {
    const glm::uvec2 pixel(i % 32, i / 32);
    glm::dvec3 expected(0.0);
    for (std::uint32_t sample = 0; sample < msaa; ++sample) {
      const auto [x, y] = gpu::samplePosition(msaa, sample);
      expected += cast(triangles, (glm::dvec2(pixel) + glm::dvec2(x, y) - 16.0) / glm::dvec2(16, -16)) /
                  static_cast<double>(msaa);
    }
    agreeing += glm::distance(glm::dvec3(colourAt(image, pixel.x, pixel.y)), expected) <= tolerance ? 1 : 0;
  }
  return agreeing / (32 * 32);
}

TEST(Order, ASoupMatchesARayCasterInAnyOrderAndGrouping) {
  Random random(1);
  for (const std::uint32_t msaa : device().sampleCounts()) {
    for (const auto& [count, size] : {std::pair{12U, 1.0F}, {300U, 0.9F}, {2000U, 0.1F}}) {
      SCOPED_TRACE(testing::Message() << count << " triangles, MSAA " << msaa);
      std::vector<Triangle> triangles = soup(random, count, size);
      Scene scene = sceneOf(triangles, count);
      addSlope(scene);
      const HdrImage image = radiance(scene, facingTheQuad(), plainSettings(32, 32, msaa));
      // The rest have a sample on an edge, or where two surfaces cross.
      EXPECT_GT(agreement(image, triangles, msaa, 0.004), 0.97);

      std::ranges::reverse(triangles);
      scene = sceneOf(triangles, 7);
      addSlope(scene);
      EXPECT_TRUE(samePicture(radiance(scene, facingTheQuad(), plainSettings(32, 32, msaa)), image));
    }
  }
}

TEST(Order, APoolThatRunsOutChangesNothingWithinThirtyFragments) {
  Random random(2);
  const std::vector<Triangle> triangles = soup(random, 60, 0.9F);
  Scene scene = sceneOf(triangles, 9);
  addSlope(scene);
  Renderer cramped(device(), {.transparentPoolEntries = 1});
  for (const std::uint32_t msaa : device().sampleCounts()) {
    const RenderSettings settings = plainSettings(32, 32, msaa);
    EXPECT_TRUE(samePicture(cramped.renderRadiance(scene, facingTheQuad(), settings).get(),
                            radiance(scene, facingTheQuad(), settings)));
  }
}

TEST(Order, HundredsOfLayersAllCountEvenIfThePoolRunsOut) {
  Random random(3);
  std::vector<Triangle> sheets;
  for (int i = 0; i < 200; ++i) {
    // The nearest have all colours, and the others are green.
    const float z = 7.0F - 0.03F * static_cast<float>(i);
    sheets.push_back({{{{-3, -1, z}, {3, -1, z}, {0, 5, z}}},
                      {i < 16 ? randomPoint(random, 0.5F) + 0.5F : glm::vec3(0, 1, 0), i < 16 ? 0.06F : 0.01F}});
  }
  Scene scene = sceneOf(sheets, 50);
  addSlope(scene);
  for (const std::uint32_t poolEntries : {0U, 5000U}) {
    Renderer renderer(device(), {.transparentPoolEntries = poolEntries});
    EXPECT_EQ(
        agreement(renderer.renderRadiance(scene, facingTheQuad(), plainSettings(32, 32, 4)).get(), sheets, 4, 0.01),
        1.0);
  }
}

TEST(Order, ALabelInThePlaneOfItsPaneDoesNotFightIt) {
  Scene scene;
  const MeshHandle mesh = scene.addMesh(quad());
  scene.addObject(mesh, scene.addMaterial(flatColour({0, 0, 1, 0.9F}, AlphaMode::blend)),
                  placed({}, glm::vec3(3.1F), 0.9F));
  scene.addObject(mesh, scene.addMaterial(flatColour({1, 0, 0, 1}, AlphaMode::blend)),
                  placed({}, glm::vec3(2.3F), 0.9F));
  const HdrImage image = radiance(scene, facingTheQuad(), plainSettings(64, 64, 4));
  for (std::uint32_t i = 0; i < 64 * 64; ++i) ASSERT_TRUE(closeTo(colourAt(image, i % 64, i / 64), {1, 0, 0})) << i;
}

TEST(Order, GlassPicksUpNothingInFrontOfItButBlursABlendedThingBehind) {
  for (const float thickness : {0.0F, 2.0F}) {
    Scene scene = wall(flatColour({0, 0, 1, 1}), {0, 0, -4});
    const MeshHandle mesh = scene.addMesh(quad());
    Material glass = dielectric(glm::vec3(1.0F), 0.7F);
    glass.transmission = 1.0F;
    glass.thickness = thickness;
    scene.addObject(mesh, scene.addMaterial(glass), placed({}, glm::vec3(2.0F), 0.6F));
    for (const AlphaMode mode : {AlphaMode::opaque, AlphaMode::blend}) {
      scene.addObject(mesh, scene.addMaterial(flatColour({1, 0, 0, 1}, mode)),
                      placed({0, mode == AlphaMode::blend ? 0.5 : -0.5, 3}, glm::vec3(0.25F)));
    }
    scene.addObject(mesh, scene.addMaterial(flatColour({0, 1, 0, 0.9F}, AlphaMode::blend)),
                    placed({0, 0, -3}, {0.125F, 2, 1}));
    const HdrImage image = radiance(scene, facingTheQuad(), plainSettings(64, 64, 4));
    std::size_t red = 0;
    for (std::uint32_t i = 0; i < 64 * 64; ++i) red += colourAt(image, i % 64, i / 64).r > 0.0F ? 1 : 0;
    EXPECT_EQ(red, 2U * 16 * 16);
    std::size_t green = 0;
    for (std::uint32_t x = 0; x < 64; ++x) green += colourAt(image, x, 2).g > 0.01F ? 1 : 0;
    EXPECT_GT(green, 10U);
  }
}

TEST(Order, RoughGlassBehindAWindowPicksUpNothingBetweenThem) {
  Scene scene = wall(flatColour({0, 0, 1, 1}), {0, 0, -4});
  const MeshHandle mesh = scene.addMesh(quad());
  for (const auto& [roughness, z] : {std::pair(0.1F, 4.0), std::pair(0.7F, 0.0)}) {
    Material glass = dielectric(glm::vec3(1.0F), roughness);
    glass.transmission = 1.0F;
    scene.addObject(mesh, scene.addMaterial(glass), placed({0, 0, z}, glm::vec3(2.0F)));
  }
  scene.addObject(mesh, scene.addMaterial(flatColour({1, 0, 0, 1})), placed({0, 0, 2}, glm::vec3(0.25F)));
  const HdrImage image = radiance(scene, facingTheQuad(), plainSettings(64, 64, 4));
  std::size_t red = 0;
  for (std::uint32_t i = 0; i < 64 * 64; ++i) red += colourAt(image, i % 64, i / 64).r > 0.0F ? 1 : 0;
  EXPECT_EQ(red, 16U * 16);
}

}  // namespace
}  // namespace tessera::test
