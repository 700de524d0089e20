#include "city/parts.hpp"
#include "city/plan.hpp"
#include "city/signs.hpp"
#include "city/textures.hpp"

namespace tessera::app::city {
namespace {

constexpr float floorHeight = 3.2F;

constexpr std::array<vec3, 6> wallColours = {{{0.3F, 0.16F, 0.12F},
                                              {0.36F, 0.34F, 0.31F},
                                              {0.2F, 0.14F, 0.13F},
                                              {0.27F, 0.3F, 0.34F},
                                              {0.36F, 0.29F, 0.22F},
                                              {0.15F, 0.21F, 0.25F}}};

/// A square prism of floors: a skin of windows behind a grid of piers and bands.
struct Storeys {
  MaterialHandle wall;
  vec3 colour{0.3F};
  float halfWidth = lotWidth / 2;
  float base = groundFloorHeight;
  int floors = 1;
  int bays = 6;
  float pierWidth = 1.1F;
  float bandHeight = 1.3F;
  bool offices = false;
  bool balconies = false;

  [[nodiscard]] float level(int floor) const { return base + floorHeight * static_cast<float>(floor); }
  [[nodiscard]] float top() const { return level(floors); }
  [[nodiscard]] float bayWidth() const { return (2 * halfWidth - pierWidth) / static_cast<float>(bays); }
  /// Where a pier begins.
  [[nodiscard]] float pier(int bay) const { return -halfWidth + bayWidth() * static_cast<float>(bay); }
};

/// A ring around the building, of this height, that stands this far out from its wall.
void drawLedge(Shape& shape, float halfWidth, float bottom, float height, float out) {
  shape.box({-halfWidth - out, bottom, -halfWidth - out}, {halfWidth + out, bottom + height, halfWidth + out});
}

void drawBalcony(Sketch& sketch, const Materials& materials, const vec3& corner, float width) {
  Shape& iron = sketch.in(materials.metal, vec3(0.08F));
  iron.box(corner, corner + vec3(width, 0.12F, 0.9F));
  const vec3 rail = corner + vec3(0.0F, 1.05F, 0.87F);
  iron.rod(rail, rail + vec3(width, 0.0F, 0.0F), 0.035F, 3);
  for (int bar = 0; bar <= 4; ++bar) {
    const vec3 top = rail + vec3(width * static_cast<float>(bar) / 4, 0.0F, 0.0F);
    iron.rod(top - up, top, 0.025F, 3);
  }
}

void drawWindows(Sketch& sketch, const Materials& materials, const Storeys& storeys, Random& random) {
  const vec3 across(storeys.bayWidth() - storeys.pierWidth, 0.0F, 0.0F);
  for (int floor = 0; floor < storeys.floors; ++floor) {
    // Offices are lit a floor at a time, and homes a room at a time.
    const float litShare = !storeys.offices ? 0.55F : random.chance(0.4F) ? 0.85F : 0.12F;
    const int officeRow = warmRoomRows - 2 + random.below(officeRows + 2);
    for (int bay = 0; bay < storeys.bays; ++bay) {
      const int homeRow = random.chance(0.1F) ? officeRow : random.below(warmRoomRows);
      const int row = !random.chance(litShare) ? roomsAcross - 1 : storeys.offices ? officeRow : homeRow;
      const vec3 corner(storeys.pier(bay) + storeys.pierWidth, storeys.level(floor) + storeys.bandHeight, -0.07F);
      sketch.in(materials.windows)
          .panel(corner, across, (floorHeight - storeys.bandHeight) * up,
                 vec2(random.below(roomsAcross), row) / float{roomsAcross}, 1.0F / roomsAcross);
      if (storeys.balconies && floor > 0 && (bay == 1 || bay == storeys.bays - 2)) {
        drawBalcony(sketch, materials, corner - vec3(0.3F, 0.7F, -0.1F), across.x + 0.6F);
      }
    }
  }
}

void drawStoreys(Sketch& sketch, const Materials& materials, const Storeys& storeys, Random& random) {
  for (int side = 0; side < 4; ++side) {
    sketch.setFrame(sideOf(side, storeys.halfWidth));
    drawWindows(sketch, materials, storeys, random);
    for (int bay = 0; bay <= storeys.bays; ++bay) {
      const vec3 foot(storeys.pier(bay), storeys.base, -0.2F);
      sketch.in(storeys.wall, storeys.colour).box(foot, {foot.x + storeys.pierWidth, storeys.top(), -0.01F});
    }
  }
  sketch.setFrame({});
  const vec3 trim = glm::mix(storeys.colour, vec3(0.42F), 0.55F);
  for (int floor = 0; floor < storeys.floors; ++floor) {
    const float level = storeys.level(floor);
    drawLedge(sketch.in(storeys.wall, 0.85F * storeys.colour), storeys.halfWidth, level, storeys.bandHeight, -0.04F);
    if (storeys.offices) continue;
    drawLedge(sketch.in(storeys.wall, trim), storeys.halfWidth, level + storeys.bandHeight - 0.14F, 0.16F, 0.1F);
  }
  drawLedge(sketch.in(storeys.wall, storeys.colour), storeys.halfWidth, storeys.top(), 1.0F, 0.02F);
  drawLedge(sketch.in(storeys.wall, trim), storeys.halfWidth, storeys.top() + 1.0F, 0.35F, 0.35F);
}

void drawMast(Sketch& sketch, const Materials& materials, float roof, float height) {
  sketch.in(materials.metal, vec3(0.4F)).drum(roof * up, (roof + height) * up, 0.03F * height, 0.05F, 5);
  sketch.in(materials.red).blob((roof + height) * up, vec3(0.03F * height), 1.0F, 3);
  sketch.pointLight({0.5F, roof + height, 0.5F}, materials.red.colour, 60.0F, height + 5.0F);
}

/// A strip of light under the roof's edge.
void drawCrown(Sketch& sketch, const Storeys& storeys, const Glow& glow) {
  drawLedge(sketch.in(glow), storeys.halfWidth, storeys.top() + 0.6F, 0.025F * storeys.halfWidth, 0.12F);
}

void drawWaterTank(Sketch& sketch, const Materials& materials, const vec3& foot) {
  sketch.in(materials.matte, {0.2F, 0.13F, 0.09F})
      .drum(foot + 1.6F * up, foot + 4.4F * up, 1.5F, 1.4F, 10)
      .drum(foot + 4.4F * up, foot + 5.3F * up, 1.6F, 0.05F, 10);
  for (const vec3 leg : {vec3(1, 0, 1), vec3(1, 0, -1), vec3(-1, 0, 1), vec3(-1, 0, -1)}) {
    sketch.in(materials.matte, vec3(0.1F)).rod(foot + leg, foot + 0.9F * leg + 1.6F * up, 0.1F);
  }
}

/// One lot's building. The shops fill the gaps in its ground floor.
void drawHouse(Sketch& sketch, const Materials& materials, int floors, Random& random) {
  Storeys storeys{.wall = materials.masonry, .colour = random.pick(wallColours), .floors = floors};
  storeys.offices = floors > 7 && random.chance(0.6F);
  storeys.balconies = !storeys.offices && floors < 9 && random.chance(0.5F);
  storeys.bays = 5 + random.below(2);
  storeys.pierWidth = storeys.offices ? 0.35F : random.between(0.6F, 1.0F);
  drawStoreys(sketch, materials, storeys, random);

  Shape& ground = sketch.in(materials.masonry, 0.7F * storeys.colour);
  drawLedge(ground, storeys.halfWidth, 0.0F, groundFloorHeight, -shopDepth);
  drawLedge(ground, storeys.halfWidth, groundFloorHeight - 0.25F, 0.3F, 0.3F);
  for (int side = 0; side < 4; ++side) {
    sketch.setFrame(sideOf(side, storeys.halfWidth));
    sketch.in(materials.masonry, 0.7F * storeys.colour)
        .box({shopWidth, 0.0F, -shopDepth}, {storeys.halfWidth, groundFloorHeight, 0.0F});
  }
  sketch.setFrame({});

  const float roof = storeys.top() + 1.35F;
  sketch.in(materials.masonry, storeys.colour).box({-5.0F, roof, -4.0F}, {-1.0F, roof + 2.6F, 1.0F});
  if (storeys.offices) {
    drawMast(sketch, materials, roof, 9.0F);
    drawCrown(sketch, storeys, random.pick(materials.neons()));
  } else {
    drawWaterTank(sketch, materials, {4.8F, roof, 4.8F});
  }
}

/// A tower in three steps, each floodlit from the roof below it.
void drawTower(Sketch& sketch, const Materials& materials, Storeys storeys, const Glow& glow, Random& random) {
  for (int step = 0; step < 3; ++step) {
    drawStoreys(sketch, materials, storeys, random);
    drawCrown(sketch, storeys, glow);
    for (int side = 0; side < 4 && step > 0; ++side) {
      sketch.setFrame(sideOf(side, storeys.halfWidth));
      sketch.spotLight({0.0F, storeys.base - 3.0F, 7.0F}, {0.0F, 1.0F, -0.5F}, 0.9F, glow.colour, 3000.0F, 40.0F);
    }
    sketch.setFrame({});
    storeys.base = storeys.top() + 1.35F;
    storeys.floors = storeys.floors / 3 + 1;
    storeys.halfWidth *= 0.7F;
    storeys.bays = storeys.bays * 3 / 4;
  }
  drawMast(sketch, materials, storeys.base, 22.0F);
}

Storeys towerStoreys(const Materials& materials, float halfWidth, int floors) {
  return {.wall = materials.distantMasonry,
          .halfWidth = halfWidth,
          .base = 0.0F,
          .floors = floors,
          .bays = static_cast<int>(halfWidth / 1.5F),
          .pierWidth = 0.9F,
          .bandHeight = 1.5F,
          .offices = true};
}

void addBlocks(Scene& scene, const Materials& materials, Random& random) {
  constexpr int kinds = 30;
  const std::vector<Prefab> houses = makePrefabs(
      scene, kinds, [&](Sketch& sketch, int index) { drawHouse(sketch, materials, 3 + index * index / 56, random); });
  forEachBlock([&](const Place& block) {
    // Houses rise with the distance, so that rows of them stand above one another in the picture.
    const int lowest = static_cast<int>(-block.position.z / pitch * 3.0F);
    for (int side = 0; side < 4; ++side) {
      for (const float x : {0.0F, lotWidth}) {
        const Prefab& house = *(houses.begin() + lowest + random.below(9 + 2 * lowest / 3));
        house.add(scene, block * sideOf(side, lotWidth) * Place{{x, kerbHeight, 0.0F}});
      }
    }
  });
}

void addSkyline(Scene& scene, const Materials& materials, Random& random) {
  const std::array glows = {materials.cyan, materials.amber, materials.violet, materials.pink};
  const std::vector<Prefab> towers = makePrefabs(scene, 6, [&](Sketch& sketch, int index) {
    const Storeys storeys = towerStoreys(materials, random.between(12.0F, 17.0F), 17 + 4 * index);
    drawTower(sketch, materials, storeys, glows.at(static_cast<std::size_t>(index) % glows.size()), random);
  });
  const float edge = blocksEachSide * pitch + 30.0F;
  const float end = -blockRows * pitch - 30.0F;
  for (const float side : {-1.0F, 1.0F}) {
    for (int i = 1; i <= 4; ++i) {
      const auto steps = static_cast<float>(i);
      random.pick(towers).add(scene, {{side * edge * steps / 4, 0.0F, end - 25.0F * static_cast<float>(i % 2)}});
      random.pick(towers).add(scene, {{side * edge, 0.0F, end * steps / 5}});
    }
  }

  // The one that closes the avenue.
  Sketch sketch;
  const Storeys storeys = towerStoreys(materials, 21.0F, 27);
  drawTower(sketch, materials, storeys, materials.cyan, random);
  sketch.in(materials.distantMasonry, vec3(0.02F))
      .box({-21.0F, storeys.top() - 10.0F, 21.0F}, {21.0F, storeys.top(), 21.5F});
  writeWord(sketch.in(materials.pink), "TESSERA", {0.0F, storeys.top() - 5.0F, 22.0F}, 5.2F);
  sketch.finish(scene).add(scene, {{0.0F, 0.0F, end}});
}

}  // namespace

void addBuildings(Scene& scene, const Materials& materials) {
  Random random(2);
  addBlocks(scene, materials, random);
  addSkyline(scene, materials, random);
}

}  // namespace tessera::app::city
