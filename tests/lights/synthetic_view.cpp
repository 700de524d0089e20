#include "lights/synthetic_view.hpp"

#include <cmath>

#include "shaders/paintDepthPixel.hpp"
#include "shaders/paintDepthVertex.hpp"

namespace tessera::test {
namespace {
constexpr double nearest = 0.5;
constexpr double farthest = 40.0;
constexpr std::uint32_t border = 5;  // of the target, beyond the viewport
}  // namespace

SyntheticView::SyntheticView(GpuHost& host, const Conventions& chosen, Random& random)
    : conventions(chosen), yaw_(random.between(0, 6)), eye_{random.between(-99, 99), 3.0, random.between(-99, 99)} {
  const auto [left, top, width, height] = conventions.viewport;
  scale_[1] = conventions.orthographic ? 0.2 : 1.6;
  scale_[0] = scale_[1] * height / width;
  const double stretch = conventions.infinite ? 1.0 : farthest / (farthest - nearest);
  depthSlope_ = conventions.orthographic ? 1 / (farthest - nearest) : -nearest * stretch;
  depthAtInfinity_ = conventions.orthographic ? -nearest * depthSlope_ : stretch;
  if (conventions.reversed) {
    depthSlope_ = -depthSlope_;
    depthAtInfinity_ = 1 - depthAtInfinity_;
  }

  std::vector<Point> patches(64);
  for (Point& patch : patches) {
    patch = {random.chance(0.15F) ? 0.0 : random.between(3, 22), random.between(-0.02F, 0.02F),
             random.between(-0.02F, 0.02F)};
  }
  for (std::uint32_t i = 0; i < width * height * conventions.samples; ++i) {
    const std::uint32_t x = i / conventions.samples % width;
    const std::uint32_t y = i / conventions.samples / width;
    const Point& patch = patches[random.chance(0.004F) ? random.below(64) : (x / 19 + 8 * (y / 13)) % 64];
    distances_.push_back(patch[0] * (1 + patch[1] * (x % 19) + patch[2] * (y % 13)));
  }
  paint(host);
}

View SyntheticView::view() const {
  const auto f = [](double value) { return static_cast<float>(value); };
  const double c = std::cos(yaw_);
  const double s = std::sin(yaw_);
  const double ahead = conventions.leftHanded ? 1.0 : -1.0;
  const auto [shiftX, shiftY] = conventions.offCentre;
  View view{.viewFromWorld = {f(c), 0, f(s), 0, 0, 1, 0, 0, f(-s), 0, f(c), 0, f(s * eye_[2] - c * eye_[0]),
                              f(-eye_[1]), f(-s * eye_[0] - c * eye_[2]), 1},
            .clipFromView = {f(scale_[0]), 0, 0, 0, 0, f(scale_[1])},
            .viewport = conventions.viewport,
            .reversedDepth = conventions.reversed};
  const std::array<double, 4> constant{shiftX, shiftY, depthAtInfinity_, 1.0};
  const std::array<double, 4> slope{0.0, 0.0, depthSlope_, 0.0};
  for (std::size_t row = 0; row < 4; ++row) {
    view.clipFromView[8 + row] = f(ahead * (conventions.orthographic ? slope : constant)[row]);
    view.clipFromView[12 + row] = f((conventions.orthographic ? constant : slope)[row]);
  }
  return view;
}

double SyntheticView::distanceAt(std::uint32_t x, std::uint32_t y, std::uint32_t sample) const {
  return distances_[(y * conventions.viewport.width + x) * conventions.samples + sample];
}

double SyntheticView::depthOf(double distance) const {
  return depthAtInfinity_ + depthSlope_ * (conventions.orthographic ? distance : 1 / distance);
}

double SyntheticView::distanceOf(double depth) const {
  const double ratio = (depth - depthAtInfinity_) / depthSlope_;
  return conventions.orthographic ? ratio : 1 / ratio;
}

Point SyntheticView::worldPoint(double x, double y, double distance) const {
  const double w = conventions.orthographic ? 1.0 : distance;
  const double right = (2 * x / conventions.viewport.width - 1 - conventions.offCentre[0]) * w / scale_[0];
  const double up = (1 - 2 * y / conventions.viewport.height - conventions.offCentre[1]) * w / scale_[1];
  const double z = conventions.leftHanded ? distance : -distance;
  return {eye_[0] + std::cos(yaw_) * right + std::sin(yaw_) * z, eye_[1] + up,
          eye_[2] - std::sin(yaw_) * right + std::cos(yaw_) * z};
}

void SyntheticView::paint(GpuHost& host) {
  const auto [left, top, width, height] = conventions.viewport;
  const std::uint32_t samples = conventions.samples;
  const Viewport whole{0, 0, left + width + border, top + height + border};
  // Another view's surfaces lie around this one.
  std::vector<float> depths(std::size_t{whole.width} * whole.height * samples, 0.5F);
  for (std::uint32_t i = 0; i < distances_.size(); ++i) {
    const double sky = conventions.reversed ? 0.0 : 1.0;
    const std::uint32_t row = i / (width * samples);
    depths[((top + row) * whole.width + left) * samples + i % (width * samples)] =
        static_cast<float>(distances_[i] == 0.0 ? sky : depthOf(distances_[i]));
  }
  gpu::Resource values = host.upload(depths);

  ID3D12Device* d3d = device().get();
  const DXGI_FORMAT typeless = conventions.format == DXGI_FORMAT_D16_UNORM           ? DXGI_FORMAT_R16_TYPELESS
                               : conventions.format == DXGI_FORMAT_D24_UNORM_S8_UINT ? DXGI_FORMAT_R24G8_TYPELESS
                                                                                     : DXGI_FORMAT_R32_TYPELESS;
  depth_ = gpu::createTexture(
      d3d, {whole.width, whole.height, typeless, D3D12_RESOURCE_FLAG_ALLOW_DEPTH_STENCIL, samples}, "depth");
  const gpu::DescriptorHeap views(d3d, D3D12_DESCRIPTOR_HEAP_TYPE_DSV, 1);
  const D3D12_CPU_DESCRIPTOR_HANDLE target = views.cpu(0);
  const D3D12_DEPTH_STENCIL_VIEW_DESC viewDesc{
      conventions.format, samples > 1 ? D3D12_DSV_DIMENSION_TEXTURE2DMS : D3D12_DSV_DIMENSION_TEXTURE2D};
  d3d->CreateDepthStencilView(depth_.get(), &viewDesc, target);
  const auto root = gpu::RootLayout().constants(2, 0).table(1, 0).create(d3d);
  auto desc = gpu::graphicsDesc(root.get(), shaders::paintDepthVertex, shaders::paintDepthPixel);
  desc.DepthStencilState = {TRUE, D3D12_DEPTH_WRITE_MASK_ALL, D3D12_COMPARISON_FUNC_ALWAYS};
  desc.DSVFormat = conventions.format;
  desc.SampleDesc.Count = samples;
  const auto pipeline = gpu::createPipeline(d3d, desc, "paint depth");
  host.frame([&](ID3D12GraphicsCommandList* list, auto&) {
    list->SetGraphicsRootSignature(root.get());
    list->SetGraphicsRoot32BitConstants(0, 2, std::array{whole.width, samples}.data(), 0);
    list->SetGraphicsRootDescriptorTable(1, host.context.table({gpu::floats(values)}, {}, gpu::shaderRead));
    host.context.list()->OMSetRenderTargets(0, nullptr, FALSE, &target);
    gpu::setViewport(list, whole);
    list->SetPipelineState(pipeline.get());
    list->IASetPrimitiveTopology(D3D_PRIMITIVE_TOPOLOGY_TRIANGLELIST);
    list->DrawInstanced(3, 1, 0, 0);
    host.context.transition(depth_, gpu::computeRead);
  });
}

}  // namespace tessera::test
