#include "render/resident/gpu_meshes.hpp"

#include <algorithm>
#include <cmath>
#include <cstddef>

#include "gpu/check.hpp"

namespace tessera::render {
namespace {

// A vertex or index buffer view spans at most 4 GiB, and a typed buffer at most 2^27 elements.
constexpr std::uint64_t mostVertices = 40'000'000;
constexpr std::uint64_t mostIndices = 120'000'000;

using Snorm4 = std::array<std::int16_t, 4>;

struct Attributes {
  Snorm4 tangent;
  glm::vec2 uv0;
  glm::vec2 uv1;
  std::array<std::uint16_t, 4> colour;
};

template <class Integer>
std::array<Integer, 4> quantize(const glm::vec4& value) {
  std::array<Integer, 4> result{};
  for (int i = 0; i < 4; ++i) {
    const float scaled =
        std::clamp(value[i], std::is_signed_v<Integer> ? -1.0F : 0.0F, 1.0F) * std::numeric_limits<Integer>::max();
    result[i] = static_cast<Integer>(scaled + std::copysign(0.5F, scaled));
  }
  return result;
}

template <class Value>
Value valueOr(const std::vector<Value>& values, std::size_t index, float absent) {
  return values.empty() ? Value(absent) : values[index];
}

constexpr auto perVertex = D3D12_INPUT_CLASSIFICATION_PER_VERTEX_DATA;
constexpr std::array<D3D12_INPUT_ELEMENT_DESC, 7> allInputs{{
    {"OBJECT", 0, DXGI_FORMAT_R32_UINT, objectStream, 0, D3D12_INPUT_CLASSIFICATION_PER_INSTANCE_DATA, 1},
    {"POSITION", 0, DXGI_FORMAT_R32G32B32_FLOAT, 0, 0, perVertex, 0},
    {"NORMAL", 0, DXGI_FORMAT_R16G16B16A16_SNORM, 1, 0, perVertex, 0},
    {"TANGENT", 0, DXGI_FORMAT_R16G16B16A16_SNORM, 2, offsetof(Attributes, tangent), perVertex, 0},
    {"TEXCOORD", 0, DXGI_FORMAT_R32G32_FLOAT, 2, offsetof(Attributes, uv0), perVertex, 0},
    {"TEXCOORD", 1, DXGI_FORMAT_R32G32_FLOAT, 2, offsetof(Attributes, uv1), perVertex, 0},
    {"COLOUR", 0, DXGI_FORMAT_R16G16B16A16_UNORM, 2, offsetof(Attributes, colour), perVertex, 0},
}};

UINT viewBytes(const gpu::Resource& buffer) {
  return static_cast<UINT>(std::min<std::uint64_t>(buffer.bytes(), 0xFFFFFF00U));
}

}  // namespace

std::span<const D3D12_INPUT_ELEMENT_DESC> inputLayout(VertexInputs inputs) {
  constexpr std::array<std::size_t, 4> counts{2, 3, 5, 7};
  return std::span(allInputs).first(counts.at(static_cast<std::size_t>(inputs)));
}

void GpuMeshes::update(gpu::Context& context, const Scene& scene) {
  const Table<Mesh>& meshes = scene.meshes();
  const Changes changes = meshes.changesSince(cursor_);
  if (changes.everything) {
    ++epoch_;
    placements_.clear();
    vertexRanges_ = indexRanges_ = {};
  }
  placements_.resize(meshes.slotCount());
  changed_.clear();
  meshes.forEach(changes, [&](std::uint32_t slot) {
    Placement& placement = placements_[slot];
    const bool replaced = placement.generation != meshes.handle(slot).generation;
    if (replaced) {
      vertexRanges_.release(placement.vertices);
      indexRanges_.release(placement.indices);
      placement = {vertexRanges_.allocate(static_cast<std::uint32_t>(meshes[slot].positions.size())),
                   indexRanges_.allocate(static_cast<std::uint32_t>(meshes[slot].indices.size())),
                   meshes.handle(slot).generation};
    }
    changed_.emplace_back(slot, replaced);
  });
  gpu::require(vertexRanges_.end() <= mostVertices && indexRanges_.end() <= mostIndices,
               "the scene's meshes have more than 40 million vertices or triangles, instances aside", ErrorKind::limit);

  constexpr auto keep = gpu::Context::Contents::keep;
  context.reserve(positions_, vertexRanges_.end() * sizeof(glm::vec3), "vertex positions", keep);
  context.reserve(normals_, vertexRanges_.end() * sizeof(Snorm4), "vertex normals", keep);
  context.reserve(attributes_, vertexRanges_.end() * sizeof(Attributes), "vertex attributes", keep);
  context.reserve(indices_, indexRanges_.end() * sizeof(std::uint32_t), "indices", keep);
  // Once for each mesh, with its indices if it is new.
  std::ranges::sort(changed_, std::greater{});
  const auto repeats = std::ranges::unique(changed_, {}, [](const auto& change) { return change.first; });
  changed_.erase(repeats.begin(), repeats.end());
  for (const auto& [slot, replaced] : changed_) upload(context, meshes[slot], placements_[slot], replaced);
}

void GpuMeshes::upload(gpu::Context& context, const Mesh& mesh, const Placement& placement, bool withIndices) {
  const auto [first, count] = placement.vertices;
  std::ranges::copy(mesh.positions, context.write<glm::vec3>(positions_, first, count).begin());
  const std::span<Snorm4> normals = context.write<Snorm4>(normals_, first, count);
  for (std::size_t i = 0; i < count; ++i) normals[i] = quantize<std::int16_t>({valueOr(mesh.normals, i, 0.0F), 0.0F});
  if (withIndices || !mesh.tangents.empty()) {
    const std::span<Attributes> attributes = context.write<Attributes>(attributes_, first, count);
    for (std::size_t i = 0; i < count; ++i) {
      attributes[i] = {quantize<std::int16_t>(valueOr(mesh.tangents, i, 0.0F)), valueOr(mesh.uv0, i, 0.0F),
                       valueOr(mesh.uv1, i, 0.0F), quantize<std::uint16_t>(valueOr(mesh.colours, i, 1.0F))};
    }
  }
  if (withIndices) {
    const Range range = placement.indices;
    std::ranges::copy(mesh.indices, context.write<std::uint32_t>(indices_, range.first, range.count).begin());
  }
}

std::optional<TriangleBuffers> GpuMeshes::triangleBuffers(gpu::Context& context, std::uint64_t poolIndices) {
  const std::uint64_t first = indexRanges_.end();
  // Context::reserve may add half.
  const std::uint64_t end = std::max(first, std::min(first + poolIndices, mostIndices * 2 / 3));
  context.reserve(indices_, end * sizeof(std::uint32_t), "indices", gpu::Context::Contents::keep);
  if (std::max(positions_.bytes(), indices_.bytes()) > mostIndices * sizeof(std::uint32_t)) return std::nullopt;
  context.transition(positions_, D3D12_RESOURCE_STATE_VERTEX_AND_CONSTANT_BUFFER | gpu::computeRead);
  context.transition(indices_, D3D12_RESOURCE_STATE_INDEX_BUFFER);

  return TriangleBuffers{.positions = positions_.get(),
                         .indices = indices_.get(),
                         .firstPoolIndex = static_cast<std::uint32_t>(first),
                         .poolIndexCount = static_cast<std::uint32_t>(end - first)};
}

void GpuMeshes::bind(gpu::Context& context) {
  const auto stream = [&](gpu::Resource& buffer, UINT stride) {
    context.transition(buffer, D3D12_RESOURCE_STATE_VERTEX_AND_CONSTANT_BUFFER | gpu::computeRead);
    return D3D12_VERTEX_BUFFER_VIEW{buffer.address(), viewBytes(buffer), stride};
  };
  const std::array streams{stream(positions_, sizeof(glm::vec3)), stream(normals_, sizeof(Snorm4)),
                           stream(attributes_, sizeof(Attributes))};
  context.transition(indices_, D3D12_RESOURCE_STATE_INDEX_BUFFER);
  const D3D12_INDEX_BUFFER_VIEW indices{indices_.address(), viewBytes(indices_), DXGI_FORMAT_R32_UINT};
  context.list()->IASetVertexBuffers(0, streams.size(), streams.data());
  context.list()->IASetIndexBuffer(&indices);
}

}  // namespace tessera::render
