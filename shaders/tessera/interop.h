// Lets one header describe a layout to both HLSL and C++. In C++ it lands in tessera::hlsl.
//
// A constant buffer starts a new 16-byte row wherever a member would cross one, and C++ does not:
// arrange members in full rows, and assert the size with TESSERA_LAYOUT_SIZE.
#ifndef TESSERA_INTEROP_H
#define TESSERA_INTEROP_H

#ifdef __cplusplus

#include <array>
#include <cstdint>

#define TESSERA_LAYOUT_BEGIN namespace tessera::hlsl {
#define TESSERA_LAYOUT_END }
#define TESSERA_LAYOUT_SIZE(type, bytes) static_assert(sizeof(type) == (bytes));

namespace tessera::hlsl {
using uint = std::uint32_t;
using uint2 = std::array<uint, 2>;
using uint3 = std::array<uint, 3>;
using uint4 = std::array<uint, 4>;
using float2 = std::array<float, 2>;
using float3 = std::array<float, 3>;
using float4 = std::array<float, 4>;
using float4x4 = std::array<float, 16>;  // column by column
}  // namespace tessera::hlsl

#else

#define TESSERA_LAYOUT_BEGIN
#define TESSERA_LAYOUT_END
#define TESSERA_LAYOUT_SIZE(type, bytes)

#endif
#endif
