// Meshes and their instances as plain lists, and rays through them in doubles. Shares nothing with the tracer.
#pragma once

#include <map>
#include <tessera/casters.hpp>

#include "lights/synthetic_view.hpp"

namespace tessera::test {

struct PlainMesh {
  std::vector<float> positions;
  std::vector<std::uint32_t> indices;

  void add(const Point& a, const Point& b, const Point& c);
  [[nodiscard]] CasterGeometry geometry() const { return {.positions = positions, .indices = indices}; }
};

/// Single triangles and bent quads within `reach` of the origin, each about `size` across.
PlainMesh randomMesh(Random& random, std::uint32_t count, float reach, float size);

struct PlainInstance {
  std::uint32_t mesh = 0;
  hlsl::TesseraInstance transform{{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}};
  std::uint32_t surface = 0;
};

/// Sheared, scaled and perhaps mirrored.
PlainInstance randomInstance(Random& random, std::uint32_t mesh, const Point& position);

struct Soup {
  std::map<std::uint32_t, PlainMesh> meshes;
  std::map<std::uint32_t, PlainInstance> instances;

  [[nodiscard]] Casters casters() const;
};

class Oracle {
 public:
  explicit Oracle(const Soup& soup);

  struct Hit {
    double t;
    std::uint32_t surface;
  };
  /// All on `from + t * along` with t from 0 to `end`, in no order.
  [[nodiscard]] std::vector<Hit> hits(const Point& from, const Point& along, double end) const;

 private:
  struct Triangle {
    std::array<Point, 3> corners;
    std::uint32_t surface;
  };
  std::vector<Triangle> triangles_;
};

}  // namespace tessera::test
