// A square of pixels over a range of depth is thin and may be long, so a cylinder along its view ray bounds
// it far more tightly than a box or six planes do.

struct Cylinder {
  float3 start;
  float height;
  float3 axis;
  float radius;
};

float3 viewPosition(float2 pixel, float nearness) {
  const float2 ndc = pixel * float2(2, -2) / cull.viewportSize + float2(-1, 1);
  const float4 position = mul(cull.viewFromClip, float4(ndc, nearness * cull.grid.depthSign, 1));
  return position.xyz / max(position.w, cull.leastInverseW);
}

// Around all lit points of a square of `size` pixels, within a range of nearness.
Cylinder cylinderAround(uint2 firstPixel, uint size, float2 range) {
  const float2 centre = firstPixel + 0.5 * size;
  const float halfSize = 0.5 * (size - 1) + cull.pixelHalfSize;
  const float3 nearEnd = viewPosition(centre, range.y);
  const float3 farEnd = viewPosition(centre, range.x);
  const float3 cornerA = viewPosition(centre + halfSize, range.x) - farEnd;
  const float3 cornerB = viewPosition(centre + float2(halfSize, -halfSize), range.x) - farEnd;

  Cylinder cylinder;
  const bool perspective = cull.clipFromView[3].w == 0;
  const float3 ray = perspective ? nearEnd : -cull.grid.depthSign * mul(cull.viewFromClip, float4(0, 0, 1, 0)).xyz;
  cylinder.axis = normalize(ray);
  const float error = cull.positionError + 1e-5 * length(farEnd);
  // The square faces along the view axis, so away from the screen's centre it is tilted against the ray.
  const float2 tilt = float2(dot(cornerA, cylinder.axis), dot(cornerB, cylinder.axis));
  const float cap = max(abs(tilt.x), abs(tilt.y)) + error;
  cylinder.start = nearEnd - cap * cylinder.axis;
  cylinder.height = length(farEnd - nearEnd) + 2 * cap;
  cylinder.radius = max(length(cornerA - tilt.x * cylinder.axis), length(cornerB - tilt.y * cylinder.axis)) + error;
  // A range that runs to infinity has no useful bound.
  if (cap > 1e3 * length(nearEnd) && perspective) cylinder.radius = 1e16;
  return cylinder;
}

// Whether the cylinder lies wholly outside a plane through the origin. `from` and `to` are its axis's ends.
bool isOutside(float3 normal, float3 from, float3 to, Cylinder cylinder) {
  const float along = dot(normal, cylinder.axis);
  return min(dot(normal, from), dot(normal, to)) >
         cylinder.radius * sqrt(max(1.00001 - along * along, 0)) + 3e-5 * length(to);
}

// `sphere` is the first half of a light in `viewLights`.
bool reaches(Buffer<float4> viewLights, uint light, float4 sphere, Cylinder cylinder) {
  const float3 toLight = sphere.xyz - cylinder.start;
  const float along = dot(toLight, cylinder.axis);
  const float2 gap =
      max(float2(length(toLight - along * cylinder.axis) - cylinder.radius, max(-along, along - cylinder.height)), 0);
  bool reached = dot(gap, gap) <= sphere.w * sphere.w;
  [branch] if (reached && sphere.w < 0) {
    const float4 cone = viewLights[2 * light + 1];
    // The part within range, measured from the cone's apex, is tried against the plane behind the apex and
    // against the plane that touches the cone on the cylinder's side.
    const float3 from = max(along + sphere.w, 0) * cylinder.axis - toLight;
    const float3 to = min(along - sphere.w, cylinder.height) * cylinder.axis - toLight;
    const float3 sideways = cross(cross(cone.xyz, from + to), cone.xyz);
    const float3 outwards = sideways * rsqrt(max(dot(sideways, sideways), 1e-30));
    const float3 touching = cone.w * outwards - sqrt(1 - cone.w * cone.w) * cone.xyz;
    reached = !isOutside(-cone.xyz, from, to, cylinder) && !isOutside(touching, from, to, cylinder);
  }
  return reached;
}
