// Containers, scenes, nodes, lights, cameras and materials.
#include <cmath>
#include <glm/gtc/quaternion.hpp>

#include "files/builder.hpp"

namespace tessera::test {
namespace {

constexpr float infinity = std::numeric_limits<float>::infinity();

Gltf triangleFile() {
  Gltf file;
  file.add("nodes", fill(R"("mesh":$)", file.mesh(file.trianglePositions())));
  return file;
}

TEST(Container, EveryWayOfSavingAFileGivesTheSameScene) {
  const Gltf file = triangleFile();
  const Folder folder;
  for (const char* name : {"a b.bin", "100%.bin", "a%20c.bin", "data/é❤.bin"}) folder.write(name, file.binary());
  for (const std::string& bytes :
       {file.glb(), file.glb(false), file.glb() + "after", file.json(dataUri(file.binary())), file.json("a b.bin"),
        file.json("a%20b.bin"), file.json("100%.bin"), file.json("100%25.bin"), file.json("a%20c.bin"),
        file.json("./data/é❤.bin"), file.json(R"(data\\%C3%A9\u2764.bin)"), file.json("data/../a b.bin"),
        "\xEF\xBB\xBF\r\n" + file.json("a b.bin") + std::string("\r\n\0", 3)}) {
    EXPECT_EQ(meshOf(Model(folder.write("scène 1%.gltf", bytes))).positions, (Vec3s{{0, 0, 0}, {1, 0, 0}, {0, 1, 0}}));
  }
}

TEST(Nodes, TransformsComposeAndKeepTheirPrecisionFarFromTheOrigin) {
  Gltf file;
  file.mesh(file.trianglePositions());
  file.add("nodes", R"("mesh":0,"translation":[0.001,0,0],"rotation":[0,0,3,3],"scale":[-2,3,1])");
  file.add("nodes", R"("children":[0],"matrix":[0,0,-1,0, 0,1,0,0, 1,0,0,0, 6378137.125,0,0,1])");
  const Model model = file.load();
  EXPECT_TRUE(isNear(worldPosition(model, 0, 1), {6378137.125, -2, -0.001}, 1e-8));
  EXPECT_TRUE(isNear(worldPosition(model, 0, 2), {6378137.125, 0, 2.999}, 1e-8));
}

TEST(Nodes, AChainOfAHundredThousandLoadsAndAnimates) {
  Gltf file = triangleFile();
  constexpr int depth = 100000;
  for (int child = 0; child < depth; ++child) file.add("nodes", fill(R"("translation":[1,0,0],"children":[$])", child));
  file.add(
      "animations",
      fill(R"("channels":[{"sampler":0,"target":{"node":$,"path":"translation"}}],"samplers":[{"input":$,"output":$}])",
           depth, file.floats("SCALAR", {0}), file.floats("VEC3", {1, 5, 0})));
  EXPECT_EQ(worldPosition(file.load(), 0, 0), glm::dvec3(depth, 5, 0));
}

TEST(Nodes, ScenesAreChosenByDefaultNameOrIndex) {
  Gltf file = triangleFile();
  file.add("nodes", R"("mesh":0)");
  file.add("scenes", R"("name":"one","nodes":[0,0])");
  file.add("scenes", R"("name":"two","nodes":[0,1])");
  file.add("scenes", R"("nodes":[])");
  EXPECT_EQ(file.load().scene().objects().size(), 1U);
  file.set(R"("scene":1)");
  EXPECT_EQ(file.load().scene().objects().size(), 2U);
  EXPECT_EQ(file.load({.scene = "one"}).scene().objects().size(), 1U);
  EXPECT_EQ(file.load({.scene = "2"}).scene().objects().size(), 0U);
  EXPECT_TRUE(file.isRefused(R"(no scene "3"; the file has 3: 0 "one", 1 "two")", {.scene = "3"}));
}

TEST(Nodes, DegenerateButLegalContentLoads) {
  Gltf file = triangleFile();
  file.add("meshes", R"("primitives":[])");
  file.add("meshes", R"("primitives":[{"attributes":{}}])");
  file.mesh(file.floats("VEC3", {}));
  for (const int mesh : {1, 2, 3}) file.add("nodes", fill(R"("mesh":$,"children":[],"matrix":[],"name":null)", mesh));
  file.add("cameras", R"("type":"perspective","perspective":{"yfov":1,"znear":1})");
  file.add("nodes", R"("mesh":0,"camera":0,"scale":[0,0,0],"rotation":[0,1,0,0],
                       "extensions":{"KHR_lights_punctual":{"light":0}})");
  file.set(R"("animations":[],"extensions":{"KHR_lights_punctual":{"lights":[{"type":"spot","intensity":0}]}})");
  const Model model = file.load();
  EXPECT_EQ(model.scene().objects().size(), 2U);
  EXPECT_TRUE(isNear(model.scene().lights()[0].direction, {0, 0, 1}));
  EXPECT_TRUE(isNear(model.cameras()[0].camera.orientation * glm::vec3(0, 0, -1), {0, 0, 1}));
}

TEST(Lights, TakePlaceAndDirectionFromTheirNodeButNotItsScale) {
  Gltf file;
  file.set(R"("extensions":{"KHR_lights_punctual":{"lights":[
    {"type":"spot","name":"cone","color":[1,0.5,0],"intensity":40,"range":7,
     "spot":{"innerConeAngle":0.25,"outerConeAngle":1.5708}},
    {"type":"point"}, {"type":"point","range":0}, {"type":"directional","range":3}]}})");
  for (const int light : {0, 1, 2, 3}) {
    file.add("nodes", fill(R"("name":"$","translation":[1,2,3],"rotation":[-1,0,0,1],"scale":[5,5,5],
                              "extensions":{"KHR_lights_punctual":{"light":$}})",
                           light == 1 ? "bulb" : "", light));
  }
  Model model = file.load();
  const Table<Light>& lights = model.scene().lights();
  EXPECT_TRUE(isNear(lights[0].direction, {0, -1, 0}));
  EXPECT_EQ(
      lights[0],
      (Light{LightType::spot, {1, 2, 3}, lights[0].direction, {1, 0.5F, 0}, 40, 7, 0.25F, glm::half_pi<float>()}));
  for (const std::uint32_t slot : {1, 2, 3}) EXPECT_EQ(lights[slot].rangeMetres, infinity);
  EXPECT_EQ(lights[3].type, LightType::directional);
  EXPECT_EQ(model.lightName(lights.handle(0)), "cone");
  EXPECT_EQ(model.lightName(lights.handle(1)), "bulb");
  model.scene().removeLight(lights.handle(0));
  EXPECT_EQ(model.lightName(model.scene().addLight({})), "");
}

TEST(Cameras, ComeInTheFilesOrderAndIgnoreScale) {
  Gltf file;
  file.add("cameras", R"("name":"lens","type":"perspective","perspective":{"yfov":0.5,"znear":0.25})");
  file.add("cameras", R"("type":"orthographic","orthographic":{"xmag":9,"ymag":2,"znear":0,"zfar":8})");
  file.add("nodes", R"("name":"plan","camera":1)");
  file.add("nodes", R"("name":"eye","camera":0,"translation":[0,0,100],"rotation":[0,1,0,1])");
  file.add("nodes", R"("children":[1],"scale":[0.01,0.03,0.02])");
  const Model model = file.load();
  ASSERT_EQ(model.cameras().size(), 2U);
  const auto& [name, eye, cameraName] = model.cameras()[0];
  EXPECT_EQ(name + cameraName, "eyelens");
  EXPECT_TRUE(isNear(eye.position, {0, 0, 2}));
  EXPECT_TRUE(isNear(eye.orientation * glm::vec3(0, 1, -1), {-1, 1, 0}));
  EXPECT_EQ(glm::vec3(eye.yFovRadians, eye.nearDistance, eye.farDistance), glm::vec3(0.5F, 0.25F, infinity));
  const Camera& plan = model.cameras()[1].camera;
  EXPECT_EQ(plan.projection, Projection::orthographic);
  EXPECT_EQ(glm::vec3(plan.halfHeight, plan.nearDistance, plan.farDistance), glm::vec3(2, 0, 8));
}

Model loadMaterial(Gltf& file, const std::string& material, const std::string& attributes = "") {
  file.add("materials", material);
  file.add("nodes", fill(R"("mesh":$)", file.mesh(file.trianglePositions(), attributes, R"("material":0)")));
  return file.load();
}

TEST(Materials, EveryFactorAndTextureReachesItsPlace) {
  Gltf file;
  for (std::uint8_t slot = 0; slot < 15; ++slot) file.texture(slot);
  const Model model = loadMaterial(file, R"("name":"all","alphaMode":"MASK","alphaCutoff":0.01,"doubleSided":true,
    "pbrMetallicRoughness":{"baseColorFactor":[0.1,0.2,0.3,0.4],"metallicFactor":0.02,"roughnessFactor":0.03,
      "baseColorTexture":{"index":0},"metallicRoughnessTexture":{"index":1}},
    "normalTexture":{"index":2,"scale":0.04},"occlusionTexture":{"index":3,"strength":0.05},
    "emissiveTexture":{"index":4},"emissiveFactor":[1,0.5,0],
    "extensions":{"KHR_materials_emissive_strength":{"emissiveStrength":8},"KHR_materials_ior":{"ior":1.06},
      "KHR_materials_anisotropy":{"anisotropyStrength":0.07,"anisotropyRotation":0.08,"anisotropyTexture":{"index":5}},
      "KHR_materials_clearcoat":{"clearcoatFactor":0.09,"clearcoatRoughnessFactor":0.10,"clearcoatTexture":{"index":6},
        "clearcoatRoughnessTexture":{"index":7},"clearcoatNormalTexture":{"index":8,"scale":0.11}},
      "KHR_materials_sheen":{"sheenColorFactor":[0,1,0],"sheenRoughnessFactor":0.12,"sheenColorTexture":{"index":9},
        "sheenRoughnessTexture":{"index":10}},
      "KHR_materials_specular":{"specularFactor":0.13,"specularColorFactor":[2,0,0],"specularTexture":{"index":11},
        "specularColorTexture":{"index":12}},
      "KHR_materials_transmission":{"transmissionFactor":0.14,"transmissionTexture":{"index":13}},
      "KHR_materials_volume":{"thicknessFactor":0.15,"attenuationDistance":0.16,"attenuationColor":[0,0,1],
        "thicknessTexture":{"index":14}}})");
  const Material& m = model.scene().materials()[0];
  EXPECT_TRUE(m.name == "all" && m.alphaMode == AlphaMode::mask && m.doubleSided && !m.unlit);
  EXPECT_EQ(m.baseColour, glm::vec4(0.1F, 0.2F, 0.3F, 0.4F));
  EXPECT_EQ((Vec3s{m.emissive, m.sheenColour, m.specularColour, m.attenuationColour}),
            (Vec3s{{8, 4, 0}, {0, 1, 0}, {2, 0, 0}, {0, 0, 1}}));
  EXPECT_EQ(
      (std::vector{m.alphaCutoff, m.metallic, m.roughness, m.normalScale, m.occlusionStrength, m.ior, m.anisotropy,
                   m.anisotropyRotationRadians, m.clearcoat, m.clearcoatRoughness, m.clearcoatNormalScale,
                   m.sheenRoughness, m.specular, m.transmission, m.thickness, m.attenuationDistance}),
      (std::vector{0.01F, 0.02F, 0.03F, 0.04F, 0.05F, 1.06F, 0.07F, 0.08F, 0.09F, 0.10F, 0.11F, 0.12F, 0.13F, 0.14F,
                   0.15F, 0.16F}));
  for (std::size_t slot = 0; slot < 15; ++slot) EXPECT_EQ(m.textures[slot].image->rgba[0], slot);
}

TEST(Materials, TheDefaultIsWhiteRoughMetalAndFactorsAreClamped) {
  const Material plain = triangleFile().load().scene().materials()[0];
  EXPECT_TRUE(plain.baseColour == glm::vec4(1) && plain.metallic == 1 && plain.roughness == 1 && !plain.doubleSided);
  Gltf file;
  const Material wild = loadMaterial(file, R"("pbrMetallicRoughness":{"metallicFactor":-0.1,"roughnessFactor":3})")
                            .scene()
                            .materials()[0];
  EXPECT_TRUE(wild.metallic == 0 && wild.roughness == 1);
}

TEST(Materials, SamplersAndTextureTransformsFollowTheSpecification) {
  Gltf file;
  file.add("samplers", R"("magFilter":9728,"minFilter":9985,"wrapS":33071,"wrapT":33648)");
  file.add("samplers", R"("minFilter":9728)");
  file.texture(0, R"("sampler":0)");
  file.add("textures", R"("source":0,"sampler":1)");
  const Model model = loadMaterial(file, R"("occlusionTexture":{"index":1},"emissiveTexture":{"index":0,"extensions":
    {"KHR_texture_transform":{"offset":[10,20],"rotation":1.5707963,"scale":[2,3],"texCoord":1}}})");
  const Texture& emissive = model.scene().materials()[0].texture(TextureSlot::emissive);
  const Texture& occlusion = model.scene().materials()[0].texture(TextureSlot::occlusion);
  EXPECT_EQ(emissive.sampler,
            (Sampler{Filter::nearest, Filter::linear, MipFilter::nearest, Wrap::clamp, Wrap::mirror}));
  EXPECT_EQ(occlusion.sampler, (Sampler{.minify = Filter::nearest, .mip = MipFilter::none}));
  EXPECT_EQ(emissive.image, occlusion.image);
  EXPECT_EQ(emissive.uvSet, 1U);
  EXPECT_TRUE(isNear({emissive.textureFromUv * glm::vec3(1, 1, 1), 0}, {13, 18, 0}));
}

TEST(Materials, HighUvSetsMoveIntoTheTwoAndAThirdIsReported) {
  Gltf file;
  file.texture(0);
  const int third = file.floats("VEC2", std::vector<float>(6, 3.0F));
  const int fifth = file.floats("VEC2", std::vector<float>(6, 5.0F));
  const Model model = loadMaterial(file, R"("pbrMetallicRoughness":{"baseColorTexture":{"index":0,"texCoord":5}},
    "emissiveTexture":{"index":0,"texCoord":3},"occlusionTexture":{"index":0})",
                                   fill(R"("TEXCOORD_3":$,"TEXCOORD_5":$)", third, fifth));
  const auto uvOf = [&](TextureSlot slot) {
    return (model.scene().materials()[0].texture(slot).uvSet == 0 ? meshOf(model).uv0 : meshOf(model).uv1).at(0).x;
  };
  EXPECT_EQ(uvOf(TextureSlot::baseColour), 5.0F);
  EXPECT_EQ(uvOf(TextureSlot::emissive), 3.0F);
  EXPECT_FALSE(model.scene().materials()[0].texture(TextureSlot::occlusion).image);
  EXPECT_EQ(file.warnings.size(), 1U);
}

TEST(Materials, ImagesThatNothingShowsAreNeverRead) {
  Gltf file;
  file.add("images", R"("uri":"absent.png")");
  file.add("textures", R"("source":0)");
  const Model model = loadMaterial(file, R"("normalTexture":{"index":0},"extensions":{"KHR_materials_unlit":{}})");
  EXPECT_TRUE(model.scene().materials()[0].unlit);
  EXPECT_EQ(model.info().images, 1U);
}

TEST(Extensions, AnOptionalOneWarnsOnceAndARequiredOneIsRefusedByName) {
  Gltf file = triangleFile();
  file.set(R"("extensionsUsed":["VENDOR_thing","KHR_materials_ior","VENDOR_thing"])");
  file.load();
  ASSERT_EQ(file.warnings.size(), 1U);
  EXPECT_NE(file.warnings[0].find("VENDOR_thing"), std::string::npos);
  file.set(R"("extensionsRequired":["KHR_texture_basisu"])");
  EXPECT_TRUE(file.isRefused(R"(scene.glb: requires the extension "KHR_texture_basisu")"));
}

}  // namespace
}  // namespace tessera::test
