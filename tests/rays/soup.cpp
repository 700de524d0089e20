#include "rays/soup.hpp"

namespace tessera::test {
namespace {

Point randomPoint(Random& random, const Point& middle, float reach) {
  Point point = middle;
  for (double& value : point) value += random.between(-reach, reach);
  return point;
}

Point minus(const Point& a, const Point& b) {
  return {a[0] - b[0], a[1] - b[1], a[2] - b[2]};
}

double volume(const Point& a, const Point& b, const Point& c) {
  return a[0] * (b[1] * c[2] - b[2] * c[1]) + a[1] * (b[2] * c[0] - b[0] * c[2]) + a[2] * (b[0] * c[1] - b[1] * c[0]);
}

}  // namespace

void PlainMesh::add(const Point& a, const Point& b, const Point& c) {
  for (const Point& corner : {a, b, c}) {
    indices.push_back(static_cast<std::uint32_t>(positions.size() / 3));
    for (const double value : corner) positions.push_back(static_cast<float>(value));
  }
}

PlainMesh randomMesh(Random& random, std::uint32_t count, float reach, float size) {
  PlainMesh mesh;
  for (std::uint32_t i = 0; i < count; ++i) {
    const Point middle = randomPoint(random, {}, reach);
    std::array<Point, 4> corners{};
    for (Point& corner : corners) corner = randomPoint(random, middle, size);
    mesh.add(corners[0], corners[1], corners[2]);
    if (random.chance(0.5F)) continue;
    mesh.add(corners[0], corners[2], corners[3]);
    const auto last = mesh.indices.end();
    last[-3] = last[-6];
    last[-2] = last[-4];
  }
  return mesh;
}

PlainInstance randomInstance(Random& random, std::uint32_t mesh, const Point& position) {
  PlainInstance instance{mesh};
  hlsl::TesseraInstance& transform = instance.transform;
  for (std::size_t axis = 0; hlsl::float4* row : {&transform.rowX, &transform.rowY, &transform.rowZ}) {
    for (std::size_t column = 0; column < 3; ++column) (*row)[column] = random.between(-1, 1);
    (*row)[3] = static_cast<float>(position[axis++]);
  }
  return instance;
}

Casters Soup::casters() const {
  Casters casters;
  for (const auto& [id, mesh] : meshes) casters.setMesh(id, CasterMesh(mesh.geometry()));
  for (const auto& [id, instance] : instances)
    casters.setInstance(id, instance.mesh, instance.surface, instance.transform);
  return casters;
}

Oracle::Oracle(const Soup& soup) {
  for (const auto& [id, instance] : soup.instances) {
    const PlainMesh& mesh = soup.meshes.at(instance.mesh);
    for (std::size_t i = 0; i < mesh.indices.size(); ++i) {
      const float* local = &mesh.positions[std::size_t{3} * mesh.indices[i]];
      const auto placed = [&](const hlsl::float4& row) {
        return double{row[0]} * local[0] + double{row[1]} * local[1] + double{row[2]} * local[2] + row[3];
      };
      if (i % 3 == 0) triangles_.push_back({{}, instance.surface});
      triangles_.back().corners[i % 3] = {placed(instance.transform.rowX), placed(instance.transform.rowY),
                                          placed(instance.transform.rowZ)};
    }
  }
}

std::vector<Oracle::Hit> Oracle::hits(const Point& from, const Point& along, double end) const {
  std::vector<Hit> found;
  for (const auto& [corners, surface] : triangles_) {
    const Point a = minus(corners[0], from);
    const Point b = minus(corners[1], from);
    const Point c = minus(corners[2], from);
    const double ab = volume(along, a, b);
    const double bc = volume(along, b, c);
    if (!(ab * bc > 0)) continue;
    const double ca = volume(along, c, a);
    const double t = volume(a, b, c) / (ab + bc + ca);
    if (ab * ca > 0 && t > 0 && t < end) found.push_back({t, surface});
  }
  return found;
}

}  // namespace tessera::test
