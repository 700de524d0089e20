#include <algorithm>
#include <mutex>
#include <tessera/predication.hpp>
#include <vector>

#include "gpu/check.hpp"
#include "gpu/platform.hpp"
#include "occlusion/recording.hpp"
#include "shaders/copyWords.hpp"

namespace tessera {
namespace {

using gpu::require;
using occlusion::allowsUnorderedAccess;
using occlusion::bufferBytes;

// Direct3D cannot be asked whether a list is predicated.
std::mutex openListsMutex;
std::vector<const ID3D12GraphicsCommandList*> openLists;

bool holdsWords(ID3D12Resource* buffer, std::uint64_t offset, std::uint64_t bytes) {
  const std::uint64_t length = std::min(bufferBytes(buffer), 4 * occlusion::mostElements);
  return length != 0 && offset % 4 == 0 && bytes % 4 == 0 && offset <= length && bytes <= length - offset;
}

gpu::Binding viewableWords(ID3D12Resource* buffer) {
  gpu::Binding words = gpu::uints(buffer);
  words.view.count = static_cast<std::uint32_t>(std::min(bufferBytes(buffer) / 4, occlusion::mostElements));
  return words;
}

}  // namespace

Predication::Predication(ID3D12GraphicsCommandList* list, const Predicate& predicate, D3D12_PREDICATION_OP skipIf)
    : list_(list) {
  require(list != nullptr &&
              (list->GetType() == D3D12_COMMAND_LIST_TYPE_DIRECT || list->GetType() == D3D12_COMMAND_LIST_TYPE_COMPUTE),
          "predication needs a direct or compute list");
  require(predicate.offset % 8 == 0, "a predicate's offset must be a multiple of 8");
  require(predicate.offset / 8 < bufferBytes(predicate.buffer) / 8, "a predicate must lie within a buffer");
  Ref<ID3D12Device> device;
  gpu::check(list->GetDevice(IID_PPV_ARGS(device.put())), "find a list's device");
  require(gpu::supportsPredication(device.get()), "this driver has no conditional rendering", ErrorKind::limit);
  require(!isOpen(list), "Predication scopes cannot nest: combine the predicates in a shader");
  {
    const std::scoped_lock lock(openListsMutex);
    openLists.push_back(list);
  }
  list->SetPredication(predicate.buffer, predicate.offset, skipIf);
}

Predication::~Predication() {
  list_->SetPredication(nullptr, 0, D3D12_PREDICATION_OP_EQUAL_ZERO);
  const std::scoped_lock lock(openListsMutex);
  std::erase(openLists, list_);
}

bool Predication::isOpen(const ID3D12GraphicsCommandList* list) {
  const std::scoped_lock lock(openListsMutex);
  return std::ranges::find(openLists, list) != openLists.end();
}

struct BufferCopier::State {
  State(ID3D12Device* device, const DescriptorRange& descriptors)
      : context(device, descriptors, descriptorCount), kernel(device, shaders::copyWords, 1, 1, "copy a buffer") {}

  gpu::Context context;
  gpu::Kernel kernel;
};

BufferCopier::BufferCopier(ID3D12Device* device, const DescriptorRange& descriptors)
    : state_(std::make_unique<State>(device, descriptors)) {}
BufferCopier::BufferCopier(BufferCopier&&) noexcept = default;
BufferCopier& BufferCopier::operator=(BufferCopier&&) noexcept = default;
BufferCopier::~BufferCopier() = default;

void BufferCopier::copy(ID3D12GraphicsCommandList* list, const FrameClock& clock, ID3D12Resource* to,
                        std::uint64_t toOffset, ID3D12Resource* from, std::uint64_t fromOffset, std::uint64_t bytes) {
  require(holdsWords(to, toOffset, bytes) && holdsWords(from, fromOffset, bytes),
          "a copy must be of whole 32-bit words, within both buffers and their first 512 MiB");
  require(to != from && allowsUnorderedAccess(to), "a copy's target must be another buffer, with unordered access");
  gpu::Context& context = gpu::held(state_).context;
  context.begin(list, clock);
  const gpu::Marker marker(list, "Tessera: copy a buffer");
  const auto words = [](std::uint64_t length) { return static_cast<std::uint32_t>(length / 4); };
  const std::uint32_t groups = std::min(gpu::divideUp(words(bytes), 256), 4096U);
  const std::array constants{words(fromOffset), words(toOffset), words(bytes), groups * 256};
  context.dispatch(gpu::held(state_).kernel, context.constants(constants), {viewableWords(from)}, {viewableWords(to)},
                   {groups});
}

}  // namespace tessera
