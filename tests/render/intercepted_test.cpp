// Tests that stand between the Renderer and Direct3D. The linker's --wrap sends the library's calls here,
// so the library needs no hooks of its own.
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
    const HdrImage counts =
        renderer.renderRadiance(scene, lookAt({0.3, 0.2, 1}, {0, 0, -5}), plainSettings(33, 17, msaa)).get();
    EXPECT_EQ(counts.rgba, std::vector<float>(counts.rgba.size(), 1.0F)) << "MSAA " << msaa;
  }
  countingFragments = false;
}

class Faults : public testing::Test {
 protected:
  // Lets each call fail in turn while a Renderer is made, draws a frame and follows an edit. The same
  // Renderer must then draw the right picture. Returns the number of failures.
  template <class Thrown>
  long failInTurn(Fault& fault, long step) {
    for (long call = 0;; call += step) {
      std::optional<Renderer> renderer;
      fault.callsLeft = call;
      try {
        renderer.emplace(device());
        renderer->render(before, camera, settings);
        EXPECT_TRUE(renderer->renderRadiance(scene, camera, settings).get() == expected);
        const bool struck = fault.callsLeft < 0;
        fault.callsLeft = -1;
        if (!struck) return call / step;
      } catch (const Thrown&) {
        // Recovering costs a whole new set of pipelines, so only some are tried.
        if (renderer && call / step % 8 == 0) {
          EXPECT_TRUE(samePicture(renderer->renderRadiance(scene, camera, settings).get(), expected)) << call;
        }
      }
    }
  }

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
  // TESSERA_FAULT_STEP=1 tries every call.
  const long usualStep = framesFrom("TESSERA_FAULT_STEP", 5);
};

TEST_F(Faults, AnyDirect3dCallMayRunOutOfMemory) {
  const std::uint64_t held = gpu::allocatedBytes();
  EXPECT_GT(failInTurn<Error>(direct3dFault, usualStep), 10);
  EXPECT_EQ(gpu::allocatedBytes(), held);
}

TEST_F(Faults, AnyAllocationMayFail) {
  const std::uint64_t held = gpu::allocatedBytes();
  EXPECT_GT(failInTurn<std::bad_alloc>(heapFault, usualStep == 1 ? 1 : 5 * usualStep), 10);
  EXPECT_EQ(gpu::allocatedBytes(), held);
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
