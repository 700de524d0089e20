#include "gpu/view_math.hpp"

#include <algorithm>
#include <cmath>

#include "gpu/check.hpp"

namespace tessera::gpu {
namespace {

// The patterns for 1, 2, 4, 8 and 16 samples, in sixteenths of a pixel from its centre.
// clang-format off
constexpr std::array<std::array<int, 2>, 31> standardPatterns{{
    {0, 0},
    {4, 4}, {-4, -4},
    {-2, -6}, {6, -2}, {-6, 2}, {2, 6},
    {1, -3}, {-1, 3}, {5, 1}, {-3, -5}, {-5, 5}, {-7, -1}, {3, 7}, {7, -7},
    {1, 1}, {-1, -3}, {-3, 2}, {4, -1}, {-5, -2}, {2, 5}, {5, 3}, {3, -5},
    {-2, 6}, {0, -7}, {-4, -6}, {-6, 4}, {-8, 0}, {7, -4}, {6, 7}, {-7, -8}}};
// clang-format on

// depth = constant + projection[14] / w
void validatePerspective(const View& view) {
  const Float4x4& projection = view.clipFromView;
  const bool falls = projection[14] > 0.0F;
  // Transposing trades the 1 that makes w for the term of the near plane. If that is 1 too, depth leaves its range.
  const bool traded = std::abs(projection[14]) == 1.0F && std::abs(projection[11]) != 1.0F;
  const bool inRange = falls ? depthConstant(projection) < 1.0F : depthConstant(projection) > 0.0F;
  require(!traded && inRange, "View::clipFromView is transposed, or gives no depths from 0 to 1");
  require(falls == view.reversedDepth, "View::reversedDepth does not agree with View::clipFromView");
}

// The eye's own depth is projection[14]. Unless it lies between the planes, it is at the near end.
void validateOrthographic(const View& view) {
  const float depthOfEye = view.clipFromView[14];
  require(view.reversedDepth ? depthOfEye > 0.0F : depthOfEye < 1.0F,
          "View::reversedDepth does not agree with View::clipFromView, or the far plane is behind the eye");
}

}  // namespace

// Gauss-Jordan elimination. The passes use no maths library, so that a host's own never clashes with one.
Float4x4 inverse(const Float4x4& matrix) {
  std::array<std::array<double, 8>, 4> rows{};
  for (std::size_t i = 0; i < 16; ++i) rows[i % 4][i / 4] = matrix[i];
  for (std::size_t i = 0; i < 4; ++i) rows[i][4 + i] = 1.0;
  for (std::size_t i = 0; i < 4; ++i) {
    const auto size = [i](const auto& row) { return std::abs(row[i]); };
    std::swap(rows[i], *std::ranges::max_element(rows.begin() + i, rows.end(), {}, size));
    const double pivot = rows[i][i];
    require(pivot != 0.0, "a matrix of the view has no inverse");
    for (double& value : rows[i]) value /= pivot;
    for (std::size_t other = 0; other < 4; ++other) {
      const double factor = other == i ? 0.0 : rows[other][i];
      for (std::size_t k = 0; k < 8; ++k) rows[other][k] -= factor * rows[i][k];
    }
  }
  Float4x4 result{};
  for (std::size_t i = 0; i < 16; ++i) result[i] = static_cast<float>(rows[i % 4][4 + i / 4]);
  return result;
}

float depthConstant(const Float4x4& clipFromView) {
  return isPerspective(clipFromView) ? clipFromView[10] / clipFromView[11] : clipFromView[14];
}

std::array<float, 2> samplePosition(std::uint32_t samples, std::uint32_t index) {
  const auto [x, y] = standardPatterns[samples - 1 + index];
  return {0.5F + static_cast<float>(x) / 16, 0.5F + static_cast<float>(y) / 16};
}

void validate(const View& view) {
  const auto finite = [](float value) { return std::isfinite(value); };
  const Float4x4& rigid = view.viewFromWorld;
  const Float4x4& projection = view.clipFromView;
  require(view.viewport.width != 0 && view.viewport.height != 0, "the viewport is empty");
  require(std::ranges::all_of(rigid, finite) && std::ranges::all_of(projection, finite),
          "a matrix of the view is not finite");
  for (std::size_t a = 0; a < 12; a += 4) {
    for (std::size_t b = a; b < 12; b += 4) {
      const float dot = rigid[a] * rigid[b] + rigid[a + 1] * rigid[b + 1] + rigid[a + 2] * rigid[b + 2];
      require(std::abs(dot - (a == b ? 1.0F : 0.0F)) < 1e-4F && rigid[a + 3] == 0.0F,
              "View::viewFromWorld must only rotate and translate; is it transposed?");
    }
  }
  require(projection[2] == 0.0F && projection[6] == 0.0F && projection[3] == 0.0F && projection[7] == 0.0F &&
              (projection[15] == 0.0F) == isPerspective(projection),
          "View::clipFromView is neither perspective nor orthographic; is it transposed, or its near plane oblique?");
  inverse(projection);
  if (isPerspective(projection)) {
    validatePerspective(view);
  } else {
    validateOrthographic(view);
  }
}

void validate(const Box& box) {
  for (std::size_t axis = 0; axis < 3; ++axis) {
    require(std::isfinite(box.low[axis]) && std::isfinite(box.high[axis]) && box.low[axis] <= box.high[axis],
            "a Box must be finite, with `low` not above `high`");
  }
}

void include(Box& box, const Float3& point) {
  for (std::size_t axis = 0; axis < 3; ++axis) {
    box.low[axis] = std::min(box.low[axis], point[axis]);
    box.high[axis] = std::max(box.high[axis], point[axis]);
  }
}

float depthStepOf(DXGI_FORMAT format) {
  switch (format) {
    case DXGI_FORMAT_D16_UNORM:
      return 1.0F / 65535.0F;
    case DXGI_FORMAT_D24_UNORM_S8_UINT:
      return 1.0F / 16777215.0F;
    case DXGI_FORMAT_D32_FLOAT:
    case DXGI_FORMAT_D32_FLOAT_S8X24_UINT:
      return 0.0F;
    default:
      throw Error("DepthTarget::format must be a depth format", ErrorKind::misuse);
  }
}

DepthInfo describeDepth(ID3D12Resource* depth, const Viewport& viewport) {
  require(depth != nullptr, "the depth buffer is missing");
  const D3D12_RESOURCE_DESC desc = depth->GetDesc();
  require(desc.Dimension == D3D12_RESOURCE_DIMENSION_TEXTURE2D && desc.DepthOrArraySize == 1 &&
              (desc.Flags & D3D12_RESOURCE_FLAG_DENY_SHADER_RESOURCE) == 0,
          "the depth buffer must be a single 2D texture that shaders may read");
  require(std::uint64_t{viewport.x} + viewport.width <= desc.Width &&
              std::uint64_t{viewport.y} + viewport.height <= desc.Height,
          "the viewport leaves the depth buffer");
  switch (desc.Format) {
    case DXGI_FORMAT_R32_TYPELESS:
    case DXGI_FORMAT_R32G8X24_TYPELESS:
    case DXGI_FORMAT_R32_FLOAT:
      return {desc.SampleDesc.Count, 0.0F};
    case DXGI_FORMAT_R24G8_TYPELESS:
      return {desc.SampleDesc.Count, depthStepOf(DXGI_FORMAT_D24_UNORM_S8_UINT)};
    case DXGI_FORMAT_R16_TYPELESS:
      return {desc.SampleDesc.Count, depthStepOf(DXGI_FORMAT_D16_UNORM)};
    default:
      throw Error("the depth buffer's format must be R32, R32G8X24, R24G8 or R16 TYPELESS, for shaders to read it",
                  ErrorKind::misuse);
  }
}

}  // namespace tessera::gpu

tessera::Viewport tessera::viewportOf(const D3D12_VIEWPORT& viewport) {
  gpu::require(viewport.MinDepth == 0.0F && viewport.MaxDepth == 1.0F,
               "the viewport's depth range must be 0 to 1: put any other into the projection");
  const auto whole = [](float value) {
    gpu::require(value >= 0.0F && value <= 32768.0F && value == std::floor(value),
                 "the viewport must be of whole pixels");
    return static_cast<std::uint32_t>(value);
  };
  return {whole(viewport.TopLeftX), whole(viewport.TopLeftY), whole(viewport.Width), whole(viewport.Height)};
}
