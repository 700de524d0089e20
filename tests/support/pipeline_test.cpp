#include "gpu/pipeline.hpp"

#include <gmock/gmock.h>

#include <array>

#include "support/gpu_host.hpp"

namespace tessera::test {
namespace {

/// A COM object whose only method is ID3D12Device::CheckFeatureSupport.
class TierOneDevice {
 public:
  TierOneDevice() { methods_.back() = checkFeatureSupport; }

  ID3D12Device* get() { return reinterpret_cast<ID3D12Device*>(&object_); }

 private:
  static HRESULT STDMETHODCALLTYPE checkFeatureSupport(void* /*self*/, D3D12_FEATURE feature, void* data,
                                                       UINT /*size*/) {
    if (feature != D3D12_FEATURE_D3D12_OPTIONS) return E_INVALIDARG;
    static_cast<D3D12_FEATURE_DATA_D3D12_OPTIONS*>(data)->ResourceBindingTier = D3D12_RESOURCE_BINDING_TIER_1;
    return S_OK;
  }

  std::array<decltype(&checkFeatureSupport), 14> methods_{};
  void* object_ = methods_.data();
};

TEST(RootLayout, MoreThanSixteenSamplersNeedBindingTierTwo) {
  gpu::RootLayout layout;
  layout.samplerTable(16).sampler(D3D12_FILTER_MIN_MAG_MIP_LINEAR, 16);
  EXPECT_TRUE(layout.create(device().get()));
  EXPECT_THAT([&] { (void)layout.create(TierOneDevice().get()); },
              testing::ThrowsMessage<Error>(testing::HasSubstr("tier 2")));
}

}  // namespace
}  // namespace tessera::test
