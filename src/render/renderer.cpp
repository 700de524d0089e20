// Frames in flight, their readback and their statistics.
#include <algorithm>
#include <chrono>
#include <deque>
#include <string>
#include <tessera/renderer.hpp>

#include "gpu/queue.hpp"
#include "gpu/texture_copy.hpp"
#include "render/exposure.hpp"
#include "render/frame.hpp"

namespace tessera {
namespace {

using render::FrameRequest;
using render::Output;

constexpr std::uint32_t framesInFlight = 2;
constexpr std::uint32_t meteringSide = 128;

void validate(const RenderSettings& settings, std::span<const std::uint32_t> sampleCounts) {
  const auto [shorter, longer] = std::minmax(settings.width, settings.height);
  gpu::require(shorter >= 1 && longer <= D3D12_REQ_TEXTURE2D_U_OR_V_DIMENSION,
               "the image's width and height must be from 1 to 16,384");
  gpu::require(std::abs(settings.exposureEv100.value_or(0.0F)) <= 100.0F, "the exposure must be from -100 to 100 EV");
  gpu::require(settings.lightCutoffLux >= 0.0F, "the light cutoff must not be negative");
  if (std::ranges::find(sampleCounts, settings.msaa) == sampleCounts.end()) {
    std::string known;
    for (const std::uint32_t count : sampleCounts) known += (known.empty() ? "" : ", ") + std::to_string(count);
    throw Error("the adapter has no MSAA with " + std::to_string(settings.msaa) + " samples; it has " + known);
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
        frame_(std::in_place, device, options),
        queue_(device.get(), device.queue(), framesInFlight) {}

  void render(const Scene& scene, const Camera& camera, const RenderSettings& settings, const HostTexture& target) {
    if (target.resource != nullptr) validate(target, settings);
    submit({scene, camera, settings}, exposureFor(scene, camera, settings), [&] {
      if (target.resource != nullptr) copyImage(frame_->context(), frame_->image(), target);
    });
  }

  template <class Channel>
  std::future<Pixels<Channel>> capture(const FrameRequest& request, float ev100) {
    if (request.settings.show == Show::lights) growLightPool(request, ev100);
    const std::uint64_t frame = queue_.clock().current;
    const std::shared_ptr<gpu::TextureReadback> readback = takeReadback();
    submit(request, ev100, [&] { readback->record(frame_->context(), frame_->image()); });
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
    return meter(scene, camera, settings);
  }

  [[nodiscard]] float knownExposure(const RenderSettings& settings) const {
    return settings.exposureEv100.value_or(metered_.value_or(0.0F));
  }

  float meter(const Scene& scene, const Camera& camera, const RenderSettings& settings) {
    validate(settings, sampleCounts_);
    RenderSettings trial = settings;
    const std::uint32_t longer = std::max({settings.width, settings.height, meteringSide});
    trial.width = gpu::divideUp(settings.width * meteringSide, longer);
    trial.height = gpu::divideUp(settings.height * meteringSide, longer);
    trial.show = Show::lit;
    trial.inspection = {};
    trial.background = Background::transparent;
    metered_ = render::meter(scene, settings, [&](float ev100) {
      return capture<float>({scene, camera, trial, Output::metering, 1.0F, longer}, ev100).get();
    });
    return *metered_;
  }

  void finish() {
    queue_.finish();
    collect(queue_.clock());
  }

  [[nodiscard]] const FrameStatistics& statistics() const { return latest_; }

 private:
  struct Readback {
    std::shared_ptr<gpu::TextureReadback> buffer = std::make_shared<gpu::TextureReadback>();
    std::uint64_t frame = 0;
  };

  template <class Deliver>
  void submit(FrameRequest request, float ev100, Deliver deliver) {
    validate(request.settings, sampleCounts_);
    validate(request.camera);
    if (const auto& culling = request.settings.inspection.cullingCamera) validate(*culling);
    request.exposure = request.output == Output::radiance ? 1.0F : render::exposureFactor(ev100);
    ID3D12GraphicsCommandList* list = queue_.begin();
    const auto started = std::chrono::steady_clock::now();
    const FrameClock clock = queue_.clock();
    try {
      if (!frame_) frame_.emplace(device_, options_);
      collect(clock);
      frame_->record(list, clock, request);
      deliver();
      frame_->context().list();
      queue_.submit();
    } catch (...) {
      // Nothing of this frame ran, but the passes believe that it did. The next starts them afresh.
      queue_.abandon();
      frame_.reset();
      pending_.clear();
      throw;
    }
    FrameStatistics& statistics = pending_.emplace_back(FrameStatistics{.frame = clock.current,
                                                                        .objects = request.scene.objects().size(),
                                                                        .lights = request.scene.lights().size(),
                                                                        .exposureEv100 = ev100});
    frame_->reportRecorded(statistics);
    statistics.cpuMilliseconds =
        std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - started).count();
  }

  // The heat map is the one picture that shows a pool running out. The bins' lists may have to fit before
  // the cells' true need is known, so it can take a few frames.
  void growLightPool(const FrameRequest& request, float ev100) {
    for (int attempt = 0; attempt < 4; ++attempt) {
      submit(request, ev100, [] {});
      finish();
      if (!latest_.lightPoolRanOut) return;
    }
  }

  void collect(const FrameClock& clock) {
    const std::uint64_t before = latest_.frame;
    for (; !pending_.empty() && pending_.front().frame <= clock.completed; pending_.pop_front()) {
      latest_ = std::move(pending_.front());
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
  std::optional<float> metered_;
  std::optional<render::Frame> frame_;
  std::vector<Readback> readbacks_;
  std::deque<FrameStatistics> pending_;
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
  frames_->render(scene, camera, settings, target);
}

std::future<Image> Renderer::renderImage(const Scene& scene, const Camera& camera, const RenderSettings& settings) {
  return frames_->capture<std::uint8_t>({scene, camera, settings}, frames_->exposureFor(scene, camera, settings));
}

std::future<HdrImage> Renderer::renderRadiance(const Scene& scene, const Camera& camera,
                                               const RenderSettings& settings) {
  return frames_->capture<float>({scene, camera, settings, Output::radiance}, frames_->knownExposure(settings));
}

float Renderer::meterExposure(const Scene& scene, const Camera& camera, const RenderSettings& settings) {
  return frames_->meter(scene, camera, settings);
}

void Renderer::finish() {
  frames_->finish();
}

const FrameStatistics& Renderer::statistics() const {
  return frames_->statistics();
}

}  // namespace tessera
