// The promises, over long runs of random edits. TESSERA_PROPERTY_FRAMES and TESSERA_SOAK_FRAMES lengthen them.
#include <algorithm>

#include "gpu/check.hpp"
#include "render/churn.hpp"

#ifdef __GLIBC__
#include <malloc.h>
#endif

namespace tessera::test {
namespace {

constexpr std::array modes{Occlusion::automatic, Occlusion::off, Occlusion::predication, Occlusion::indirect};

void changeSettings(RenderSettings& settings, Random& random) {
  const std::vector<std::uint32_t> sampleCounts = device().sampleCounts();
  const std::uint32_t longest = device().adapter().kind == AdapterKind::cpu ? 80 : 400;
  if (random.chance(0.15F)) settings.occlusion = modes.at(random.below(4));
  if (random.chance(0.1F)) {
    settings.width = 1 + longest - random.below(random.chance(0.2F) ? longest : longest / 2);
    settings.height = 1 + longest - random.below(random.chance(0.2F) ? longest : longest / 2);
  }
  if (random.chance(0.03F)) settings.msaa = sampleCounts[random.below(static_cast<std::uint32_t>(sampleCounts.size()))];
  if (random.chance(0.05F)) settings.shadows = random.chance(0.7F);
}

TEST(Promises, CullingAndHistoryNeverChangeThePicture) {
  Churn churn(1);
  Churn twin(1, /*unbounded=*/true);
  Random random(1);
  RenderSettings settings = plainSettings(61, 47);
  settings.shadows = true;
  // Its pools run out again and again, as the picture grows.
  Renderer culling(device(), {.lightPoolEntries = 256, .shadowPoolEntries = 256});
  const std::uint32_t frames = framesFrom("TESSERA_PROPERTY_FRAMES", 200);
  std::size_t lit = 0;
  for (std::uint32_t frame = 0; frame < frames; ++frame) {
    churn.advance();
    twin.advance();
    changeSettings(settings, random);
    RenderSettings unculled = settings;
    unculled.lighting = Lighting::brute;
    unculled.occlusion = Occlusion::off;
    // Under MSAA, a transparent pixel whose centre lies off its triangle is lit within its object's box.
    const Scene& reference = settings.msaa == 1 ? twin.scene : churn.scene;
    // Now and then the reference forgets all, and is given the whole scene instead of its changes.
    if (frame % 10 == 0) radiance(Scene(), churn.camera, unculled);
    // Eight bits come from other colour buffers, and so from other pipelines.
    if (frame % 100 >= 85) {
      ASSERT_TRUE(culling.renderImage(churn.scene, churn.camera, settings).get() ==
                  sharedRenderer().renderImage(reference, churn.camera, unculled).get())
          << "in frame " << frame;
    } else {
      const HdrImage actual = culling.renderRadiance(churn.scene, churn.camera, settings).get();
      ASSERT_TRUE(samePicture(actual, radiance(reference, churn.camera, unculled))) << "in frame " << frame;
      lit += litPixels(actual);
    }
    if (frame % 1000 == 999) std::printf("%u frames agree\n", frame + 1);
  }
  EXPECT_GT(lit, std::size_t{100} * frames);
}

TEST(Promises, TwoFramesAreSubmittedWhileTheGpuHasRunNeither) {
  const Churn churn(2);
  Ref<ID3D12Fence> gate;
  gpu::check(device().get()->CreateFence(0, D3D12_FENCE_FLAG_NONE, IID_PPV_ARGS(gate.put())), "create a fence");
  Renderer& renderer = sharedRenderer();
  std::uint64_t opened = 0;
  for (const Occlusion mode : modes) {
    RenderSettings settings = plainSettings(32, 32);
    settings.occlusion = mode;
    const HdrImage expected = radiance(churn.scene, churn.camera, settings);
    renderer.finish();
    const std::uint64_t finished = renderer.statistics().frame;

    // A renderer that waited for a result of its own would never return.
    device().queue()->Wait(gate.get(), ++opened);
    auto first = renderer.renderRadiance(churn.scene, churn.camera, settings);
    auto second = renderer.renderRadiance(churn.scene, churn.camera, settings);
    EXPECT_EQ(renderer.statistics().frame, finished);
    gate->Signal(opened);
    EXPECT_TRUE(samePicture(first.get(), expected));
    EXPECT_TRUE(samePicture(second.get(), expected));
  }
}

std::optional<std::uint64_t> heapBytes() {
#ifdef __GLIBC__
  // A sanitizer's allocator leaves these at 0.
  const struct mallinfo2 info = mallinfo2();
  if (info.uordblks != 0) return info.uordblks + info.hblkhd;
#endif
  return std::nullopt;
}

// Descriptors come from pools of a fixed size, so a leak of those ends a long run with an Error.
TEST(Promises, MemoryStaysFlatWhileThingsComeAndGo) {
  Churn churn(3);
  // This keeps the colour buffer of one kind, as the other's pipelines would first be needed late in a short run.
  churn.scene.addObject(churn.scene.addMesh(quad()), churn.scene.addMaterial({.alphaMode = AlphaMode::blend}));
  RenderSettings settings = plainSettings(16, 16);
  Renderer& renderer = sharedRenderer();
  const std::uint32_t frames = framesFrom("TESSERA_SOAK_FRAMES", 600);
  std::array<std::uint64_t, 3> video{};
  std::array<std::uint64_t, 3> heap{};
  for (std::uint32_t frame = 0; frame < frames; ++frame) {
    churn.advance();
    settings.occlusion = modes.at(frame / 25 % 4);
    settings.shadows = frame % 100 >= 95;
    renderer.render(churn.scene, churn.camera, settings);
    const std::size_t third = std::size_t{3} * frame / frames;
    video.at(third) = std::max(video.at(third), renderer.statistics().gpuMemoryBytes);
    if (frame % 20 == 0) heap.at(third) = std::max(heap.at(third), heapBytes().value_or(0));
  }
  renderer.finish();
  std::printf("Peaks in the second and last third: video memory %zu and %zu KiB, heap %zu and %zu KiB\n",
              static_cast<std::size_t>(video[1] >> 10U), static_cast<std::size_t>(video[2] >> 10U),
              static_cast<std::size_t>(heap[1] >> 10U), static_cast<std::size_t>(heap[2] >> 10U));
  EXPECT_LE(video[2], video[1] + (1U << 20U));
  if (!heapBytes()) GTEST_SKIP() << "the heap cannot be measured here";
  EXPECT_LE(heap[2], heap[1] + heap[1] / 10);
}

}  // namespace
}  // namespace tessera::test
