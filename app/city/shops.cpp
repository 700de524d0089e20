#include "city/parts.hpp"
#include "city/plan.hpp"
#include "city/signs.hpp"

namespace tessera::app::city {
namespace {

// A shop's frame has X along its front from the middle, Y up from the pavement, and Z towards the street.
constexpr float half = shopWidth / 2;
constexpr float windowTop = 3.3F;

constexpr std::array<std::string_view, 13> trades = {"RAMEN", "JAZZ",  "CAFE",   "HOTEL",  "BAR",  "BOOKS", "SUSHI",
                                                     "DINER", "PIZZA", "CINEMA", "ARCADE", "CLUB", "DELI"};
constexpr std::array<vec3, 6> paints = {{{0.55F, 0.06F, 0.05F},
                                         {0.04F, 0.25F, 0.2F},
                                         {0.06F, 0.12F, 0.4F},
                                         {0.75F, 0.45F, 0.1F},
                                         {0.7F, 0.66F, 0.58F},
                                         {0.3F, 0.08F, 0.3F}}};

void drawInterior(Sketch& sketch, const Materials& materials, const Glow& lamp, Random& random) {
  const float back = 0.05F - shopDepth;
  sketch.in(materials.matte, glm::mix(random.pick(paints), vec3(0.6F), 0.45F))
      .quad({-half, 0.0F, back}, {shopWidth, 0.0F, 0.0F}, windowTop * up);
  for (const float y : {0.8F, 1.45F, 2.1F}) {
    sketch.in(materials.matte, {0.25F, 0.13F, 0.06F}).box({-half, y - 0.06F, back}, {half, y, back + 0.45F});
    for (int slot = 0; slot < 9; ++slot) {
      if (random.chance(0.4F)) continue;
      const vec3 corner(-half + 0.35F + 0.62F * static_cast<float>(slot), y, back + 0.05F);
      const vec3 size{random.between(0.2F, 0.5F), random.between(0.18F, 0.48F), 0.3F};
      sketch.in(materials.matte, random.pick(paints)).box(corner, corner + size);
    }
  }
  for (const float x : {-1.9F, 0.0F, 1.9F}) sketch.in(lamp).box({x - 0.4F, 3.0F, -0.7F}, {x + 0.4F, 3.07F, -0.6F});
  for (const float x : {-1.2F, 1.2F}) sketch.pointLight({x, 2.6F, -0.3F}, lamp.colour, 12.0F, 9.0F);
}

void drawFront(Sketch& sketch, const Materials& materials, const vec3& paint) {
  Shape& joinery = sketch.in(materials.matte, 0.12F * paint);
  joinery.box({-half, windowTop, -shopDepth}, {half, groundFloorHeight - 0.2F, 0.12F});
  joinery.box({-half, 0.0F, -0.15F}, {half - 1.5F, 0.55F, 0.05F});
  for (const float x : {-half, half - 0.2F}) joinery.box({x, 0.0F, -shopDepth}, {x + 0.2F, windowTop, 0.1F});
  for (const float x : {-0.7F, half - 1.55F}) joinery.box({x, 0.0F, -0.1F}, {x + 0.1F, windowTop, 0.06F});
  sketch.in(materials.glass).quad({-half, 0.0F, -0.04F}, {shopWidth, 0.0F, 0.0F}, windowTop * up);
}

void drawAwning(Sketch& sketch, const Materials& materials, const vec3& paint) {
  constexpr int stripes = 13;
  const vec3 across((shopWidth - 0.4F) / stripes, 0.0F, 0.0F);
  const vec3 slope(0.0F, 0.55F, -1.3F);
  for (int stripe = 0; stripe < stripes; ++stripe) {
    const vec3 edge = vec3(0.2F - half, windowTop - 0.5F, 1.42F) + static_cast<float>(stripe) * across;
    Shape& cloth = sketch.in(materials.matte, stripe % 2 == 0 ? paint : vec3(0.65F));
    cloth.quad(edge, across, slope).quad(edge, slope, across).quad(edge - 0.22F * up, across, 0.22F * up);
  }
}

void drawShop(Sketch& sketch, const Materials& materials, int index, Random& random) {
  const std::string_view trade = trades.at(static_cast<std::size_t>(index) % trades.size());
  const std::array neons = materials.neons();
  const Glow neon = neons.at(static_cast<std::size_t>(index) % neons.size());
  const vec3 paint = random.pick(paints);
  drawInterior(sketch, materials, index % 4 == 1 ? materials.white : materials.warm, random);
  drawFront(sketch, materials, paint);
  if (index % 3 == 0) drawAwning(sketch, materials, paint);
  writeWord(sketch.in(neon), trade, {0.0F, 3.95F, 0.2F}, 0.66F);
  if (index % 2 == 0) {
    sketch.pointLight({0.0F, 4.0F, 1.2F}, neon.colour, 24.0F, 20.0F);
  } else {
    const Place wall{{random.between(-2.0F, 2.0F), groundFloorHeight + random.between(0.5F, 3.0F), 0.0F}};
    const float letterHeight = random.between(0.7F, 1.15F);
    drawBladeSign(sketch, materials, wall, trade, letterHeight, neon, random.chance(0.5F) ? materials.warm : neon);
  }
}

}  // namespace

void addShops(Scene& scene, const Materials& materials) {
  Random random(3);
  const std::vector<Prefab> shops =
      makePrefabs(scene, 26, [&](Sketch& sketch, int index) { drawShop(sketch, materials, index, random); });
  // A stride that shares no factor with their number: no street side repeats a shop.
  std::size_t next = 0;
  forEachBlock([&](const Place& block) {
    for (int side = 0; side < 4; ++side) {
      for (const float lot : {-lotWidth, 0.0F, lotWidth}) {
        for (const float x : {lot - half, lot + half}) {
          next = (next + 11) % shops.size();
          shops[next].add(scene, block * sideOf(side, blockHalfWidth) * Place{{x, kerbHeight, 0.0F}});
        }
      }
    }
  });
}

}  // namespace tessera::app::city
