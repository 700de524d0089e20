// Frames in flight, their readback and their statistics.
#include <algorithm>
#include <chrono>
#include <deque>
#include <string>
#include <tessera/renderer.hpp>

#include "gpu/queue.hpp"
#include "gpu/texture_copy.hpp"
#include "render/frame.hpp"
#include "render/lighting/environment/source.hpp"

namespace tessera {
namespace {

using render::Output;
using Clock = std::chrono::steady_clock;

constexpr std::uint32_t framesInFlight = 2;

struct Request {
  const Scene& scene;
  const Camera& camera;
  const RenderSettings& settings;
  Output output = Output::display;
};

void validate(const RenderSettings& settings, std::span<const std::uint32_t> sampleCounts) {
  const auto [shorter, longer] = std::minmax(settings.width, settings.height);
  gpu::require(shorter >= 1 && longer <= D3D12_REQ_TEXTURE2D_U_OR_V_DIMENSION,
               "the image's width and height must be from 1 to 16,384",
               shorter == 0 ? ErrorKind::misuse : ErrorKind::limit);
  gpu::require(std::abs(settings.exposureEv100.value_or(0.0F)) <= 100.0F, "the exposure must be from -100 to 100 EV");
  gpu::require(settings.lightCutoffLux >= 0.0F, "the light cutoff must not be negative");
  if (std::ranges::find(sampleCounts, settings.msaa) == sampleCounts.end()) {
    std::string known;
    for (const std::uint32_t count : sampleCounts) known += (known.empty() ? "" : ", ") + std::to_string(count);
    throw Error("the adapter has no MSAA with " + std::to_string(settings.msaa) + " samples; it has " + known,
                ErrorKind::limit);
  }
}

void validate(const HostTexture& target, const RenderSettings& settings) {
  const D3D12_RESOURCE_DESC desc = target.resource->GetDesc();
  gpu::require(desc.Dimension == D3D12_RESOURCE_DIMENSION_TEXTURE2D && desc.Width == settings.width &&
                   desc.Height == settings.height && desc.SampleDesc.Count == 1,
               "the host's texture must have the image's size, and one sample");
  gpu::require(desc.Format >= DXGI_FORMAT_R8G8B8A8_TYPELESS && desc.Format <= DXGI_FORMAT_R8G8B8A8_UNORM_SRGB,
               "the host's texture must be R8G8B8A8 UNORM, UNORM_SRGB or TYPELESS");
}

void copyImage(gpu::Context& context, gpu::Resource& image, const HostTexture& target) {
  const D3D12_TEXTURE_COPY_LOCATION from{image.get(), D3D12_TEXTURE_COPY_TYPE_SUBRESOURCE_INDEX};
  const D3D12_TEXTURE_COPY_LOCATION to{target.resource, D3D12_TEXTURE_COPY_TYPE_SUBRESOURCE_INDEX};
  context.transition(image, D3D12_RESOURCE_STATE_COPY_SOURCE);
  context.transition(target.resource, target.state, D3D12_RESOURCE_STATE_COPY_DEST);
  context.list()->CopyTextureRegion(&to, 0, 0, 0, &from, nullptr);
  context.transition(target.resource, D3D12_RESOURCE_STATE_COPY_DEST, target.state);
}

}  // namespace

class Renderer::Frames {
 public:
  Frames(const Device& device, const RendererOptions& options)
      : device_(device),
        options_(options),
        sampleCounts_(device.sampleCounts()),
        queue_(device.get(), device.queue(), framesInFlight) {
    withFrame([] {});
  }

  void render(const Scene& scene, const Camera& camera, const RenderSettings& settings, const HostTexture& target) {
    if (target.resource != nullptr) validate(target, settings);
    submit({scene, camera, settings}, exposureFor(scene, camera, settings), target.resource, [&] {
      if (target.resource != nullptr) copyImage(frame_->context(), frame_->image(), target);
    });
  }

  template <class Channel>
  std::future<Pixels<Channel>> capture(const Request& request, float ev100) {
    if (request.settings.show == Show::lights) growLightPool(request, ev100);
    const std::uint64_t frame = queue_.clock().current;
    const std::shared_ptr<gpu::TextureReadback> readback = takeReadback();
    submit(request, ev100, nullptr, [&] { readback->record(frame_->context(), frame_->image()); });
    const Pixels<Channel> size{request.settings.width, request.settings.height, {}};
    return std::async(std::launch::deferred, [size, readback, frame, fence = Ref(queue_.fence())] {
      Pixels<Channel> pixels = size;
      pixels.rgba.resize(std::size_t{4} * pixels.width * pixels.height);
      gpu::waitFor(fence.get(), frame);
      readback->read(std::as_writable_bytes(std::span(pixels.rgba)));
      return pixels;
    });
  }

  /// The EV100 to show a picture at.
  float exposureFor(const Scene& scene, const Camera& camera, const RenderSettings& settings) {
    if (settings.exposureEv100 || metered_ || settings.show != Show::lit) return knownExposure(settings);
    // Metering waits for the GPU, so a scene that stays dark must not have it in every frame.
    const LightSources now{scene.lightEdits(), scene.objects().size(), settings.environment, settings.environmentImage};
    if (darkAt_ == now) return 0.0F;
    const std::optional<float> found = meter(scene, camera, settings);
    darkAt_ = now;
    return found.value_or(0.0F);
  }

  [[nodiscard]] float knownExposure(const RenderSettings& settings) const {
    return settings.exposureEv100.value_or(metered_.value_or(0.0F));
  }

  std::optional<float> meter(const Scene& scene, const Camera& camera, const RenderSettings& settings) {
    // If the picture itself is refused, that need not wait for the trials.
    admit({scene, camera, settings});
    const std::optional<float> found =
        render::meterByTrials(scene, settings, [&](const RenderSettings& trial, float ev100) {
          return capture<float>({scene, camera, trial, Output::metering}, ev100).get();
        });
    if (found) metered_ = found;
    return found;
  }

  void finish() {
    queue_.finish();
    collect(queue_.clock());
  }

  [[nodiscard]] const FrameStatistics& statistics() const { return latest_; }

 private:
  struct LightSources {
    std::uint64_t lightEdits = 0;
    std::size_t objects = 0;
    Environment environment{};
    std::shared_ptr<const HdrImage> environmentImage;
    bool operator==(const LightSources&) const = default;
  };

  struct Readback {
    std::shared_ptr<gpu::TextureReadback> buffer = std::make_shared<gpu::TextureReadback>();
    std::uint64_t frame = 0;
  };

  struct InFlight {
    FrameStatistics statistics;
    Ref<ID3D12Resource> target;  // the host may let go of it at once
  };

  // If `work` throws, the stages believe in a frame of which nothing ran. The next call starts them afresh.
  template <class Work>
  auto withFrame(Work work) -> decltype(work()) {
    const gpu::MemoryAccount::Scope scope(memory_);
    try {
      if (!frame_) frame_.emplace(device_, options_);
      return work();
    } catch (...) {
      queue_.abandon();
      frame_.reset();
      inFlight_.clear();
      throw;
    }
  }

  // Throws Error for a frame that is not to be rendered, and then leaves all as it was on the GPU.
  render::Workload admit(const Request& request) {
    const RenderSettings& settings = request.settings;
    validate(settings, sampleCounts_);
    gpu::require(settings.msaa == 1 || !render::needsFloats(settings, request.output) ||
                     gpu::supportsSamples(device_.get(), DXGI_FORMAT_R32G32B32A32_FLOAT, settings.msaa),
                 "the adapter has no MSAA with this many samples for 32-bit floats: use fewer", ErrorKind::limit);
    validate(request.camera);
    if (const auto& culling = settings.inspection.cullingCamera) validate(*culling);
    std::ignore = render::environmentOf(request.scene, settings);
    const render::Workload work = withFrame([&] { return frame_->plan(request.scene, request.camera, settings); });
    render::checkWorkload(work);
    return work;
  }

  template <class Deliver>
  void submit(const Request& request, float ev100, ID3D12Resource* target, Deliver deliver) {
    const auto called = Clock::now();
    const render::Workload work = admit(request);
    const auto planning = Clock::now() - called;
    ID3D12GraphicsCommandList* list = queue_.begin();
    const auto started = Clock::now();
    const FrameClock clock = queue_.clock();
    withFrame([&] {
      collect(clock);
      frame_->record(list, clock, work, request.output,
                     request.output == Output::radiance ? 1.0F : render::exposureFactor(ev100));
      deliver();
      frame_->context().list();
      const bool holds = target != nullptr && !gpu::isSwapchainBuffer(target);
      inFlight_.push_back({{.frame = clock.current,
                            .objects = request.scene.objects().size(),
                            .lights = request.scene.lights().size(),
                            .exposureEv100 = ev100,
                            .gpuMemoryBytes = memory_.bytes()},
                           Ref(holds ? target : nullptr)});
      queue_.submit();
    });
    FrameStatistics& statistics = inFlight_.back().statistics;
    frame_->reportRecorded(statistics);
    statistics.cpuMilliseconds = std::chrono::duration<double, std::milli>(planning + (Clock::now() - started)).count();
  }

  // The heat map is the one picture that shows a pool running out. The bins' lists may have to fit before
  // the cells' true need is known, so it can take a few frames.
  void growLightPool(const Request& request, float ev100) {
    for (int attempt = 0; attempt < 4; ++attempt) {
      submit(request, ev100, nullptr, [] {});
      finish();
      if (!latest_.lightPoolRanOut) return;
    }
  }

  void collect(const FrameClock& clock) {
    const std::uint64_t before = latest_.frame;
    for (; !inFlight_.empty() && inFlight_.front().statistics.frame <= clock.completed; inFlight_.pop_front()) {
      latest_ = std::move(inFlight_.front().statistics);
    }
    if (latest_.frame != before) frame_->reportCompleted(latest_);
  }

  // One that neither the GPU nor a future still uses.
  std::shared_ptr<gpu::TextureReadback> takeReadback() {
    const FrameClock clock = queue_.clock();
    auto idle = std::ranges::find_if(readbacks_, [&](const Readback& readback) {
      return readback.frame <= clock.completed && readback.buffer.use_count() == 1;
    });
    if (idle == readbacks_.end()) idle = readbacks_.emplace(idle);
    idle->frame = clock.current;
    return idle->buffer;
  }

  Device device_;
  RendererOptions options_;
  std::vector<std::uint32_t> sampleCounts_;
  gpu::MemoryAccount memory_;
  std::optional<float> metered_;
  std::optional<LightSources> darkAt_;
  std::optional<render::Frame> frame_;
  std::vector<Readback> readbacks_;
  std::deque<InFlight> inFlight_;
  FrameStatistics latest_;
  gpu::FrameQueue queue_;
};

Renderer::Renderer(const Device& device, const RendererOptions& options)
    : frames_(std::make_unique<Frames>(device, options)) {}
Renderer::Renderer(Renderer&&) noexcept = default;
Renderer& Renderer::operator=(Renderer&&) noexcept = default;
Renderer::~Renderer() = default;

void Renderer::render(const Scene& scene, const Camera& camera, const RenderSettings& settings,
                      const HostTexture& target) {
  gpu::held(frames_).render(scene, camera, settings, target);
}

std::future<Image> Renderer::renderImage(const Scene& scene, const Camera& camera, const RenderSettings& settings) {
  return gpu::held(frames_).capture<std::uint8_t>({scene, camera, settings},
                                                  gpu::held(frames_).exposureFor(scene, camera, settings));
}

std::future<HdrImage> Renderer::renderRadiance(const Scene& scene, const Camera& camera,
                                               const RenderSettings& settings) {
  return gpu::held(frames_).capture<float>({scene, camera, settings, Output::radiance},
                                           gpu::held(frames_).knownExposure(settings));
}

float Renderer::meterExposure(const Scene& scene, const Camera& camera, const RenderSettings& settings) {
  return tryMeterExposure(scene, camera, settings).value_or(0.0F);
}

std::optional<float> Renderer::tryMeterExposure(const Scene& scene, const Camera& camera,
                                                const RenderSettings& settings) {
  return gpu::held(frames_).meter(scene, camera, settings);
}

void Renderer::finish() {
  gpu::held(frames_).finish();
}

const FrameStatistics& Renderer::statistics() const {
  return gpu::held(frames_).statistics();
}

}  // namespace tessera
