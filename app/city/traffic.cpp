#include "city/traffic.hpp"

#include "city/plan.hpp"
#include "city/textures.hpp"

namespace tessera::app::city {
namespace {

constexpr double metresPerSecond = 8.0;

// Vehicles drive in short groups, one pitch apart. Those along X are half a pitch behind those along Z, so
// each group passes a crossing while the others are between two, and none ever has to stop.
constexpr float groupSpacing = 7.0F;
constexpr float phaseAtTimeZero = 0.22F;  // in pitches past a crossing

constexpr std::array<vec3, 6> carColours = {{{0.85F, 0.8F, 0.68F},
                                             {0.6F, 0.03F, 0.03F},
                                             {0.35F, 0.37F, 0.4F},
                                             {0.04F, 0.14F, 0.42F},
                                             {0.9F, 0.55F, 0.03F},
                                             {0.08F, 0.4F, 0.36F}}};
constexpr std::size_t taxi = 4;
constexpr std::size_t bus = carColours.size();

/// Wheels, lamps and lights for a body of this half width and half length, which faces -Z.
void drawRunningGear(Sketch& sketch, const Materials& materials, float halfWidth, float halfLength, float wheelRadius) {
  for (const float side : {-1.0F, 1.0F}) {
    for (const float axle : {-0.62F, 0.6F}) {
      const vec3 hub(side * halfWidth, wheelRadius, axle * halfLength);
      const vec3 inward(-0.24F * side, 0.0F, 0.0F);
      sketch.in(materials.matte, vec3(0.015F)).drum(hub + inward, hub, wheelRadius, wheelRadius, 12);
      sketch.in(materials.carPaint, vec3(0.6F)).drum(hub, hub - 0.08F * inward, 0.6F * wheelRadius, 0.1F, 6);
    }
    const vec3 headlamp(side * (halfWidth - 0.32F), 0.66F, 0.06F - halfLength);
    sketch.in(materials.white).blob(headlamp, {0.2F, 0.095F, 0.13F}, 0.6F, 3);
    sketch.spotLight(headlamp - vec3(0.0F, 0.0F, 0.15F), {0.0F, -0.2F, -1.0F}, 0.55F, materials.white.colour, 380.0F,
                     24.0F);
    sketch.in(materials.red).blob({headlamp.x, 0.72F, halfLength - 0.07F}, {0.24F, 0.075F, 0.13F}, 0.5F, 3);
  }
  sketch.spotLight({0.0F, 0.72F, halfLength + 0.3F}, {0.0F, -0.3F, 1.0F}, 1.4F, materials.red.colour, 22.0F, 12.0F);
  for (const float end : {-halfLength, halfLength}) {
    sketch.in(materials.matte, vec3(0.02F)).box({-0.55F, 0.33F, 0.9F * end}, {0.55F, 0.52F, 1.005F * end});
  }
}

void drawCar(Sketch& sketch, const Materials& materials, std::size_t model) {
  const vec3 colour = carColours.at(model);
  const float roofEnd = model % 2 == 0 ? 0.85F : 1.6F;  // a saloon or an estate
  sketch.in(materials.carPaint, colour)
      .blob(0.57F * up, {0.9F, 0.35F, 2.2F}, 0.32F, 8)
      .blob({0.0F, 1.38F, (roofEnd - 0.4F) / 2}, {0.68F, 0.05F, (roofEnd + 0.6F) / 2}, 0.35F, 4);

  // The cabin's corners at the waist and at the roof, counter-clockwise from above.
  const std::array<vec3, 4> waist = {
      {{-0.8F, 0.86F, roofEnd + 0.5F}, {0.8F, 0.86F, roofEnd + 0.5F}, {0.8F, 0.86F, -1.15F}, {-0.8F, 0.86F, -1.15F}}};
  const std::array<vec3, 4> roof = {
      {{-0.62F, 1.37F, roofEnd}, {0.62F, 1.37F, roofEnd}, {0.62F, 1.37F, -0.42F}, {-0.62F, 1.37F, -0.42F}}};
  for (std::size_t corner = 0; corner < 4; ++corner) {
    const std::size_t next = (corner + 1) % 4;
    sketch.in(materials.carPaint, {0.012F, 0.016F, 0.024F}).face(waist[corner], waist[next], roof[next], roof[corner]);
    Shape& pillars = sketch.in(materials.carPaint, colour).rod(waist[corner], roof[corner], 0.045F);
    if (corner % 2 == 1) pillars.rod(0.5F * (waist[corner] + waist[next]), 0.5F * (roof[corner] + roof[next]), 0.04F);
  }
  if (model == taxi) sketch.in(materials.amber).box({-0.22F, 1.42F, 0.05F}, {0.22F, 1.55F, 0.2F});
  drawRunningGear(sketch, materials, 0.9F, 2.2F, 0.33F);
}

void drawBus(Sketch& sketch, const Materials& materials) {
  const vec2 half(1.25F, 5.2F);
  sketch.in(materials.carPaint, {0.55F, 0.05F, 0.04F}).blob(1.7F * up, {half.x, 1.4F, half.y}, 0.1F, 10);
  for (int side = 0; side < 4; ++side) {
    const bool isEnd = side % 2 == 0;
    const int panes = isEnd ? 1 : 5;
    const float paneWidth = isEnd ? 2.0F : 1.85F;
    sketch.setFrame(sideOf(side, (isEnd ? half.y : half.x) + 0.01F));
    for (int pane = 0; pane < panes; ++pane) {
      const vec3 corner(paneWidth * static_cast<float>(2 * pane - panes) / 2, 1.45F, 0.0F);
      sketch.in(materials.windows)
          .panel(corner, {paneWidth, 0.0F, 0.0F}, 1.1F * up, vec2(pane, warmRoomRows) / float{roomsAcross},
                 1.0F / roomsAcross);
    }
    if (isEnd) sketch.in(materials.amber).box({-0.6F, 2.64F, -0.1F}, {0.6F, 2.78F, 0.02F});
  }
  sketch.setFrame({});
  drawRunningGear(sketch, materials, half.x + 0.02F, half.y + 0.02F, 0.48F);
}

}  // namespace

Traffic::Traffic(Scene& scene, const Materials& materials) {
  models_ = makePrefabs(scene, bus + 1, [&](Sketch& sketch, std::size_t model) {
    model == bus ? drawBus(sketch, materials) : drawCar(sketch, materials, model);
  });

  Random random(5);
  const auto fillLane = [&](const Place& lane, int blocks, float phase) {
    for (int group = 0; group < blocks; ++group) {
      const bool isBus = random.chance(0.06F);
      for (const float slot : {-1.0F, 0.0F, 1.0F}) {
        if (isBus ? slot != 0.0F : random.chance(0.6F)) continue;
        const float distance = pitch * (static_cast<float>(group) + phase) + groupSpacing * slot;
        Vehicle vehicle{.model = isBus ? bus : static_cast<std::size_t>(random.below(bus)),
                        .lane = lane,
                        .laneLength = pitch * static_cast<float>(blocks),
                        .startDistance = distance + random.between(-0.8F, 0.8F)};
        vehicle.copy = models_[vehicle.model].add(scene, vehicle.placeAt(0.0));
        vehicles_.push_back(std::move(vehicle));
      }
    }
  };
  const auto fillStreet = [&](const Place& start, int blocks, float phase) {
    const Place end = start * Place{{0.0F, 0.0F, -pitch * static_cast<float>(blocks)}, pi};
    for (const Place& entry : {start, end}) {
      for (const float lane : {0.5F, 1.5F}) fillLane(entry * Place{{lane * laneWidth, 0.0F, 0.0F}}, blocks, phase);
    }
  };
  for (int column = 1 - blocksEachSide; column < blocksEachSide; ++column) {
    fillStreet({pitch * vec3(column, 0, 0)}, blockRows, phaseAtTimeZero);
  }
  for (int row = 1; row < blockRows; ++row) {
    fillStreet({pitch * vec3(blocksEachSide, 0, -row), pi / 2}, 2 * blocksEachSide, phaseAtTimeZero + 0.5F);
  }
}

Place Traffic::Vehicle::placeAt(double seconds) const {
  const double distance = glm::mod(startDistance + metresPerSecond * seconds, double{laneLength});
  return lane * Place{vec3(0.0, 0.0, -distance)};
}

void Traffic::pose(Scene& scene, double seconds) const {
  for (const Vehicle& vehicle : vehicles_) models_[vehicle.model].move(scene, vehicle.copy, vehicle.placeAt(seconds));
}

}  // namespace tessera::app::city
