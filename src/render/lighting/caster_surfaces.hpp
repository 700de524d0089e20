// The scene's materials as the casters' surfaces, each under its slot.
#pragma once

#include <map>
#include <optional>
#include <tessera/casters.hpp>
#include <tessera/scene.hpp>
#include <vector>

namespace tessera::render {

class CasterSurfaces {
 public:
  /// The attributes that a surface reads, as bits.
  enum Reads : std::uint8_t { readsUv0 = 1, readsUv1 = 2, readsColours = 4 };

  struct Role {
    std::uint32_t generation = 0;
    bool casts = false;
    std::uint8_t reads = 0;

    friend bool operator==(const Role&, const Role&) = default;
  };

  /// True if a material that lived before has another role now.
  bool update(const Scene& scene, Casters& casters);

  [[nodiscard]] const Role& roleOf(std::uint32_t slot) const { return roles_[slot]; }

 private:
  // One channel of an image.
  struct PlaneKey {
    std::shared_ptr<const Image> image;
    std::uint32_t channel = 0;
    bool srgb = false;

    friend auto operator<=>(const PlaneKey&, const PlaneKey&) = default;
  };
  struct Plane {
    std::optional<std::uint32_t> texture;  // none if all its texels are equal
    float value = 1.0F;
    std::uint32_t users = 0;
  };
  using Planes = std::map<PlaneKey, Plane>;

  Role follow(const Material& material, std::uint32_t slot, Casters& casters);
  Planes::iterator acquire(const PlaneKey& key, Casters& casters);
  void release(Planes::iterator plane, Casters& casters);

  ChangeCursor cursor_;
  std::vector<Role> roles_;
  std::vector<std::vector<Planes::iterator>> planesOfSlot_;
  Planes planes_;
  std::vector<std::uint32_t> freeTextures_;
  std::uint32_t textureCount_ = 0;
};

}  // namespace tessera::render
