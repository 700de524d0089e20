#include "occlusion/conventions.hpp"

namespace tessera::test {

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

Float4x4 projectionOf(const Convention& convention) {
  constexpr float nearPlane = 0.5F;
  constexpr float farPlane = 60;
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

}  // namespace tessera::test
