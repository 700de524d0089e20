// Tests that stand between the Renderer and Direct3D. The linker's --wrap sends the library's calls here,
// so the library needs no hooks of its own.
#include <cstdio>
#include <new>

#include "gpu/pipeline.hpp"
#include "render/churn.hpp"
#include "render/expectations.hpp"
#include "shaders/countFragments.hpp"

namespace tessera::test {

using Pipeline = Ref<ID3D12PipelineState>;
Pipeline realCreatePipeline(ID3D12Device*, const D3D12_GRAPHICS_PIPELINE_STATE_DESC&,
                            std::string_view) asm("__real_" CREATE_PIPELINE);
Pipeline createPipeline(ID3D12Device* on, const D3D12_GRAPHICS_PIPELINE_STATE_DESC& desc,
                        std::string_view name) asm("__wrap_" CREATE_PIPELINE);
void realCheck(HRESULT, std::string_view) asm("__real_" CHECK_RESULT);
void check(HRESULT result, std::string_view action) asm("__wrap_" CHECK_RESULT);
void* realNew(std::size_t) asm("__real_" OPERATOR_NEW);
void* allocate(std::size_t bytes) asm("__wrap_" OPERATOR_NEW);

namespace {

// Fails one call, after letting some pass.
struct Fault {
  long callsLeft = -1;
  bool strikes() { return std::exchange(callsLeft, std::max(callsLeft - 1, -1L)) == 0; }
};
thread_local Fault direct3dFault;
thread_local Fault heapFault;
HRESULT injectedResult = E_OUTOFMEMORY;
bool deviceLost = false;
bool countingFragments = false;
int pipelinesCreated = 0;

}  // namespace

Pipeline createPipeline(ID3D12Device* on, const D3D12_GRAPHICS_PIPELINE_STATE_DESC& desc, std::string_view name) {
  D3D12_GRAPHICS_PIPELINE_STATE_DESC changed = desc;
  if (countingFragments && name == "shade") {
    changed.PS = {shaders::countFragments, sizeof shaders::countFragments};
    changed.BlendState.RenderTarget[0].BlendEnable = TRUE;
    changed.BlendState.RenderTarget[0].DestBlend = D3D12_BLEND_ONE;
  }
  return realCreatePipeline(on, changed, name);
}

void check(HRESULT result, std::string_view action) {
  if (action.starts_with("create the pipeline")) ++pipelinesCreated;
  realCheck(direct3dFault.strikes() || deviceLost ? injectedResult : result, action);
}

void* allocate(std::size_t bytes) {
  if (heapFault.strikes()) throw std::bad_alloc();
  return realNew(bytes);
}

namespace {

TEST(Overdraw, TenStackedWallsShadeEachPixelOnce) {
  Scene scene;
  const MeshHandle mesh = scene.addMesh(quad());
  const MaterialHandle material = scene.addMaterial(dielectric());
  // From the back to the front, which is the worst order.
  for (int i = 0; i < 10; ++i) scene.addObject(mesh, material, placed({0, 0, i - 10}, glm::vec3(40.0F)));
  countingFragments = true;
  Renderer renderer(device());
  for (const std::uint32_t msaa : device().sampleCounts()) {
    // Colour is not cleared under surfaces, so this sets the counts to 0.
    renderer.renderRadiance(Scene(), {}, plainSettings(33, 17, msaa)).get();
    const HdrImage counts =
        renderer.renderRadiance(scene, lookAt({0.3, 0.2, 1}, {0, 0, -5}), plainSettings(33, 17, msaa)).get();
    EXPECT_EQ(counts.rgba, std::vector<float>(counts.rgba.size(), 1.0F)) << "MSAA " << msaa;
  }
  countingFragments = false;
}

TEST(Pipelines, NoneIsCreatedAsACameraDrawsBackFromDenseMeshes) {
  Scene scene;
  const MeshHandle ball = scene.addMesh(sphere(28));
  const MaterialHandle material = scene.addMaterial(dielectric());
  for (int i = 0; i < 64; ++i) scene.addObject(ball, material, placed(8 * glm::ivec3(i % 8 - 4, i / 8 - 4, 0)));
  scene.addLight(sun({0.1F, 0.1F, -1.0F}));
  RenderSettings settings = plainSettings(32, 32);
  settings.shadows = true;
  Renderer renderer(device());
  const auto pipelinesFor = [&](float halfHeight) {
    pipelinesCreated = 0;
    renderer.render(scene, orthographic({0, 0, 2}, {0, 0, 0}, halfHeight, 4.0F), settings);
    return pipelinesCreated;
  };
  EXPECT_GT(pipelinesFor(2.0F), 0);
  for (const float halfHeight : {10.0F, 50.0F, 250.0F}) EXPECT_EQ(pipelinesFor(halfHeight), 0) << halfHeight;
}

class Faults : public testing::Test {
 protected:
  // Lets every `step`th call of `work` fail in turn, for a new Renderer each time, which must then draw the right
  // picture and leave no memory behind. `work` sets the fault going when it is ready.
  template <class Thrown, class Work>
  void failInTurn(Fault& fault, long step, Work work) {
    const std::uint64_t held = gpu::allocatedBytes();
    long call = 0;
    for (bool struck = true; struck; call += step) {
      std::optional<Renderer> renderer;
      try {
        work(renderer, [&] { fault.callsLeft = call; });
        struck = std::exchange(fault.callsLeft, -1) < 0;
      } catch (const Thrown&) {
        // Recovering costs a whole new set of pipelines, so only some are tried.
        if (renderer && call / step % 8 == 0) {
          EXPECT_TRUE(samePicture(renderer->renderRadiance(scene, camera, settings).get(), expected)) << call;
        }
      }
    }
    std::printf("%ld calls failed in turn\n", call / step - 1);
    EXPECT_GT(call / step, 3);
    EXPECT_EQ(gpu::allocatedBytes(), held);
  }

  // While a Renderer is made, draws a frame and follows an edit.
  template <class Thrown>
  void failFromTheStart(Fault& fault, long step) {
    failInTurn<Thrown>(fault, step, [&](std::optional<Renderer>& renderer, auto arm) {
      arm();
      renderer.emplace(device());
      renderer->render(before, camera, settings);
      EXPECT_TRUE(renderer->renderRadiance(scene, camera, settings).get() == expected);
    });
  }

  // While one frame is in flight, and the next outgrows its buffers and turns on all the other passes.
  template <class Thrown>
  void failInFlight(Fault& fault, long step, Occlusion occlusion) {
    const Churn busy(1);
    RenderSettings all = plainSettings(24, 16, 4);
    all.shadows = true;
    all.environment = Environment::studio;
    all.occlusion = occlusion;
    failInTurn<Thrown>(fault, step, [&](std::optional<Renderer>& renderer, auto arm) {
      renderer.emplace(device());
      renderer->render(scene, camera, settings);
      arm();
      renderer->render(busy.scene, busy.camera, all);
    });
  }

  // TESSERA_FAULT_STEP=1 tries every call.
  static long step(std::uint32_t usual) { return framesFrom("TESSERA_FAULT_STEP", usual); }

  static Scene smallScene(bool textured) {
    Material material = dielectric();
    if (textured) material.texture(TextureSlot::baseColour) = textureOf(2, 1, {255, 9, 9, 255, 9, 255, 9, 255});
    Scene made = wall(material);
    made.addLight(pointLight({0, 0, 1}, 9.0F));
    return made;
  }

  const Scene before = smallScene(false);
  const Scene scene = smallScene(true);
  const Camera camera = lookAt({0, 0, 3}, {0, 0, 0});
  const RenderSettings settings = plainSettings(8, 8);
  const HdrImage expected = radiance(scene, camera, settings);
};

TEST_F(Faults, AnyDirect3dCallMayRunOutOfMemory) {
  failFromTheStart<Error>(direct3dFault, step(5));
}

TEST_F(Faults, AnyAllocationMayFail) {
  failFromTheStart<std::bad_alloc>(heapFault, step(25));
}

TEST_F(Faults, AnythingMayFailWhileAFrameIsInFlight) {
  failInFlight<Error>(direct3dFault, step(40), Occlusion::indirect);
  failInFlight<std::bad_alloc>(heapFault, step(200), Occlusion::predication);
}

TEST_F(Faults, ALostDeviceIsNamedAndANewRendererWorks) {
  std::optional<Renderer> renderer(std::in_place, device());
  auto pending = renderer->renderRadiance(scene, camera, settings);
  injectedResult = static_cast<HRESULT>(0x887A0005);  // DXGI_ERROR_DEVICE_REMOVED
  deviceLost = true;
  EXPECT_THROW(renderer->render(scene, camera, settings), Error);
  try {
    pending.get();
    ADD_FAILURE();
  } catch (const Error& error) {
    EXPECT_NE(std::string(error.what()).find("the device was lost"), std::string::npos) << error.what();
  }
  renderer.reset();
  deviceLost = false;
  injectedResult = E_OUTOFMEMORY;
  EXPECT_TRUE(samePicture(Renderer(Device()).renderRadiance(scene, camera, settings).get(), expected));
}

}  // namespace
}  // namespace tessera::test
