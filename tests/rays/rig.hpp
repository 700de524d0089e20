// A host of ShadowTracer, which reads back what each pixel sees of each light.
#pragma once

#include <gtest/gtest.h>

#include <tessera/shadow_tracer.hpp>

#include "rays/soup.hpp"

namespace tessera::test {

/// For each pixel and then each light: red, green, blue, and 1 if the light is in the pixel's list.
using Answers = std::vector<std::array<float, 4>>;

struct TraceOptions {
  bool survey = true;
  bool everyRay = false;
  bool lightsInBuffer = false;
};

class Rig {
 public:
  explicit Rig(D3D12_COMMAND_LIST_TYPE type = D3D12_COMMAND_LIST_TYPE_DIRECT, std::uint32_t poolEntries = 0);

  /// One frame. The lights reach everywhere.
  Answers trace(Casters& casters, const SyntheticView& view, const std::vector<ShadowLight>& lights,
                const TraceOptions& options = {});
  [[nodiscard]] ShadowStatistics statistics() const { return tracer.statistics(host.clock().completed); }

  GpuHost host;
  ShadowTracer tracer;

 private:
  LightCuller culler_;
  gpu::Kernel probe_;
};

/// One for the process, as each compiles its kernels again.
Rig& sharedRig();

/// Somewhere in or near the view.
Point pointBefore(const SyntheticView& view, Random& random);
/// Points, a directional light, and one that casts nothing.
std::vector<ShadowLight> randomLights(const SyntheticView& view, Random& random, std::size_t count);
Soup randomSoup(const SyntheticView& view, Random& random, std::uint32_t instances);

/// Bit for bit, but for the lights that a list holds and its pixel does not see.
testing::AssertionResult sameVisibility(const Answers& actual, const Answers& expected);

struct Agreement {
  double share = 0.0;  ///< Of the pairs of sample and light.
  double dark = 0.0;   ///< The share that the oracle finds shadowed.
};
/// `passing` has the share of red that each surface lets through. Looks at some pixels only.
Agreement agreementOf(const Answers& answers, const Soup& soup, const SyntheticView& view,
                      const std::vector<ShadowLight>& lights, const std::vector<double>& passing = {0.0});

}  // namespace tessera::test
