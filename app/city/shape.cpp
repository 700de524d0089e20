#include "city/shape.hpp"

#include <cmath>

#include "common/random.hpp"

namespace tessera::app::city {
namespace {

vec3 perpendicular(const vec3& unit) {
  return glm::normalize(glm::cross(std::abs(unit.y) < 0.99F ? up : vec3(1, 0, 0), unit));
}

vec3 signedPower(const vec3& value, float exponent) {
  return glm::sign(value) * glm::pow(glm::max(glm::abs(value) - 1e-6F, 0.0F), vec3(exponent));
}

}  // namespace

glm::mat3 Place::rotation() const {
  const float cosine = std::cos(yawRadians);
  const float sine = std::sin(yawRadians);
  return {vec3(cosine, 0, -sine), up, vec3(sine, 0, cosine)};
}

void Shape::setPen(const Place& place, const vec3& colour) {
  rotation_ = place.rotation();
  position_ = place.position;
  colour_ = glm::clamp(colour, 0.0F, 1.0F);
}

void Shape::addVertex(const Point& point, const vec3& tangent, const vec2& uv) {
  mesh_.positions.push_back(rotation_ * point.position + position_);
  mesh_.normals.push_back(rotation_ * point.normal);
  mesh_.tangents.emplace_back(rotation_ * tangent, 1.0F);
  mesh_.uv0.push_back(uv);
  mesh_.colours.emplace_back(colour_, 1.0F);
}

void Shape::connect(int columns, int rows) {
  const int first = static_cast<int>(mesh_.positions.size()) - (columns + 1) * (rows + 1);
  for (int cell = 0; cell < columns * rows; ++cell) {
    const int low = first + cell + cell / columns;
    const int high = low + columns + 1;
    for (const int index : {low, low + 1, high + 1, low, high + 1, high}) {
      mesh_.indices.push_back(static_cast<std::uint32_t>(index));
    }
  }
}

Shape& Shape::face(const vec3& a, const vec3& b, const vec3& c, const vec3& d) {
  const vec3 normal = glm::normalize(glm::cross(c - a, d - b));
  const vec3 tangent = perpendicular(normal);
  const vec3 down = glm::cross(tangent, normal);
  for (const vec3& corner : {a, b, d, c}) {
    addVertex({corner, normal}, tangent, {glm::dot(corner, tangent), glm::dot(corner, down)});
  }
  connect(1, 1);
  return *this;
}

Shape& Shape::quad(const vec3& corner, const vec3& across, const vec3& upward) {
  return face(corner, corner + across, corner + across + upward, corner + upward);
}

Shape& Shape::panel(const vec3& corner, const vec3& across, const vec3& upward, const vec2& uvTopLeft, float uvSize) {
  quad(corner, across, upward);
  auto uv = mesh_.uv0.end() - 4;
  for (const vec2 offset : {vec2(0, 1), vec2(1, 1), vec2(0, 0), vec2(1, 0)}) *uv++ = uvTopLeft + uvSize * offset;
  return *this;
}

Shape& Shape::box(const vec3& corner, const vec3& opposite) {
  const vec3 low = glm::min(corner, opposite);
  const vec3 size = glm::abs(opposite - corner);
  const glm::mat3 edges(vec3(size.x, 0, 0), vec3(0, size.y, 0), vec3(0, 0, size.z));
  for (int axis = 0; axis < 3; ++axis) {
    const vec3 u = edges[(axis + 1) % 3];
    const vec3 v = edges[(axis + 2) % 3];
    quad(low, v, u).quad(low + edges[axis], u, v);
  }
  return *this;
}

Shape& Shape::surface(int columns, int rows, const std::function<Point(float u, float v)>& pointAt) {
  for (int row = 0; row <= rows; ++row) {
    for (int column = 0; column <= columns; ++column) {
      const vec2 at = vec2(column, row) / vec2(columns, rows);
      const Point point = pointAt(at.x, at.y);
      addVertex(point, perpendicular(point.normal), {at.x, 1.0F - at.y});
    }
  }
  connect(columns, rows);
  return *this;
}

Shape& Shape::tube(const vec3& from, const vec3& to, float fromRadius, float toRadius, int sides) {
  const vec3 axis = glm::normalize(to - from);
  const vec3 x = perpendicular(axis);
  const vec3 y = glm::cross(axis, x);
  return surface(sides, 1, [&](float u, float v) {
    const vec3 outward = std::cos(2 * pi * u) * x + std::sin(2 * pi * u) * y;
    return Point{glm::mix(from, to, v) + glm::mix(fromRadius, toRadius, v) * outward,
                 glm::normalize(glm::distance(from, to) * outward + (fromRadius - toRadius) * axis)};
  });
}

Shape& Shape::rod(const vec3& from, const vec3& to, float radius, int sides) {
  return tube(from, to, radius, radius, sides);
}

Shape& Shape::drum(const vec3& from, const vec3& to, float fromRadius, float toRadius, int sides) {
  const vec3 bulge = 0.01F * (to - from);
  tube(from - bulge, from, 0.0F, fromRadius, sides).tube(from, to, fromRadius, toRadius, sides);
  return tube(to, to + bulge, toRadius, 0.0F, sides);
}

Shape& Shape::blob(const vec3& centre, const vec3& radii, float roundness, int rings) {
  return surface(2 * rings, rings, [&](float u, float v) {
    const float level = std::sin(pi * v);
    const vec3 onSphere(level * std::sin(2 * pi * u), -std::cos(pi * v), level * std::cos(2 * pi * u));
    return Point{centre + radii * signedPower(onSphere, roundness),
                 glm::normalize(signedPower(onSphere, 2.0F - roundness) / radii)};
  });
}

}  // namespace tessera::app::city
