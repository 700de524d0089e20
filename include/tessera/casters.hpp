// All that casts shadows: meshes, the surfaces that say what light passes them, and their instances.
//
// It keeps a hierarchy for each mesh and one over the instances. An edit costs what it changes, and reaches the GPU
// with the next ShadowTracer::begin(). Shadows depend on what it holds, never on the edits that led there.
// Ids index arrays, so keep them dense. Bad data throws Error and changes nothing. See docs/shadow-tracing.md.
#pragma once

#include <tessera/instance.h>

#include <array>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <tessera/pass.hpp>

namespace tessera {

namespace rays {
struct MeshTree;
class CasterStore;
}  // namespace rays

/// The host's threads: calls `job(0)` to `job(count - 1)`, waits for them, and throws if one does.
/// An empty one leaves all work on the calling thread.
using ParallelFor = std::function<void(std::size_t count, const std::function<void(std::size_t)>& job)>;

/// Triangles, counter-clockwise from the front. Each attribute but `positions` may be empty.
struct CasterGeometry {
  std::span<const float> positions;  ///< x, y and z for each vertex.
  std::span<const std::uint32_t> indices;
  std::span<const float> normals;  ///< Of unit length. Without them a smooth mesh shows its facets at a shadow's edge.
  /// These take memory, so give them only where a surface has textures, or lets light through by vertex colours.
  std::span<const float> uv0;
  std::span<const float> uv1;
  std::span<const float> colours;  ///< Linear red, green, blue and alpha, which multiply the surface's.
};

/// A mesh's hierarchy, with a copy of its triangles. It never changes, copies share it, and any thread may make one.
class CasterMesh {
 public:
  explicit CasterMesh(const CasterGeometry& geometry, const ParallelFor& threads = {});

  /// The same as a new one, and several times faster if the triangles are this mesh's in another pose.
  [[nodiscard]] CasterMesh deformed(const CasterGeometry& geometry, const ParallelFor& threads = {}) const;

 private:
  friend class rays::CasterStore;
  explicit CasterMesh(std::shared_ptr<const rays::MeshTree> tree) : tree_(std::move(tree)) {}

  std::shared_ptr<const rays::MeshTree> tree_;
};

/// A number from 0 to 1 at each point of a surface: a factor, times a texture if there is one.
struct CasterChannel {
  enum class Wrap : std::uint8_t { repeat, clamp, mirror };

  float factor = 1.0F;
  std::optional<std::uint32_t> texture;
  std::uint32_t uvSet = 0;                               ///< 0 or 1.
  std::array<float, 6> textureFromUv{1, 0, 0, 0, 1, 0};  ///< Two rows, which multiply (u, v, 1).
  Wrap wrapU = Wrap::repeat;
  Wrap wrapV = Wrap::repeat;
  bool nearest = false;  ///< Otherwise the filter is bilinear.
};

/// The share of light that passes is 1 - covered + covered * colour * transmission * (1 - metallic).
/// By default none does.
struct CasterSurface {
  enum class Coverage : std::uint8_t {
    whole,
    mask,   ///< Covered where alpha is at least the cutoff.
    blend,  ///< Covered by the share alpha.
  };

  Coverage coverage = Coverage::whole;
  float cutoff = 0.5F;
  CasterChannel alpha;
  std::array<CasterChannel, 3> colour;
  CasterChannel transmission{.factor = 0.0F};
  CasterChannel metallic{.factor = 0.0F};
  /// It encloses a body, whose colour is that of the way in and the way out together.
  bool ofBody = false;
  /// How often its thickness halves each part of the colour, in an instance of scale 1.
  std::array<float, 3> absorption{};
  /// Its back is not drawn. If it is opaque, light may enter through it along with the view from outside.
  bool oneSided = false;
  /// It is a lamp: a light within an instance's bounds shines out through the backs of its triangles.
  bool glows = false;
};

/// Belongs to the device of the first ShadowTracer that it is given to. One thread at a time may use it. Destroy it
/// only when the GPU has finished with it.
class Casters {
 public:
  /// `threads` rebuild the hierarchy over the instances, in the few frames that need it.
  explicit Casters(ParallelFor threads = {});
  Casters(Casters&&) noexcept;
  Casters& operator=(Casters&&) noexcept;
  Casters(const Casters&) = delete;
  Casters& operator=(const Casters&) = delete;
  ~Casters();

  /// Adds or replaces a mesh. Its instances follow.
  void setMesh(std::uint32_t id, const CasterMesh& mesh);
  /// Throws Error while an instance uses it.
  void removeMesh(std::uint32_t id);

  /// Adds or replaces a texture of one linear byte a texel, row by row from the top, at most 16,384 a side.
  void setTexture(std::uint32_t id, std::uint32_t width, std::uint32_t height, std::span<const std::uint8_t> texels);
  /// Throws Error while a surface uses it.
  void removeTexture(std::uint32_t id);

  /// A surface that was never set is opaque, from both sides.
  void setSurface(std::uint32_t id, const CasterSurface& surface);

  /// Adds, changes or moves an instance. `transform.user` is ignored.
  void setInstance(std::uint32_t id, std::uint32_t mesh, std::uint32_t surface, const hlsl::TesseraInstance& transform);
  /// Does nothing if there is none.
  void removeInstance(std::uint32_t id);

  enum class Hits : std::uint8_t {
    visible,  ///< All but the backs of opaque, one-sided surfaces.
    opaque,   ///< Those that stop all light, but for a lamp around the ray's end.
  };
  /// The least t from 0 to `end` at which `from + t * along` lies on a surface. It runs on the CPU, and is meant for
  /// estimates: it takes a few microseconds, and knows nothing of textures.
  [[nodiscard]] std::optional<double> firstHit(const std::array<double, 3>& from, const std::array<double, 3>& along,
                                               double end, Hits hits);

 private:
  friend class ShadowTracer;
  rays::CasterStore& store();

  std::unique_ptr<rays::CasterStore> store_;
};

}  // namespace tessera
