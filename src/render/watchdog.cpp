#include "render/watchdog.hpp"

#include <glm/geometric.hpp>
#include <glm/mat3x3.hpp>

#include "gpu/check.hpp"
#include "render/sampling.hpp"
#include "render/visibility/frustum.hpp"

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

// Estimates the lights with a range that a pixel evaluates, closely enough to compare with `mostLights`.
// Their cover of the screen counts lights that lie behind one another, which culling tells apart. The deepest
// pile may cover few pixels. Each is too high, so the lower one is taken.
double rangedLightsPerPixel(const Scene& scene, const FrameView& view, float cutoffLux, double mostLights) {
  const auto stride = static_cast<std::uint32_t>(std::max(mostLights / samplesAtLimit, 1.0));
  std::vector<SampledLight> sample = sampleLights(scene.lights(), stride, Screen(view), cutoffLux);
  double cover = 0.0;
  for (const SampledLight& sampled : sample) cover += sampled.screenShare;
  return stride * (cover < samplesAtLimit / 2.0 ? cover : std::min(cover, deepestPile(std::move(sample))));
}

// Of the picture that is judged.
glm::dvec2 sizeOf(const FrameView& view, std::uint32_t meteredSide) {
  const glm::dvec2 size(view.passView.viewport.width, view.passView.viewport.height);
  return size * std::max(meteredSide / std::max(size.x, size.y), 1.0);
}

}  // namespace

void refuseEndlessTriangles(const Scene& scene, std::uint64_t trianglesInScene, const FrameView& view,
                            Occlusion occlusion) {
  const std::uint64_t most = mostTrianglesDrawn * (occlusion == Occlusion::off ? 1 : trianglesForEachDrawn);
  if (trianglesInScene <= most) return;
  const Table<Mesh>& meshes = scene.meshes();
  std::uint64_t largest = 1;
  for (std::uint32_t slot = 0; slot < meshes.slotCount(); ++slot)
    largest = std::max<std::uint64_t>(largest, meshes[slot].triangleCount());
  // It takes a thousand objects of the sample to pass the limit.
  const auto stride = static_cast<std::uint32_t>(std::clamp<std::uint64_t>(most / largest / 1024, 1, 1024));
  const Frustum frustum(view);
  std::uint64_t inView = 0;
  forSample(scene.objects(), stride, [&](const Object& object) {
    if (frustum.touches(scene, object)) inView += std::uint64_t{stride} * meshes[object.mesh.slot].triangleCount();
  });
  if (inView <= most) return;
  throw Error("more than " + std::to_string(most / 1'000'000'000) +
              " billion triangles are in view, which would hang the GPU: use fewer instances or simpler meshes");
}

double layersOf(std::span<const Box> boxes, const FrameView& view, double about) {
  Camera atOrigin = view.camera;
  atOrigin.position = glm::dvec3(0.0);
  const Viewport& whole = view.passView.viewport;
  const FrameView centred(atOrigin, whole.width, whole.height, 1);
  // It takes hundreds of boxes of the sample to come to that many.
  const auto stride = static_cast<std::size_t>(std::max(about / 256, 1.0));
  double pixels = 0.0;
  for (std::size_t i = 0; i < boxes.size(); i += stride) {
    const auto& [low, high] = boxes[i];
    const Viewport area = pixelsOf({std::bit_cast<glm::vec3>(low), std::bit_cast<glm::vec3>(high)}, centred);
    pixels += static_cast<double>(stride) * area.width * area.height;
  }
  return pixels / whole.width / whole.height;
}

void refuseEndlessBlending(std::span<const Box> transparent, const std::optional<LightLoad>& load,
                           const FrameView& view, std::uint32_t meteredSide) {
  const glm::dvec2 size = sizeOf(view, meteredSide);
  const double pixels = size.x * size.y;
  const auto exceed = [&](double mostLayers) {
    if (static_cast<double>(transparent.size()) <= mostLayers) return false;
    const FrameView judged(view.camera, static_cast<std::uint32_t>(size.x), static_cast<std::uint32_t>(size.y), 1);
    return layersOf(transparent, judged, mostLayers) > mostLayers;
  };
  gpu::require(!exceed(std::max(mostBlendedPixels / pixels, layersAlwaysAllowed)),
               "so many transparent objects overlap that a frame would hang the GPU: use a smaller image");
  const double rays = load ? std::min(load->seen, load->casting) * pixels : 0.0;
  gpu::require(rays == 0.0 || !exceed(std::max(std::sqrt(mostLayerCrossings / rays), shadowedLayersAlwaysAllowed)),
               "so many transparent objects overlap that their shadow rays would hang the GPU: use a smaller image, "
               "or no shadows");
}

void refuseEndlessShading(const Scene& scene, const GpuLights& lights, const std::optional<LightLoad>& load,
                          const FrameView& view, const RenderSettings& settings, std::uint32_t meteredSide) {
  if (settings.show != Show::lit && !load) return;
  const glm::dvec2 size = sizeOf(view, meteredSide);
  const double pixels = size.x * size.y;
  const bool brute = settings.lighting == Lighting::brute;
  const double mostLights = mostLightEvaluations / pixels;
  const bool manyLights = scene.lights().slotCount() > mostLights;
  const bool manyRays = load && load->casting * pixels * view.samples > mostShaderRays;
  gpu::require(!brute || !(manyLights || manyRays),
               "brute lighting with this many lights and pixels would hang the GPU: use a smaller image");
  gpu::require(!manyRays || load->seen * pixels <= mostListedLights,
               "each pixel sees so many lights that their shadow rays would hang the GPU: use a smaller image, "
               "shorter ranges (--light-cutoff), or no shadows");
  if (!manyLights || settings.show != Show::lit) return;

  const double everywhere = load ? load->seen : lights.directionalCount() + lights.unrangedCount();
  gpu::require(load || everywhere <= mostLights,
               "so many lights have no range that a frame would hang the GPU: give them one with --light-cutoff");
  const double ranged = rangedLightsPerPixel(scene, view, settings.lightCutoffLux, mostLights);
  const double evaluated =
      load ? std::max(everywhere, ranged * (load->seen + 1) / (load->reaching + 1)) : everywhere + ranged;
  gpu::require(
      evaluated <= mostLights,
      "so many lights reach each pixel that a frame would hang the GPU: use shorter ranges or a smaller image");
}

}  // namespace tessera::render
