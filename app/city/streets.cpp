#include "city/kit.hpp"
#include "city/parts.hpp"
#include "city/plan.hpp"

namespace tessera::app::city {
namespace {

// A block's side is drawn with X along the kerb from its middle, and Z out into the road.
constexpr float kerbHalfLength = blockHalfWidth + pavementWidth;
constexpr vec3 ironColour(0.07F);

void paintRoad(Sketch& sketch, const Materials& materials, const vec3& colour, const vec2& low, const vec2& size) {
  sketch.in(materials.roadPaint, colour).quad({low.x, 0.004F, low.y}, {0.0F, 0.0F, size.y}, {size.x, 0.0F, 0.0F});
}

/// The near half of the road.
void drawMarkings(Sketch& sketch, const Materials& materials) {
  const vec3 white(0.5F);
  const float line = kerbHalfLength - 6.0F;
  paintRoad(sketch, materials, {0.8F, 0.55F, 0.08F}, {-line, roadHalfWidth - 0.2F}, {2 * line, 0.12F});
  paintRoad(sketch, materials, white, {-line - 0.4F, 0.3F}, {0.4F, roadHalfWidth - 0.38F});
  for (int dash = -3; dash <= 3; ++dash) {
    paintRoad(sketch, materials, white, {6.5F * static_cast<float>(dash) - 1.4F, laneWidth}, {2.8F, 0.13F});
  }
  for (int stripe = 0; stripe < 6; ++stripe) {
    const float z = roadHalfWidth * (static_cast<float>(stripe) + 0.25F) / 6;
    for (const float x : {-kerbHalfLength + 0.6F, kerbHalfLength - 4.0F}) {
      paintRoad(sketch, materials, white, {x, z}, {3.4F, roadHalfWidth / 12});
    }
  }
}

void drawPavement(Sketch& sketch, const Materials& materials) {
  const float inner = kerbHalfLength - 0.3F;
  sketch.in(materials.paving, vec3(0.11F)).box({-inner, 0.0F, -inner}, {inner, kerbHeight, inner});
  for (int side = 0; side < 4; ++side) {
    sketch.setFrame(sideOf(side, kerbHalfLength));
    sketch.in(materials.paving, vec3(0.24F)).box({-inner, 0.0F, -0.3F}, {kerbHalfLength, kerbHeight + 0.015F, 0.0F});
    drawMarkings(sketch, materials);
  }
}

void drawLamp(Sketch& sketch, const Materials& materials) {
  const vec3 head(0.0F, 7.4F, 1.9F);
  const vec3 bend(0.0F, 7.35F, 0.5F);
  sketch.in(materials.metal, ironColour)
      .drum({}, 1.1F * up, 0.16F, 0.11F, 6)
      .rod({}, 6.7F * up, 0.07F, 6)
      .rod(6.65F * up, bend, 0.055F)
      .rod(bend, head + 0.1F * up, 0.05F)
      .blob(head + 0.08F * up, {0.24F, 0.1F, 0.5F}, 0.8F, 3);
  sketch.in(materials.warm).blob(head - 0.03F * up, {0.19F, 0.13F, 0.38F}, 0.9F, 3);
  sketch.spotLight(head - 0.25F * up, -up, 1.55F, materials.warm.colour, 380.0F, 30.0F);
}

void drawSignal(Sketch& sketch, const Materials& materials, bool isGreen) {
  const vec3 head(0.0F, 5.5F, 3.6F);
  sketch.in(materials.metal, ironColour)
      .rod({}, 6.0F * up, 0.08F, 6)
      .rod(5.8F * up, head + 0.3F * up, 0.05F)
      .box(head - vec3(0.14F, 0.6F, 0.22F), head + vec3(0.14F, 0.6F, 0.22F));
  const Glow& glow = isGreen ? materials.green : materials.red;
  const vec3 lens = head + (isGreen ? -0.35F : 0.35F) * up;
  sketch.in(glow).blob(lens, {0.2F, 0.15F, 0.15F}, 1.0F, 6);
  sketch.pointLight(lens - 1.2F * up, glow.colour, 14.0F, 20.0F);
}

/// With a lamp in the pavement that shines up into it.
void drawTree(Sketch& sketch, const Materials& materials, const vec3& leafColour, Random& random) {
  const vec3 bark(0.12F, 0.08F, 0.06F);
  const vec3 fork = 2.3F * up;
  sketch.in(materials.matte, bark).drum({}, fork, 0.15F, 0.1F, 6).drum({}, 0.04F * up, 0.7F, 0.7F, 8);
  for (int branch = 0; branch < 8; ++branch) {
    const vec3 tip = 4.1F * up + random.direction() * vec3(1.15F, 1.0F, 1.15F);
    sketch.in(materials.matte, bark).rod(fork - 0.1F * up, tip, 0.04F, 3);
    for (int leaf = 0; leaf < 42; ++leaf) {
      const float distance = random.between(0.25F, 0.8F);
      const vec3 stem = tip + distance * random.direction();
      const vec3 along = 0.19F * random.direction();
      const vec3 across = 0.11F * glm::normalize(glm::cross(along, random.direction()));
      sketch.in(materials.leaves, leafColour * random.between(0.6F, 1.2F))
          .face(stem - along, stem + across, stem + along, stem - across);
    }
  }
  sketch.spotLight({0.0F, 0.3F, 0.8F}, {0.0F, 1.0F, -0.15F}, 0.6F, materials.white.colour, 90.0F, 7.5F);
}

void drawWalker(Sketch& sketch, const Materials& materials, const vec3& umbrella) {
  Shape& coat = sketch.in(materials.matte, 0.03F + 0.1F * umbrella);
  coat.blob(1.08F * up, {0.23F, 0.42F, 0.15F}, 0.7F, 4);
  for (const float side : {-1.0F, 1.0F})
    coat.rod({0.09F * side, 0.0F, 0.22F * side}, {0.09F * side, 0.85F, 0.0F}, 0.07F);
  coat.rod({0.1F, 1.2F, 0.18F}, {0.1F, 2.1F, 0.05F}, 0.012F);
  sketch.in(materials.matte, {0.3F, 0.18F, 0.12F}).blob(1.62F * up, {0.095F, 0.115F, 0.1F}, 1.0F, 4);
  sketch.in(materials.matte, umbrella).drum({0.1F, 1.86F, 0.07F}, {0.1F, 2.05F, 0.05F}, 0.56F, 0.22F, 8);
}

/// A string of lanterns across the avenue.
void drawLanterns(Sketch& sketch, const Materials& materials) {
  constexpr int spans = 14;
  const auto onWire = [](int i) {
    const float x = 2.0F * static_cast<float>(i) / spans - 1.0F;
    return vec3(x * (roadHalfWidth + pavementWidth), 9.2F + 1.8F * x * x, 2.0F * x);
  };
  for (int i = 1; i <= spans; ++i) {
    sketch.in(materials.matte, ironColour).rod(onWire(i - 1), onWire(i), 0.015F, 3);
    if (i == spans) break;
    const Glow& glow = i % 2 == 0 ? materials.red : materials.amber;
    sketch.in(glow).blob(onWire(i) - 0.25F * up, {0.2F, 0.24F, 0.2F}, 0.9F, 5);
    sketch.pointLight(onWire(i) - 0.25F * up, glow.colour, 6.0F, 6.0F);
  }
}

template <class Draw>
Prefab makePrefab(Scene& scene, const Materials& materials, Draw draw) {
  Sketch sketch;
  draw(sketch, materials);
  return sketch.finish(scene);
}

void addGround(Scene& scene, const Materials& materials) {
  const float width = (2 * blocksEachSide + 2) * pitch;
  const float depth = (blockRows + 2) * pitch;
  Sketch sketch;
  sketch.in(materials.asphalt, {0.04F, 0.042F, 0.052F})
      .quad({-width / 2, 0.0F, pitch / 2}, {width, 0.0F, 0.0F}, {0.0F, 0.0F, -depth});
  sketch.finish(scene).add(scene, {});
}

}  // namespace

void addStreets(Scene& scene, const Materials& materials) {
  Random random(4);
  addGround(scene, materials);
  const Prefab pavement = makePrefab(scene, materials, drawPavement);
  const Prefab lamp = makePrefab(scene, materials, drawLamp);
  const std::vector<Prefab> signals =
      makePrefabs(scene, 2, [&](Sketch& sketch, int index) { drawSignal(sketch, materials, index == 1); });
  const std::vector<Prefab> trees = makePrefabs(scene, 4, [&](Sketch& sketch, int index) {
    drawTree(sketch, materials, index % 2 == 0 ? vec3(0.8F, 0.4F, 0.5F) : vec3(0.2F, 0.38F, 0.09F), random);
  });
  const std::vector<Prefab> walkers = makePrefabs(scene, 5, [&](Sketch& sketch, int) {
    drawWalker(sketch, materials, 0.7F * random.pick(materials.neons()).colour);
  });

  forEachBlock([&](const Place& block) {
    pavement.add(scene, block);
    for (int side = 0; side < 4; ++side) {
      const Place kerb = block * sideOf(side, kerbHalfLength) * Place{{0.0F, kerbHeight, -0.8F}};
      for (const float x : {-19.0F, 0.0F, 19.0F}) lamp.add(scene, kerb * Place{{x, 0.0F, 0.0F}});
      for (const float x : {-9.5F, 9.5F}) random.pick(trees).add(scene, kerb * Place{{x, 0.0F, -0.3F}});
      signals[static_cast<std::size_t>(side % 2)].add(scene, kerb * Place{{4.6F - kerbHalfLength, 0.0F, 0.0F}});
      for (int walker = 0; walker < 3; ++walker) {
        const Place place{{random.between(-26.0F, 26.0F), 0.0F, random.between(-2.0F, -0.9F)}, pi / 2};
        random.pick(walkers).add(scene, kerb * place);
      }
    }
  });

  const Prefab lanterns = makePrefab(scene, materials, drawLanterns);
  for (int row = 0; row < blockRows; ++row) {
    for (const float offset : {-lotWidth, 0.0F, lotWidth}) {
      lanterns.add(scene, {{0.0F, 0.0F, offset - pitch * (static_cast<float>(row) + 0.5F)}});
    }
  }
}

}  // namespace tessera::app::city
