// The things that a Stage draws.
#pragma once

#include <tessera/occlusion_queries.hpp>
#include <vector>

#include "support/random.hpp"

namespace tessera::test {

using Words = std::vector<std::uint32_t>;

enum Shape : std::uint32_t { cube, ball, sheet, shapeCount };

struct Geometry {
  std::vector<float> positions;
  Words indices;
};
Geometry geometryOf(Shape shape);

/// A shape from -1 to 1, scaled, turned about y and x, and moved. The camera is at 0 and looks along -z.
struct Prop {
  Shape shape = cube;
  Float3 position{};
  Float3 scale{1, 1, 1};
  float yaw = 0;
  float pitch = 0;

  [[nodiscard]] Float4x4 matrix() const;
};
QueryBox boxOf(const Prop& prop);

/// A few walls, and many small things of each shape: some flat, some mirrored, some around the camera.
std::vector<Prop> randomProps(Random& random, std::uint32_t count);

}  // namespace tessera::test
