// A special path, whole, for C++ and HLSL. Each sample is tone mapped before the resolve. So where nothing needs its
// radiance again, shading does that itself and writes 8-bit sRGB: half the bytes, for a picture within one code.
// docs/performance.md has what it gains.
#ifndef TESSERA_RENDER_EARLY_TONE_MAP_H
#define TESSERA_RENDER_EARLY_TONE_MAP_H

// In place of a ToneMap: the colour buffer holds radiance.
#define TESSERA_TONE_MAP_LATER 3U

#ifdef __cplusplus

#include <tessera/renderer.hpp>

namespace tessera::render {

inline constexpr DXGI_FORMAT toneMappedFormat = DXGI_FORMAT_R8G8B8A8_UNORM;

/// For a picture to display. It must depend on the objects alone: a material that none uses may not change a pixel.
inline bool mayToneMapEarly(const RenderSettings& settings, bool anyObjectIsTransparent) {
  return !anyObjectIsTransparent && settings.show == Show::lit && !settings.inspection.meter;
}

/// For tesseraStoredColour.
inline std::uint32_t earlyToneMap(DXGI_FORMAT colourFormat, ToneMap toneMap) {
  static_assert(static_cast<int>(ToneMap::neutral) == 0 && static_cast<int>(ToneMap::aces) == 1 &&
                static_cast<std::uint32_t>(ToneMap::none) < TESSERA_TONE_MAP_LATER);
  return colourFormat == toneMappedFormat ? static_cast<std::uint32_t>(toneMap) : TESSERA_TONE_MAP_LATER;
}

}  // namespace tessera::render

#else

#include "noise.hlsli"
#include "tone_map.hlsli"

// What an opaque surface or the sky writes into the colour buffer.
float3 tesseraStoredColour(float3 radiance, uint toneMap, float dither) {
  [branch] if (toneMap != TESSERA_TONE_MAP_LATER) radiance =
      tesseraSrgbFromLinear(tesseraToneMapped(radiance, toneMap)) + dither;
  return radiance;
}

#ifdef LOAD_COLOUR
// A pixel of the picture, from samples that were tone mapped early. Each is opaque, or was left at zero.
float4 tesseraResolveToneMapped(uint2 pixel, uint samples, bool keepsAlpha) {
  float4 result = LOAD_COLOUR(pixel, 0);
#if MULTISAMPLED
  uint index;
  bool alike = true;
  [loop] for (index = 1; index < samples; ++index) alike = alike && all(LOAD_COLOUR(pixel, index) == result);
  [branch] if (!alike) {
    float4 sum = 0;
    [loop] for (index = 0; index < samples; ++index) {
      const float4 colour = LOAD_COLOUR(pixel, index);
      sum += float4(tesseraLinearFromSrgb(colour.rgb), colour.a);
    }
    result = float4(tesseraSrgbFromLinear(sum.rgb / (keepsAlpha ? sum.a : samples)), sum.a / samples);
  }
#endif
  return float4(result.rgb, keepsAlpha ? result.a : 1);
}
#endif

#endif
#endif
