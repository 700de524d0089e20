#include "render/watchdog/watchdog.hpp"

#include <glm/geometric.hpp>
#include <glm/mat3x3.hpp>
#include <tessera/indirect_culler.hpp>

#include "gpu/check.hpp"
#include "render/common/frustum.hpp"
#include "render/resident/sampling.hpp"

namespace tessera::render {
namespace {

// A GPU takes seconds for this many of each, and the CPU driver many minutes.
constexpr std::uint64_t mostTrianglesDrawn = 4'000'000'000;
constexpr double mostLightEvaluations = 4e10;  // lights times pixels
constexpr double mostShaderRays = 2e9;
// The shadow tracer's lists hold this many lights times pixels. Beyond that, pixel shaders trace the rays.
constexpr double mostListedLights = 12.0 * gpu::mostBufferElements;
// A transparent surface costs about as much as four lights.
constexpr double mostBlendedPixels = mostLightEvaluations / 4;
// Each transparent layer's rays cross the others. This counts pixels times lights times the square of the layers.
constexpr double mostLayerCrossings = 1e11;
// Boxes overstate what they hold, so this many pass at any size.
constexpr double layersAlwaysAllowed = 1000.0;
constexpr double shadowedLayersAlwaysAllowed = 100.0;
// The CPU cannot know what is hidden. With occlusion culling, it assumes that one triangle in so many is drawn.
constexpr std::uint64_t trianglesForEachDrawn = 10;
// How many lights of the sample it takes to pass the limit. No single one, picked by chance, can decide.
constexpr double samplesAtLimit = 16.0;
constexpr std::size_t mostProbes = 32;

struct SampledLight {
  const Light* light;
  double range;
  double screenShare;
};

// Measures how much of the screen the box around a sphere covers.
class Screen {
 public:
  explicit Screen(const FrameView& view)
      : camera_(view.camera),
        viewFromEye_(std::bit_cast<glm::mat4>(view.passView.viewFromWorld)),
        clipFromView_(std::bit_cast<glm::mat4>(view.passView.clipFromView)) {}

  [[nodiscard]] double share(const glm::dvec3& position, double radius) const {
    const glm::dvec3 centre = viewFromEye_ * (position - camera_.position);
    double nearest = std::max<double>(-centre.z - radius, camera_.nearDistance);
    double farthest = std::min<double>(-centre.z + radius, camera_.farDistance);
    if (nearest >= farthest) return 0.0;
    if (camera_.projection == Projection::orthographic) nearest = farthest = 1.0;
    const auto extent = [&](int axis) {
      const double low = (centre[axis] - radius) * clipFromView_[axis][axis];
      const double high = (centre[axis] + radius) * clipFromView_[axis][axis];
      return std::clamp(std::max(high / nearest, high / farthest), -1.0, 1.0) -
             std::clamp(std::min(low / nearest, low / farthest), -1.0, 1.0);
    };
    return extent(0) * extent(1) / 4.0;
  }

 private:
  Camera camera_;
  glm::dmat3 viewFromEye_;
  glm::mat4 clipFromView_;
};

// Keeps the lights with a range that are in view.
std::vector<SampledLight> sampleLights(const Table<Light>& lights, std::uint32_t stride, const Screen& screen,
                                       float cutoffLux) {
  std::vector<SampledLight> sample;
  forSample(lights, stride, [&](const Light& light) {
    const double range = rangeOf(light, cutoffLux);
    const double share = range > 0.0 ? screen.share(light.position, range) : 0.0;
    if (share > 0.0) sample.push_back({&light, range, share});
  });
  return sample;
}

// The most lights that reach one point, tried in the middle of those that are largest on screen.
double deepestPile(std::vector<SampledLight> sample) {
  const std::span probes = std::span(sample).first(std::min(sample.size(), mostProbes));
  std::ranges::partial_sort(sample, sample.begin() + std::ssize(probes), std::greater{}, &SampledLight::screenShare);
  std::ptrdiff_t deepest = 0;
  for (const SampledLight& probe : probes) {
    const double along = probe.light->type == LightType::spot ? probe.range / 2.0 : 0.0;
    const glm::dvec3 middle = probe.light->position + along * glm::dvec3(probe.light->direction);
    deepest = std::max(deepest, std::ranges::count_if(sample, [&](const SampledLight& other) {
                         return reaches(*other.light, other.range, middle);
                       }));
  }
  return static_cast<double>(deepest);
}

// Estimates the lights with a range that a pixel evaluates.
// Their cover of the screen counts lights that lie behind one another, which culling tells apart. The deepest
// pile may cover few pixels. Each is too high, so the lower one is taken.
double rangedLightsPerPixel(const Workload& work, std::uint32_t stride) {
  std::vector<SampledLight> sample =
      sampleLights(work.scene.lights(), stride, Screen(work.view), work.settings.lightCutoffLux);
  double cover = 0.0;
  for (const SampledLight& sampled : sample) cover += sampled.screenShare;
  return stride * (cover < samplesAtLimit / 2.0 ? cover : std::min(cover, deepestPile(std::move(sample))));
}

double unrangedLights(const Workload& work, std::uint32_t stride) {
  double count = 0.0;
  forSample(work.scene.lights(), stride,
            [&](const Light& light) { count += rangeOf(light, work.settings.lightCutoffLux) < 0.0F ? stride : 0; });
  return count;
}

void refuseIf(bool tooLong, std::string_view cause) {
  if (tooLong) throw Error(std::string(cause), ErrorKind::limit, "RenderSettings::watchdog");
}

double pixelsOf(const Workload& work) {
  return static_cast<double>(work.settings.width) * work.settings.height;
}

void checkTriangles(const Workload& work) {
  const Scene& scene = work.scene;
  const std::uint64_t most =
      mostTrianglesDrawn * (work.settings.occlusion == Occlusion::off ? 1 : trianglesForEachDrawn);
  if (scene.triangleCount() <= most) return;
  const Table<Mesh>& meshes = scene.meshes();
  std::uint64_t largest = 1;
  for (std::uint32_t slot = 0; slot < meshes.slotCount(); ++slot)
    largest = std::max<std::uint64_t>(largest, meshes[slot].triangleCount());
  // It takes a thousand objects of the sample to pass the limit.
  const auto stride = static_cast<std::uint32_t>(std::clamp<std::uint64_t>(most / largest / 1024, 1, 1024));
  const Frustum frustum(work.cullingView);
  std::uint64_t inView = 0;
  forSample(scene.objects(), stride, [&](const Object& object) {
    if (frustum.touches(scene, object)) inView += std::uint64_t{stride} * meshes[object.mesh.slot].triangleCount();
  });
  refuseIf(inView > most,
           "more than " + std::to_string(most / 1'000'000'000) +
               " billion triangles are in view, which would hang the GPU: use fewer instances or simpler meshes");
}

void checkBlending(const Workload& work) {
  const auto exceed = [&](double mostLayers) {
    return static_cast<double>(work.transparent.size()) > mostLayers &&
           layersOf(work.transparent, work.view, mostLayers) > mostLayers;
  };
  refuseIf(exceed(std::max(mostBlendedPixels / pixelsOf(work), layersAlwaysAllowed)),
           "so many transparent objects overlap that a frame would hang the GPU: use a smaller image");
  const double rays = work.load ? std::min(work.load->seen, work.load->casting) * pixelsOf(work) : 0.0;
  refuseIf(rays != 0.0 && exceed(std::max(std::sqrt(mostLayerCrossings / rays), shadowedLayersAlwaysAllowed)),
           "so many transparent objects overlap that their shadow rays would hang the GPU: use a smaller image, "
           "or no shadows");
}

void checkShading(const Workload& work) {
  const RenderSettings& settings = work.settings;
  const std::optional<LightLoad>& load = work.load;
  if (settings.show != Show::lit && !load) return;
  const double pixels = pixelsOf(work);
  const double mostLights = mostLightEvaluations / pixels;
  const bool manyLights = work.scene.lights().slotCount() > mostLights;
  const bool manyRays = load && load->casting * pixels * settings.msaa > mostShaderRays;
  refuseIf(settings.lighting == Lighting::brute && (manyLights || manyRays),
           "brute lighting with this many lights and pixels would hang the GPU: use a smaller image");
  refuseIf(manyRays && load->seen * pixels > mostListedLights,
           "each pixel sees so many lights that their shadow rays would hang the GPU: use a smaller image, "
           "shorter ranges or a light cutoff, or no shadows");
  if (!manyLights || settings.show != Show::lit) return;

  const auto stride = static_cast<std::uint32_t>(std::max(mostLights / samplesAtLimit, 1.0));
  const double everywhere = load ? load->seen : unrangedLights(work, stride);
  refuseIf(!load && everywhere > mostLights,
           "so many lights have no range that a frame would hang the GPU: give them one, or set a light cutoff");
  const double ranged = rangedLightsPerPixel(work, stride);
  const double evaluated =
      load ? std::max(everywhere, ranged * (load->seen + 1) / (load->reaching + 1)) : everywhere + ranged;
  refuseIf(evaluated > mostLights,
           "so many lights reach each pixel that a frame would hang the GPU: use shorter ranges or a smaller image");
}

}  // namespace

void checkWorkload(const Workload& work) {
  gpu::require(work.settings.occlusion == Occlusion::off || work.scene.objects().size() <= IndirectCuller::maxObjects,
               "the scene has more than 7,400,000 objects, which is the limit with occlusion culling",
               ErrorKind::limit);
  gpu::require(work.scene.lights().slotCount() <= LightCuller::maxLights, "the scene has more than 8,388,608 lights",
               ErrorKind::limit);
  if (!work.settings.watchdog) return;
  checkTriangles(work);
  checkBlending(work);
  checkShading(work);
}

}  // namespace tessera::render
