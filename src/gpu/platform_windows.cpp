// The system's Direct3D 12. Adapters are DXGI's, and the fallback is WARP.
#include "gpu/platform.hpp"
// These must follow tessera/d3d12.hpp.
#include <d3d12sdklayers.h>
#include <dxgi1_4.h>

#include <algorithm>
#include <array>
#include <cstddef>
#include <string>

#include "gpu/check.hpp"
#include "gpu/runtime_log.hpp"
#include "gpu/utf8.hpp"

namespace tessera::gpu {

// ID3D12InfoQueue1, which MinGW and the Windows 10 SDK lack. Outside the unnamed namespace, where a compiler could
// conclude that nothing implements it.
struct CallbackQueue : ID3D12InfoQueue {
  static constexpr GUID id{0x2852dd88, 0xb484, 0x4c0c, {0xb6, 0xb1, 0x67, 0x16, 0x85, 0x00, 0xe6, 0x00}};
  using Callback = void(__stdcall*)(D3D12_MESSAGE_CATEGORY, D3D12_MESSAGE_SEVERITY, D3D12_MESSAGE_ID, LPCSTR, void*);
  virtual HRESULT STDMETHODCALLTYPE registerCallback(Callback callback, UINT flags, void* context, DWORD* cookie) = 0;
};

namespace {

// Private data on a device whose messages we hear. A process has one device for each adapter, however often it asks.
constexpr GUID heardKey{0x3b8e51a7, 0x6c20, 0x4f9d, {0xa4, 0x7e, 0x19, 0xd2, 0x5f, 0x83, 0xc6, 0x0a}};

void enableDebugLayer() {
  // Once only: turning it on removes the devices that exist.
  static const bool enabled = [] {
    Ref<ID3D12Debug> debug;
    if (SUCCEEDED(D3D12GetDebugInterface(IID_PPV_ARGS(debug.put())))) debug->EnableDebugLayer();
    return static_cast<bool>(debug);
  }();
  if (!enabled) reportFromRuntime(Severity::warning, "there is no debug layer: install Windows' Graphics Tools");
}

void __stdcall onDebugMessage(D3D12_MESSAGE_CATEGORY /*category*/, D3D12_MESSAGE_SEVERITY severity,
                              D3D12_MESSAGE_ID /*id*/, LPCSTR text, void* /*context*/) {
  reportFromRuntime(severity <= D3D12_MESSAGE_SEVERITY_ERROR ? Severity::warning : Severity::debug, text);
}

void hearDebugLayer(ID3D12Device* device) {
  DWORD cookie = 0;
  UINT size = sizeof cookie;
  if (SUCCEEDED(device->GetPrivateData(heardKey, &size, &cookie))) return;
  Ref<CallbackQueue> queue;
  if (SUCCEEDED(device->QueryInterface(CallbackQueue::id, reinterpret_cast<void**>(queue.put()))) &&
      SUCCEEDED(queue->registerCallback(onDebugMessage, 0, nullptr, &cookie))) {
    device->SetPrivateData(heardKey, sizeof cookie, &cookie);
  } else {
    reportFromRuntime(Severity::debug, "this runtime gives debug messages to the debugger only");
  }
}

Ref<IDXGIFactory4> createFactory() {
  Ref<IDXGIFactory4> factory;
  check(CreateDXGIFactory1(IID_PPV_ARGS(factory.put())), "list the adapters");
  // The first is never released: with its last factory, Wine 8 unloads Vulkan under a device that is being destroyed.
  [[maybe_unused]] static const ULONG pinned = factory->AddRef();
  return factory;
}

// Only a device can tell whether a GPU shares the CPU's memory. It is null for an adapter that has none.
Adapter describe(IDXGIAdapter1* source, ID3D12Device* device) {
  DXGI_ADAPTER_DESC1 desc{};
  check(source->GetDesc1(&desc), "describe an adapter");
  Adapter adapter{toUtf8(desc.Description), AdapterKind::other, desc.DedicatedVideoMemory};
  // On a machine with no GPU, the Basic Render Driver is also listed without the software flag.
  const bool basicRenderDriver = desc.VendorId == 0x1414 && desc.DeviceId == 0x8c;
  D3D12_FEATURE_DATA_ARCHITECTURE architecture{};
  if (basicRenderDriver || (desc.Flags & DXGI_ADAPTER_FLAG_SOFTWARE) != 0) {
    adapter.kind = AdapterKind::cpu;
  } else if (device != nullptr &&
             SUCCEEDED(device->CheckFeatureSupport(D3D12_FEATURE_ARCHITECTURE, &architecture, sizeof architecture))) {
    adapter.kind = architecture.UMA ? AdapterKind::integrated : AdapterKind::discrete;
  }
  if (adapter.kind == AdapterKind::cpu || architecture.UMA) adapter.memoryBytes += desc.SharedSystemMemory;
  return adapter;
}

AdapterChoice choiceOf(IDXGIAdapter1* source, bool debug) {
  Ref<ID3D12Device> device;
  const HRESULT result = D3D12CreateDevice(source, D3D_FEATURE_LEVEL_11_0, IID_PPV_ARGS(device.put()));
  const Adapter adapter = describe(source, device.get());
  return {adapter, [=] {
            check(result, "run Direct3D 12 on " + adapter.name);
            if (debug) hearDebugLayer(device.get());
            return device;
          }};
}

}  // namespace

std::vector<AdapterChoice> systemAdapters(bool debug) {
  if (debug) enableDebugLayer();
  const Ref<IDXGIFactory4> factory = createFactory();
  std::vector<AdapterChoice> choices;
  Ref<IDXGIAdapter1> adapter;
  for (UINT index = 0; SUCCEEDED(factory->EnumAdapters1(index, adapter.put())); ++index) {
    if (describe(adapter.get(), nullptr).kind == AdapterKind::cpu) continue;
    choices.push_back(choiceOf(adapter.get(), debug));
  }
  return choices;
}

std::vector<AdapterChoice> fallbackAdapters(bool debug) {
  Ref<IDXGIAdapter1> warp;
  if (FAILED(createFactory()->EnumWarpAdapter(IID_PPV_ARGS(warp.put())))) return {};
  return {choiceOf(warp.get(), debug)};
}

Adapter describeAdapter(ID3D12Device* device) {
  Ref<IDXGIAdapter1> adapter;
  check(createFactory()->EnumAdapterByLuid(device->GetAdapterLuid(), IID_PPV_ARGS(adapter.put())),
        "find the device's adapter");
  return describe(adapter.get(), device);
}

HRESULT removedReason(ID3D12Device* device) {
  return device->GetDeviceRemovedReason();
}

bool supportsPredication(ID3D12Device* /*device*/) {
  return true;
}

// The record that PIXBeginEvent of pix3.h writes, so that no PIX library is needed. The debug layer reports the
// older form, plain text, as corruption.
Marker::Marker(ID3D12GraphicsCommandList* list, std::string_view name) : list_(list) {
  constexpr UINT pix3Record = 2;
  struct {
    std::uint64_t type = 2ULL << 10U;  // begin, with no arguments to format
    std::uint64_t colour = 0xFF4080C0;
    std::uint64_t textForm = 8ULL << 55U | 1ULL << 54U;  // in words of eight bytes, one byte a character
    std::array<char, 72> text{};
  } record;
  name.copy(record.text.data(), record.text.size() - sizeof(std::uint64_t));
  list_->BeginEvent(pix3Record, &record, sizeof record);
}

Marker::~Marker() {
  list_->EndEvent();
}

}  // namespace tessera::gpu
