// Step 2. A thread for each light: sets the light's bit in each bin whose surfaces it may reach.
// Bits keep the lights in order without sorting, whichever thread comes first.
#include "cull_common.hlsli"

Buffer<float4> worldLights : register(t0);  // LightBounds
Buffer<uint4> bins : register(t1);
Buffer<uint> hiddenWords : register(t2);

RWBuffer<float4> viewLights : register(u0);  // position and range, which is negated for a cone; direction and cosine
RWBuffer<uint> masks : register(u1);
RWBuffer<uint> pool : register(u2);

// The smallest sphere around a light's cone.
float4 boundingSphere(float4 sphere, float4 cone) {
  const float cosine = cone.w;
  const bool narrow = cosine > 0.7071068;
  const float along = narrow ? 0.5 / cosine : cosine;
  const float radius = narrow ? along : sqrt(1 - cosine * cosine);
  return cosine < 0 ? sphere : float4(sphere.xyz + cone.xyz * along * sphere.w, (radius + 0.002) * sphere.w);
}

// The extent of a sphere along one axis of the screen, from -1 to 1: the two values of s at which the plane
// `row - s * rowW` touches it.
float2 screenExtent(float4 sphere, float4 row) {
  const float4 rowW = cull.clipFromView[3];
  const float centre = dot(row, float4(sphere.xyz, 1));
  const float w = dot(rowW, float4(sphere.xyz, 1));
  const float reachW = sphere.w * length(rowW.xyz);
  if (w <= 1.01 * reachW) {
    // It reaches behind the eye, so only the frustum's sides can rule it out.
    const bool outside =
        w + centre < -sphere.w * length(rowW.xyz + row.xyz) || w - centre < -sphere.w * length(rowW.xyz - row.xyz);
    return outside ? float2(2, 2) : float2(-1, 1);
  }
  const float3 lever = centre * rowW.xyz - w * row.xyz;
  const float3 normal = sphere.w * cross(row.xyz, rowW.xyz);
  const float spread = sphere.w * sqrt(max(dot(lever, lever) - dot(normal, normal), 0));
  const float middle = centre * w - sphere.w * (sphere.w * dot(row.xyz, rowW.xyz));
  return (middle + float2(-spread, spread)) / (w * w - reachW * reachW);
}

float nearnessAt(float viewZ) {
  const float4 clip = mul(cull.clipFromView, float4(0, 0, viewZ, 1));
  return clip.w > 0 ? clamp(clip.z / clip.w * cull.grid.depthSign, -1e30, 1e30) : 1e30;
}

bool isHiddenFromBin(uint light, uint2 bin, uint set) {
  uint word = 0;
  [branch] if (set < cull.hidden.sets) {
    word =
        hiddenWords[firstHiddenWord(cull.hidden, bin * (lightBinSize / tesseraTileSize), set, cull.lightCount) + light];
  }
  return (word & wholeBlockHidden) == wholeBlockHidden;
}

[numthreads(LIGHTS_PER_BINNING_GROUP, 1, 1)] void main(uint2 thread : SV_DispatchThreadID) {
  const uint light = thread.x;
  if (light >= cull.lightCount) return;
  float4 sphere = worldLights[2 * light];
  float4 cone = worldLights[2 * light + 1];
  // A little larger, so that rounding in the host's shader lights nothing outside.
  sphere = float4(mul(cull.viewFromWorld, float4(sphere.xyz, 1)).xyz, clamp(sphere.w * 1.0002, 0, 1e15));
  cone = float4(mul(cull.viewFromWorld, float4(cone.xyz, 0)).xyz, cone.w < -1e-5 ? -1 : clamp(cone.w - 2e-6, 0, 1));
  if (cone.w >= 0) cone.xyz = normalize(cone.xyz);
  if (thread.y == 0) {
    viewLights[2 * light] = float4(sphere.xyz, cone.w >= 0 ? -sphere.w : sphere.w);
    viewLights[2 * light + 1] = cone;
    pool[light] = light;
  }
  if (sphere.w <= 0 || cull.everyLight != 0) return;

  float4 bound = boundingSphere(sphere, cone);
  bound.w += cull.positionError + 1e-5 * length(bound.xyz);
  const float2 ends = float2(nearnessAt(bound.z - bound.w), nearnessAt(bound.z + bound.w));
  const float2 range = widen(include(ends.xx, ends.yy));
  const uint2 keys = uint2(keyOf(range.x), keyOf(range.y));

  const float2 size = cull.viewportSize;
  const float2 extentX = screenExtent(bound, cull.clipFromView[0]);
  const float2 extentY = screenExtent(bound, cull.clipFromView[1]);
  const float2 low = float2(1 + extentX.x, 1 - extentY.y) * 0.5 * size - 0.1;
  const float2 high = float2(1 + extentX.y, 1 - extentY.x) * 0.5 * size + 0.1;
  if (any(low >= size) || any(high <= 0) || range.x > 1.5) return;
  const uint2 first = max(uint2(max(low, 0)) / lightBinSize, cull.firstBin);
  const uint2 last = min(uint2(min(high, size - 1)) / lightBinSize, cull.endBin - 1);

  [loop] for (uint set = 0; set < cull.setCount; ++set) {
    [loop] for (uint y = first.y + thread.y; y <= last.y; y += cull.rowStride) {
      [loop] for (uint x = first.x; x <= last.x; ++x) {
        const uint4 bin = bins[binIndex(uint2(x, y), set)];
        if ((occupancyOf(bin, keys) & bin.z) != 0 && !isHiddenFromBin(light, uint2(x, y), set)) {
          const uint list = listIndex(uint2(x, y) >> cull.listShift, set);
          InterlockedOr(masks[list * cull.wordsPerList + light / 32], 1u << (light % 32));
        }
      }
    }
  }
}
