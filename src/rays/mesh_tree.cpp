#include "rays/mesh_tree.hpp"

#include <bit>

#include "gpu/binding.hpp"
#include "gpu/check.hpp"
#include "rays/chunks.hpp"
#include "rays/inside_out.hpp"

namespace tessera {
namespace rays {
namespace {

// A pose that makes rays this much dearer gets a tree of its own.
constexpr double mostCostGrowth = 1.5;
// Normals that lean less are those of a flat face, rounded. Those that lean more are a mistake, as on a box that was
// left smooth, and light must not follow them through a wall.
constexpr double leastLeanSine = 0.015;
constexpr double mostLeanSine = 0.62;

void validate(const CasterGeometry& geometry) {
  const std::size_t vertices = geometry.positions.size() / 3;
  const auto fits = [&](std::span<const float> values, std::size_t each) {
    return values.empty() || values.size() == each * vertices;
  };
  gpu::require(fits(geometry.positions, 3) && fits(geometry.normals, 3) && fits(geometry.uv0, 2) &&
                   fits(geometry.uv1, 2) && fits(geometry.colours, 4),
               "a caster's attributes must be empty, or have a value for each position");
  gpu::require(geometry.indices.size() % 3 == 0 && geometry.indices.size() / 3 <= gpu::mostBufferElements,
               "a caster's indices must make whole triangles, and at most 134 million", ErrorKind::input);
  gpu::require(std::ranges::all_of(geometry.indices, [&](std::uint32_t index) { return index < vertices; }),
               "a caster has an index with no vertex", ErrorKind::input);
  gpu::require(std::ranges::all_of(geometry.positions, [](float value) { return std::isfinite(value); }),
               "a caster's positions must be finite", ErrorKind::input);
}

Corners cornersOf(const CasterGeometry& geometry, const Pair& pair) {
  const auto [a, b, c] = triangleFrom(geometry.indices, pair.first);
  const std::uint32_t d = pair.lone() ? a : triangleFrom(geometry.indices, pair.second)[2];
  const std::span<const float> positions = geometry.positions;
  return {vectorAt(positions, a), vectorAt(positions, b), vectorAt(positions, c), vectorAt(positions, d)};
}

Box boxAround(const Corners& corners) {
  Box box = emptyBox;
  for (const Float3& corner : corners) include(box, {corner, corner});
  for (std::size_t axis = 0; axis < 3; ++axis) {
    box.low[axis] = toFloat(box.low[axis]);
    box.high[axis] = toFloat(box.high[axis]);
  }
  return box;
}

// The square of the sine by which a triangle's normals lean from its face, at most.
double leanSquaredOf(const CasterGeometry& geometry, std::uint32_t place) {
  const std::array<std::uint32_t, 3> vertices = triangleFrom(geometry.indices, place);
  const auto position = [&](std::size_t corner) { return inDoubles(vectorAt(geometry.positions, vertices[corner])); };
  const Double3 face = cross(position(1) - position(0), position(2) - position(0));
  double least = dot(face, face);
  for (const std::uint32_t vertex : vertices) {
    const double along = dot(face, inDoubles(vectorAt(geometry.normals, vertex)));
    least = std::min(least, along * along);
  }
  return 1.0 - least / dot(face, face);
}

std::uint32_t leanOf(const CasterGeometry& geometry, const Pair& pair) {
  if (geometry.normals.empty()) return 0;
  const double sine = std::sqrt(std::max(leanSquaredOf(geometry, pair.first), leanSquaredOf(geometry, pair.second)));
  return sine > leastLeanSine && sine < mostLeanSine ? static_cast<std::uint32_t>(hlsl::tesseraLeanParts * sine) + 1
                                                     : 0;
}

// `wordsOf(vertex)` gives a corner's two.
template <class WordsOf>
Slot attributeSlot(const CasterGeometry& geometry, const Pair& pair, const WordsOf& wordsOf) {
  const auto first = triangleFrom(geometry.indices, pair.first);
  const auto second = triangleFrom(geometry.indices, pair.second);
  Slot slot{};
  for (auto word = slot.begin();
       const std::uint32_t vertex : {first[0], first[1], second[0], second[1], first[2], second[2]}) {
    word = std::ranges::copy(wordsOf(std::size_t{vertex}), word).out;
  }
  return slot;
}

void writeAttributes(MeshTree& tree, const CasterGeometry& geometry, std::size_t spot) {
  const auto [item, children] = tree.shape->spots[spot];
  const auto write = [&](const auto& wordsOf) {
    spot += tree.treeSlots();
    tree.storage[spot] = children == 0 ? attributeSlot(geometry, tree.shape->pairs[item], wordsOf) : Slot{};
  };
  for (const std::span<const float> uvs : {geometry.uv0, geometry.uv1}) {
    if (uvs.empty()) continue;
    write([&](std::size_t vertex) {
      return std::array{std::bit_cast<std::uint32_t>(uvs[2 * vertex]),
                        std::bit_cast<std::uint32_t>(uvs[2 * vertex + 1])};
    });
  }
  if (geometry.colours.empty()) return;
  write([&](std::size_t vertex) {
    const auto channel = [&](std::size_t i) {
      return static_cast<std::uint32_t>(
          std::lround(std::min(1.0F, std::max(0.0F, geometry.colours[4 * vertex + i])) * 65535));
    };
    return std::array{channel(0) | channel(1) << 16U, channel(2) | channel(3) << 16U};
  });
}

MeshTree fitted(std::shared_ptr<const MeshTree::Shape> shape, const CasterGeometry& geometry,
                const ParallelFor& threads) {
  MeshTree tree{.shape = std::move(shape)};
  const std::vector<TreeSpot>& spots = tree.shape->spots;
  if (spots.empty()) return tree;
  tree.attributes = (geometry.uv0.empty() ? 0 : hlsl::tesseraHasUv0) |
                    (geometry.uv1.empty() ? 0 : hlsl::tesseraHasUv1) |
                    (geometry.colours.empty() ? 0 : hlsl::tesseraHasColours);
  tree.slotCount = tree.treeSlots() * (1 + std::popcount(tree.attributes));
  for (std::size_t alpha = 3; alpha < geometry.colours.size(); alpha += 4) {
    if (!(geometry.colours[alpha] >= 1.0F)) tree.attributes |= hlsl::tesseraHasAlphas;
  }
  tree.storage = std::make_unique_for_overwrite<Slot[]>(tree.slotCount);

  std::vector<Child> children(spots.size());
  forEachIndex(threads, spots.size(), [&](std::size_t spot) {
    writeAttributes(tree, geometry, spot);
    if (spots[spot].children != 0) return;
    const Pair& pair = tree.shape->pairs[spots[spot].first];
    const Corners corners = cornersOf(geometry, pair);
    tree.storage[spot] = pairSlot(corners);
    children[spot] = {boxAround(corners), hlsl::tesseraPairTag | leanOf(geometry, pair)};
  });
  const auto childrenOf = [&](std::size_t spot) {
    return std::span(children).subspan(spots[spot].first, spots[spot].children);
  };
  double area = 0.0;
  for (std::size_t spot = spots.size(); spot-- > 0;) {
    if (spots[spot].children == 0) continue;
    for (const Child& child : childrenOf(spot)) include(children[spot].box, child.box);
    area += areaOf(children[spot].box);
  }
  forEachIndex(threads, spots.size(), [&](std::size_t spot) {
    if (spots[spot].children == 0) return;
    tree.storage[spot] = nodeSlot(childrenOf(spot), spots[spot].first - static_cast<std::uint32_t>(spot));
  });

  tree.bounds = children[0].box;
  if (isInsideOut(geometry, tree.bounds, threads)) tree.attributes |= hlsl::tesseraIsInsideOut;
  tree.cost = area > 0.0 ? area / areaOf(tree.bounds) : 0.0;
  if (spots[0].children == 1) tree.root = {1U | children[1].tag << hlsl::tesseraSlotBits};
  return tree;
}

std::shared_ptr<const MeshTree> shaped(std::vector<Pair> pairs, const CasterGeometry& geometry,
                                       const ParallelFor& threads) {
  auto shape = std::make_shared<MeshTree::Shape>(MeshTree::Shape{.pairs = std::move(pairs)});
  if (const std::size_t count = shape->pairs.size(); count != 0) {
    const auto items = std::make_unique_for_overwrite<TreeItem[]>(count);
    forEachIndex(threads, count, [&](std::size_t i) {
      items[i] = {boxAround(cornersOf(geometry, shape->pairs[i])), static_cast<std::uint32_t>(i)};
    });
    shape->spots = shapeTree({items.get(), count}, threads);
  }
  MeshTree tree = fitted(std::move(shape), geometry, threads);
  tree.costWhenShaped = tree.cost;
  return std::make_shared<const MeshTree>(std::move(tree));
}

}  // namespace
}  // namespace rays

CasterMesh::CasterMesh(const CasterGeometry& geometry, const ParallelFor& threads) {
  rays::validate(geometry);
  tree_ = rays::shaped(rays::pairTriangles(geometry, threads), geometry, threads);
}

CasterMesh CasterMesh::deformed(const CasterGeometry& geometry, const ParallelFor& threads) const {
  gpu::require(tree_ != nullptr, "the CasterMesh has been moved from");
  rays::validate(geometry);
  std::vector<rays::Pair> pairs = rays::pairTriangles(geometry, threads);
  if (pairs == tree_->shape->pairs) {
    rays::MeshTree tree = rays::fitted(tree_->shape, geometry, threads);
    tree.costWhenShaped = tree_->costWhenShaped;
    if (tree.cost <= rays::mostCostGrowth * tree.costWhenShaped) {
      return CasterMesh(std::make_shared<const rays::MeshTree>(std::move(tree)));
    }
  }
  return CasterMesh(rays::shaped(std::move(pairs), geometry, threads));
}

}  // namespace tessera
