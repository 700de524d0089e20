// The environment as it is given: the studio, or an equirectangular image. Directions have unit length.

#if STUDIO

// A grey sweep, lightest at the horizon. The camera sees it dimmed and without the soft boxes, so that white
// and dark models both stand out.
float3 sweep(float3 direction) {
  const float offHorizon = smoothstep(0, 1, abs(direction.y + 0.05));
  return lerp(0.34, direction.y > -0.05 ? 0.25 : 0.17, offHorizon);
}

float3 seenRadiance(float3 direction, float peak) {
  return 1.8 * sweep(direction) * sweep(direction);
}

// Azimuth turns from +Z towards +X. The size is half the width and height, at a distance of 1.
float softBox(float3 direction, float azimuthDegrees, float elevationDegrees, float2 size) {
  const float azimuth = radians(azimuthDegrees);
  const float elevation = radians(elevationDegrees);
  const float3 axis = float3(sin(azimuth) * cos(elevation), sin(elevation), cos(azimuth) * cos(elevation));
  const float3 right = float3(cos(azimuth), 0, -sin(azimuth));
  const float ahead = dot(direction, axis);
  const float2 onPlane = abs(float2(dot(direction, right), dot(direction, cross(axis, right)))) / max(ahead, 1e-3);
  const float corner = 0.06;
  const float outside = length(max(onPlane - size + corner, 0)) - corner;
  const float2 relative = onPlane / size;
  return (1 - smoothstep(-0.025, 0.025, outside)) * saturate(1 - 0.2 * dot(relative, relative));
}

// A white surface that faces the key light has a radiance of about 1.
float3 radianceFrom(float3 direction, float peak) {
  const float key = 8.5 * softBox(direction, -25, 38, float2(0.32, 0.26));
  const float fill = 2.4 * softBox(direction, 85, 12, float2(0.18, 0.42));
  const float rim = 5.0 * softBox(direction, 165, 32, float2(0.5, 0.14));
  const float side = 3.0 * softBox(direction, -110, 8, float2(0.12, 0.5));
  const float top = 2.4 * softBox(direction, 60, 78, float2(0.25, 0.25));
  return sweep(direction) + (key + fill + rim + side + top);
}

#else

Texture2D<float4> panorama : register(t0);

// Files hold negative values, infinities and NaNs.
float3 panoramaTexel(float2 texel, float2 size, float peak) {
  const float column = texel.x < 0 ? size.x - 1 : texel.x >= size.x ? 0 : texel.x;
  return min(max(panorama.Load(int3(column, clamp(texel.y, 0, size.y - 1), 0)).rgb, 0), peak);
}

// The image's middle lies along +X. Filtered by hand, as it wraps on one axis.
float3 radianceFrom(float3 direction, float peak) {
  float2 size;
  panorama.GetDimensions(size.x, size.y);
  const float2 angles = float2(atan2(direction.z, direction.x + 1e-20), atan2(-direction.y, length(direction.xz)));
  const float2 position = (angles / float2(6.2831853, 3.1415927) + 0.5) * size - 0.5;
  const float2 first = floor(position);
  const float2 part = position - first;
  return lerp(lerp(panoramaTexel(first, size, peak), panoramaTexel(first + float2(1, 0), size, peak), part.x),
              lerp(panoramaTexel(first + float2(0, 1), size, peak), panoramaTexel(first + 1, size, peak), part.x),
              part.y);
}

float3 seenRadiance(float3 direction, float peak) {
  return radianceFrom(direction, peak);
}

#endif
