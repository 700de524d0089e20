#include "rays/first_hit.hpp"

namespace tessera::rays {
namespace {

struct Ray {
  Double3 from;
  Double3 along;
  Casters::Hits hits = Casters::Hits::visible;
  double end = 0.0;
  bool passesBacks = false;
};

bool meets(const Ray& ray, const Box& box, double end) {
  double start = 0.0;
  for (std::size_t axis = 0; axis < 3; ++axis) {
    const double speed = ray.along[axis] != 0.0 ? ray.along[axis] : 1e-200;
    const double low = (box.low[axis] - ray.from[axis]) / speed;
    const double high = (box.high[axis] - ray.from[axis]) / speed;
    start = std::max(start, std::min(low, high));
    end = std::min(end, std::max(low, high));
  }
  return !isEmpty(box) && start <= end * (1 + 1e-6);
}

bool endsAt(const Ray& ray, const Box& lamp) {
  const double margin = 0.1 * largest(inDoubles(lamp.high) - inDoubles(lamp.low));
  for (std::size_t axis = 0; axis < 3; ++axis) {
    const double place = ray.from[axis] + ray.end * ray.along[axis];
    if (place < lamp.low[axis] - margin || place > lamp.high[axis] + margin) return false;
  }
  return true;
}

// Möller and Trumbore, "Fast, Minimum Storage Ray/Triangle Intersection" (1997).
void shortenTo(double& end, const Ray& ray, const Float3& a, const Float3& b, const Float3& c) {
  const Double3 toB = inDoubles(b) - inDoubles(a);
  const Double3 toC = inDoubles(c) - inDoubles(a);
  const Double3 offset = ray.from - inDoubles(a);
  const Double3 p = cross(ray.along, toC);
  const Double3 q = cross(offset, toB);
  const double determinant = dot(toB, p);
  if (determinant == 0.0 || (determinant < 0.0 && ray.passesBacks)) return;
  const double u = dot(offset, p) / determinant;
  const double v = dot(ray.along, q) / determinant;
  const double t = dot(toC, q) / determinant;
  if (u >= 0.0 && v >= 0.0 && u + v <= 1.0 && t >= 0.0) end = std::min(end, t);
}

void shortenInMesh(double& end, const Ray& ray, const MeshTree& mesh, Link link) {
  if (link.isNode()) {
    forEachChild(mesh.slots(), link, [&](Link child, const Box& box) {
      if (meets(ray, box, end)) shortenInMesh(end, ray, mesh, child);
    });
    return;
  }
  const auto [a, b, c, d] = cornersOf(mesh.slots()[link.slot()]);
  shortenTo(end, ray, a, b, c);
  shortenTo(end, ray, a, c, d);
}

// `ray` is measured from the anchor.
void shortenInTree(double& end, const Ray& ray, const CasterStore& store, const InstanceTree& tree,
                   std::uint32_t index) {
  const InstanceTree::Spot& spot = tree.spots()[index];
  if (!meets(ray, spot.box, end)) return;
  for (std::uint32_t i = 0; i < spot.children; ++i) shortenInTree(end, ray, store, tree, spot.first + i);
  if (spot.children != 0) return;
  const Instances::Instance& instance = store.instances.all()[spot.first];
  const std::uint32_t flags = store.surfaces.flags(instance.surface);
  const bool opaque = ray.hits == Casters::Hits::opaque;
  if (opaque && (flags & hlsl::tesseraSurfaceSolid) == 0) return;
  const Placing placing(instance.transform);
  const Matrix inverse = placing.inverse();
  const Ray local{inverse * (ray.from - (placing.translation - store.instances.anchor())), inverse * ray.along,
                  ray.hits, ray.end, !opaque && (flags & hlsl::tesseraSurfaceOneSided) != 0};
  const MeshTree& mesh = store.instances.meshOf(instance);
  if (opaque && (flags & hlsl::tesseraSurfaceGlows) != 0 && endsAt(local, mesh.bounds)) return;
  shortenInMesh(end, local, mesh, spot.link);
}

}  // namespace

std::optional<double> firstHit(const CasterStore& store, const Double3& from, const Double3& along, double end,
                               Casters::Hits hits) {
  double nearest = end;
  for (const InstanceTree& tree : store.instances.trees()) {
    if (!tree.spots().empty())
      shortenInTree(nearest, {from - store.instances.anchor(), along, hits, end}, store, tree, 0);
  }
  return nearest < end ? std::optional(nearest) : std::nullopt;
}

bool isOutdoors(const CasterStore& store, const Double3& place) {
  constexpr double spread = 0.36;  // 20 degrees
  const auto isWalled = [&](std::size_t axis, double sense) {
    return std::ranges::all_of(std::array{0, 1, 2, 3}, [&](int corner) {
      Double3 along{};
      along[axis] = sense;
      along[(axis + 1) % 3] = corner % 2 == 0 ? spread : -spread;
      along[(axis + 2) % 3] = corner / 2 == 0 ? spread : -spread;
      return firstHit(store, place, along, 1e30, Casters::Hits::visible).has_value();
    });
  };
  int walls = 0;
  for (std::size_t axis = 0; axis < 3; ++axis) walls += (isWalled(axis, 1.0) ? 1 : 0) + (isWalled(axis, -1.0) ? 1 : 0);
  return walls <= 2;
}

}  // namespace tessera::rays
