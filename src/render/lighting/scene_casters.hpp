// Keeps Casters in step with one Scene. Meshes and instances have their slots as ids.
#pragma once

#include <optional>
#include <vector>

#include "render/lighting/caster_surfaces.hpp"

namespace tessera::render {

class SceneCasters {
 public:
  explicit SceneCasters(const Scene& scene);

  /// False for another scene, which needs casters of its own.
  [[nodiscard]] bool follows(const Scene& scene) const;
  /// Builds the hierarchies of the meshes that newly cast, on all cores. It records nothing.
  void update(const Scene& scene);
  /// Whether some object has been flagged to cast nothing.
  [[nodiscard]] bool mayMissReceivers() const { return anyFlagged_; }

  Casters casters;

 private:
  struct KnownMesh {
    std::optional<CasterMesh> built;
    std::uint32_t generation = 0;
    std::uint8_t reads = 0;
    bool stale = false;
  };

  [[nodiscard]] bool casts(const Scene& scene, std::uint32_t slot) const;
  void followMesh(const Scene& scene, std::uint32_t slot);
  void makeStale(std::uint32_t slot);
  void buildStale(const Scene& scene);

  ChangeCursor meshCursor_, objectCursor_;
  CasterSurfaces surfaces_;
  std::vector<KnownMesh> meshes_;
  std::vector<std::uint32_t> stale_, gone_;
  bool anyFlagged_ = false;
};

}  // namespace tessera::render
