#include <algorithm>
#include <array>
#include <cctype>
#include <tessera/device.hpp>

#include "gpu/check.hpp"
#include "gpu/platform.hpp"
#include "gpu/resource.hpp"
#include "gpu/runtime_log.hpp"

namespace tessera {
namespace {

using Choices = std::vector<gpu::AdapterChoice>;

Choices fastestFirst(Choices choices) {
  std::ranges::stable_sort(choices, [](const auto& a, const auto& b) {
    return std::pair(a.adapter.kind, b.adapter.memoryBytes) < std::pair(b.adapter.kind, a.adapter.memoryBytes);
  });
  return choices;
}

Choices allAdapters(bool debug) {
  Choices choices = fastestFirst(gpu::systemAdapters(debug));
  if (choices.empty() || choices.back().adapter.kind != AdapterKind::cpu) {
    std::ranges::move(gpu::fallbackAdapters(debug), std::back_inserter(choices));
  }
  return choices;
}

Ref<ID3D12Device> createNamed(const DeviceOptions& options) {
  const Choices choices = allAdapters(options.debug);
  const std::string& wanted = options.adapter;
  for (std::size_t index = 0; index < choices.size(); ++index) {
    if (wanted == std::to_string(index)) return choices[index].createDevice();
  }
  // A lone digit that is no index should not find the card that has it in its name.
  const bool isIndex = wanted.size() == 1 && std::isdigit(static_cast<unsigned char>(wanted[0])) != 0;
  const auto lower = [](unsigned char letter) { return std::tolower(letter); };
  std::string known;
  for (const auto& [adapter, createDevice] : choices) {
    if (!isIndex && !std::ranges::search(adapter.name, wanted, {}, lower, lower).empty()) return createDevice();
    known += (known.empty() ? "" : "; ") + adapter.name;
  }
  throw Error("there is no adapter \"" + wanted + "\"; this machine has: " + (known.empty() ? "none" : known));
}

// The fallback is loaded only when it is needed: it brings a whole compiler with it.
Ref<ID3D12Device> createFastest(const DeviceOptions& options) {
  std::string cause;
  for (const auto find : {gpu::systemAdapters, gpu::fallbackAdapters}) {
    for (const gpu::AdapterChoice& choice : fastestFirst(find(options.debug))) {
      if (!cause.empty() && options.onMessage) options.onMessage(Severity::warning, cause);
      try {
        return choice.createDevice();
      } catch (const Error& error) {
        cause = error.what();
      }
    }
  }
  throw Error(cause.empty() ? "there is no graphics driver, and no CPU driver; ./run fetches one" : cause,
              ErrorKind::limit);
}

}  // namespace

std::vector<Adapter> listAdapters() {
  std::vector<Adapter> adapters;
  for (const gpu::AdapterChoice& choice : allAdapters(/*debug=*/false)) adapters.push_back(choice.adapter);
  return adapters;
}

Device::Device(const DeviceOptions& options)
    : listener_(gpu::listenToRuntime(options.onMessage)),
      device_(options.adapter.empty() ? createFastest(options) : createNamed(options)),
      adapter_(gpu::describeAdapter(device_.get())) {
  const D3D12_COMMAND_QUEUE_DESC desc{.Type = D3D12_COMMAND_LIST_TYPE_DIRECT};
  gpu::check(device_->CreateCommandQueue(&desc, IID_PPV_ARGS(queue_.put())), "create a command queue");
}

Device::Device(ID3D12CommandQueue* queue) : queue_(queue) {
  gpu::require(queue != nullptr && queue->GetDesc().Type == D3D12_COMMAND_LIST_TYPE_DIRECT,
               "a Device needs a direct queue");
  gpu::check(queue->GetDevice(IID_PPV_ARGS(device_.put())), "get the queue's device");
  adapter_ = gpu::describeAdapter(device_.get());
}

std::vector<std::uint32_t> Device::sampleCounts() const {
  gpu::require(static_cast<bool>(device_), "the Device has been moved from");
  std::vector<std::uint32_t> counts{1};
  for (const UINT samples : {2U, 4U, 8U}) {
    const auto supports = [&](DXGI_FORMAT format) { return gpu::supportsSamples(device_.get(), format, samples); };
    constexpr std::array formats{DXGI_FORMAT_D32_FLOAT, DXGI_FORMAT_R8G8B8A8_UNORM, DXGI_FORMAT_R16G16B16A16_FLOAT};
    if (std::ranges::all_of(formats, supports)) counts.push_back(samples);
  }
  return counts;
}

}  // namespace tessera
