// The engine's shaders, with its own light, falloff and registers.

// Tessera: choose where the light grid is bound, and include it.
#define TESSERA_LIGHT_GRID_CONSTANTS register(b1)
#define TESSERA_LIGHT_GRID_RECORDS register(t2)
#define TESSERA_LIGHT_GRID_INDICES register(t3)
#include "tessera/instance.h"
#include "tessera/light_grid.hlsli"
#ifdef SHADOWS
#include "tessera/shadows.hlsli"
#endif

struct Lamp {
  float3 position;
  float radius;
  float3 colour;
  float power;
};

cbuffer Camera : register(b0) {
  float4x4 viewFromWorld;
  float4x4 clipFromView;
};
StructuredBuffer<TesseraInstance> objects : register(t0);
StructuredBuffer<Lamp> lamps : register(t1);

struct Fragment {
  float4 position : SV_Position;
  float3 world : WORLD;
};

Fragment vertex(float3 corner : POSITION, uint object : OBJECT) {
  Fragment fragment;
  fragment.world = tesseraRelativePosition(objects[object], corner, 0, 0);
  precise float4 clipPosition = mul(clipFromView, mul(viewFromWorld, float4(fragment.world, 1)));
  fragment.position = clipPosition;
  return fragment;
}

float3 lightFrom(Lamp lamp, float3 world, float3 normal) {
  const float3 toLamp = lamp.position - world;
  const float window = saturate(1 - dot(toLamp, toLamp) / (lamp.radius * lamp.radius));
  return lamp.colour * (lamp.power * window * window * saturate(dot(normal, normalize(toLamp))));
}

float4 pixel(Fragment fragment) : SV_Target {
  const float3 normal = normalize(cross(ddx(fragment.world), ddy(fragment.world)));
  float3 colour = 0.012 + 0.008 * normal.y;

#ifdef SHADOWS
  // Tessera: walk the lamps that this pixel sees, and ask how much of each.
  const TesseraVisibleLights lights = tesseraVisibleLightsAt(fragment.position);
  [loop] for (uint i = 0; i < lights.count; ++i) {
    const TesseraVisibleLight light = tesseraVisibleLight(lights, i);
    const float3 unshadowed = lightFrom(lamps[light.index], fragment.world, normal);
    [branch] if (any(unshadowed)) colour += unshadowed * tesseraVisibility(lights, light);
  }
#else
  // Tessera: walk this pixel's list, where there was a loop over every lamp.
  const TesseraLightList lights = tesseraLightsAt(fragment.position);
  [loop] for (uint i = 0; i < lights.count; ++i) {
    colour += lightFrom(lamps[tesseraLightIndex(lights, i)], fragment.world, normal);
  }
#endif
  return float4(colour / (1 + colour), 1);
}
