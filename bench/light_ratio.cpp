// Measures how tight light culling is: lights evaluated per pixel ÷ lights that reach the pixel.
// It takes the scene and the options of `tessera bench`, always uses one sample a pixel, and prints JSON.
#include <cmath>
#include <cstdio>
#include <glm/ext/quaternion_double.hpp>
#include <glm/geometric.hpp>

#include "common/session.hpp"
#include "common/terminal.hpp"

namespace {

using namespace tessera;

/// The surface points of about `count` pixels, from an image of depth along the view axis.
std::vector<glm::dvec3> surfacePoints(const HdrImage& depth, const Camera& camera, std::size_t count) {
  const bool perspective = camera.projection == Projection::perspective;
  const double pixelSize = 2.0 * (perspective ? std::tan(0.5 * camera.yFovRadians) : camera.halfHeight) / depth.height;
  std::vector<glm::dvec3> points;
  for (std::size_t i = 0; i < count; ++i) {
    // Steps of the golden ratio fall into no pattern with the tiles.
    const auto x = static_cast<std::size_t>(std::fmod(static_cast<double>(i) * 0.6180339887498949, 1.0) * depth.width);
    const std::size_t y = i * depth.height / count;
    const double distance = depth.rgba[4 * (y * depth.width + x)];
    if (distance == 0.0) continue;
    const glm::dvec2 pixel(static_cast<double>(x) + 0.5 - 0.5 * depth.width,
                           0.5 * depth.height - static_cast<double>(y) - 0.5);
    const glm::dvec3 inView(pixel * pixelSize * (perspective ? distance : 1.0), -distance);
    points.push_back(camera.position + glm::dquat(camera.orientation) * inView);
  }
  return points;
}

/// How many of the points lie in the light's range and cone, whichever way their surfaces face.
std::size_t countReached(const Light& light, const std::vector<glm::dvec3>& points) {
  if (light.type == LightType::directional) return points.size();
  const double rangeSquared = double{light.rangeMetres} * light.rangeMetres;
  const double cosine = light.type == LightType::spot ? std::cos(light.outerConeRadians) : -2.0;
  std::size_t count = 0;
  for (const glm::dvec3& point : points) {
    const glm::dvec3 offset = point - light.position;
    if (glm::dot(offset, offset) >= rangeSquared) continue;
    if (glm::dot(offset, glm::dvec3(light.direction)) > cosine * glm::length(offset)) ++count;
  }
  return count;
}

void measure(app::Options options) {
  if (options.settings.lightCutoffLux > 0.0F) throw app::UsageError("--light-cutoff is not measured");
  options.settings.msaa = 1;
  app::Session session(options);
  app::Stage& stage = session.stage();
  Renderer& renderer = session.renderer();
  stage.setTime(options.seconds);

  // The last of these frames has pools that have grown to fit.
  for (int frame = 0; frame < 3; ++frame) {
    renderer.render(stage.scene(), stage.camera(), stage.settings());
    renderer.finish();
  }
  const double evaluated = renderer.statistics().lightsPerPixel;

  stage.settings().show = Show::depth;
  const HdrImage depth = renderer.renderRadiance(stage.scene(), stage.camera(), stage.settings()).get();
  const std::vector<glm::dvec3> points = surfacePoints(depth, stage.camera(), 8192);
  const Table<Light>& lights = stage.scene().lights();
  std::size_t pairs = 0;
  for (std::uint32_t slot = 0; slot < lights.slotCount(); ++slot) {
    if (lights.alive(slot)) pairs += countReached(lights[slot], points);
  }
  if (pairs == 0) throw Error("no light reaches a visible surface");
  const double reaching = static_cast<double>(pairs) / static_cast<double>(points.size());
  std::printf("{\"evaluated\":%.3f,\"reaching\":%.3f,\"ratio\":%.3f}\n", evaluated, reaching, evaluated / reaching);
}

}  // namespace

int main(int argc, char** argv) {
  return tessera::app::runProgram([&] {
    std::vector<std::string> arguments(argv, argv + argc);
    arguments.front() = "bench";
    if (const auto options = tessera::app::parseCommandLine(arguments)) measure(*options);
  });
}
