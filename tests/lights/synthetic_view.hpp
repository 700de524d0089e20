// A host's camera in any convention, and a depth buffer that the CPU made up for it. All in doubles.
#pragma once

#include <tessera/light_culler.hpp>
#include <vector>

#include "support/gpu_host.hpp"
#include "support/random.hpp"

namespace tessera::test {

using Point = std::array<double, 3>;

struct Conventions {
  bool reversed = true;
  bool infinite = false;
  bool leftHanded = false;
  bool orthographic = false;
  std::array<double, 2> offCentre{};  // in half screens; jitter is a small one
  DXGI_FORMAT format = DXGI_FORMAT_D32_FLOAT;
  std::uint32_t samples = 1;
  Viewport viewport{0, 0, 70, 45};
};

/// Tilted patches from 1 to 30 metres away, with holes of sky and stray samples between them.
class SyntheticView {
 public:
  SyntheticView(GpuHost& host, const Conventions& chosen, Random& random);

  [[nodiscard]] View view() const;
  [[nodiscard]] ID3D12Resource* depth() const { return depth_.get(); }

  /// Along the view axis; 0 for sky. Pixels count from the viewport's corner.
  [[nodiscard]] double distanceAt(std::uint32_t x, std::uint32_t y, std::uint32_t sample) const;
  [[nodiscard]] double depthOf(double distance) const;
  [[nodiscard]] double distanceOf(double depth) const;
  [[nodiscard]] Point worldPoint(double x, double y, double distance) const;

  const Conventions conventions;

 private:
  void paint(GpuHost& host);

  double yaw_;
  Point eye_;
  double depthAtInfinity_ = 0.0;  // depth = this + depthSlope_ / distance, or + depthSlope_ * distance
  double depthSlope_ = 0.0;
  std::array<double, 2> scale_{};
  std::vector<double> distances_;
  gpu::Resource depth_;
};

}  // namespace tessera::test
