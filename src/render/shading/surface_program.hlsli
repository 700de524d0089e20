// What a SurfaceProgram starts with: the material, its model and the light lists. The program then defines
//   float4 shaded(Varyings input, Surface surface, LIGHTS lights)   a colour that is not yet multiplied by its alpha
// and ends with surface_main.hlsli.
#include "scene_bindings.hlsli"
#if TRANSPARENT
#include "gpu/coverage.hlsli"
#include "render/transparency/store.hlsli"
#endif
#include "tessera/light_grid.hlsli"
#include "tessera/punctual_light.hlsli"
// Each of these needs those before it.
#include "material_inputs.hlsli"
//
#include "surface.hlsli"
//
#include "brdf.hlsli"
#include "reflectance.hlsli"
#if TIER == 4
#include "layers.hlsli"
#endif
#if TIER == 4 && TRANSPARENT
#include "transmission.hlsli"
#endif
#ifdef CUSTOM
#include "custom.hlsli"
#endif
#if TESSERA_AMBIENT
#include "ambient.hlsli"
#endif
#if TESSERA_SHADOW_CODE == 1
#define TESSERA_SHADOWS_ARE_TRACED
#endif
#if TESSERA_SHADOW_CODE
#include "tessera/shadows.hlsli"
#define LIGHTS TesseraVisibleLights
#define OPAQUE_LIGHTS(position) tesseraVisibleLightsAt(position)
#define TRANSPARENT_LIGHTS(input) tesseraVisibleTransparentLightsAt(input.position, input.clip)
#else
#define LIGHTS TesseraLightList
#define OPAQUE_LIGHTS(position) tesseraLightsAt(position)
#define TRANSPARENT_LIGHTS(input) tesseraTransparentLightsAt(input.position)
#endif
