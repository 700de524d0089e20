// Renders a Scene with Forward+ lighting and same-frame occlusion culling.
//
// Two frames are in flight: a call returns once its frame is submitted, and waits only for the frame
// before the last. The picture depends on the scene, the camera and the settings, never on earlier
// frames, nor on `lighting` or `occlusion`. One thread at a time may call a Renderer.
// Calls throw Error for impossible settings, for device faults, and on a Renderer that has been moved from.
#pragma once

#include <cstdint>
#include <future>
#include <memory>
#include <optional>
#include <string_view>
#include <tessera/camera.hpp>
#include <tessera/device.hpp>
#include <tessera/image.hpp>
#include <tessera/inspection.hpp>
#include <tessera/scene.hpp>
#include <vector>

namespace tessera {

enum class Lighting {
  tiled,
  brute,  ///< Every pixel loops over every light, and traces its own rays.
};

enum class Occlusion {
  automatic,
  off,  ///< Frustum culling only.
  predication,
  indirect,
};

enum class Environment {
  automatic,  ///< `studio` if the scene has no lights, else `none`.
  none,       ///< No ambient light, and a black background.
  studio,
  image,  ///< RenderSettings::environmentImage.
};

enum class Background { environment, transparent };
enum class ToneMap { neutral, aces, none };

enum class Show {
  lit,
  lights,     ///< A heat map of the length of each pixel's light list, with a legend.
  occlusion,  ///< The scene in grey, and over it what occlusion culling skipped.
  depth,      ///< In an HdrImage: metres along the view axis, and 0 for the sky. It is one sample's, never a mean.
  normals,    ///< World space, mapped to 0..1. In an HdrImage, of that same sample.
};

struct RenderSettings {
  std::uint32_t width = 1920;
  std::uint32_t height = 1080;
  std::uint32_t msaa = 4;  ///< One of Device::sampleCounts().
  Lighting lighting = Lighting::tiled;
  Occlusion occlusion = Occlusion::automatic;
  Environment environment = Environment::automatic;
  std::shared_ptr<const HdrImage> environmentImage;  ///< Equirectangular, +Y up.
  Background background = Background::environment;
  bool shadows = true;  ///< From every light. Off, nothing is built or traced for them.
  Show show = Show::lit;
  /// Radiance is divided by 1.2 * 2^EV100. None: metered in the first frame, then held. If nothing is lit in that
  /// frame, it is metered again when the lights, the environment or the number of objects change.
  std::optional<float> exposureEv100;
  ToneMap toneMap = ToneMap::neutral;
  /// If positive, lights with no range get the one at which they fall to this illuminance.
  float lightCutoffLux = 0.0F;
  Inspection inspection;
  /// Refuses a frame that would take so long that the system may reset the GPU. That costs the next frame nothing.
  bool watchdog = true;
};

struct PassTime {
  std::string_view name;  ///< A literal.
  double milliseconds = 0.0;
};

/// Describes one finished frame. GPU counts arrive without a stall, two frames late.
struct FrameStatistics {
  std::uint64_t frame = 0;               ///< Counts from 1; 0 until one has finished.
  Occlusion occlusion = Occlusion::off;  ///< The mode that ran.
  std::uint64_t objects = 0;
  std::uint64_t objectsInFrustum = 0;
  std::uint64_t objectsDrawn = 0;  ///< What the GPU ran in the shading pass.
  std::uint64_t trianglesDrawn = 0;
  std::uint64_t lights = 0;
  std::uint64_t lightsWithoutRange = 0;  ///< Point and spot lights that only cones and shadows can cull.
  double lightsPerPixel = 0.0;           ///< The mean length of the list that a covered pixel walks.
  bool lightPoolRanOut = false;          ///< Of light lists or shadows. The frame was slower, and the pool grew.
  std::uint64_t shadowBeams = 0;         ///< Each from a cell of 4x4 pixels to a light.
  std::uint64_t shadowRays = 0;          ///< From single samples, where a beam left the answer open.
  float exposureEv100 = 0.0F;
  std::vector<PassTime> gpuPasses;
  double gpuMilliseconds = 0.0;
  double cpuMilliseconds = 0.0;      ///< Uploading, recording and submitting; not waiting.
  std::uint64_t gpuMemoryBytes = 0;  ///< This Renderer's buffers and textures.
  Findings findings;                 ///< What RenderSettings::inspection asked for.
};

struct RendererOptions {
  /// The first size of the light index pool, in entries. 0 suits it to the image. It grows as needed.
  std::uint32_t lightPoolEntries = 0;
  /// The same for the shadow tracer's pools.
  std::uint32_t shadowPoolEntries = 0;
  /// The most transparent fragments that are held at once, at 32 bytes each. 0 is four for each pixel. A frame with
  /// more is drawn in bands, which is slower.
  std::uint32_t transparentPoolEntries = 0;
};

/// A host's texture of the settings' size: R8G8B8A8_UNORM or its sRGB or typeless form, one sample.
/// The Renderer holds a reference until it sees the frame complete, so call finish() before resizing a DXGI swapchain
/// of your own.
struct HostTexture {
  ID3D12Resource* resource = nullptr;
  D3D12_RESOURCE_STATES state = D3D12_RESOURCE_STATE_COMMON;  ///< The state that it is in, and is left in.
};

class Renderer {
 public:
  /// Throws Error for a device below resource binding tier 2.
  explicit Renderer(const Device& device, const RendererOptions& options = {});
  Renderer(Renderer&&) noexcept;
  Renderer& operator=(Renderer&&) noexcept;
  Renderer(const Renderer&) = delete;
  Renderer& operator=(const Renderer&) = delete;
  /// Waits for the frames in flight.
  ~Renderer();

  /// Submits a frame, and a copy of it into `target` if there is one.
  void render(const Scene& scene, const Camera& camera, const RenderSettings& settings, const HostTexture& target = {});

  /// Submits a frame and its readback. `get()` waits for that frame alone, on any thread, and may
  /// outlive the Renderer. The image is exposed, tone mapped and in sRGB.
  [[nodiscard]] std::future<Image> renderImage(const Scene& scene, const Camera& camera,
                                               const RenderSettings& settings);

  /// The same for linear radiance, rendered in 32-bit floats, before exposure and tone mapping. An adapter may
  /// lack 8x MSAA for those.
  [[nodiscard]] std::future<HdrImage> renderRadiance(const Scene& scene, const Camera& camera,
                                                     const RenderSettings& settings);

  /// Meters a small render, waits for it, and returns its EV100, which is held from then on for
  /// settings that give none.
  float meterExposure(const Scene& scene, const Camera& camera, const RenderSettings& settings);
  /// The same, but none in place of 0 where nothing is lit and there is no environment. Neither call holds that.
  std::optional<float> tryMeterExposure(const Scene& scene, const Camera& camera, const RenderSettings& settings);

  /// Waits for all submitted frames, so that statistics() describes the last.
  void finish();

  /// The latest frame that has finished. Never waits.
  [[nodiscard]] const FrameStatistics& statistics() const;

 private:
  class Frames;
  std::unique_ptr<Frames> frames_;
};

}  // namespace tessera
