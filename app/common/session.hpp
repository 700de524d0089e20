#pragma once

#include <future>
#include <tessera/device.hpp>
#include <tessera/renderer.hpp>
#include <utility>

#include "common/options.hpp"
#include "common/stage.hpp"

namespace tessera::app {

/// A Stage with a Renderer for it, at time 0 and with the exposure fixed.
class Session {
 private:
  struct Gpu {
    explicit Gpu(const DeviceOptions& options) : device(options), renderer(device) {}
    Device device;
    Renderer renderer;
  };

 public:
  /// Starts the device on another thread while the scene loads. Throws Error.
  explicit Session(const Options& options)
      : Session(options, std::async(std::launch::async, [&options] { return Gpu(options.device); })) {}

  [[nodiscard]] Stage& stage() { return stage_; }
  [[nodiscard]] const Device& device() const { return gpu_.device; }
  [[nodiscard]] Renderer& renderer() { return gpu_.renderer; }

 private:
  Session(const Options& options, std::future<Gpu> gpu) : stage_(options), gpu_(gpu.get()) {
    RenderSettings& settings = stage_.settings();
    if (!settings.exposureEv100) settings.exposureEv100 = stage_.meter(gpu_.renderer);
  }

  Stage stage_;
  Gpu gpu_;
};

}  // namespace tessera::app
