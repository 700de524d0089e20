// The vertex stage of every pass over the scene. Shading tests depth for equality, so all tiers must reach
// the position by the same arithmetic.
#include "scene_bindings.hlsli"
#include "tessera/instance.h"

struct Vertex {
  uint object : OBJECT;
  float3 position : POSITION;
#if TIER >= 1
  float4 normal : NORMAL;
#endif
#if TIER >= 2
  float4 tangent : TANGENT;
  float2 uv0 : TEXCOORD0;
#endif
#if TIER >= 3
  float2 uv1 : TEXCOORD1;
  float4 colour : COLOUR;
#endif
};

// Zero stays zero. Scaled first, since the transform may be tiny or huge.
float3 unit(float3 v) {
  v /= max(max(abs(v.x), abs(v.y)), max(abs(v.z), 1e-37));
  return v * rsqrt(max(dot(v, v), 0.5));
}

Varyings main(Vertex vertex) {
  const TesseraInstance instance = tesseraLoadInstance(instances, vertex.object);
  const float3 position = tesseraRelativePosition(instance, vertex.position, frame.eye, frame.eyeRemainder);
  Varyings output;
  precise float4 clipPosition = mul(frame.clipFromEye, float4(position, 1));
  output.position = clipPosition;
#if TIER >= 1
  // The cofactor matrix is the inverse transpose times the determinant.
  const float3x3 cofactors =
      float3x3(cross(instance.rowY.xyz, instance.rowZ.xyz), cross(instance.rowZ.xyz, instance.rowX.xyz),
               cross(instance.rowX.xyz, instance.rowY.xyz));
  const float handedness = dot(instance.rowX.xyz, cofactors[0]) < 0 ? -1 : 1;
  output.normal = handedness * unit(mul(cofactors, vertex.normal.xyz));
  output.clip = clipPosition.xyw;
  output.material = uint(instance.user) * materialRows;
#endif
#if TIER >= 2
  output.tangent = float4(unit(tesseraTransformVector(instance, vertex.tangent.xyz)), handedness * vertex.tangent.w);
#endif
#if TIER == 2
  output.uv = vertex.uv0;
#elif TIER >= 3
  output.uv = float4(vertex.uv0, vertex.uv1);
  output.colour = vertex.colour;
  const float alpha = vertex.colour.a * materials[output.material + rowBaseColour].a;
  output.mask = float2(vertex.colour.a, alpha >= materials[output.material + rowEmissive].w ? 0 : 1);
#endif

#if TIER == 4
  output.scale = length(tesseraTransformVector(instance, any(vertex.normal.xyz != 0) ? vertex.normal.xyz : 0.57735));
#endif
  return output;
}
