// What a material and a mesh make of a surface: lobes, textures, samplers and normals.
#include <glm/geometric.hpp>
#include <glm/matrix.hpp>

#include "render/expectations.hpp"
#include "render/oracle.hpp"

namespace tessera::test {
namespace {

// Lit from both sides.
Scene litWall(const Material& material) {
  Scene scene = wall(material);
  Random random(2);
  addRandomLights(scene, random, 30, 3.0F, 4.0F);
  scene.addLight(sun({0.3F, -0.4F, -1.0F}, 0.2F));
  return scene;
}

void expectToLookLike(const Material& material, const Material& factors, const glm::dvec3& normal = {0, 0, 1}) {
  expectTheFormulas(litWall(material), lookAt({3, -1, 4}, {0, 0, 0}, 0.8F), plainSettings(16, 12), factors, normal);
}

Material withEverything() {
  Material material = dielectric({0.9F, 0.5F, 0.1F}, 0.5F);
  material.metallic = 0.3F;
  material.emissive = {0.01F, 0.02F, 0.03F};
  material.specular = 0.9F;
  material.anisotropy = 0.8F;
  material.anisotropyRotationRadians = 0.6F;
  material.clearcoat = 0.9F;
  material.clearcoatRoughness = 0.4F;
  material.sheenColour = {0.2F, 0.7F, 0.5F};
  material.sheenRoughness = 0.9F;
  material.transmission = 0.6F;
  material.thickness = 0.02F;
  material.attenuationDistance = 0.5F;
  material.attenuationColour = {0.3F, 0.9F, 0.6F};
  return material;
}

// The oracle takes a thickness in metres.
Material atTheWallsScale(Material material) {
  material.thickness *= 40.0F;
  return material;
}

HdrImage quadPicture(const Material& material, std::uint32_t size, const Mesh& mesh = quad()) {
  Scene scene;
  scene.addObject(scene.addMesh(mesh), scene.addMaterial(material));
  return radiance(scene, facingTheQuad(), plainSettings(size, size));
}

Material showing(const Texture& texture) {
  Material material = flatColour();
  material.texture(TextureSlot::baseColour) = texture;
  return material;
}

// Red, green, blue and black, from left to right.
Texture stripes(Filter filter = Filter::nearest) {
  Texture texture = textureOf(4, 1, {255, 0, 0, 255, 0, 255, 0, 255, 0, 0, 255, 255, 0, 0, 0, 255});
  texture.sampler = {filter, filter, MipFilter::none};
  return texture;
}

// A letter for each pixel of the top row.
std::string topRow(const HdrImage& image) {
  std::string row;
  for (std::uint32_t x = 0; x < image.width; ++x) {
    const glm::vec3 colour = colourAt(image, x, 0);
    row += colour.r > 0.9F ? 'r' : colour.g > 0.9F ? 'g' : colour.b > 0.9F ? 'b' : '.';
  }
  return row;
}

TEST(Extensions, EachLobeFollowsItsFormula) {
  const std::initializer_list<void (*)(Material&)> edits{
      [](Material& m) { m.ior = 2.4F; },
      [](Material& m) { m.ior = 0.0F, m.specularColour = {0.1F, 0.5F, 0.3F}; },
      [](Material& m) { m.specular = 0.0F; },
      [](Material& m) { m.specular = 0.6F, m.specularColour = {40.0F, 2.0F, 0.0F}, m.metallic = 0.4F; },
      [](Material& m) { m.anisotropy = 0.7F, m.anisotropyRotationRadians = 1.0F, m.metallic = 1.0F; },
      [](Material& m) { m.anisotropy = 1.0F, m.roughness = 0.1F; },
      [](Material& m) { m.clearcoat = 1.0F, m.clearcoatRoughness = 0.15F, m.emissive = glm::vec3(1.0F); },
      [](Material& m) { m.sheenColour = {1.0F, 0.5F, 0.0F}, m.sheenRoughness = 0.3F; },
      [](Material& m) { m.sheenColour = {0.2F, 0.5F, 0.8F}, m.sheenRoughness = 1.0F; },
      [](Material& m) { m.transmission = 1.0F; },
      [](Material& m) { m.transmission = 0.5F, m.ior = 1.2F; },
      [](Material& m) { m = withEverything(); }};
  for (int index = 0; const auto edit : edits) {
    SCOPED_TRACE(index++);
    Material material = dielectric({0.9F, 0.5F, 0.1F}, 0.4F);
    edit(material);
    expectToLookLike(material, atTheWallsScale(material));
  }
}

TEST(Extensions, EachTextureScalesItsFactorByTheRightChannelInTheRightColourSpace) {
  const glm::vec4 linear = glm::vec4(230, 180, 120, 160) / 255.0F;
  const glm::vec3 decoded(linearFromSrgb(230), linearFromSrgb(180), linearFromSrgb(120));
  const auto textured = [](Material material, std::initializer_list<TextureSlot> slots) {
    for (const TextureSlot slot : slots) material.texture(slot) = textureOf(1, 1, {230, 180, 120, 160});
    return material;
  };
  using enum TextureSlot;
  Material core = dielectric({0.9F, 0.5F, 0.1F}, 0.5F);
  core.metallic = 0.8F;
  core.emissive = {0.1F, 0.2F, 0.3F};
  Material factors = core;
  factors.baseColour *= glm::vec4(decoded, 1.0F);
  factors.emissive *= decoded;
  factors.roughness *= linear.g;
  factors.metallic *= linear.b;
  // Occlusion does not act on punctual lights.
  expectToLookLike(textured(core, {baseColour, metallicRoughness, emissive, occlusion}), factors);

  factors = atTheWallsScale(withEverything());
  factors.anisotropy *= linear.b;
  factors.anisotropyRotationRadians += std::atan2(2 * linear.g - 1, 2 * linear.r - 1);
  factors.clearcoat *= linear.r;
  factors.clearcoatRoughness *= linear.g;
  factors.sheenColour *= decoded;
  factors.sheenRoughness *= linear.a;
  factors.specular *= linear.a;
  factors.specularColour *= decoded;
  factors.transmission *= linear.r;
  factors.thickness *= linear.g;
  expectToLookLike(textured(withEverything(), {anisotropy, clearcoat, clearcoatRoughness, sheenColour, sheenRoughness,
                                               specular, specularColour, transmission, thickness}),
                   factors);
}

TEST(Surface, ANormalMapHasGreenUpAndIsScaled) {
  Material material = dielectric();
  material.normalScale = material.clearcoatNormalScale = 0.5F;
  material.texture(TextureSlot::normal) = textureOf(1, 1, {200, 160, 230, 255});
  const glm::dvec3 normal = glm::normalize((glm::dvec3(200, 160, 230) / 127.5 - 1.0) * glm::dvec3(0.5, 0.5, 1.0));
  expectToLookLike(material, material, normal);

  material.clearcoat = 1.0F;
  material.clearcoatRoughness = 0.2F;
  material.texture(TextureSlot::clearcoatNormal) = material.texture(TextureSlot::normal);
  expectToLookLike(material, material, normal);

  // The coat does not inherit the base's map.
  material.texture(TextureSlot::clearcoatNormal) = {};
  material.baseColour = {0, 0, 0, 1};
  material.specular = 0.0F;
  expectToLookLike(material, material);
}

TEST(Surface, NormalsSurviveMirroringStretchingAndTheBackSide) {
  for (const glm::vec3& scale : {glm::vec3(9, 30, 2), glm::vec3(-9, 30, 2), glm::vec3(9, 30, -2)}) {
    for (const bool flat : {false, true}) {
      // A plane that leans in the mesh's own space, with a map that tilts along the tangent and the bitangent.
      const glm::mat3 lean = placed({}, glm::vec3(1.0F), 0.7F, {1, 0, 0}).linear;
      Mesh mesh = quad();
      for (glm::vec3& position : mesh.positions) position = lean * position;
      mesh.normals.assign(flat ? 0 : 4, lean[2]);
      Material material = dielectric();
      material.doubleSided = true;
      if (!flat) material.texture(TextureSlot::normal) = textureOf(1, 1, {200, 160, 230, 255});
      Scene scene;
      const Transform transform = placed({}, scale, 0.3F);
      scene.addObject(scene.addMesh(mesh), scene.addMaterial(material), transform);

      const glm::vec3 front = glm::normalize(glm::transpose(glm::inverse(transform.linear)) * lean[2]);
      const glm::mat3 frame(glm::normalize(transform.linear[0]), glm::normalize(transform.linear * lean[1]), front);
      const glm::vec3 expected = flat ? front : glm::normalize(frame * (glm::vec3(200, 160, 230) / 127.5F - 1.0F));
      RenderSettings settings = plainSettings(4, 4);
      settings.show = Show::normals;
      for (const float side : {1.0F, -1.0F}) {
        const HdrImage image = radiance(scene, lookAt(side * front, {0, 0, 0}), settings);
        EXPECT_TRUE(closeTo(colourAt(image, 1, 2), 0.5F * side * expected + 0.5F))
            << scale.x << scale.z << flat << side;
      }
      material.doubleSided = false;
      scene.setMaterial(scene.materials().handle(0), material);
      EXPECT_EQ(litPixels(radiance(scene, lookAt(front, {0, 0, 0}), settings)), 16U);
      EXPECT_EQ(litPixels(radiance(scene, lookAt(-front, {0, 0, 0}), settings)), 0U);
    }
  }
}

TEST(Textures, WrapModesAndFiltersAreObeyed) {
  Texture texture = stripes();
  texture.textureFromUv = {3, 0, 0, 1, -1, 0};
  for (const auto& [wrap, row] :
       {std::pair{Wrap::repeat, "rgb.rgb.rgb."}, {Wrap::clamp, "rrrrrgb....."}, {Wrap::mirror, ".bgrrgb..bgr"}}) {
    texture.sampler.wrapU = wrap;
    EXPECT_EQ(topRow(quadPicture(showing(texture), 12)), row);
  }
  Texture upright = textureOf(1, 4, texture.image->rgba);
  upright.sampler = {Filter::nearest, Filter::nearest, MipFilter::none, Wrap::clamp, Wrap::mirror};
  upright.textureFromUv = {0, 2, 1, 0, 0, 0};
  EXPECT_EQ(topRow(quadPicture(showing(upright), 8)), "rgb..bgr");
  EXPECT_TRUE(closeTo(colourAt(quadPicture(showing(stripes(Filter::linear)), 8), 1, 0), {0.75, 0.25, 0}, 0.02));
}

TEST(Textures, TheSecondUvSetAndVertexColoursAreUsed) {
  Mesh mesh = quad();
  for (const glm::vec2& uv : mesh.uv0) mesh.uv1.push_back(1.0F - uv);
  Texture texture = stripes();
  texture.uvSet = 1;
  EXPECT_EQ(topRow(quadPicture(showing(texture), 4, mesh)), ".bgr");

  mesh.colours = {{0, 1, 0.5F, 1}, {1, 1, 0.5F, 1}, {1, 1, 0.5F, 1}, {0, 1, 0.5F, 1}};
  EXPECT_TRUE(closeTo(colourAt(quadPicture(flatColour({1, 0.2F, 0.5F, 1}), 4, mesh), 2, 1), {0.625, 0.2, 0.25}));
}

TEST(Textures, MipmapsAverageLinearLightAtEvenAndOddSizes) {
  for (const std::uint32_t size : {64U, 45U, 7U}) {
    std::vector<std::uint8_t> texels;
    double mean = 0.0;
    for (std::uint32_t i = 0; i < size * size; ++i) {
      const bool white = i % size % 2 == 0 || i / size + 1 == size;
      texels.insert(texels.end(), 4, white ? 255 : 0);
      mean += white ? 1.0 / (size * size) : 0.0;
    }
    Texture texture = textureOf(size, size, texels);
    texture.textureFromUv = {64, 0, 0, 64, 0, 0};
    EXPECT_TRUE(closeTo(colourAt(quadPicture(showing(texture), 2), 0, 0), glm::dvec3(mean), 0.05)) << size;
  }
}

}  // namespace
}  // namespace tessera::test
