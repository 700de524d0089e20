// The check of lights that a host gives as a span or in a buffer.
#pragma once

#include <algorithm>
#include <tessera/light_culler.hpp>

#include "gpu/check.hpp"

namespace tessera {

/// Returns their number.
inline std::uint32_t checkedLightCount(std::size_t inSpan, const LightBuffer& lights, std::size_t bytesEach) {
  const auto& [buffer, first, count] = lights;
  gpu::require(inSpan == 0 || buffer == nullptr, "give the lights as a span or as a buffer, not both");
  gpu::require(std::max<std::size_t>(inSpan, count) <= LightCuller::maxLights,
               "there are more lights than LightCuller::maxLights", ErrorKind::limit);
  gpu::require(count == 0 || (buffer != nullptr && buffer->GetDesc().Dimension == D3D12_RESOURCE_DIMENSION_BUFFER &&
                              (std::uint64_t{first} + count) * bytesEach <= buffer->GetDesc().Width),
               "the light buffer is missing, or too short for its first light and count");
  return std::max(static_cast<std::uint32_t>(inSpan), count);
}

}  // namespace tessera
