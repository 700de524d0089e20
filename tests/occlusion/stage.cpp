#include "occlusion/stage.hpp"

#include <numeric>

#include "shaders/stageReadDepth.hpp"
#include "shaders/stageReadSamples.hpp"
#include "shaders/stageVertex.hpp"

namespace tessera::test {
namespace {

DXGI_FORMAT typelessOf(DXGI_FORMAT format) {
  if (format == DXGI_FORMAT_D16_UNORM) return DXGI_FORMAT_R16_TYPELESS;
  return format == DXGI_FORMAT_D24_UNORM_S8_UINT ? DXGI_FORMAT_R24G8_TYPELESS : DXGI_FORMAT_R32_TYPELESS;
}

}  // namespace

Stage::Stage(const Convention& given)
    : convention(given),
      targetWidth(2 * given.viewport.x + given.viewport.width),
      targetHeight(2 * given.viewport.y + given.viewport.height),
      depthViews_(device().get(), D3D12_DESCRIPTOR_HEAP_TYPE_DSV, 2),
      depth_(gpu::createTexture(
          device().get(),
          {targetWidth, targetHeight, typelessOf(given.format), D3D12_RESOURCE_FLAG_ALLOW_DEPTH_STENCIL, given.samples},
          "depth")),
      root_(gpu::RootLayout().constantBuffer(0).table(1, 0).create(device().get())),
      readDepth_(device().get(), given.samples > 1 ? gpu::Bytecode(shaders::stageReadSamples) : shaders::stageReadDepth,
                 2, 1, "read depth") {
  view = {{identityMatrix, projectionOf(given), given.viewport, given.reversed}, given.samples};
  view.origin.fill(given.distanceFromOrigin);
  turnCamera(0);
  D3D12_DEPTH_STENCIL_VIEW_DESC depthView{
      given.format, given.samples > 1 ? D3D12_DSV_DIMENSION_TEXTURE2DMS : D3D12_DSV_DIMENSION_TEXTURE2D};
  device().get()->CreateDepthStencilView(depth_.get(), &depthView, depthViews_.cpu(0));
  depthView.Flags = D3D12_DSV_FLAG_READ_ONLY_DEPTH;
  device().get()->CreateDepthStencilView(depth_.get(), &depthView, depthViews_.cpu(1));

  Geometry all;
  for (std::uint32_t shape = 0; shape < shapeCount; ++shape) {
    const Geometry one = geometryOf(static_cast<Shape>(shape));
    parts[shape] = splitIntoParts(one.indices, one.positions, static_cast<std::uint32_t>(all.indices.size()));
    baseVertices_[shape] = static_cast<std::int32_t>(all.positions.size() / 3);
    all.positions.insert(all.positions.end(), one.positions.begin(), one.positions.end());
    all.indices.insert(all.indices.end(), one.indices.begin(), one.indices.end());
  }
  meshIndexCount_ = static_cast<std::uint32_t>(all.indices.size());
  all.indices.resize(meshIndexCount_ + poolRoom);
  positions_ = host.upload(all.positions, D3D12_RESOURCE_STATE_VERTEX_AND_CONSTANT_BUFFER | gpu::computeRead);
  indices_ = host.upload(all.indices, D3D12_RESOURCE_STATE_INDEX_BUFFER);

  const std::array<D3D12_INPUT_ELEMENT_DESC, 2> inputs{
      {{"POSITION", 0, DXGI_FORMAT_R32G32B32_FLOAT},
       {"OBJECT", 0, DXGI_FORMAT_R32_UINT, 1, 0, D3D12_INPUT_CLASSIFICATION_PER_INSTANCE_DATA, 1}}};
  D3D12_GRAPHICS_PIPELINE_STATE_DESC desc = gpu::graphicsDesc(root_.get(), shaders::stageVertex);
  desc.InputLayout = {inputs.data(), 2};
  desc.RasterizerState.CullMode = D3D12_CULL_MODE_BACK;
  desc.DepthStencilState = {TRUE, D3D12_DEPTH_WRITE_MASK_ALL,
                            given.reversed ? D3D12_COMPARISON_FUNC_GREATER : D3D12_COMPARISON_FUNC_LESS};
  desc.DSVFormat = given.format;
  desc.SampleDesc.Count = given.samples;
  pipeline_ = gpu::createPipeline(device().get(), desc, "draw props");
}

void Stage::setProps(const std::vector<Prop>& given) {
  props = given;
  std::vector<hlsl::TesseraInstance> records(props.size());
  for (std::size_t i = 0; i < props.size(); ++i) {
    const Float4x4 matrix = props[i].matrix();
    const std::array rows{&records[i].rowX, &records[i].rowY, &records[i].rowZ};
    for (std::size_t row = 0; row < 3; ++row) {
      const double translation = convention.distanceFromOrigin + matrix[12 + row];
      *rows[row] = {matrix[row], matrix[4 + row], matrix[8 + row], static_cast<float>(translation)};
      records[i].remainder[row] = static_cast<float>(translation - static_cast<float>(translation));
    }
  }
  instances_ = host.upload(records);
  view.instances = instances_.get();
  Words ids(props.size());
  std::iota(ids.begin(), ids.end(), 0);
  ownIds_ = host.upload(ids, D3D12_RESOURCE_STATE_VERTEX_AND_CONSTANT_BUFFER);
}

void Stage::turnCamera(float yaw) {
  view.view.viewFromWorld = Prop{.yaw = yaw}.matrix();
  for (std::size_t i = 2; convention.leftHanded && i < 12; i += 4) view.view.viewFromWorld[i] *= -1;
}

void Stage::describeTo(IndirectCuller& culler, TriangleCulling culling) const {
  for (std::uint32_t shape = 0; shape < shapeCount; ++shape) {
    culler.setMesh(
        shape,
        {.batch = shape / 2, .baseVertex = baseVertices_[shape], .parts = parts[shape], .triangleCulling = culling});
  }
  for (std::uint32_t i = 0; i < props.size(); ++i) culler.setObject(i, props[i].shape, i);
}

gpu::Constants Stage::constants() {
  struct Layout {
    Float4x4 viewFromWorld;
    Float4x4 clipFromView;
    Float3 origin;
    std::uint32_t samples;
    Float3 originRemainder;
    std::uint32_t width;
  };
  const auto origin = static_cast<float>(convention.distanceFromOrigin);
  const auto rest = static_cast<float>(convention.distanceFromOrigin - origin);
  return host.context.constants(Layout{view.view.viewFromWorld,
                                       view.view.clipFromView,
                                       {origin, origin, origin},
                                       convention.samples,
                                       {rest, rest, rest},
                                       targetWidth});
}

void Stage::clear() {
  host.context.transition(depth_, D3D12_RESOURCE_STATE_DEPTH_WRITE);
  host.context.list()->ClearDepthStencilView(depthViews_.cpu(0), D3D12_CLEAR_FLAG_DEPTH,
                                             convention.reversed ? 0.0F : 1.0F, 0, 0, nullptr);
}

void Stage::beginDrawing() {
  host.context.transition(depth_, D3D12_RESOURCE_STATE_DEPTH_WRITE);
  ID3D12GraphicsCommandList* list = host.context.list();
  const D3D12_CPU_DESCRIPTOR_HANDLE target = depthViews_.cpu(0);
  list->OMSetRenderTargets(0, nullptr, FALSE, &target);
  gpu::setViewport(list, convention.viewport);
  list->SetGraphicsRootSignature(root_.get());
  list->SetPipelineState(pipeline_.get());
  list->SetGraphicsRootConstantBufferView(0, constants());
  list->SetGraphicsRootDescriptorTable(1, host.context.table({gpu::float4s(instances_)}));
  const std::array<D3D12_VERTEX_BUFFER_VIEW, 2> streams{
      {{positions_.address(), static_cast<UINT>(positions_.bytes()), 12},
       {ownIds_.address(), static_cast<UINT>(ownIds_.bytes()), 4}}};
  const D3D12_INDEX_BUFFER_VIEW indices{indices_.address(), static_cast<UINT>(indices_.bytes()), DXGI_FORMAT_R32_UINT};
  list->IASetPrimitiveTopology(D3D_PRIMITIVE_TOPOLOGY_TRIANGLELIST);
  list->IASetVertexBuffers(0, 2, streams.data());
  list->IASetIndexBuffer(&indices);
}

void Stage::draw(std::uint32_t prop) {
  const std::vector<MeshPart>& own = parts[props[prop].shape];
  const std::uint32_t count = own.back().firstIndex + own.back().indexCount - own.front().firstIndex;
  host.context.list()->DrawIndexedInstanced(count, 1, own.front().firstIndex, baseVertices_[props[prop].shape], prop);
}

void Stage::drawAll() {
  clear();
  beginDrawing();
  for (std::uint32_t i = 0; i < props.size(); ++i) draw(i);
}

void Stage::draw(const DrawList& draws) {
  beginDrawing();
  host.context.list()->IASetVertexBuffers(1, 1, &draws.objectIds);
  for (std::uint32_t batch = 0; batch < draws.batches.size(); ++batch) draws.draw(host.context.list(), batch);
}

void Stage::buildPyramid(DepthPyramid& pyramid) {
  host.context.transition(depth_, gpu::computeRead);
  pyramid.build(host.context.list(), host.context.clock(), view.view, depth_.get());
}

DepthTarget Stage::queryTarget() {
  host.context.transition(depth_, D3D12_RESOURCE_STATE_DEPTH_READ);
  host.context.list();
  return {depthViews_.cpu(1), convention.format, convention.samples};
}

TriangleBuffers Stage::triangleBuffers(std::uint32_t poolIndices) {
  return {.positions = positions_.get(),
          .indices = indices_.get(),
          .firstPoolIndex = meshIndexCount_,
          .poolIndexCount = poolIndices};
}

std::vector<float> Stage::readDepth() {
  const std::size_t count = std::size_t{targetWidth} * targetHeight * convention.samples;
  gpu::Resource values = gpu::createBuffer(device().get(), 4 * count, "depth values");
  host.frame([&](auto*, auto&) {
    host.context.transition(depth_, gpu::computeRead);
    host.context.dispatch(readDepth_, constants(), {gpu::float4s(instances_), gpu::texture(depth_)},
                          {gpu::floats(values)}, {targetWidth, targetHeight});
  });
  return host.read<float>(values, count);
}

std::vector<D3D12_DRAW_INDEXED_ARGUMENTS> Stage::readCommands(const DrawList& draws) {
  using Command = D3D12_DRAW_INDEXED_ARGUMENTS;
  const auto state = D3D12_RESOURCE_STATE_INDIRECT_ARGUMENT;
  const Words counts =
      host.read<std::uint32_t>(draws.counts, state | gpu::computeRead, draws.batches.size(), 4 * draws.firstCount);
  std::vector<Command> all;
  for (std::size_t batch = 0; batch < counts.size(); ++batch) {
    const auto [first, most] = draws.batches[batch];
    const auto commands = host.read<Command>(draws.commands, state, std::min(counts[batch], most),
                                             sizeof(Command) * (draws.firstCommand + first));
    all.insert(all.end(), commands.begin(), commands.end());
  }
  return all;
}

Words Stage::readObjects(const DrawList& draws) {
  const Words ids = host.read<std::uint32_t>(draws.objectIdBuffer, D3D12_RESOURCE_STATE_VERTEX_AND_CONSTANT_BUFFER,
                                             draws.objectIds.SizeInBytes / 4);
  Words objects;
  for (const D3D12_DRAW_INDEXED_ARGUMENTS& command : readCommands(draws)) {
    for (std::uint32_t i = 0; i < command.InstanceCount; ++i)
      objects.push_back(ids.at(command.StartInstanceLocation + i));
  }
  return objects;
}

}  // namespace tessera::test
