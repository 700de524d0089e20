#include "render/expectations.hpp"

#include "render/oracle.hpp"

namespace tessera::test {

Camera orthographic(const glm::dvec3& eye, const glm::dvec3& target, float halfHeight, float farDistance) {
  Camera camera = lookAt(eye, target);
  camera.projection = Projection::orthographic;
  camera.halfHeight = halfHeight;
  camera.nearDistance = 0.0F;
  camera.farDistance = farDistance;
  return camera;
}

Scene wall(const Material& material, const glm::dvec3& centre) {
  Scene scene;
  scene.addObject(scene.addMesh(quad()), scene.addMaterial(material), placed(centre, glm::vec3(40.0F)));
  return scene;
}

Material flatColour(const glm::vec4& colour, AlphaMode mode) {
  return {.baseColour = colour, .alphaMode = mode, .unlit = true};
}

Camera facingTheQuad() {
  return orthographic({0, 0, 8}, {0, 0, 0}, 1.0F, 16.0F);
}

void expectTheFormulas(const Scene& scene, const Camera& camera, const RenderSettings& settings) {
  expectTheFormulas(scene, camera, settings, scene.materials()[0]);
}

void expectTheFormulas(const Scene& scene, const Camera& camera, const RenderSettings& settings,
                       const Material& factors, const glm::dvec3& normal) {
  const HdrImage image = radiance(scene, camera, settings);
  const double z = scene.objects()[0].worldFromObject.translation.z;
  ASSERT_GT(litPixels(image), 0U);
  for (std::uint32_t y = 0; y < image.height; ++y) {
    for (std::uint32_t x = 0; x < image.width; ++x) {
      const Ray ray = rayThrough(camera, x, y, image.width, image.height);
      const auto at = [&](double depth) {
        return expectedRadiance(scene, factors, ray.atZ(depth), normal, -ray.direction);
      };
      // Vertices snap to 1/256 of a pixel. That moves the wall by about as much, which a sharp highlight shows.
      const double snap =
          glm::distance(ray.atZ(z), rayThrough(camera, x + 1, y, image.width, image.height).atZ(z)) / 256;
      const glm::dvec3 exact = at(z);
      const glm::dvec3 nearer = at(z + snap);
      const glm::dvec3 farther = at(z - snap);
      const glm::dvec3 actual = colourAt(image, x, y);
      const glm::dvec3 expected =
          glm::clamp(actual, glm::min(exact, glm::min(nearer, farther)), glm::max(exact, glm::max(nearer, farther)));
      ASSERT_TRUE(closeTo(actual, expected)) << "at " << x << ", " << y;
    }
  }
}

std::size_t expectTiledEqualsBrute(const Scene& scene, const Camera& camera, std::uint32_t width,
                                   std::uint32_t height) {
  std::size_t lit = 0;
  for (const std::uint32_t msaa : device().sampleCounts()) {
    RenderSettings settings = plainSettings(width, height, msaa);
    const HdrImage tiled = radiance(scene, camera, settings);
    settings.lighting = Lighting::brute;
    EXPECT_TRUE(samePicture(tiled, radiance(scene, camera, settings))) << width << "x" << height << ", MSAA " << msaa;
    lit += litPixels(tiled);
  }
  return lit;
}

}  // namespace tessera::test
