#include <gtest/gtest.h>

#include "gpu/readback.hpp"
#include "support/gpu_host.hpp"

namespace tessera::test {
namespace {

using Words = std::vector<std::uint32_t>;

TEST(Context, AGrownBufferKeepsItsContentsAndZeroesTheRest) {
  GpuHost host;
  gpu::Resource buffer = host.upload(Words(64, 7));
  host.frame([&](auto*, auto&) {
    EXPECT_TRUE(host.context.reserve(buffer, 1024, "grown", gpu::Context::Contents::keepAndZeroTheRest));
    host.context.fill(buffer, 9, 100, 2);
  });
  Words expected(256, 0);
  std::fill_n(expected.begin(), 64, 7);
  expected[100] = expected[101] = 9;
  EXPECT_EQ(host.read<std::uint32_t>(buffer, 256), expected);
}

TEST(Context, AReadbackArrivesOnlyOnceItsFrameHasCompleted) {
  GpuHost host(D3D12_COMMAND_LIST_TYPE_COMPUTE);
  gpu::Resource buffer = host.upload(Words{0});
  gpu::Readback readback(4);
  for (std::uint32_t round = 1; round < 5; ++round) {
    std::uint32_t value = 0;
    host.frame([&](auto*, const FrameClock& clock) {
      host.context.fill(buffer, round);
      readback.record(host.context, buffer);
      readback.newest(clock.completed, value);
    });
    EXPECT_EQ(value, round - 1);
  }
}

TEST(Context, ATableNeitherKeepsABufferAliveNorOutlivesIt) {
  GpuHost host;
  for (std::uint32_t round = 0; round < 20; ++round) {
    // Most rounds get the address of the round before.
    gpu::Resource buffer = gpu::createBuffer(device().get(), 256, "short-lived");
    host.frame([&](auto*, auto&) { host.context.fill(buffer, round); });
    EXPECT_EQ(host.read<std::uint32_t>(buffer, 1), Words{round});
    buffer.get()->AddRef();
    EXPECT_EQ(buffer.get()->Release(), 1U);
  }
}

TEST(Context, RefusesAnUnfitDescriptorRangeAndClock) {
  GpuHost host;
  EXPECT_THROW(gpu::Context(device().get(), {}, 0), Error);
  EXPECT_THROW(gpu::Context(device().get(), host.descriptors(15), 16), Error);
  EXPECT_THROW(gpu::Context(device().get(), {host.descriptors(1).heap, 1U << 30U, 16}, 16), Error);
  host.frame([&](auto* list, auto&) { EXPECT_THROW(host.context.begin(list, {3, 3}), Error); });
}

}  // namespace
}  // namespace tessera::test
