#include "files/gltf/materials.hpp"

#include <algorithm>
#include <cmath>

#include "files/image_codecs.hpp"

namespace tessera::files {
namespace {

float fraction(const Json& json, float fallback) {
  return std::clamp(json.real(fallback), 0.0F, 1.0F);
}

float amount(const Json& json, float fallback) {
  return std::max(json.real(fallback), 0.0F);
}

glm::vec3 colour(const Json& json, const glm::vec3& fallback) {
  return glm::max(json.vector(fallback), 0.0F);
}

// OpenGL's numbers. One that is not among them counts as unspecified.
Wrap readWrap(const Json& json) {
  const double code = json.number(0.0);
  return code == 33071 ? Wrap::clamp : code == 33648 ? Wrap::mirror : Wrap::repeat;
}

Sampler readSampler(const Json& json) {
  const double minify = json["minFilter"].number(0.0);
  return {.magnify = json["magFilter"].number(0.0) == 9728 ? Filter::nearest : Filter::linear,
          .minify = minify == 9728 || minify == 9984 || minify == 9986 ? Filter::nearest : Filter::linear,
          .mip = minify == 9728 || minify == 9729   ? MipFilter::none
                 : minify == 9984 || minify == 9985 ? MipFilter::nearest
                                                    : MipFilter::linear,
          .wrapU = readWrap(json["wrapS"]),
          .wrapV = readWrap(json["wrapT"])};
}

/// Scales, then turns, then offsets. With v running down, a positive angle turns the UVs counter-clockwise.
glm::mat3x2 readTextureTransform(const Json& json) {
  const glm::vec2 scale = json["scale"].vector(glm::vec2(1.0F));
  const float cosine = std::cos(json["rotation"].real(0.0F));
  const float sine = std::sin(json["rotation"].real(0.0F));
  return {glm::vec2(cosine, 0.0F - sine) * scale.x, glm::vec2(sine, cosine) * scale.y,
          json["offset"].vector(glm::vec2(0.0F))};
}

AlphaMode readAlphaMode(const Json& json) {
  const std::string_view mode = json.string("OPAQUE");
  if (mode == "OPAQUE") return AlphaMode::opaque;
  if (mode == "MASK") return AlphaMode::mask;
  if (mode == "BLEND") return AlphaMode::blend;
  json.fail("{} is not OPAQUE, MASK or BLEND", quote(mode));
}

class MaterialReader {
 public:
  MaterialReader(Document& document, ImageQueue& images, const Json& json)
      : document_(document), images_(images), json_(json) {}

  ImportedMaterial read() {
    material_.name = json_["name"].string("");
    material_.alphaMode = readAlphaMode(json_["alphaMode"]);
    material_.alphaCutoff = amount(json_["alphaCutoff"], material_.alphaCutoff);
    material_.doubleSided = json_["doubleSided"].flag();
    material_.unlit = static_cast<bool>(json_.extension("KHR_materials_unlit"));
    const Json pbr = json_["pbrMetallicRoughness"];
    material_.baseColour = glm::max(pbr["baseColorFactor"].vector(material_.baseColour), 0.0F);
    material_.baseColour.a = std::min(material_.baseColour.a, 1.0F);
    readTexture(TextureSlot::baseColour, pbr["baseColorTexture"]);
    if (!material_.unlit) {
      readLitCore(pbr);
      readReflection();
      readLayers();
      readTransmission();
    }
    const VertexNeeds needs = assignUvSets();
    return {std::move(material_), needs};
  }

 private:
  void readLitCore(const Json& pbr) {
    material_.metallic = fraction(pbr["metallicFactor"], material_.metallic);
    material_.roughness = fraction(pbr["roughnessFactor"], material_.roughness);
    material_.emissive = colour(json_["emissiveFactor"], material_.emissive) *
                         amount(json_.extension("KHR_materials_emissive_strength")["emissiveStrength"], 1.0F);
    material_.normalScale = json_["normalTexture"]["scale"].real(1.0F);
    material_.occlusionStrength = fraction(json_["occlusionTexture"]["strength"], 1.0F);
    readTexture(TextureSlot::metallicRoughness, pbr["metallicRoughnessTexture"]);
    readTexture(TextureSlot::normal, json_["normalTexture"]);
    readTexture(TextureSlot::emissive, json_["emissiveTexture"]);
    readTexture(TextureSlot::occlusion, json_["occlusionTexture"]);
  }

  void readReflection() {
    // Zero is glTF's way to say infinite.
    const float ior = json_.extension("KHR_materials_ior")["ior"].real(material_.ior);
    material_.ior = ior == 0.0F ? ior : std::max(ior, 1.0F);

    const Json specular = json_.extension("KHR_materials_specular");
    material_.specular = fraction(specular["specularFactor"], material_.specular);
    material_.specularColour = colour(specular["specularColorFactor"], material_.specularColour);
    readTexture(TextureSlot::specular, specular["specularTexture"]);
    readTexture(TextureSlot::specularColour, specular["specularColorTexture"]);

    const Json anisotropy = json_.extension("KHR_materials_anisotropy");
    material_.anisotropy = fraction(anisotropy["anisotropyStrength"], 0.0F);
    material_.anisotropyRotationRadians = anisotropy["anisotropyRotation"].real(0.0F);
    readTexture(TextureSlot::anisotropy, anisotropy["anisotropyTexture"]);
  }

  void readLayers() {
    const Json clearcoat = json_.extension("KHR_materials_clearcoat");
    material_.clearcoat = fraction(clearcoat["clearcoatFactor"], 0.0F);
    material_.clearcoatRoughness = fraction(clearcoat["clearcoatRoughnessFactor"], 0.0F);
    material_.clearcoatNormalScale = clearcoat["clearcoatNormalTexture"]["scale"].real(1.0F);
    readTexture(TextureSlot::clearcoat, clearcoat["clearcoatTexture"]);
    readTexture(TextureSlot::clearcoatRoughness, clearcoat["clearcoatRoughnessTexture"]);
    readTexture(TextureSlot::clearcoatNormal, clearcoat["clearcoatNormalTexture"]);

    const Json sheen = json_.extension("KHR_materials_sheen");
    material_.sheenColour = colour(sheen["sheenColorFactor"], material_.sheenColour);
    material_.sheenRoughness = fraction(sheen["sheenRoughnessFactor"], 0.0F);
    readTexture(TextureSlot::sheenColour, sheen["sheenColorTexture"]);
    readTexture(TextureSlot::sheenRoughness, sheen["sheenRoughnessTexture"]);
  }

  void readTransmission() {
    const Json transmission = json_.extension("KHR_materials_transmission");
    material_.transmission = fraction(transmission["transmissionFactor"], 0.0F);
    readTexture(TextureSlot::transmission, transmission["transmissionTexture"]);

    const Json volume = json_.extension("KHR_materials_volume");
    material_.thickness = amount(volume["thicknessFactor"], 0.0F);
    material_.attenuationColour = glm::min(colour(volume["attenuationColor"], material_.attenuationColour), 1.0F);
    const auto distance = static_cast<float>(volume["attenuationDistance"].number(0.0));
    if (distance > 0.0F) material_.attenuationDistance = distance;
    readTexture(TextureSlot::thickness, volume["thicknessTexture"]);
  }

  /// Leaves the file's own number in `uvSet`.
  void readTexture(TextureSlot slot, const Json& use) {
    if (!use["index"]) return;
    const Json& json = document_.textures[use["index"]];
    const Json webp = json.extension("EXT_texture_webp")["source"];
    const Json source = webp ? webp : json["source"];
    if (!source) {
      for (const auto& [name, extension] : json["extensions"].members()) {
        if (extension["source"]) json.fail("has no image but that of {}, which is not supported", quote(name));
      }
      return;
    }

    const Json transform = use.extension("KHR_texture_transform");
    const Json set = transform["texCoord"] ? transform["texCoord"] : use["texCoord"];
    const auto uvSet = static_cast<std::uint32_t>(std::min<std::uint64_t>(set.whole(0), ~0U));
    if (!uvSets_.contains(uvSet) && uvSets_.size() == 2) {
      document_.warn(fmt::format("the material {} uses more than two UV sets; its textures on TEXCOORD_{} are ignored",
                                 quote(material_.name), uvSet));
      return;
    }
    uvSets_.insert(uvSet);
    material_.texture(slot) = {
        .image = images_.request(source),
        .sampler = json["sampler"] ? readSampler(document_.samplers[json["sampler"]]) : Sampler{},
        .uvSet = uvSet,
        .textureFromUv = readTextureTransform(transform)};
  }

  /// Sets 0 and 1 keep their places, and a higher one takes a place that no texture uses.
  VertexNeeds assignUvSets() {
    VertexNeeds needs;
    for (const std::uint32_t set : uvSets_) {
      if (set > 1) needs.uvSets[uvSets_.contains(static_cast<std::uint32_t>(needs.uvSets[0])) ? 1 : 0] = set;
    }
    if (material_.anisotropy > 0.0F) needs.tangentUvSet = needs.uvSets[0];
    for (const TextureSlot slot : {TextureSlot::anisotropy, TextureSlot::clearcoatNormal, TextureSlot::normal}) {
      if (material_.texture(slot).image) needs.tangentUvSet = material_.texture(slot).uvSet;  // the last one wins
    }
    for (Texture& texture : material_.textures) {
      if (texture.image) texture.uvSet = texture.uvSet == needs.uvSets[0] ? 0 : 1;
    }
    return needs;
  }

  Document& document_;
  ImageQueue& images_;
  Json json_;
  Material material_;
  std::set<std::uint32_t> uvSets_;
};

}  // namespace

std::shared_ptr<const Image> ImageQueue::request(const Json& reference) {
  std::shared_ptr<Image>& image = byIndex_[document_.images.index(reference)];
  if (image) return image;
  const Json& json = document_.images[reference];
  std::shared_ptr<Image>& shared = json["bufferView"] ? image : byUri_[json["uri"].string()];
  if (!shared) shared = queue_.emplace_back(json, std::make_shared<Image>()).second;
  return image = shared;
}

void ImageQueue::decode(std::size_t entry) const {
  const auto& [json, image] = queue_[entry];
  const Json view = json["bufferView"];
  const Bytes file = view ? Bytes() : document_.readUri(json["uri"]);
  const ByteSpan bytes = view ? document_.view(view) : file;
  document_.spend(view ? bytes.size() : 0, json);
  try {
    *image = decodeImage(bytes, [&](std::uint64_t size) { document_.budget().spend(size); });
  } catch (const Error& error) {
    if (view || json["uri"].string().starts_with("data:")) json.raise(error);
    json.raise(error.reworded(quote(json["uri"].string()) + ": " + error.what()));
  }
}

ImportedMaterial readMaterial(Document& document, ImageQueue& images, const Json& json) {
  return MaterialReader(document, images, json).read();
}

}  // namespace tessera::files
