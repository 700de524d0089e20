#include "occlusion/props.hpp"

#include <cmath>
#include <numbers>

namespace tessera::test {
namespace {

// Counter-clockwise where u runs right and v up.
template <class Surface>
void addGrid(Geometry& geometry, std::uint32_t cells, Surface surface) {
  auto& [positions, indices] = geometry;
  const auto first = static_cast<std::uint32_t>(positions.size() / 3);
  const auto coordinate = [&](std::uint32_t i) { return 2 * static_cast<float>(i) / static_cast<float>(cells) - 1; };
  for (std::uint32_t row = 0; row <= cells; ++row) {
    for (std::uint32_t column = 0; column <= cells; ++column) {
      const Float3 point = surface(coordinate(column), coordinate(row));
      positions.insert(positions.end(), point.begin(), point.end());
      const std::uint32_t corner = first + row * (cells + 1) + column;
      const std::uint32_t above = corner + cells + 1;
      if (row < cells && column < cells)
        indices.insert(indices.end(), {corner, corner + 1, above, above, corner + 1, above + 1});
    }
  }
}

}  // namespace

Geometry geometryOf(Shape shape) {
  Geometry geometry;
  if (shape == sheet) addGrid(geometry, 48, [](float u, float v) { return Float3{u, v, 0}; });
  if (shape == ball) {
    addGrid(geometry, 14, [](float u, float v) {
      const float around = u * std::numbers::pi_v<float>;
      const float up = v * std::numbers::pi_v<float> / 2;
      return Float3{std::sin(around) * std::cos(up), std::sin(up), std::cos(around) * std::cos(up)};
    });
  }
  for (std::uint32_t face = 0; shape == cube && face < 6; ++face) {
    addGrid(geometry, 1, [face](float u, float v) {
      const float side = face < 3 ? 1.0F : -1.0F;
      Float3 point{};
      point[face % 3] = side;
      point[(face + 1) % 3] = u * side;
      point[(face + 2) % 3] = v;
      return point;
    });
  }
  return geometry;
}

Float4x4 Prop::matrix() const {
  const float cy = std::cos(yaw);
  const float sy = std::sin(yaw);
  const float cp = std::cos(pitch);
  const float sp = std::sin(pitch);
  Float4x4 result{cy,      0,   -sy,     0, sy * sp,     cp,          cy * sp,     0,
                  sy * cp, -sp, cy * cp, 0, position[0], position[1], position[2], 1};
  for (std::size_t i = 0; i < 12; ++i) result[i] *= scale[i / 4];
  return result;
}

QueryBox boxOf(const Prop& prop) {
  const float halfDepth = prop.shape == sheet ? 0.0F : 1.0F;
  return {{{-1, -1, -halfDepth}, {1, 1, halfDepth}}, prop.matrix()};
}

std::vector<Prop> randomProps(Random& random, std::uint32_t count) {
  std::vector<Prop> props(count);
  for (std::uint32_t i = 0; i < count; ++i) {
    Prop& prop = props[i];
    if (i < 5) {
      prop = {i == 0 ? sheet : cube,
              {random.between(-7, 7), random.between(-3, 3), random.between(-14, -8)},
              {4, 5, 0.2F},
              random.between(-0.7F, 0.7F)};
      continue;
    }
    const float size = random.between(0.02F, 0.9F);
    prop = {random.chance(0.03F) ? sheet : static_cast<Shape>(random.below(2)),
            {random.between(-20, 20), random.between(-10, 10), random.between(-64, 2)},
            {random.chance(0.1F) ? -size : size, size * random.between(0.3F, 2), random.chance(0.1F) ? 0 : size},
            random.between(-3, 3),
            random.between(-3, 3)};
  }
  props.back() = {ball, {0.5F, -0.4F, -0.45F}, {0.4F, 0.4F, 0.4F}};
  return props;
}

}  // namespace tessera::test
