#include "rays/rig.hpp"

#include <cmath>

#include "gpu/check.hpp"
#include "gpu/view_math.hpp"
#include "shaders/probeShadows.hpp"

namespace tessera::test {
namespace {

Float3 inFloats(const Point& point) {
  return {static_cast<float>(point[0]), static_cast<float>(point[1]), static_cast<float>(point[2])};
}

// Averaged over the samples that have the depth of the pixel's first.
double expectedShare(const Oracle& oracle, const SyntheticView& view, std::uint32_t x, std::uint32_t y,
                     const ShadowLight& light, const std::vector<double>& passing) {
  if (light.range == 0.0F) return 1.0;
  double sum = 0.0;
  double count = 0.0;
  for (std::uint32_t sample = 0; sample < view.conventions.samples; ++sample) {
    if (view.distanceAt(x, y, sample) != view.distanceAt(x, y, 0)) continue;
    const std::array<float, 2> offset = gpu::samplePosition(view.conventions.samples, sample);
    const Point from = view.worldPoint(x + double{offset[0]}, y + double{offset[1]}, view.distanceAt(x, y, 0));
    const double w = light.range > 0.0F ? 1.0 : 0.0;
    const Point along{light.place[0] - w * from[0], light.place[1] - w * from[1], light.place[2] - w * from[2]};
    double share = 1.0;
    for (const Oracle::Hit& hit : oracle.hits(from, along, w != 0.0 ? 1.0 : 1e300)) share *= passing.at(hit.surface);
    sum += share;
    ++count;
  }
  return sum / count;
}

}  // namespace

Rig::Rig(D3D12_COMMAND_LIST_TYPE type, std::uint32_t poolEntries)
    : host(type),
      tracer(device().get(), host.descriptors(ShadowTracer::descriptorCount), poolEntries),
      culler_(device().get(), host.descriptors(LightCuller::descriptorCount)),
      probe_(device().get(), shaders::probeShadows, 0, 1, "probe", {ShadowGrid::viewCount, 2}) {}

Answers Rig::trace(Casters& casters, const SyntheticView& view, const std::vector<ShadowLight>& lights,
                   const TraceOptions& options) {
  const auto [left, top, width, height] = view.conventions.viewport;
  const std::size_t count = lights.size() * width * height;
  const std::vector<LightBounds> bounds(lights.size(), {.range = std::numeric_limits<float>::infinity()});
  gpu::Resource answers = gpu::createBuffer(device().get(), 16 * count, "answers");
  ShadowInput input{.view = view.view(), .depth = view.depth(), .lights = lights, .everyRay = options.everyRay};
  gpu::Resource uploaded;
  if (options.lightsInBuffer) {
    std::vector<ShadowLight> padded(3);
    padded.insert(padded.end(), lights.begin(), lights.end());
    uploaded = host.upload(padded);
    input.lights = {};
    input.lightBuffer = {uploaded.get(), 3, static_cast<std::uint32_t>(lights.size())};
  }
  const gpu::Groups groups{gpu::divideUp(width, 8), gpu::divideUp(height, 8)};
  host.frame([&](ID3D12GraphicsCommandList* list, const FrameClock& clock) {
    tracer.begin(list, clock, casters, input);
    const LightGrid grid = culler_.cull(list, clock,
                                        {.view = input.view,
                                         .depth = input.depth,
                                         .lights = bounds,
                                         .shadingPoint = ShadingPoint::listDepth,
                                         .everyLight = options.everyRay,
                                         .hidden = options.survey ? tracer.findHidden(list) : HiddenLights{}});
    const ShadowGrid shadows = tracer.trace(list, grid);
    host.context.fill(answers, 0);
    host.context.dispatch(probe_, host.context.constants(std::array{static_cast<std::uint32_t>(lights.size())}), {},
                          {gpu::float4s(answers)}, groups,
                          {{shadows.constants, shadows.table}, {grid.constants, grid.table}});
  });
  return host.read<std::array<float, 4>>(answers, count);
}

Rig& sharedRig() {
  // Never destroyed, like the device.
  static auto* const rig = new Rig();
  return *rig;
}

Point pointBefore(const SyntheticView& view, Random& random) {
  const double x = random.between(-0.2F, 1.2F) * static_cast<float>(view.conventions.viewport.width);
  const double y = random.between(-0.2F, 1.2F) * static_cast<float>(view.conventions.viewport.height);
  return view.worldPoint(x, y, random.between(1, 30));
}

std::vector<ShadowLight> randomLights(const SyntheticView& view, Random& random, std::size_t count) {
  std::vector<ShadowLight> lights{ShadowLight::from({0.36F, 0.8F, -0.48F}), {}};
  while (lights.size() < count) lights.push_back(ShadowLight::at(inFloats(pointBefore(view, random))));
  return lights;
}

Soup randomSoup(const SyntheticView& view, Random& random, std::uint32_t instances) {
  Soup soup;
  soup.meshes = {{0, randomMesh(random, 1, 0.0F, 12.0F)},
                 {1, randomMesh(random, 6, 2.0F, 3.0F)},
                 {2, randomMesh(random, 20, 2.0F, 0.7F)}};
  for (std::uint32_t id = 0; id < instances; ++id) {
    const Point position = pointBefore(view, random);
    soup.instances[id] = randomInstance(random, id % 3, position);
  }
  return soup;
}

testing::AssertionResult sameVisibility(const Answers& actual, const Answers& expected) {
  std::size_t differing = 0;
  std::size_t first = 0;
  for (std::size_t i = 0; i < actual.size(); ++i) {
    if (!std::equal(actual[i].begin(), actual[i].end() - 1, expected.at(i).begin()) && differing++ == 0) first = i;
  }
  if (differing == 0) return testing::AssertionSuccess();
  return testing::AssertionFailure() << differing << " answers differ; number " << first << " is " << actual[first][0]
                                     << ", not " << expected[first][0];
}

Agreement agreementOf(const Answers& answers, const Soup& soup, const SyntheticView& view,
                      const std::vector<ShadowLight>& lights, const std::vector<double>& passing) {
  const Oracle oracle(soup);
  const auto [left, top, width, height] = view.conventions.viewport;
  Agreement sums;
  double pairs = 0.0;
  for (std::uint32_t pixel = 0; pixel < width * height; pixel += 1 + 6 * view.conventions.samples) {
    if (view.distanceAt(pixel % width, pixel / width, 0) == 0.0) continue;
    for (std::size_t i = 0; i < lights.size(); ++i) {
      const double expected = expectedShare(oracle, view, pixel % width, pixel / width, lights[i], passing);
      const double error = std::abs(answers[pixel * lights.size() + i][0] - expected);
      sums.share += error < 0.003 ? 1.0 : 1.0 - std::max(error, 1.0 / view.conventions.samples);
      sums.dark += 1.0 - expected;
      ++pairs;
    }
  }
  return {sums.share / pairs, sums.dark / pairs};
}

}  // namespace tessera::test
