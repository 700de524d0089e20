#include "occlusion/stage.hpp"

#include <cmath>
#include <numbers>
#include <numeric>

#include "shaders/stageReadDepth.hpp"
#include "shaders/stageReadSamples.hpp"
#include "shaders/stageVertex.hpp"

namespace tessera::test {
namespace {

constexpr float nearPlane = 0.5F;
constexpr float farPlane = 60;

struct Geometry {
  std::vector<float> positions;
  Words indices;

  // Counter-clockwise where u runs right and v up.
  template <class Surface>
  void addGrid(std::uint32_t cells, Surface surface) {
    const auto first = static_cast<std::uint32_t>(positions.size() / 3);
    const auto coordinate = [&](std::uint32_t i) { return 2 * static_cast<float>(i) / static_cast<float>(cells) - 1; };
    for (std::uint32_t row = 0; row <= cells; ++row) {
      for (std::uint32_t column = 0; column <= cells; ++column) {
        const Float3 point = surface(coordinate(column), coordinate(row));
        positions.insert(positions.end(), point.begin(), point.end());
        const std::uint32_t corner = first + row * (cells + 1) + column;
        const std::uint32_t above = corner + cells + 1;
        if (row < cells && column < cells)
          indices.insert(indices.end(), {corner, corner + 1, above, above, corner + 1, above + 1});
      }
    }
  }
};

Geometry geometryOf(Shape shape) {
  Geometry geometry;
  if (shape == sheet) geometry.addGrid(48, [](float u, float v) { return Float3{u, v, 0}; });
  if (shape == ball) {
    geometry.addGrid(14, [](float u, float v) {
      const float around = u * std::numbers::pi_v<float>;
      const float up = v * std::numbers::pi_v<float> / 2;
      return Float3{std::sin(around) * std::cos(up), std::sin(up), std::cos(around) * std::cos(up)};
    });
  }
  for (std::uint32_t face = 0; shape == cube && face < 6; ++face) {
    geometry.addGrid(1, [face](float u, float v) {
      const float side = face < 3 ? 1.0F : -1.0F;
      Float3 point{};
      point[face % 3] = side;
      point[(face + 1) % 3] = u * side;
      point[(face + 2) % 3] = v;
      return point;
    });
  }
  return geometry;
}

Float4x4 projectionOf(const Convention& convention) {
  const float forward = convention.leftHanded ? 1.0F : -1.0F;
  const float aspect = static_cast<float>(convention.viewport.width) / static_cast<float>(convention.viewport.height);
  Float4x4 matrix{};
  matrix[5] = convention.orthographic ? 0.125F : 1.5F;
  matrix[0] = matrix[5] / aspect;
  if (convention.orthographic) {
    const float scale = (convention.reversed ? -1.0F : 1.0F) / (farPlane - nearPlane);
    matrix[10] = scale * forward;
    matrix[14] = -scale * (convention.reversed ? farPlane : nearPlane);
    matrix[12] = matrix[13] = convention.shift;
    matrix[15] = 1;
  } else {
    const float scale = convention.infinite ? 1.0F : farPlane / (farPlane - nearPlane);
    matrix[10] = (convention.reversed ? 1 - scale : scale) * forward;
    matrix[14] = (convention.reversed ? scale : -scale) * nearPlane;
    matrix[8] = matrix[9] = convention.shift;
    matrix[11] = forward;
  }
  return matrix;
}

DXGI_FORMAT typelessOf(DXGI_FORMAT format) {
  if (format == DXGI_FORMAT_D16_UNORM) return DXGI_FORMAT_R16_TYPELESS;
  return format == DXGI_FORMAT_D24_UNORM_S8_UINT ? DXGI_FORMAT_R24G8_TYPELESS : DXGI_FORMAT_R32_TYPELESS;
}

}  // namespace

std::ostream& operator<<(std::ostream& out, const Convention& convention) {
  return out << convention.name;
}

std::vector<Convention> conventions() {
  return {
      {},
      {.name = "StandardD24Inset",
       .reversed = false,
       .infinite = false,
       .format = DXGI_FORMAT_D24_UNORM_S8_UINT,
       .viewport = {13, 7, 83, 51}},
      {.name = "LeftHandedJitteredMsaa", .infinite = false, .leftHanded = true, .shift = 0.004F, .samples = 4},
      {.name = "StandardInfiniteD16OffCentre",
       .reversed = false,
       .leftHanded = true,
       .shift = 0.3F,
       .format = DXGI_FORMAT_D16_UNORM},
      {.name = "OrthographicMsaaInset", .orthographic = true, .shift = 0.1F, .samples = 4, .viewport = {5, 9, 67, 71}},
      {.name = "OrthographicStandardD16",
       .reversed = false,
       .leftHanded = true,
       .orthographic = true,
       .format = DXGI_FORMAT_D16_UNORM},
      {.name = "FarFromTheOrigin", .viewport = {0, 0, 301, 173}, .distanceFromOrigin = 6378137.3},
  };
}

Float4x4 Prop::matrix() const {
  const float cy = std::cos(yaw);
  const float sy = std::sin(yaw);
  const float cp = std::cos(pitch);
  const float sp = std::sin(pitch);
  Float4x4 result{cy,      0,   -sy,     0, sy * sp,     cp,          cy * sp,     0,
                  sy * cp, -sp, cy * cp, 0, position[0], position[1], position[2], 1};
  for (std::size_t i = 0; i < 12; ++i) result[i] *= scale[i / 4];
  return result;
}

std::vector<Prop> randomProps(Random& random, std::uint32_t count) {
  std::vector<Prop> props(count);
  for (std::uint32_t i = 0; i < count; ++i) {
    Prop& prop = props[i];
    if (i < 5) {
      prop = {i == 0 ? sheet : cube,
              {random.between(-7, 7), random.between(-3, 3), random.between(-14, -8)},
              {4, 5, 0.2F},
              random.between(-0.7F, 0.7F)};
      continue;
    }
    const float size = random.between(0.02F, 0.9F);
    prop = {random.chance(0.03F) ? sheet : static_cast<Shape>(random.below(2)),
            {random.between(-20, 20), random.between(-10, 10), random.between(-64, 2)},
            {random.chance(0.1F) ? -size : size, size * random.between(0.3F, 2), random.chance(0.1F) ? 0 : size},
            random.between(-3, 3),
            random.between(-3, 3)};
  }
  props.back() = {ball, {0.5F, -0.4F, -0.45F}, {0.4F, 0.4F, 0.4F}};
  return props;
}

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

QueryBox Stage::boxOf(const Prop& prop) {
  const float halfDepth = prop.shape == sheet ? 0.0F : 1.0F;
  return {{{-1, -1, -halfDepth}, {1, 1, halfDepth}}, prop.matrix()};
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
